package office

import (
	"iter"
	"slices"
	"strings"

	"porthole/internal/reader/document/blocks"
)

// cell is one place of a table.
type cell struct {
	content []block
	// rows and columns are what a merged cell spans, in a format that says so at its start.
	rows, columns int
	// continues says that the cell above reaches down to here.
	continues bool
}

// grid collects the rows of a table or a sheet.
type grid struct {
	blocks.Sheet
	// above gives, for a column, the last merge that was continued in it.
	above map[int]int
}

func (g *grid) add(row []cell) {
	r, texts := len(g.Rows), make([]string, len(row))
	for c, place := range row {
		texts[c] = flatten(place.content)
		if place.rows > 1 || place.columns > 1 {
			g.Merges = append(g.Merges, blocks.Merge{Row: r, Column: c, Rows: max(place.rows, 1), Columns: max(place.columns, 1)})
		}
		if place.continues && r > 0 {
			g.extend(r, c)
		}
	}
	g.Rows = append(g.Rows, texts)
}

func (g *grid) extend(r, c int) {
	if i, ok := g.above[c]; ok && g.Merges[i].Row+g.Merges[i].Rows == r {
		g.Merges[i].Rows++
		return
	}
	if g.above == nil {
		g.above = map[int]int{}
	}
	g.above[c] = len(g.Merges)
	g.Merges = append(g.Merges, blocks.Merge{Row: r - 1, Column: c, Rows: 2, Columns: 1})
}

// tableOf makes a table, unless it has one column and so only frames its content.
func tableOf(w *blocks.Writer, rows iter.Seq[[]cell]) []block {
	var framed []block
	var g grid
	width := 0
	for row := range rows {
		width = max(width, len(row))
		if width == 1 && len(row) == 1 {
			framed = append(framed, row[0].content...)
		}
		g.add(row)
	}
	if width < 2 {
		return framed
	}
	return []block{{kind: table, rows: slices.DeleteFunc(w.Shown(g.Sheet), func(row []string) bool { return strings.Join(row, "") == "" })}}
}
