package visible

import (
	"slices"
	"strconv"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// opensGrid reports whether its role or its display makes a table of another element.
func opensGrid(n *dom.Node, role, display string) bool {
	return n.Tag != atom.Table && (role == "table" || role == "grid" || role == "treegrid" || display == "table" || display == "inline-table")
}

// retagInGrid makes a row or a cell of an element that stands for one.
func retagInGrid(n *dom.Node, role, display string) {
	switch {
	case n.Is&(dom.Table|dom.Picture|dom.Code) != 0:
	case role == "row", display == "table-row":
		n.Tag, n.Is = atom.Tr, dom.Block
	case n.Is&(dom.Link|dom.Heading) != 0: // it gets a cell around it
	case role == "columnheader", role == "rowheader":
		n.Tag, n.Is = atom.Th, dom.Block
	case role == "cell", role == "gridcell", display == "table-cell" && n.Parent.Tag == atom.Tr:
		n.Tag, n.Is = atom.Td, dom.Block
	}
}

// gatherRows moves the rows in a measured grid, whatever wraps them, into a table.
func gatherRows(grid *dom.Node) {
	if grid.Holds&dom.Table != 0 {
		return
	}
	rows := appendRows(nil, grid, maxWrappers)
	if len(rows) < 2 {
		return
	}
	table, body := element(atom.Table, dom.Block|dom.Table), element(atom.Tbody, dom.Block)
	grid.Insert(table, rows[0].Closest(func(n *dom.Node) bool { return n.Parent == grid }))
	table.Insert(body, nil)
	for _, row := range rows {
		grow(row.Parent, -row.Size)
		body.Insert(row, nil)
		liftCells(row)
	}
	body.Measure()
	table.Measure()
	grid.Measure()
}

// maxWrappers is how many elements may lie between a grid and its rows.
const maxWrappers = 6

func appendRows(rows []*dom.Node, n *dom.Node, wrappers int) []*dom.Node {
	for c := range n.Children() {
		if c.Tag == atom.Tr {
			rows = append(rows, c)
		} else if wrappers > 0 {
			rows = appendRows(rows, c, wrappers-1)
		}
	}
	return rows
}

// maxSkipped is the most empty cells that aria-colindex puts before one.
const maxSkipped = 8

// liftCells makes a row's cells its children, and a cell of whatever else has text.
func liftCells(row *dom.Node) {
	column := 0
	for c := row.First; c != nil; {
		if !c.IsCell() && c.FindNear((*dom.Node).IsCell) != nil {
			first := c.First
			c.Unwrap()
			c = first
			continue
		}
		if !c.IsCell() && (c.Size > 0 || c.Has("role")) {
			c = wrap(c, atom.Td, dom.Block)
		}
		if c.IsCell() {
			index, _ := strconv.Atoi(c.Attr("aria-colindex"))
			span, _ := strconv.Atoi(c.Attr("aria-colspan"))
			for range min(index-column-1, maxSkipped) {
				row.Insert(element(atom.Td, dom.Block), c)
			}
			column = max(column+1, index) + max(span-1, 0)
		}
		c = c.Next
	}
}

// joinSplit moves into a measured table the one just before it, if that holds
// its row names or its header, set apart so that they stay while it scrolls.
func (p *pruner) joinSplit(table *dom.Node) {
	fixed := p.lastTable
	p.lastTable = table
	if fixed == nil || (fixed.Holds|table.Holds)&(dom.Table|dom.Code) != 0 || !adjoin(fixed, table) {
		return
	}
	names, rows := slices.Collect(fixed.Rows()), slices.Collect(table.Rows())
	switch {
	case len(rows) == 0:
		return
	case len(names) == 1 && isHeaderOf(names[0], rows[0]):
		move(names[0], rows[0].Parent, rows[0])
	case len(names) == len(rows) && len(rows) > 1 && namesRows(fixed, names, rows):
		for i, row := range rows {
			first := row.First
			for cell := range names[i].Children() {
				move(cell, row, first)
			}
		}
	}
}

// adjoin reports whether no text lies between two measured elements.
func adjoin(first, second *dom.Node) bool {
	for range nearby {
		switch {
		case second == nil || second.IsCell() && second.Prev == nil:
			return false
		case second.Prev == nil:
			second = second.Parent
		case second.Prev.Size == 0:
			second = second.Prev
		default:
			return second.Prev.Size == first.Size && first.Closest(func(n *dom.Node) bool { return n == second.Prev }) != nil
		}
	}
	return false
}

func isHeaderOf(header, row *dom.Node) bool {
	return header.FindTag(atom.Td) == nil && row.FindTag(atom.Td) != nil && cellsIn(header) == cellsIn(row)
}

// namesRows reports whether a table is one column beside several, or is named as fixed, and is no copy of the other's first.
func namesRows(fixed *dom.Node, names, rows []*dom.Node) bool {
	last := len(rows) - 1
	if name := names[last].Line(maxLabel); name == rows[last].Line(len(name)) {
		return false
	}
	isColumn := !slices.ContainsFunc(names, func(row *dom.Node) bool { return cellsIn(row) != 1 })
	isNamed := func(n *dom.Node) bool {
		return n.Size == fixed.Size && n.Named("frozen", "pinned", "locked", "fixed-col", "fixedcol", "fixed-left", "sticky-col")
	}
	return isColumn && cellsIn(rows[last]) > 1 || isNamed(fixed) || isNamed(fixed.Parent)
}

func cellsIn(row *dom.Node) (count int) {
	for c := range row.Children() {
		if c.IsCell() {
			count++
		}
	}
	return count
}

// move takes a measured node to another parent.
func move(n, parent, before *dom.Node) {
	grow(n.Parent, -n.Size)
	parent.Insert(n, before)
	grow(parent, n.Size)
	for ; parent != nil; parent = parent.Parent {
		parent.Holds |= n.Is | n.Holds
	}
}
