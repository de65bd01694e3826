package pdf

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// maxTableColumns bounds the work on a page of scattered words.
	maxTableColumns = 64
	// maxCellLines tells a cell that wraps from a column of prose.
	maxCellLines = 10
)

// findTable gives the table that starts at the first line and the number of
// lines in it, or 0. A table is rows whose wide gaps line up.
func (v vocabulary) findTable(lines []line) (table [][]string, n int) {
	var columns []cell
	var rows []row
	for n < len(lines) {
		r, size := v.nextRow(lines[n:]), lines[n].size
		if len(r.cells) < 2 || r.mono {
			break
		}
		if len(rows) > 0 {
			if step := r.top - rows[len(rows)-1].bottom; step <= 0 || step > 3.5*size {
				break
			}
		}
		merged := mergeColumns(columns, r.cells, size)
		if len(merged) < max(len(r.cells), len(columns)) || len(merged) > maxTableColumns {
			break
		}
		columns, rows, n = merged, append(rows, r), n+r.lines
	}
	if len(rows) < 2 || len(rows) == 2 && len(columns) < 3 {
		return nil, 0
	}
	filled := 0
	for _, r := range rows {
		texts := make([]string, len(columns))
		for _, c := range r.cells {
			column := max(0, slices.IndexFunc(columns, func(col cell) bool { return c.left <= col.right }))
			texts[column] = strings.TrimSpace(texts[column] + " " + strings.TrimSpace(c.text))
		}
		table, filled = append(table, texts), filled+len(r.cells)
	}
	if 5*filled < 3*len(rows)*len(columns) {
		return nil, 0 // labels of a figure
	}
	return table, n
}

// row is the cells that some lines draw from left to right.
type row struct {
	cells       []cell
	lines       int
	top, bottom float32
	mono        bool
}

// nextRow follows the order of drawing: down through a cell that wraps, then up and to the
// right for the next one.
func (v vocabulary) nextRow(lines []line) row {
	r := row{top: lines[0].depth, bottom: lines[0].depth, mono: true}
	for height := 0; r.lines < len(lines); r.lines++ {
		l := &lines[r.lines]
		if l.level > 0 || l.entry {
			break
		}
		cells := l.cells
		if r.lines > 0 {
			last, first := &r.cells[len(r.cells)-1], cells[0]
			beside := first.left > last.right && l.depth < r.bottom+l.size/2 && l.depth > r.top-maxCellLines/2*l.size
			if !beside {
				if height >= maxCellLines || !r.wrapsInto(l, &lines[r.lines-1]) {
					break
				}
				*last = cell{v.join(last.text, first.text), min(last.left, first.left), max(last.right, first.right)}
				cells = cells[1:]
			}
		}
		height++
		if len(cells) > 0 {
			height = 1
		}
		r.cells = append(r.cells, cells...)
		r.top, r.bottom, r.mono = min(r.top, l.depth), max(r.bottom, l.depth), r.mono && l.mono
	}
	return r
}

// wrapsInto reports whether l goes on with the row's last cell.
func (r *row) wrapsInto(l, previous *line) bool {
	last, first := r.cells[len(r.cells)-1], l.cells[0]
	if step := l.depth - previous.depth; step <= 0 || step > 1.6*l.size || first.left > last.right || first.right < last.left {
		return false
	}
	if len(r.cells) == 1 {
		return len(l.cells) == 1 // or else it is a caption above a whole row
	}
	return first.left > r.cells[len(r.cells)-2].right
}

// mergeColumns gives the spans that the columns and the cells cover together.
func mergeColumns(columns, cells []cell, size float32) []cell {
	all := slices.Concat(columns, cells)
	slices.SortFunc(all, func(a, b cell) int { return cmp.Compare(a.left, b.left) })
	merged := all[:1]
	for _, c := range all[1:] {
		if last := &merged[len(merged)-1]; c.left-last.right < cellGap/2*size {
			last.right = max(last.right, c.right)
		} else {
			merged = append(merged, c)
		}
	}
	return merged
}
