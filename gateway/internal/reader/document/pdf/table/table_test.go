package table

import (
	"fmt"
	"testing"
)

// sheet is a page of one table of numbers, below a header.
func sheet(rows, columns int, ruled bool) Page {
	page := Page{Height: float32(12*rows + 200)}
	for r := range rows {
		for c := range columns {
			w := Word{Text: fmt.Sprint(r*c + 7), Left: float32(50 * c), Right: float32(50*c + 30), Depth: float32(100 + 12*r), Size: 10, Tag: -1}
			if r == 0 || c == 0 {
				w.Text = "Name"
			}
			page.Words = append(page.Words, w)
			if ruled {
				page.Strokes = append(page.Strokes, Box{w.Left - 5, w.Depth + 3, w.Left + 45, w.Depth + 3}, Box{w.Left - 5, w.Depth - 9, w.Left - 5, w.Depth + 3})
			}
		}
	}
	return page
}

func TestEveryCellOfALargeTableHasItsPlace(t *testing.T) {
	const rows, columns = 600, maxColumns
	for _, ruled := range []bool{false, true} {
		tables := Find(sheet(rows, columns, ruled))
		if len(tables) != 1 || len(tables[0].Cells) != rows*columns || tables[0].HeaderRows != 1 {
			t.Fatalf("ruled %v: got %d tables", ruled, len(tables))
		}
		for _, c := range tables[0].Cells {
			if len(c.Words) != 1 || c.Words[0] != c.Top*columns+c.Left {
				t.Fatalf("ruled %v: got %+v", ruled, c)
			}
		}
	}
	if tables := Find(sheet(5, maxColumns+1, true)); len(tables) > 0 {
		t.Error("a table has more columns than the limit")
	}
}

func BenchmarkFind(b *testing.B) {
	for _, rows := range []int{60, 600} {
		for _, ruled := range []bool{false, true} {
			page := sheet(rows, 12, ruled)
			b.Run(fmt.Sprintf("rows=%d,ruled=%v", rows, ruled), func(b *testing.B) {
				for b.Loop() {
					Find(page)
				}
			})
		}
	}
}
