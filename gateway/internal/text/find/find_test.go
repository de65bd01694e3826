package find

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"porthole/internal/testkit"
	"porthole/internal/text/window"
)

func search(md string, dialect window.Dialect, text string, from, maxChars int) Result {
	return Source{Markdown: md, Dialect: dialect, Drop: window.DropAbsolute}.Find(text, Scope{End: window.Length(md), From: from}, maxChars)
}

type counts map[string]int

func TestATextIsCountedAsAReaderSeesIt(t *testing.T) {
	for dialect, documents := range map[window.Dialect]map[string]counts{
		window.Converted: {
			"Call \\_\\_init\\_\\_ or `__init__`, not init.":                                 {"__init__": 2, `\_\_init\_\_`: 1, "`__init__`": 2, `\`: 0, "`": 0},
			"a\\*b, `a*b`, a*b* and a * b":                                                   {"a*b": 2, "ab": 1, "*": 3},
			"Use **git *push*** `--force-with-lease` **now:**or C++.":                        {"use git push --force-with-lease now:or": 1, "c++": 1, "*": 0, "**now:**": 1},
			"See [the guide](https://a.example/guide_(1)) first, f[i](x).":                   {"guide": 1, "the guide first": 1, "example": 0, "f[i](x)": 1, "[the guide](https://a.example/guide_(1))": 1},
			"| a | b |\n|---|---|\n| `x \\| y` | one<br>two |\n\n| not a row":                {"|": 2, "x | y": 1, "y one": 0, "one two": 1, "---": 0, "br": 0},
			"## One\n\n- two\n- three\n\n> four\n> five\n\n1. six\n\n---\n\nterm\n: meaning": {"#": 0, "## One": 1, "-": 0, ">": 0, ":": 0, "one two": 0, "two three": 0, "two\nthree": 1, "four five": 1, "1. six": 1},
			"> ```python\n> a = *b*  # [c](https://d.example)\n>   \\_e\n> ```":              {"python": 0, "*b*": 1, "d.example) \\_e": 1, ">": 0, "`": 0},
			"H<sub>2</sub>O[^1] is wet, \\<sub> $a*b*c$ \\&amp; `` `x` `` [^a-z]":            {"H2O is wet": 1, "sub": 1, "a*b*c": 1, "&amp; `x` [^a-z]": 1},
			"class `db.` `Model`, `a` `b`":                                                   {"db.Model": 1, "a b": 1},
			"$HOME/\\_a/$USER costs $5 *or* $6 ~~$7~~":                                       {"/_a/": 1, "$5 or $6 $7": 1},
			"It’s “10\u00a0kg” – ﬁne, Straße, ΟΔΟΣ, ＡＢ":                                      {`it's "10 kg" - fine`: 1, "STRASSE": 1, "οδος": 1, "ab": 1, "10   kg": 1},
			"caf\u00e9 cafe\u0301 cafe 한글":                                                   {"caf\u00e9": 2, "CAFE\u0301": 2, "cafe": 1, "\u1112\u1161\u11ab": 1, "하": 0},
			"轮椅\n通道在**北门**。aaaa":                                                             {"轮椅通道": 1, "在北门。": 1, "aa": 2},
		},
		window.Authored: {
			"A __init__ and `__init__`, _very_ snake_case_name, 2*3*4, src/*.go or lib/*.go": {"__init__": 2, "very snake_case_name": 1, "2*3*4": 1, "/*.go": 2},
			"Q&amp;A&nbsp;at <kbd>Ctrl</kbd>+C, Vec<T> R&D; <https://a.example>":             {"Q&A at Ctrl+C": 1, "amp;": 0, "<kbd>": 1, "Vec<T> R&D; https": 1},
			"The [guide][g], [G] and [one](two.md), a[i][j].\n\n[g]: https://a.example":      {"the guide, g and one, a[i][j]": 1, "example": 0, "two": 0},
			"Title\n=====\n\n* one\n\ttwo\n\na | b\n--|--\nc | d\n\n    *code*\n\n# End #":   {"=": 0, "one two": 1, "|": 0, "*": 2, "#": 0},
		},
		window.Typeset: {
			"[Page 1]\n\n>>> __init__ *a* `b` c\\*\n\n\\# the end of\n\n[Page 2]\n\na page": {">>> __init__ *a* `b` c\\*": 1, "page": 1, "# the end of a page": 1, `\`: 1},
		},
		window.Plain:       {"# *a*\n\n| [b](https://c.example)": {"# *a* | [b](https://c": 1}},
		window.AddressList: {"- [a\\_b](https://c.example/d)": {"c.example/d": 1, "a_b": 1}},
	} {
		for md, wanted := range documents {
			for text, want := range wanted {
				if got := search(md, dialect, text, 0, 1000); got.Matches != want {
					t.Errorf("%q occurs %d times in %q, not %d", text, want, md, got.Matches)
				}
			}
		}
	}
}

func TestQuotationMarksAreSoughtIfTheyOccur(t *testing.T) {
	const md = `Write "use strict" to use strict mode.`
	if r := search(md, window.Converted, "“use strict”", 0, 1000); r.Matches != 1 || r.WithoutQuotes != 2 || r.Unquoted {
		t.Errorf("got %+v", r)
	}
	if r := search(md, window.Converted, `'strict mode'`, 0, 1000); r.Matches != 1 || !r.Unquoted {
		t.Errorf("got %+v", r)
	}
}

func TestPlacesSayWhereTheyAre(t *testing.T) {
	filler := strings.Repeat("lorem ipsum ", 60)
	md := "[Page 7]\n\n# Zoo\n\n## Pools\n\nAn otter and an [otter](https://a.example).\n\nOne otter " + filler + "last otter.\n\n" +
		"## List\n\n| Name | Home | Food |\n|---|---|---|\n| otter | river | fish |\n| heron | " + filler + " | what an otter leaves |"
	testkit.Golden(t, "testdata/places.txt", Format(search(md, window.Typeset, "otter", 0, 5000).Places)+"\n")
}

// checkPaging follows the list to its end.
func checkPaging(t interface{ Fatalf(string, ...any) }, md string, dialect window.Dialect, text string, maxChars int) {
	first := search(md, dialect, text, 0, maxChars)
	listed, last := 0, -1
	for r := first; ; r = search(md, dialect, text, r.Next, maxChars) {
		if r.Matches != first.Matches || len(r.Places) > 1 && window.Length(Format(r.Places)) > maxChars {
			t.Fatalf("got %+v", r)
		}
		for _, p := range r.Places {
			if p.Offset <= last || p.Matches < 1 {
				t.Fatalf("%+v follows offset %d", p, last)
			}
			listed, last = listed+p.Matches, p.Offset
		}
		if r.Next == 0 {
			break
		}
	}
	if listed != first.Matches {
		t.Fatalf("%d of %d matches are listed", listed, first.Matches)
	}
}

var pieces = []string{"a", "b", "ab ", "é", "ß", "北", " ", "\t", "\n", "\n\n", "*", "**", "_", "`", "```\n", "\\", "|", "\n|-|-|\n", "# ", "- ", "> ", "[", "]", "](https://a.example)", "<br>", "&amp;", "$", strings.Repeat("x ", 70)}

func TestPagingListsEachMatchOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		md := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 80).Draw(t, "md"), "")
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 2).Draw(t, "text"), "")
		checkPaging(t, md, window.Dialect(rapid.IntRange(0, int(window.Authored)).Draw(t, "dialect")), text, rapid.IntRange(1, 400).Draw(t, "maxChars"))
	})
}

func TestPlainTextIsCountedAsTheLibraryCountsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		md, text := rapid.StringMatching(`[abAé*]{0,300}`).Draw(t, "md"), rapid.StringMatching(`[abé*]{1,5}`).Draw(t, "text")
		r := search(md, window.Plain, text, 0, 10_000)
		misplaced := func(p Place) bool {
			return !strings.HasPrefix(md[window.ByteAt(md, p.Offset):], strings.Trim(p.Text, "…"))
		}
		if r.Matches != strings.Count(strings.ToLower(md), text) || slices.ContainsFunc(r.Places, misplaced) {
			t.Fatalf("got %+v", r)
		}
	})
}

func FuzzFind(f *testing.F) {
	f.Add(strings.Join(pieces, ""), "a", uint8(window.Authored), uint8(50))
	f.Fuzz(func(t *testing.T, md, text string, dialect, maxChars uint8) {
		checkPaging(t, strings.ToValidUTF8(md, ""), window.Dialect(dialect)%(window.Authored+1), text, int(maxChars)+1)
	})
}

// heavy are what large documents are made of, each with many matches for "a" or much syntax.
var heavy = map[string]string{
	"prose": "An *otter* has a [holt](https://a.example/holt) by the `river`.\n\n", "one word": "a", "han": "北门a", "lines": "a\n", "headings": "# a\n",
	"one row": "a|", "rows": "|a|b|\n|-|-|\n", "stars": "*a **a _a ", "brackets": "[a<a $a &a ", "ticks": "`a ``a ", "accents": "a\u0301\u0302",
}

func filled(piece string, size int) string {
	return "|a|\n|-|\n" + strings.Repeat(piece, size/len(piece))
}

func TestMemoryIsWithinWhatIsDeclared(t *testing.T) {
	for _, name := range []string{"prose", "headings", "one row"} {
		s := Source{Markdown: filled(heavy[name], 2_000_000), Dialect: window.Authored, Drop: window.DropAll}
		var r Result
		peak := testkit.PeakMemory(func() { r = s.Find("a", Scope{End: len(s.Markdown)}, 200_000) })
		if peak > s.Memory() || r.Matches < strings.Count(s.Markdown, "\n")/2 || r.Next == 0 {
			t.Errorf("%s: %d matches took %d bytes of %d", name, r.Matches, peak, s.Memory())
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for name, piece := range heavy {
		md := filled(piece, 10_000_000)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(md)))
			for b.Loop() {
				search(md, window.Authored, "a", 0, 200_000)
			}
		})
	}
}
