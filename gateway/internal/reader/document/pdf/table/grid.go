package table

import (
	"cmp"
	"slices"
)

// grid is some lines on their way to being a table.
type grid struct {
	Box
	phrases []*phrase // as the page has them
	lines   []line    // of pieces, each with its columns
	// walls are the upright rules between columns.
	level, walls []rule
	bounds       []float32
	// extents are the boxes of the text that keeps to each column.
	extents []Box
	cells   []*cell
	// bands is the number of parts that rules cut the body into.
	rows, headerRows, bands int
}

type cell struct {
	Cell
	pieces line // in reading order
}

func newCell(row int, p *phrase) *cell {
	return &cell{Cell{Top: row, Bottom: row, Left: p.from, Right: p.to}, line{p}}
}

// newGrid gives nil if the lines have no columns.
func newGrid(lines []line, level, walls []rule) *grid {
	g := &grid{phrases: slices.Concat(lines...), level: level, walls: walls}
	g.Box = line(g.phrases).box()
	for _, l := range lines {
		var parts line
		for _, p := range l {
			parts = append(parts, pieces(p, walls)...)
		}
		slices.SortStableFunc(parts, func(a, b *phrase) int { return cmp.Compare(a.Left, b.Left) })
		g.lines = append(g.lines, parts)
	}
	g.bounds = findBounds(g.lines, walls)
	g.dropEmptyColumns()
	if len(g.bounds) == 0 || len(g.bounds) >= maxColumns {
		return nil
	}
	g.placeLines()
	g.measureColumns()
	n := g.headerLines()
	g.addHeader(g.lines[:n])
	g.addBody(g.lines[n:])
	return g
}

func (g *grid) placeLines() {
	for i, l := range g.lines {
		g.lines[i] = place(l, g.bounds)
	}
	for i, l := range g.lines {
		for at, p := range slices.Backward(l) {
			if p.from < p.to {
				g.lines[i] = slices.Replace(g.lines[i], at, at+1, partedAsAligned(p, g.lines[max(0, i-1):min(len(g.lines), i+3)], g.bounds)...)
			}
		}
	}
}

func (g *grid) measureColumns() {
	g.extents = make([]Box, g.columns())
	seen := make([]bool, g.columns())
	for c := range g.extents {
		g.extents[c] = g.slot(c, c)
	}
	for _, l := range g.lines {
		for _, p := range l {
			if p.from != p.to || len(l) == 1 && p.from > 0 {
				continue
			}
			if !seen[p.from] {
				g.extents[p.from], seen[p.from] = p.Box, true
			}
			g.extents[p.from] = g.extents[p.from].Union(p.Box)
		}
	}
}

// dropEmptyColumns removes the bounds around spacers, and beside rules that jog.
func (g *grid) dropEmptyColumns() {
	used := make([]bool, len(g.bounds)+1)
	for _, l := range g.lines {
		for _, p := range l {
			from, _ := slices.BinarySearch(g.bounds, p.Left+min(slack, p.Width()/2))
			to, _ := slices.BinarySearch(g.bounds, p.Right-min(slack, p.Width()/2))
			used[from] = used[from] || from == to
		}
	}
	var kept []float32
	for c, bound := range g.bounds {
		if used[c] && slices.Contains(used[c+1:], true) {
			kept = append(kept, bound)
		}
	}
	g.bounds = kept
}

func (g *grid) columns() int { return len(g.bounds) + 1 }

// slot is the room between the bounds of some columns.
func (g *grid) slot(from, to int) Box {
	box := g.Box
	if from > 0 {
		box.Left = g.bounds[from-1]
	}
	if to < len(g.bounds) {
		box.Right = g.bounds[to]
	}
	return box
}

// isRuled reports whether one of some level rules runs across a column.
func (g *grid) isRuled(rules []rule, column int) bool {
	e := g.extents[column]
	return slices.ContainsFunc(rules, func(r rule) bool { return min(r.to, e.Right)-max(r.from, e.Left) >= 0.6*e.Width() })
}

// ruledColumns counts the columns in which a rule parts two lines.
func (g *grid) ruledColumns(above, below line) (n int) {
	rules := parting(g.level, above, below)
	for c := range g.extents {
		if g.isRuled(rules, c) {
			n++
		}
	}
	return n
}

// isWalled reports whether a rule parts a column from the next at some depth, and whether one does anywhere.
func (g *grid) isWalled(column int, y float32) (here, anywhere bool) {
	walls := between(g.walls, min(g.extents[column].Right, g.bounds[column])-slack, max(g.extents[column+1].Left, g.bounds[column])+slack)
	return slices.ContainsFunc(walls, func(r rule) bool { return r.covers(y) }), len(walls) > 0
}

func (g *grid) table() Table {
	t := Table{Box: g.Box, Rows: g.rows, Columns: g.columns(), HeaderRows: g.headerRows, Extents: g.extents}
	for _, c := range g.cells {
		for _, l := range linesOf(c.pieces) {
			start := len(c.Words)
			for _, p := range l {
				c.Words = append(c.Words, p.indexes()...)
			}
			slices.Sort(c.Words[start:]) // a line may read from the right
		}
		if c.pieces[0].words[0].Sideways {
			slices.Sort(c.Words)
		}
		t.Cells = append(t.Cells, c.Cell)
	}
	return t
}
