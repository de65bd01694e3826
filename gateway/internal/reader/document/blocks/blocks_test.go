package blocks

import (
	"strings"
	"testing"

	"porthole/internal/reader/document/limits"
)

func TestALongTextIsWholeAcrossItsPieces(t *testing.T) {
	w := New(limits.Limits{})
	const unit = "Tide\n\n- high\n  - low\n\n"
	count := 3 * pieceSize / len(unit)
	for range count {
		w.Paragraph("Tide")
		w.Item(0, "-", "high")
		w.Item(1, "-", "low")
	}
	got, err := w.Markdown()
	if want := strings.TrimSpace(strings.Repeat(unit, count)); got != want || w.Len() != len(want) || err != nil {
		t.Errorf("got %d bytes, counted as %d, want %d: %v", len(got), w.Len(), len(want), err)
	}
}
