package window

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

type failer interface{ Fatalf(string, ...any) }

// windows reads md to its end and checks what must hold of any text.
func windows(t failer, md string, maxChars int) []string {
	var texts []string
	for offset := 0; ; {
		w := Cut(md, offset, maxChars)
		size := utf8.RuneCountInString(w.Text)
		if size > maxChars || !utf8.ValidString(w.Text) || w.Offset != offset || w.Total != utf8.RuneCountInString(md) {
			t.Fatalf("Cut(%q, %d, %d) = %+v", md, offset, maxChars, w)
		}
		texts = append(texts, w.Text)
		if w.Next == 0 {
			break
		}
		if size == 0 || w.Next != offset+size {
			t.Fatalf("Cut(%q, %d, %d) = %+v does not advance by its text", md, offset, maxChars, w)
		}
		offset = w.Next
	}
	if got := strings.Join(texts, ""); got != md {
		t.Fatalf("windows join to %q, want %q", got, md)
	}
	return texts
}

func TestCut(t *testing.T) {
	for name, c := range map[string]struct {
		maxChars int
		want     []string
	}{
		"fits":                    {9, []string{"één\n\ntwee"}},
		"empty":                   {5, []string{""}},
		"paragraphs":              {14, []string{"one\n\ntwo\n\n", "three four"}},
		"heading stays with body": {22, []string{"first words\n\n", "## H\n\nsecond words"}},
		"code with blank lines":   {20, []string{"intro\n\n", "```\na\n\nb\n\nc\n```\n\n", "the end"}},
		"table":                   {24, []string{"intro\n\n", "| a |\n|---|\n| 1 |\n| 2 |"}},
		"long table, at a row":    {26, []string{"# T\n\n| a |\n|---|\n| 1 |\n", "| 2 |\n| 3 |\n| 4 |"}},
		"list, at an item":        {16, []string{"- one\n  more\n", "- two\n  more"}},
		"long paragraph":          {24, []string{"It is long here. ", "So is this one, too."}},
		"no spaces":               {8, []string{"这是第一句。", "这是第二句。"}},
		"combining marks":         {3, []string{"e\u0301", "e\u0301", "e\u0301"}},
		"flags":                   {3, []string{"🇳🇱", "🇧🇪"}},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, windows(t, strings.Join(c.want, ""), c.maxChars)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCutPastTheEnd(t *testing.T) {
	if got, want := Cut("naïve", 9, 3), (Window{Offset: 5, Total: 5}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestOnlyOversizeBlocksAreCut(t *testing.T) {
	line := rapid.StringMatching(`[a-zé語😀][a-zé語😀 .]{0,30}`)
	block := rapid.Custom(func(t *rapid.T) string {
		lines := rapid.SliceOfN(line, 1, 5).Draw(t, "lines")
		return rapid.SampledFrom([]string{
			strings.Join(lines, "\n"),
			"## " + lines[0],
			"```go\n" + strings.Join(lines, "\n\n# ") + "\n```",
			"~~~\n```\n" + strings.Join(lines, "\n\n") + "\n~~~",
			"- ```\n  " + strings.Join(lines, "\n\n  ") + "\n  ```",
			"| h |\n|---|\n| " + strings.Join(lines, " |\n| ") + " |",
		}).Draw(t, "block")
	})
	rapid.Check(t, func(t *rapid.T) {
		blocks := rapid.SliceOfN(block, 1, 20).Draw(t, "blocks")
		maxChars := rapid.IntRange(1, 300).Draw(t, "maxChars")
		cut, start := 0, 0
		for _, text := range windows(t, strings.Join(blocks, "\n\n"), maxChars) {
			for cut += len(text); len(blocks) > 0 && start+len(blocks[0]) <= cut; blocks = blocks[1:] {
				start += len(blocks[0]) + 2
			}
			if len(blocks) > 0 && start < cut && Length(blocks[0]) <= maxChars {
				t.Fatalf("cut inside %q, which fits %d", blocks[0], maxChars)
			}
		}
	})
}

func FuzzNavigate(f *testing.F) {
	f.Add(manual, "usage", uint8(40))
	f.Add("---\na: b\n---\n- ```\n\t~~~\n|\n=\n[Page 1]\r\n#\n", "1 > a-1", uint8(3))
	f.Fuzz(func(t *testing.T, md, name string, size uint8) {
		md = strings.ToValidUTF8(md, "")
		windows(t, md, int(size)+1)
		for block := range Blocks(md) {
			if at := resumeAt(md, block.End); block.Kind == KindCode && at != block.Start {
				t.Fatalf("reading resumes at %d, inside the code block %+v", at, block)
			}
		}
		runes := []rune(md)
		for _, h := range Outline(md) {
			if _, err := Section(md, h.Text); err != nil || h.Offset+h.Size > len(runes) {
				t.Fatalf("heading %+v: %v", h, err)
			}
		}
		if r, err := Section(md, name); err == nil && string(runes[r.Heading.Offset:][:r.Heading.Size]) != r.Text {
			t.Fatalf("region %+v is not at its offset", r)
		}
	})
}

func BenchmarkNavigate(b *testing.B) {
	unit := "## A heading\n\n" + strings.Repeat(strings.Repeat("Some wörds of `prose`. ", 20)+"\n\n", 4) + "```go\nx := 1\ny := 2\n```\n\n"
	small, large := strings.Repeat(unit, 8), strings.Repeat(unit, 5<<20/len(unit))
	for name, work := range map[string]func(){
		"fits":         func() { Cut(small, 0, 20000) },
		"late in 5 MB": func() { Cut(large, 4_500_000, 20000) },
		"outline 5 MB": func() { Outline(large) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				work()
			}
		})
	}
}
