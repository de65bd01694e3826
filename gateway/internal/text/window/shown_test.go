package window

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"porthole/internal/text/markdown"
)

func shown(md string, drop Drop) string { return Show(md, drop).Span(0, len(md)) }

// In these tables U stands for an absolute address.
var withAddresses = strings.NewReplacer("U", "https://a.example/x_(y)")

func TestLinksKeepTheirText(t *testing.T) {
	for md, want := range map[string]string{
		"See [the *manual*](U), [`f()`](U \"A title\").":       "See the *manual*, `f()`.",
		"![A heron](U) and [![a badge](U)](U) ![](U)":          "A heron and a badge ",
		"[U](U) [write](mailto:a@b.example) [cat](<U>)s":       "U write cats",
		"[\\[1\\]](U) [a [b] c](U) [a [b](U) c](U)":            "\\[1\\] a [b] c [a b c](U)",
		"[two\nlines](U\n'a\ntitle')\n\n> [a](U)\n\n## [b](U)": "two\nlines\n\n> a\n\n## b",
		"| ` | [a](U) | ` |\n|---|---|---|":                    "| ` | a | ` |\n|---|---|---|",
		"- a\n  - b\n\n    [c](U)\n\n[^1]: [d](U)":             "- a\n  - b\n\n    c\n\n[^1]: d",
		"```\n[a](U)\n```\n[b](U)":                             "```\n[a](U)\n```\nb",
		"- ```\n  [a](U)\n\n[b](U)":                            "- ```\n  [a](U)\n\nb",
		"[^1]: ```\n    a\n    ```\n\n[b](U)":                  "[^1]: ```\n    a\n    ```\n\nb",
		"在[北京](U)的[1990](U)年":                                  "在北京的1990年",
		// Labels that would run into their neighbours, or read as syntax.
		"In 1990[1](U), 3.[5](U) or [10](U)2":     "In 1990[1], 3.[5] or [10]2",
		"[one](U)[two](U) word![alt](U) 1![](U)2": "[one]two word![alt] 1![]2",
		"Look![here](U)\n\n[# of cats](U)":        "Look![here]\n\n[# of cats]",
	} {
		md, want = withAddresses.Replace(md), withAddresses.Replace(want)
		for _, drop := range []Drop{DropAbsolute, DropAll} {
			if got := shown(md, drop); got != want {
				t.Errorf("drop %d: got %q, want %q", drop, got, want)
			}
		}
		if got := shown(md, DropNone); got != md {
			t.Errorf("got %q, want it unchanged", got)
		}
	}
}

func TestWhatOnlyLooksLikeALinkStays(t *testing.T) {
	for drop, texts := range map[Drop][]string{
		DropAll: {
			"`[a](U)` ``[a](U) ` b``", "\\[a](U) [a\\](U) [a]\\(U)", "U <U> <https://a.example/[a](b)>", "[a](U b) [a] (U) [a](U", "[a\n\nb](U)",
			"~~~\n[a](U)\n~~~", "> ~~~\n>\n> [a](U)", "1. a\n\n   ````\n   ```\n\n   [a](U)", ": ```\n  a\n\n  [a](U)\n  ```",
			"* \n\n  ```\n[a](U)", "`a\n2. [a](U)`", "*\n      [a](U)", "a\n\n    [a](U)", "- a\n\n      [a](U)", ">\t\t[a](U)", "<pre>\n\n[a](U)\n</pre>", "---\nlink: [a](U)\n---", "[a][r]\n\n[r]: U",
		},
		DropAbsolute: {"handlers[i](event) and $f[x](1/2)$ or m[k](key:value)"},
	} {
		for _, md := range texts {
			if md = withAddresses.Replace(md); shown(md, drop) != md {
				t.Errorf("%q became %q", md, shown(md, drop))
			}
		}
	}
}

var linkPieces = []string{
	"[", "]", "](", ")", "(", "![", "[a](u)", "[b c](https://a.example/é)", "![d](v \"t u\")", "![](w)", "`", "``", "```", "~~~", "\\", "<", ">", "\"",
	"\n", "\n", "\n\n", " ", "  ", "    ", "\t", "- ", "1. ", "2. ", "-", "===", "> ", "# ", "---", "word", "語", "7", ". ",
}

