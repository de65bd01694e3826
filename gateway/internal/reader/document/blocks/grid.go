package blocks

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"porthole/internal/text/markdown"
)

// Grid adds cells as people lay them out on a sheet: tables, with titles above
// them and empty rows and columns in and between them. It changes rows.
func (w *Writer) Grid(rows [][]string) {
	start := 0
	for _, end := range rightEdges(rows) {
		part := make([][]string, len(rows))
		for r, row := range rows {
			part[r] = row[min(start, len(row)):min(end, len(row))]
		}
		w.stack(part)
		start = end
	}
}

// rightEdges splits a sheet at each empty column beyond which another table
// begins. Other empty columns are only spacers, and rows run on across them.
func rightEdges(rows [][]string) (edges []int) {
	var tops []int // for each column, its first filled row, from 1
	for r, row := range rows {
		tops = append(tops, make([]int, max(0, len(row)-len(tops)))...)
		for c, cell := range row {
			if tops[c] == 0 && strings.TrimSpace(cell) != "" {
				tops[c] = r + 1
			}
		}
	}
	const maxEdges, near = 20, 8
	for c := 2; c+1 < len(tops) && len(edges) < maxEdges; c++ {
		top := tops[c] - 1
		if tops[c-1] != 0 || top < 2 || tops[c+1] != tops[c] || slices.ContainsFunc(rows[top][c:c+2], isNumeric) {
			continue
		}
		// A header that stands lower than its neighbour's first numbers is not the same table's.
		above := rows[top-1]
		if above = above[:min(c, len(above))]; slices.ContainsFunc(above[max(0, len(above)-near):], isNumeric) {
			edges = append(edges, c)
		}
	}
	return append(edges, len(tops))
}

// stack adds the tables and titles that stand one above another.
func (w *Writer) stack(rows [][]string) {
	var table, loose [][]string // loose lines follow the table, which may yet go on below them
	flush := func() {
		w.Table(markdown.WithoutEmptyColumns(table))
		for _, row := range loose {
			w.Paragraph(OneLine(strings.Join(row, " ")))
		}
		table, loose = nil, nil
	}
	runs := filledRuns(rows)
	width := 0
	for _, run := range runs {
		for _, row := range run {
			width = max(width, filled(row))
		}
	}
	for _, run := range runs {
		titles := 0
		for titles < len(run) && isTitle(run[titles:], width) {
			titles++
		}
		loose = append(loose, run[:titles]...)
		if run = run[titles:]; len(run) == 0 {
			continue
		}
		if !continues(table, run[0]) {
			flush()
		}
		table, loose = append(append(table, loose...), run...), nil
	}
	flush()
}

// filledRuns trims the cells, and splits the rows at the empty ones.
func filledRuns(rows [][]string) (runs [][][]string) {
	start := 0
	for i, row := range rows {
		for j, cell := range row {
			row[j] = strings.TrimSpace(cell)
		}
		for len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		if rows[i] = row; len(row) == 0 {
			start = i + 1
		} else if i == start {
			runs = append(runs, rows[i:i+1])
		} else {
			runs[len(runs)-1] = rows[start : i+1]
		}
	}
	return runs
}

func filled(row []string) (count int) {
	for _, cell := range row {
		if cell != "" {
			count++
		}
	}
	return count
}

func firstFilled(row []string) int {
	return slices.IndexFunc(row, func(cell string) bool { return cell != "" })
}

// isTitle reports whether the first of some rows is too bare to be a header
// where others have width cells: a title, a comment, or a label with its value.
func isTitle(rows [][]string, width int) bool {
	row := rows[0]
	first := firstFilled(row)
	switch count := filled(row); {
	case count == 1:
		return width > 2 || width == 2 && first == 0
	case count < width && strings.HasPrefix(row[first], "# "):
		return true
	case len(row)-first != 2 || width <= 2:
		return false
	case len(rows) == 1 || strings.HasSuffix(row[first], ":"):
		return true
	}
	// A title with a comma in it, above the real header.
	return filled(rows[1]) > 2 && !slices.ContainsFunc(rows[1], isNumeric)
}

// continues reports whether a row after a gap belongs to the table above it,
// rather than being the header of another.
func continues(table [][]string, row []string) bool {
	if len(table) == 0 {
		return false
	}
	header, last := table[0], table[len(table)-1]
	startsLater := func(other []string) bool { return filled(other[:min(len(other), firstFilled(row)+1)]) == 0 }
	if len(row) > max(len(header), len(last)) || startsLater(header) && startsLater(last) {
		return false
	}
	if slices.ContainsFunc(row, isNumeric) {
		return true
	}
	for i, cell := range row[:min(len(row), len(last))] {
		if cell != "" && isNumeric(last[i]) {
			return false // words below numbers
		}
	}
	return true
}

// isNumeric covers amounts, dates and times.
func isNumeric(cell string) bool {
	return strings.ContainsFunc(cell, unicode.IsDigit) && !strings.ContainsFunc(cell, unicode.IsLetter)
}

// Sheet adds one sheet of a workbook under its name.
func (w *Writer) Sheet(name string, rows [][]string) {
	w.Heading(2, name)
	w.Grid(rows)
}

// HiddenSheets gives the notes on the sheets that a person would not see.
func HiddenSheets(count int) []string {
	if count == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Hidden sheets are left out (%d).", count)}
}
