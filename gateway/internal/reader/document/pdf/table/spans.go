package table

import "slices"

// cellsOf gives a row's cells by their first columns.
func (g *grid) cellsOf(r row, index int) []*cell {
	cells := make([]*cell, g.columns())
	for _, l := range r {
		for _, p := range l {
			if c := cells[p.from]; c != nil {
				c.pieces, c.Right = append(c.pieces, p), max(c.Right, p.to)
			} else {
				cells[p.from] = newCell(index, p)
			}
		}
	}
	end := -1 // of the cell before
	for column, c := range cells {
		if c == nil {
			continue
		}
		if from, to, ok := g.walledColumns(c.pieces[0]); ok && from > end && count(cells[from:to+1], func(o *cell) bool { return o != nil }) == 1 {
			cells[column], cells[from] = nil, c
			c.Left, c.Right = from, max(to, c.Right)
		}
		if next := slices.IndexFunc(cells[c.Left+1:], func(o *cell) bool { return o != nil }); next >= 0 {
			c.Right = min(c.Right, c.Left+next)
		}
		end = c.Right
	}
	return cells
}

// spanRows makes one cell of a column's text between two of its rules, where other columns have several rows.
func (g *grid) spanRows(rows []row, cells [][]*cell, column int) {
	start, partial := 0, true
	for r := range rows {
		if r+1 < len(rows) {
			above, below := last(rows[r]), rows[r+1][0]
			if !g.isRuled(parting(g.level, above, below), column) {
				partial = partial && g.ruledColumns(above, below) > 0
				continue
			}
		}
		isWhole := start == 0 && r+1 == len(rows)
		if r > start && (partial && len(g.walls) > 0 || column == 0 && !isWhole) {
			g.span(cells[start:r+1], column, g.rows+start)
		}
		start, partial = r+1, true
	}
}

func (g *grid) span(rows [][]*cell, column, top int) {
	var found []*cell
	for _, row := range rows {
		if c := row[column]; c != nil {
			if len(found) > 0 {
				above, p := last(last(found).pieces), c.pieces[0]
				if !p.follows(above) || p.depth-above.depth > 1.6*p.size || p.isNumeric() && above.isNumeric() {
					return
				}
			}
			found = append(found, c)
		}
	}
	if len(found) == 0 {
		return
	}
	whole := found[0]
	for _, row := range rows {
		others := filter(row, func(c *cell) bool { return c != nil && c.Left != column })
		if len(others) == 0 && len(found) == 1 || slices.ContainsFunc(others, func(c *cell) bool { return c.Left <= whole.Right && c.Right >= column }) {
			return // it is a heading, or another cell is in the way
		}
	}
	for _, c := range found[1:] {
		whole.pieces = append(whole.pieces, c.pieces...)
	}
	for _, row := range rows {
		row[column] = nil
	}
	whole.Top, whole.Bottom, rows[0][column] = top, top+len(rows)-1, whole
}

// spanCentred finds the labels that stand in the middle of several rows with no rule to
// show it. Such a label is drawn with the first of them.
func (g *grid) spanCentred(rows []row, cells [][]*cell, column int) {
	end := -1 // the last row that the column's cells so far cover
	for r := range rows {
		c := cells[r][column]
		if c == nil || r <= end {
			continue
		}
		beside := func(r int) line { // the cells to the right, if the place is free
			if slices.ContainsFunc(cells[r][:c.Right+1], func(o *cell) bool { return o != nil && o != c && o.Right >= column }) {
				return nil
			}
			return filter(slices.Concat(rows[r]...), func(p *phrase) bool { return p.from > c.Right })
		}
		top, bottom := r, r
		for top-1 > end && len(beside(top-1)) > 0 && beside(top - 1)[0].first > c.pieces[0].first {
			top--
		}
		if c.Top == c.Bottom && len(beside(top)) > 0 && len(beside(r)) > 0 && !c.pieces[0].isValue() {
			mirror := 2*c.pieces.box().middle() - beside(top).box().middle()
			for bottom+1 < len(rows) && len(beside(bottom+1)) > 0 && beside(bottom+1).box().middle() < mirror+c.pieces[0].size/2 {
				bottom++
			}
			if bottom > r || top < r && c.pieces.box().middle() < beside(r).box().middle()-c.pieces[0].size/3 {
				c.Top, c.Bottom = g.rows+top, g.rows+bottom
			}
		}
		end = c.Bottom - g.rows
	}
}
