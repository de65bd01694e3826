package office

import (
	"cmp"
	"iter"
	"strings"

	"porthole/internal/reader/document/xmltree"
)

// maxColumns is the width of a spreadsheet.
const maxColumns = 16384

// odfTable reads one table or sheet.
type odfTable struct {
	*odfReader
	// columnStyles names the style of each column's cells.
	columnStyles              []string
	hiddenRows, hiddenColumns map[int]bool
	// loose holds the controls that belong to no cell.
	loose []string
	// count is the rows given so far, and merged the first that no merged cell reaches.
	count, merged, places int
}

func (r *odfReader) table() *odfTable {
	return &odfTable{odfReader: r, hiddenRows: map[int]bool{}, hiddenColumns: map[int]bool{}}
}

// rows reads a table, until it passes the limit on cells.
func (t *odfTable) rows(table *xmltree.Node) iter.Seq[[]cell] {
	return func(yield func([]cell) bool) { t.walk(table, yield) }
}

func (t *odfTable) walk(parent *xmltree.Node, yield func([]cell) bool) bool {
	for n := range parent.Consume() {
		more := true
		switch n.Name {
		case "table-column":
			t.column(n)
		case "table-row":
			more = t.row(n, yield)
		case "forms":
			t.readForms(n)
		case "shapes":
			for control := range n.All("control") {
				t.loose = append(t.loose, t.controls[control.Attr("control")])
			}
		default:
			more = t.walk(n, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

func isCollapsed(n *xmltree.Node) bool {
	visibility := n.Attr("visibility")
	return visibility == "collapse" || visibility == "filter"
}

func (t *odfTable) column(n *xmltree.Node) {
	style, hidden := n.Attr("default-cell-style-name"), isCollapsed(n)
	for range min(number(n.Attr("number-columns-repeated"), 1), maxColumns-len(t.columnStyles)) {
		if hidden {
			t.hiddenColumns[len(t.columnStyles)] = true
		}
		t.columnStyles = append(t.columnStyles, style)
	}
}

// row yields a row as often as it is repeated. Spreadsheets repeat an empty
// row a million times, so such a run counts as one, unless a merged cell spans it.
func (t *odfTable) row(tr *xmltree.Node, yield func([]cell) bool) bool {
	row, repeat := t.cells(tr), number(tr.Attr("number-rows-repeated"), 1)
	t.places += repeat * len(row)
	if len(row) == 0 {
		repeat = max(1, min(repeat, t.merged-t.count))
		t.places += repeat - 1
	}
	if !t.w.Fits(t.places) {
		return false
	}
	for range repeat {
		if isCollapsed(tr) {
			t.hiddenRows[t.count] = true
		}
		t.count++
		if !yield(row) {
			return false
		}
	}
	return true
}

// cells reads a row. A run of empty cells is not spelled out unless something follows it.
func (t *odfTable) cells(tr *xmltree.Node) (row []cell) {
	empty := 0
	for tc := range tr.Consume() {
		if tc.Name == "" {
			continue
		}
		repeat := number(tc.Attr("number-columns-repeated"), 1)
		if repeat > 1 {
			tc.Nodes() // kept, since its columns may differ in style
		}
		l := t.cellLook(tr, tc, len(row)+empty)
		place := t.cell(tc, l)
		if tc.Is("covered-table-cell") || flatten(place.content) == "" {
			empty += repeat
			continue
		}
		if !t.w.Fits(len(row) + empty + repeat) {
			return nil
		}
		row, empty = append(append(row, make([]cell, empty)...), place), 0
		for range repeat - 1 {
			if next := t.cellLook(tr, tc, len(row)); next != l {
				l, place = next, t.cell(tc, next)
			}
			row = append(row, place)
		}
		t.merged = max(t.merged, t.count+place.rows)
	}
	return row
}

func (t *odfTable) cell(tc *xmltree.Node, l look) cell {
	defer t.inherit(l)()
	return cell{content: t.blocks(tc), rows: number(tc.Attr("number-rows-spanned"), 1), columns: number(tc.Attr("number-columns-spanned"), 1)}
}

func (t *odfTable) cellLook(tr, tc *xmltree.Node, column int) look {
	style := cmp.Or(tc.Attr("style-name"), tr.Attr("default-cell-style-name"))
	if style == "" && column < len(t.columnStyles) {
		style = t.columnStyles[column]
	}
	return t.styled(t.look, style)
}

func (r *odfReader) sheets(body *xmltree.Node) {
	for sheet := range body.ConsumeAll("table") {
		if r.styles[sheet.Attr("style-name")].Child("table-properties").Attr("display") == "false" {
			r.w.HiddenSheet()
			continue
		}
		var g grid
		t := r.table()
		for row := range t.rows(sheet) {
			g.add(row)
		}
		g.Name, g.HiddenRows, g.HiddenColumns = sheet.Attr("name"), t.hiddenRows, t.hiddenColumns
		r.w.Sheet(g.Sheet)
		r.w.Paragraph(strings.Join(t.loose, "\n"))
	}
}
