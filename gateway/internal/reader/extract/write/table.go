package write

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/text/markdown"
)

const (
	// maxColumns is the width past which a table is written as plain blocks.
	maxColumns = 256
	// maxGrowth bounds the cells of a grid by the cells that the page has.
	maxGrowth = 16
	// maxRepeated is the longest text that is repeated in each row that its cell spans.
	maxRepeated = 200
	// sameCell stands for a longer one, and for any once the page's allowance is used up.
	sameCell = "(same)"
)

// table writes a data table. A cell that spans rows is repeated in each, so that
// every row reads alone; header rows are joined into one.
func (w *writer) table(n *dom.Node) {
	grid, headers := layOut(n)
	if grid == nil {
		w.plainBlock(n)
		return
	}
	for c := range n.Children() {
		if c.Tag == atom.Caption {
			w.plainBlock(c)
		}
	}
	texts := map[*dom.Node]string{}
	rows := make([][]string, len(grid))
	for y, cells := range grid {
		rows[y] = make([]string, len(cells))
		for x, cell := range cells {
			text, seen := texts[cell]
			switch {
			case cell == nil:
			case !seen:
				text = w.cellText(cell)
				if spanOf(cell, "rowspan") > 1 || spanOf(cell, "colspan") > 1 {
					texts[cell] = text
				}
			case isWrittenLeftOf(cells, x, y < headers):
				text = ""
			case len(text) <= len(sameCell):
			case len(text) > min(maxRepeated, w.allowance):
				text = sameCell
			default:
				w.allowance -= len(text)
			}
			rows[y][x] = text
		}
	}
	rows = compact(joinHeaders(rows, headers))
	if len(rows) > 0 {
		w.verbatim(markdown.Table(rows))
	}
}

// isWrittenLeftOf reports whether a place continues the cell to its left and stays
// empty. A header is repeated over each of its columns, unless it spans them all.
func isWrittenLeftOf(row []*dom.Node, x int, isHeader bool) bool {
	return x > 0 && row[x-1] == row[x] && (!isHeader || row[0] == row[len(row)-1])
}

func (w *writer) cellText(cell *dom.Node) string {
	inner := writer{page: w.page, cell: true, out: make([]byte, 0, cell.Size+8)}
	inner.children(cell)
	return string(inner.out)
}

// layOut gives each place of the grid its cell, and counts the header rows. It
// returns nil if spans make the grid far larger than the page's markup.
func layOut(table *dom.Node) (grid [][]*dom.Node, headers int) {
	var above []*dom.Node // the cells that reach down from earlier rows
	var left []int        // how many more rows each reaches
	cells := 0
	for row := range table.Rows() {
		places := make([]*dom.Node, len(above))
		for x := range above {
			if left[x] > 0 && above[x].Parent.Parent == row.Parent {
				places[x] = above[x]
				left[x]--
			}
		}
		x := 0
		for cell := range row.Children() {
			if !cell.IsCell() {
				continue
			}
			cells++
			for x < len(places) && places[x] != nil {
				x++
			}
			for range min(spanOf(cell, "colspan"), max(len(above)-x, maxGrowth)) {
				if x == len(places) {
					places, above, left = append(places, nil), append(above, nil), append(left, 0)
				}
				places[x], above[x], left[x] = cell, cell, spanOf(cell, "rowspan")-1
				x++
			}
		}
		if headers == len(grid) && isHeader(row) {
			headers++
		}
		grid = append(grid, places)
		if len(places) > maxColumns || len(grid)*len(places) > maxGrowth*(cells+maxColumns) {
			return nil, 0
		}
	}
	if headers == len(grid) {
		headers = 1
	}
	return grid, headers
}

func isHeader(row *dom.Node) bool {
	for cell := range row.Children() {
		if cell.Tag == atom.Td && cell.Size > 0 && row.Parent.Tag != atom.Thead {
			return false
		}
	}
	return true
}

func spanOf(cell *dom.Node, key string) int {
	value := cmp.Or(cell.Attr(key), cell.Attr("aria-"+key))
	if value == "" {
		return 1
	}
	span, _ := strconv.Atoi(strings.TrimSpace(value))
	return max(span, 1)
}

// joinHeaders makes one header row, since Markdown has no more.
func joinHeaders(rows [][]string, headers int) [][]string {
	if headers < 2 || headers > 4 {
		return rows
	}
	joined := make([]string, len(rows[headers-1]))
	for x := range joined {
		var parts []string
		for _, row := range rows[:headers] {
			if x < len(row) && row[x] != "" && !slices.Contains(parts, row[x]) {
				parts = append(parts, row[x])
			}
		}
		joined[x] = strings.Join(parts, " / ")
	}
	rows[headers-1] = joined
	return rows[headers-1:]
}

// compact drops the rows and columns that have no text.
func compact(rows [][]string) [][]string {
	return markdown.WithoutEmptyColumns(slices.DeleteFunc(rows, func(row []string) bool {
		return !slices.ContainsFunc(row, func(text string) bool { return text != "" })
	}))
}
