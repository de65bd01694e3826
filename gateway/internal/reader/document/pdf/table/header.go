package table

import "slices"

const maxHeaderLines = 12

func hasStub(l line) bool { return l[0].from == 0 }

// isData reports whether a line has a label, and values beside it.
func isData(l line) bool {
	values := count(l[1:], (*phrase).isValue)
	return (hasStub(l) || !l[0].isValue()) && values > 0 && 3*values >= len(l)-1
}

// headerLines counts the lines above the first rule that runs right across, or else above the first values.
func (g *grid) headerLines() int {
	lines := g.lines[:min(len(g.lines), maxHeaderLines+1)]
	ruled := 0
	for i := 1; i < len(lines); i++ {
		if g.ruledColumns(lines[i-1], lines[i]) < g.columns() {
			continue
		}
		band := lines[ruled:i]
		if ruled > 0 && !isSubheader(lines[:ruled], band) {
			return ruled
		}
		if count(filter(band, hasStub), isData) > 1 || areRecords(band) || endsInRow(band) {
			break
		}
		ruled = i
		if len(lines[i-1]) >= g.columns()-1 && g.columns() > 2 || count(band, func(l line) bool { return len(l) >= len(lines[i]) }) > 0 && hasStub(lines[i]) {
			return ruled // it has named each column
		}
	}
	if ruled > 0 {
		return ruled
	}
	return unruledHeaderLines(lines)
}

// isSubheader reports whether some lines divide the headings above them, and are not the first row.
func isSubheader(above, band []line) bool {
	if slices.ContainsFunc(band, isData) {
		return false
	}
	widest := func(lines []line) int {
		return len(slices.MaxFunc(lines, func(a, b line) int { return len(a) - len(b) }))
	}
	return !slices.ContainsFunc(band, hasStub) || !slices.ContainsFunc(above, hasStub) && widest(band) > 2*widest(above)
}

// endsInRow reports whether a label and its values stand below another label, and are not the rest of it.
func endsInRow(band []line) bool {
	l, above := last(band), filter(band[:len(band)-1], hasStub)
	return isData(l) && hasStub(l) && len(above) > 0 && len(last(above)) > 1 && !l[0].follows(last(above)[0]) && !l[0].startsLower() && l[0].words[0].Text[0] != '('
}

func unruledHeaderLines(lines []line) int {
	n := max(0, slices.IndexFunc(lines, func(l line) bool { return isData(l) || len(l) > 1 && every(l, (*phrase).isValue) }))
	if every(lines[:n], func(l line) bool { return last(l).to == 0 }) {
		return 0
	}
	var stub *phrase
	for i, l := range lines[:n] {
		if !hasStub(l) {
			continue
		}
		if i > 0 && len(l) == 1 && !l[0].startsLower() || stub != nil && !l[0].follows(stub) && !l[0].startsLower() {
			return i
		}
		stub = l[0]
	}
	return n
}

// addHeader stacks the pieces that cover the same columns into cells, and puts each
// cell one row below those above it.
func (g *grid) addHeader(lines []line) {
	if n := len(lines); n > 0 && len(g.walls) == 0 {
		lines[n-1] = g.partedByColumn(lines[n-1])
	}
	for i := range lines {
		g.widen(lines, i)
	}
	lowest := make([]*cell, g.columns())
	for _, l := range lines {
		for _, p := range l {
			above := lowest[p.from]
			if above != nil && g.goesOn(above, p) {
				above.pieces = append(above.pieces, p)
				continue
			}
			c := newCell(0, p)
			for _, above := range lowest[p.from : p.to+1] {
				if above != nil {
					c.Top = max(c.Top, above.Top+1)
				}
			}
			for column := p.from; column <= p.to; column++ {
				lowest[column] = c
			}
			c.Bottom, g.rows, g.cells = c.Top, max(g.rows, c.Top+1), append(g.cells, c)
		}
	}
	for _, c := range lowest {
		if c != nil && every(lowest[c.Left:c.Right+1], func(o *cell) bool { return o == c }) {
			c.Bottom = g.rows - 1
		}
	}
	g.headerRows = g.rows
}

// partedByColumn gives each column its own words of a header's last line, where only spaces part them.
func (g *grid) partedByColumn(l line) (parted line) {
	for _, whole := range l {
		parts := wordsByColumn(whole, g.bounds)
		if len(parts) != whole.to-whole.from+1 || slices.ContainsFunc(parts, func(p *phrase) bool {
			return p.from > 0 && p.Left < g.extents[p.from-1].Right || p.from < len(g.bounds) && p.Right > g.extents[p.from+1].Left
		}) {
			parts = line{whole}
		}
		parted = append(parted, parts...)
	}
	return parted
}

// goesOn reports whether a piece is the next line of a header's cell.
func (g *grid) goesOn(c *cell, p *phrase) bool {
	above := last(c.pieces)
	if g.isRuled(parting(g.level, line{above}, line{p}), p.from) {
		return false
	}
	return c.Left == p.from && c.Right == p.to
}

