package pdf

import (
	"regexp"
	"slices"
	"strings"

	"porthole/internal/reader/document/pdf/table"
)

// maxRepeated is the longest text, in bytes, that is written again in each row that it spans.
const maxRepeated = 200

// table writes a block's cells. One that spans rows is repeated in each, and a
// header's over each of its columns, so that any row and column can be read alone.
func (w *writer) table(b *block) {
	t := b.table
	if !w.Fits(t.Rows * t.Columns) {
		return
	}
	rows := make([][]string, t.Rows)
	for r := range rows {
		rows[r] = make([]string, t.Columns)
	}
	for i, c := range t.Cells {
		text := w.cellText(b.parts[i])
		if c.Top >= t.HeaderRows {
			c.Right = c.Left
		}
		for r := c.Top; r <= c.Bottom; r++ {
			for column := c.Left; column <= c.Right; column++ {
				rows[r][column] = text
				if len(text) > maxRepeated {
					text = "(same)"
				}
			}
		}
	}
	if fromLeft := t.Extents[0].Left < t.Extents[t.Columns-1].Left; fromLeft && isRightToLeft(b.parts[0]) && isRightToLeft(slices.Concat(b.parts[:min(len(b.parts), t.Columns)]...)) {
		for _, row := range rows {
			slices.Reverse(row)
		}
	}
	header := rows[:max(1, t.HeaderRows)]
	if w.open.goesOnIn(t, rows) {
		header = w.open.header
		rows = slices.Concat(header, rows)
	}
	w.Table(rows)
	w.ended = openTable{t, header}
}

var endingDots = regexp.MustCompile(`( ?\.){4,} ?$|( ?…)+ ?\.*$`)

func (w *writer) cellText(lines []line) string {
	var out strings.Builder
	previous := ""
	for i, l := range lines {
		text := strings.Join(strings.Fields(l.text), " ")
		if l.entry || strings.Contains(text, "……") {
			text = endingDots.ReplaceAllString(text, "")
		}
		if i > 0 {
			drop, between := w.words.lineJoin(previous, text)
			if marker, _, _ := strings.Cut(text, " "); marker != text && isBullet(marker) {
				drop, between = 0, "<br>"
			}
			out.WriteString(previous[:len(previous)-drop] + between)
		}
		previous = text
	}
	return out.String() + previous
}

// openTable is one that ends its page, and so may go on at the top of the next.
type openTable struct {
	*table.Table
	header [][]string
}

// lastRow writes a line as the open table's, if it has a cell in each column. One row alone is not found as a table.
func (w *writer) lastRow(l *line) bool {
	if w.open.Table == nil || !w.open.Headed || len(l.cells) != w.open.Columns {
		return false
	}
	var row []string
	for i, c := range l.cells {
		if e := w.open.Extents[i]; c.right < e.Left || e.Right < c.left {
			return false
		}
		row = append(row, c.text)
	}
	if isRightToLeft([]line{*l}) {
		return false // its cells may be in either order
	}
	w.Table(append(slices.Clip(w.open.header), row))
	return true
}

// goesOnIn reports whether a table has the same columns and no header of its own.
func (o openTable) goesOnIn(t *table.Table, rows [][]string) bool {
	if o.Table == nil || o.Columns != t.Columns || slices.Equal(o.header[0], rows[0]) || !o.Headed || t.Headed {
		return false
	}
	for c := range t.Columns {
		if a, b := o.Extents[c], t.Extents[c]; a.Right < b.Left || b.Right < a.Left {
			return false
		}
	}
	t.Headed = true
	return true
}
