package pdf

import (
	"cmp"
	"slices"
	"strings"
)

// maxTableColumns bounds the work on a page of scattered words.
const maxTableColumns = 64

// findTable returns the rows of a table that starts at the first line, one for
// each line, or nil. A table is lines whose wide gaps line up.
func findTable(lines []line) [][]string {
	var columns []cell
	n := 0
	for ; n < len(lines); n++ {
		l := lines[n]
		if len(l.cells) < 2 || len(l.cells) > maxTableColumns || l.level > 0 || l.entry || l.mono ||
			n > 0 && (l.depth <= lines[n-1].depth || l.depth-lines[n-1].depth > 3.5*l.size) {
			break
		}
		merged := mergeColumns(columns, l.cells, l.size)
		if len(merged) < max(len(l.cells), len(columns)) || len(merged) > maxTableColumns {
			break
		}
		columns = merged
	}
	if n < 2 || n == 2 && len(columns) < 3 {
		return nil
	}
	rows, filled := make([][]string, n), 0
	for i, l := range lines[:n] {
		rows[i] = make([]string, len(columns))
		for _, c := range l.cells {
			column := max(0, slices.IndexFunc(columns, func(col cell) bool { return c.left <= col.right }))
			rows[i][column] = strings.TrimSpace(rows[i][column] + c.text)
		}
		filled += len(l.cells)
	}
	if 5*filled < 3*n*len(columns) {
		return nil // labels of a figure
	}
	return rows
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