// widen gives the pieces of a header's line all the columns that they head: those
// between two upright rules, above one level rule, or on both sides of their centre.
func (g *grid) widen(lines []line, at int) {
	l := lines[at]
	for i, p := range l {
		from, to := g.room(lines, at, i)
		if wallFrom, wallTo, ok := g.walledColumns(p); ok && wallFrom >= from && wallTo <= to {
			p.from, p.to = wallFrom, wallTo
			continue
		}
		if !slices.ContainsFunc(slices.Concat(lines[at+1:]...), func(o *phrase) bool { return o.from <= p.to && o.to >= p.from }) {
			continue // it heads nothing but its own values
		}
		if under, found := g.underline(lines[at:], p); found && !spanned([]rule{under}, g.Box) {
			for from < p.from && !under.covers(g.extents[from].centre()) {
				from++
			}
			for to > p.to && !under.covers(g.extents[to].centre()) {
				to--
			}
			if count(l, func(o *phrase) bool { return under.covers(o.centre()) }) == 1 {
				p.from, p.to = from, to
				continue
			}
		}
		g.centreOn(p, from, to, g.stackOffset(p, lines[at+1:]))
	}
}

// stackOffset is how far a piece is from lining up with the next one below it, as the lines of one cell do.
func (g *grid) stackOffset(p *phrase, below []line) float32 {
	for _, l := range below {
		for _, o := range l {
			if o.from == p.from && o.to == p.to && o.depth-p.depth < 1.5*p.size && !o.isValue() && !g.isRuled(parting(g.level, line{p}, l), p.from) {
				return max(0, min(abs(p.Left-o.Left), abs(p.Right-o.Right), abs(p.centre()-o.centre()))-0.15*p.size)
			}
		}
	}
	return g.Width()
}

// room is the columns around a piece that no other takes at its height.
func (g *grid) room(lines []line, at, i int) (from, to int) {
	p := lines[at][i]
	from, to = min(1, p.from), g.columns()-1
	if len(g.walls) > 0 {
		from = 0
	}
	for _, l := range lines[max(0, at-1):min(len(lines), at+2)] {
		for _, o := range l {
			switch {
			case o == p || abs(o.depth-p.depth) > 0.8*p.size:
			case o.to < p.from:
				from = max(from, o.to+1)
			case o.from > p.to:
				to = min(to, o.from-1)
			}
		}
	}
	return from, to
}

// walledColumns are those between the upright rules on each side of a piece, if rules part all of them elsewhere.
func (g *grid) walledColumns(p *phrase) (from, to int, ok bool) {
	ok = slices.ContainsFunc(g.walls, func(r rule) bool { return r.covers(p.middle()) })
	isOpen := func(column int) bool {
		here, anywhere := g.isWalled(column, p.middle())
		ok = ok && anywhere
		return !here
	}
	for from = p.from; from > 0 && isOpen(from-1); {
		from--
	}
	for to = p.to; to < len(g.bounds) && isOpen(to); {
		to++
	}
	return from, to, ok
}

// underline is the first rule below a piece, if no other cell comes before it.
func (g *grid) underline(lines []line, p *phrase) (rule, bool) {
	bottom := p
	for i := 1; i < len(lines); i++ {
		for _, r := range parting(g.level, lines[i-1], lines[i]) {
			if r.covers(p.centre()) {
				return r, true
			}
		}
		if below := filter(lines[i], bottom.overlaps); len(below) > 1 || len(below) == 1 && len(lines[i]) > len(lines[0]) && !below[0].follows(bottom) {
			break
		} else if len(below) == 1 {
			bottom = below[0]
		}
	}
	return rule{}, false
}

// centreOn gives a piece the most columns, within a range, from whose middle it is less than an offset.
func (g *grid) centreOn(p *phrase, from, to int, offset float32) {
	ownFrom, ownTo := p.from, p.to
	if ownFrom == 0 {
		return
	}
	// Failing that, one that lines up with nothing below it takes the columns that it is nearest the middle of.
	nearest, nearFrom, nearTo := offset, ownFrom, ownTo
	for a := from; a <= ownFrom; a++ {
		for b := ownTo; b <= to; b++ {
			// Cells that are set to the right leave their room on the left.
			text := g.extents[a].Union(g.extents[b])
			room := Box{Left: g.extents[max(0, a-1)].Right + p.size, Right: text.Right}
			miss := abs(text.centre() - p.centre())
			if a > 0 && offset > p.size {
				miss = min(miss, abs(room.centre()-p.centre()))
			}
			if b-a > p.to-p.from && miss < min(2*offset, 1.2*p.size) {
				p.from, p.to = a, b
			}
			if miss < nearest {
				nearest, nearFrom, nearTo = miss, a, b
			}
		}
	}
	if p.from == p.to && offset > p.size {
		p.from, p.to = nearFrom, nearTo
	}
}