var linkedText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom(linkPieces), 0, 60), func(pieces []string) string { return strings.Join(pieces, "") })

func TestExcerptsJoinToAllThatIsShown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		md := linkedText.Draw(t, "md")
		// Each window has its own setting, so an offset of one is used with the other.
		for offset := 0; ; {
			s, maxChars := Show(md, Drop(rapid.IntRange(0, 2).Draw(t, "drop"))), rapid.IntRange(1, 40).Draw(t, "maxChars")
			e := s.Cut(offset, maxChars+rapid.IntRange(0, 1).Draw(t, "spare")*30).Shorten(maxChars)
			end := len(md)
			if e.Next > 0 {
				end = ByteAt(md, e.Next)
			}
			if e.Text != s.Span(ByteAt(md, offset), end) || Length(e.Text) > maxChars || e.Offset != offset || e.Total != Length(md) {
				t.Fatalf("from %d: got %+v", offset, e)
			}
			if e.Next == 0 {
				return
			}
			if e.Text == "" || e.Next <= offset || e.Next >= e.Total {
				t.Fatalf("from %d: %+v does not advance", offset, e)
			}
			offset = e.Next
		}
	})
}

func TestAnExcerptEndsBetweenLinks(t *testing.T) {
	md := withAddresses.Replace("[one](U)\n\n[two](U)\n\n```\na\n\nb\nc\n```")
	first := Show(md, DropAll).Cut(0, 6)
	if first.Text != "one\n\n" || !strings.HasPrefix(md[first.Next:], "[two]") {
		t.Errorf("got %+v", first)
	}
	inCode := strings.Index(md, "a\n\nb")
	if got, want := Show(md, DropAll).Cut(inCode, 6).Window, Cut(md, inCode, 6); got != want {
		t.Errorf("in code: got %+v, want %+v", got, want)
	}
}

// foreign matches what we and goldmark's CommonMark read differently by design: HTML, references, definitions,
// tables, front matter, and an address with an unclosed parenthesis, which only goldmark takes for one.
var foreign = regexp.MustCompile(`<[a-zA-Z!?/]|\]:|: |\||^\s*(---|\+\+\+)|\(\s*[^\s)]*\([^\s)]*\s|[\x00-\x08\x0b-\x1f]`)

// losesNoText checks that every letter and digit which goldmark shows of md is still there, in order.
func losesNoText(t failer, md string) {
	if foreign.MatchString(md) || !markdown.Affordable(md) {
		return
	}
	got := shown(md, DropAll)
	rest := got
	for _, r := range markdown.Plain(md) {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			continue
		}
		_, after, found := strings.Cut(rest, string(r))
		if !found {
			t.Fatalf("%q became %q, but shows %q", md, got, markdown.Plain(md))
		}
		rest = after
	}
}

func TestNoVisibleTextIsLost(t *testing.T) {
	for seed := range 3000 {
		losesNoText(t, linkedText.Example(seed))
	}
}

func FuzzShow(f *testing.F) {
	f.Add("- [a ![b](c 'd')](<1>) `[e](f)`\n\n      [g](h)\n> ```\n> [i](j)\n\n# [k](l(m))")
	f.Fuzz(func(t *testing.T, md string) {
		Show(md, DropAbsolute)
		losesNoText(t, strings.ToValidUTF8(md, ""))
	})
}

// BenchmarkShow has the texts that would make a careless scanner quadratic, at two sizes.
func BenchmarkShow(b *testing.B) {
	for name, piece := range map[string]string{
		"prose": "Some words and [a link](U) in a paragraph.\n\n", "one line": "[a](U) ", "brackets": "[", "addresses": "[](", "titles": "[](a \"",
		"angles": "[](<", "ticks": "`` [](` ", "markers": "- > ", "nested": "![![![a](U)](U)](U)", "lines": "- - - - a\n\n\n",
	} {
		piece = withAddresses.Replace(piece)
		for _, size := range []int{1_400_000, 14_000_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				md := strings.Repeat(piece, size/len(piece)) + "[a](b)"
				b.SetBytes(int64(len(md)))
				for b.Loop() {
					Show(md, DropAll).Cut(size/2, 200_000)
				}
			})
		}
	}
}
