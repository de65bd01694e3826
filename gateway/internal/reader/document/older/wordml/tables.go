package wordml

import (
	"slices"
	"strings"

	"porthole/internal/reader/document/older/ooxml"
)

// maxTableDepth is how deep tables nest. The cells of a deeper one join the table at this depth.
const maxTableDepth = 16

// Row is what a row's end mark says of it. Places are in twentieths of a point.
type Row struct {
	Left            int
	Cells           []Cell
	Header, Deleted bool
}

// Cell is the shape of a cell.
type Cell struct {
	Right                             int
	JoinsLeft, JoinsAbove, JoinsBelow bool
}

type table struct {
	rows  []filledRow
	cells []string
	cell  strings.Builder
}

type filledRow struct {
	Row
	texts []string
}

// container is where a paragraph inside so many tables goes. It opens and closes tables to get there.
func (s *Story) container(depth int) *strings.Builder {
	depth = min(max(depth, 0), maxTableDepth)
	innermost := func() *strings.Builder {
		if len(s.tables) == 0 {
			return &s.done
		}
		return &s.tables[len(s.tables)-1].cell
	}
	for len(s.tables) > depth {
		last := s.tables[len(s.tables)-1]
		s.tables = s.tables[:len(s.tables)-1]
		last.write(innermost())
	}
	for len(s.tables) < depth {
		s.tables = append(s.tables, &table{})
	}
	return innermost()
}

func (s *Story) tableAt(depth int) *table {
	s.container(max(depth, 1))
	return s.tables[len(s.tables)-1]
}

// EndCell follows the end of a cell's last paragraph.
func (s *Story) EndCell(depth int) { s.tableAt(depth).endCell() }

// EndRow follows the end of a row's last cell.
func (s *Story) EndRow(depth int, row Row) { s.tableAt(depth).endRow(row) }

func (t *table) endCell() {
	t.cells = append(t.cells, t.cell.String())
	t.cell.Reset()
}

func (t *table) endRow(row Row) {
	if t.cell.Len() > 0 {
		t.endCell()
	}
	if len(t.cells) == 0 {
		return
	}
	filled := filledRow{Row: row}
	filled.Cells = nil
	for i, text := range t.cells {
		var shape Cell // one that the row does not describe takes one column
		if i < len(row.Cells) {
			shape = row.Cells[i]
		}
		if shape.JoinsLeft && i > 0 && !strings.Contains(text, "<w:r>") {
			filled.Cells[len(filled.Cells)-1].Right = shape.Right
		} else {
			filled.Cells, filled.texts = append(filled.Cells, shape), append(filled.texts, text)
		}
	}
	t.rows, t.cells = append(t.rows, filled), nil
}

// grid gives the lines between the table's columns, which these formats do not hold: each row has its own edges.
func (t *table) grid() (lines []int) {
	const slack = 60 // a millimetre, by which edges that were dragged by hand may miss each other
	var edges []int
	for _, row := range t.rows {
		edges = append(edges, row.Left)
		for _, cell := range row.Cells {
			if cell.Right != 0 {
				edges = append(edges, cell.Right)
			}
		}
	}
	slices.Sort(edges)
	for _, edge := range edges {
		if len(lines) == 0 || edge > lines[len(lines)-1]+slack {
			lines = append(lines, edge)
		}
	}
	return lines
}

func (t *table) write(out *strings.Builder) {
	t.endRow(Row{})
	lines := t.grid()
	lineOf := func(edge int) int {
		after, _ := slices.BinarySearch(lines, edge+1)
		return max(after-1, 0)
	}
	out.WriteString("<w:tbl>")
	for _, row := range t.rows {
		column := lineOf(row.Left)
		out.WriteString("<w:tr><w:trPr>" + value("gridBefore", column) + ooxml.If(row.Header, "<w:tblHeader/>") + ooxml.If(row.Deleted, "<w:del/>") + "</w:trPr>")
		for i, cell := range row.Cells {
			span := max(lineOf(cell.Right)-column, 1)
			column += span
			out.WriteString("<w:tc><w:tcPr>" + value("gridSpan", span))
			out.WriteString(ooxml.If(cell.JoinsAbove, "<w:vMerge/>") + ooxml.If(cell.JoinsBelow && !cell.JoinsAbove, `<w:vMerge w:val="restart"/>`))
			out.WriteString("</w:tcPr>" + row.texts[i] + "</w:tc>")
		}
		out.WriteString("</w:tr>")
	}
	out.WriteString("</w:tbl>")
}
