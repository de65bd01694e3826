package text

import (
	"strings"
	"testing"

	"porthole/internal/web/media"
)

func TestCarriageReturnsEndLines(t *testing.T) {
	const lines = "---\ntitle: Tides\n---\n# Ebb\n\n```\nlow\n```\n"
	for _, name := range []string{"a.md", "a.txt", "a.py"} {
		old := []byte(strings.ReplaceAll(lines, "\n", "\r"))
		got, want := Convert(old, media.Detect(old, "", name)), Convert([]byte(lines), media.Detect([]byte(lines), "", name))
		if got.Title != want.Title || got.Markdown != want.Markdown {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
