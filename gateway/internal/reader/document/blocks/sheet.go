package blocks

import (
	"fmt"
	"strings"
)

// Sheet is one sheet of a workbook, or any table with merged cells. Rows and columns count from 0.
type Sheet struct {
	Name                      string
	Rows                      [][]string
	Merges                    []Merge
	HiddenRows, HiddenColumns map[int]bool
}

// Merge is a cell that spans Rows and Columns from its place.
type Merge struct{ Row, Column, Rows, Columns int }

// hiddenCounts counts what had content that a person would not see.
type hiddenCounts struct{ sheets, rows, columns int }

// Sheet adds a sheet under its name. It changes the rows.
func (w *Writer) Sheet(s Sheet) {
	w.Heading(2, s.Name)
	w.Grid(w.Shown(s))
}

// HiddenSheet counts a sheet that is left out.
func (w *Writer) HiddenSheet() { w.hidden.sheets++ }

// Notes say what was left out of the sheets.
func (w *Writer) Notes() (notes []string) {
	note := func(what string, count int) {
		if count > 0 {
			notes = append(notes, fmt.Sprintf("Hidden %s are left out (%d).", what, count))
		}
	}
	note("sheets", w.hidden.sheets)
	note("rows", w.hidden.rows)
	note("columns", w.hidden.columns)
	return notes
}

// Shown gives the rows without what is hidden. A cell that is merged down is
// repeated in each row that has other text, so that the row reads alone.
func (w *Writer) Shown(s Sheet) [][]string {
	if len(s.Merges)+len(s.HiddenRows)+len(s.HiddenColumns) == 0 {
		return s.Rows
	}
	g := merger{Sheet: s, w: w}
	for i, m := range s.Merges {
		g.Merges[i] = g.settle(m)
	}
	hasText := make([]bool, len(s.Rows))
	lostColumns := map[int]bool{}
	for r, row := range s.Rows {
		for c, cell := range row {
			switch {
			case strings.TrimSpace(cell) == "":
			case s.HiddenColumns[c]:
				lostColumns[c] = true
			default:
				hasText[r] = true
			}
		}
	}
	w.hidden.columns += len(lostColumns)
	for _, m := range g.Merges {
		g.repeat(m, hasText)
	}
	shown := s.Rows[:0]
	for r, row := range s.Rows {
		if !s.HiddenRows[r] {
			shown = append(shown, without(row, s.HiddenColumns))
		} else if hasText[r] {
			w.hidden.rows++
		}
	}
	return shown
}

func without(row []string, columns map[int]bool) []string {
	if len(columns) == 0 {
		return row
	}
	kept := row[:0]
	for c, cell := range row {
		if !columns[c] {
			kept = append(kept, cell)
		}
	}
	return kept
}

// merger counts the places that it visits or adds, since a small file can merge millions.
type merger struct {
	Sheet
	w      *Writer
	places int
}

func (g *merger) visit(places int) bool {
	g.places += places
	return g.w.Fits(g.places / 2) // a place may be visited by settle and by repeat
}

// settle empties the places that a merged cell covers, and moves its text to the first that is shown.
// It returns the rest of the cell from there, which has no rows if there is nothing to repeat.
func (g *merger) settle(m Merge) Merge {
	if m.Row < 0 || m.Column < 0 || m.Rows < 1 || m.Columns < 1 || m.Row >= len(g.Rows) || m.Column >= len(g.Rows[m.Row]) {
		return Merge{}
	}
	text, bottom, right := g.Rows[m.Row][m.Column], min(m.Row+m.Rows, len(g.Rows)), m.Column+m.Columns
	for _, row := range g.Rows[m.Row:bottom] {
		covered := row[min(m.Column, len(row)):min(right, len(row))]
		if !g.visit(max(1, len(covered))) {
			return Merge{}
		}
		clear(covered)
	}
	r, c := m.Row, m.Column
	for r < bottom && g.HiddenRows[r] {
		r++
	}
	for c < right && g.HiddenColumns[c] && g.visit(1) {
		c++
	}
	if r == bottom || c == right {
		g.put(m.Row, m.Column, text) // to be counted as hidden
		return Merge{}
	}
	if !g.put(r, c, text) || strings.TrimSpace(text) == "" {
		return Merge{}
	}
	return Merge{Row: r, Column: c, Rows: bottom - r}
}

// maxRepeated, in bytes, is the longest text that is written again in each row.
const maxRepeated = 200

func (g *merger) repeat(m Merge, hasText []bool) {
	if m.Rows == 0 {
		return
	}
	text := g.Rows[m.Row][m.Column]
	if len(text) > maxRepeated {
		text = "(same)"
	}
	for r := m.Row + 1; r < m.Row+m.Rows; r++ {
		if hasText[r] && !g.put(r, m.Column, text) {
			return
		}
	}
}

func (g *merger) put(r, c int, text string) bool {
	missing := max(0, c+1-len(g.Rows[r]))
	if !g.visit(missing) {
		return false
	}
	if missing > 0 {
		g.Rows[r] = append(g.Rows[r], make([]string, missing)...)
	}
	g.Rows[r][c] = text
	return true
}
