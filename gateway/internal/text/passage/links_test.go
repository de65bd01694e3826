package passage

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"porthole/internal/text/window"
)

func TestPassagesWithoutAddressesFitAndKeepTheirOffsets(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"The tide turns. ", "[tide täble](https://a.example/t) ", "![harbour tide](https://a.example/" + strings.Repeat("p", 700) + ") ", "![](a) ",
		"\n\n", "\n\n## [Tide](b)\n\n", "\n\n| [tide](c) | m |\n|---|---|\n| [high](d) | 4 |\n| low tide | 1 |\n\n", "\n\n```\n[tide](e)\n```\n\n",
	})
	rapid.Check(t, func(t *rapid.T) {
		md, maxChars := strings.Join(rapid.SliceOfN(pieces, 1, 30).Draw(t, "pieces"), ""), rapid.IntRange(1, 800).Draw(t, "maxChars")
		found, _, err := Ranker{}.SelectFrom(t.Context(), Source{Markdown: md, Drop: window.DropAll}, asking("harbour tide", maxChars))
		passages := found.Passages
		if err != nil || window.Length(Join(passages)) > maxChars {
			t.Fatalf("got %q, %v", Join(passages), err)
		}
		for _, p := range passages {
			if on := window.Show(md, window.DropAll).Cut(p.Offset, len(md)); strings.TrimSpace(p.Text) == "" || !strings.HasPrefix(on.Text, p.Text) {
				t.Fatalf("%+v is not the start of %q", p, on.Text)
			}
		}
	})
}
