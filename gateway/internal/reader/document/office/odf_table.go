package office

import (
	"iter"
	"slices"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/xmltree"
)

// rows reads a table, until it passes the limit on cells. Spreadsheets repeat an
// empty row a million times, so such a run counts as one.
func (r *odfReader) rows(table *xmltree.Node) iter.Seq[[][]block] {
	return func(yield func([][]block) bool) {
		total := 0
		for tr := range table.ConsumeAll("table-row") {
			row, repeat := r.cells(tr), 1
			if len(row) > 0 {
				repeat = number(tr.Attr("number-rows-repeated"), 1)
			}
			total += repeat * len(row)
			if !r.w.Fits(total) {
				return
			}
			for range repeat {
				if !yield(row) {
					return
				}
			}
		}
	}
}

// cells reads a row. A run of empty cells is not spelled out unless something follows it.
func (r *odfReader) cells(tr *xmltree.Node) (row [][]block) {
	empty := 0
	for tc := range tr.Consume() {
		if tc.Name == "" {
			continue
		}
		cell, repeat := r.blocks(tc), number(tc.Attr("number-columns-repeated"), 1)
		if flatten(cell) == "" {
			empty += repeat
			continue
		}
		if !r.w.Fits(len(row) + empty + repeat) {
			return nil
		}
		row = append(append(row, make([][]block, empty)...), slices.Repeat([][]block{cell}, repeat)...)
		empty = 0
	}
	return row
}

func (r *odfReader) sheets(body *xmltree.Node) {
	for sheet := range body.ConsumeAll("table") {
		if r.styles[sheet.Attr("style-name")].Child("table-properties").Attr("display") == "false" {
			r.w.HiddenSheet()
			continue
		}
		var rows [][]string
		for row := range r.rows(sheet) {
			rows = append(rows, flattenRow(row))
		}
		r.w.Sheet(blocks.Sheet{Name: sheet.Attr("name"), Rows: rows})
	}
}
