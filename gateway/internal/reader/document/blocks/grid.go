package blocks

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"porthole/internal/text/markdown"
)

// Grid adds cells as people lay them out on a sheet: tables, with titles above
// them and empty rows and columns in and between them. It changes rows.
func (w *Writer) Grid(rows [][]string) {
	edges := rightEdges(rows)
	if len(edges) == 1 {
		w.tablesAndTitles(rows)
		return
	}
	start, part := 0, make([][]string, len(rows))
	for _, end := range edges {
		for r, row := range rows {
			part[r] = row[min(start, len(row)):min(end, len(row))]
		}
		w.tablesAndTitles(part)
		start = end
	}
}

// rightEdges splits a sheet at each empty column beyond which another table
// begins. Other empty columns are only spacers, and rows run on across them.
func rightEdges(rows [][]string) (edges []int) {
	tops := make([]int, markdown.Width(rows)) // for each column, its first filled row, from 1
	for r, row := range rows {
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
		above = above[:min(c, len(above))]
		if slices.ContainsFunc(above[max(0, len(above)-near):], isNumeric) {
			edges = append(edges, c)
		}
	}
	return append(edges, len(tops))
}

// tablesAndTitles adds the tables and titles that stand one above another. It gathers
// each table at the start of rows, over those that it has already read.
func (w *Writer) tablesAndTitles(rows [][]string) {
	width := 0
	for i, row := range rows {
		rows[i] = Trimmed(row)
		width = max(width, filled(rows[i]))
	}
	gathered := rows[:0] // the table, then the loose lines that follow it
	tableEnd := 0        // the table may yet go on below those lines, and take them in
	flush := func() {
		w.Table(markdown.WithoutEmptyColumns(gathered[:tableEnd]))
		for _, row := range gathered[tableEnd:] {
			w.Paragraph(OneLine(strings.Join(row, " ")))
		}
		gathered = gathered[:0]
	}
	for run := range filledRuns(rows) {
		for len(run) > 0 && isTitle(run, width) {
			gathered, run = append(gathered, run[0]), run[1:]
		}
		if len(run) == 0 {
			continue
		}
		if !continues(gathered[:tableEnd], run[0]) {
			flush()
		}
		gathered = append(gathered, run...)
		tableEnd = len(gathered)
	}
	flush()
}

// Trimmed trims a row's cells, and drops the empty ones at its end.
func Trimmed(row []string) []string {
	for i, cell := range row {
		row[i] = strings.TrimSpace(cell)
	}
	for len(row) > 0 && row[len(row)-1] == "" {
		row = row[:len(row)-1]
	}
	return row
}

// filledRuns yields the runs of rows between the empty ones.
func filledRuns(rows [][]string) iter.Seq[[][]string] {
	return func(yield func([][]string) bool) {
		for start := 0; start < len(rows); {
			end := start
			for end < len(rows) && len(rows[end]) > 0 {
				end++
			}
			if end > start && !yield(rows[start:end]) {
				return
			}
			start = end + 1
		}
	}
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
	// A title with a comma in it, above the real header; a cell that is merged down into that is part of it.
	return filled(rows[1]) > 2 && !slices.Contains(rows[1], row[first]) && !slices.ContainsFunc(rows[1], isNumeric)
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
	if strings.Contains(cell, "</su") {
		cell = scriptTags.Replace(cell)
	}
	return strings.ContainsFunc(cell, unicode.IsDigit) && !strings.ContainsFunc(cell, unicode.IsLetter)
}

var scriptTags = strings.NewReplacer("<sup>", "", "</sup>", "", "<sub>", "", "</sub>", "")
