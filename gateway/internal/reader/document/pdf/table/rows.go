package table

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// addBody makes a row of the lines between two rules, unless they hold several.
func (g *grid) addBody(lines []line) {
	var bands [][]line
	start := 0
	for i := range lines {
		if i+1 == len(lines) || g.ruledColumns(lines[i], lines[i+1]) > 0 {
			bands, start = append(bands, lines[start:i+1]), i+1
		}
	}
	g.bands = len(bands)
	byRules := len(bands) > 2 || len(g.walls) > 0 && (len(bands) > 1 || count(lines, hasStub) < 3)
	spacing := spacingOf(lines)
	var rows []row
	for _, band := range bands {
		if byRules && !areRecords(band) {
			rows = append(rows, partedAtBlanks(band, spacing)...)
		} else {
			rows = append(rows, g.rowsOf(band, spacing)...)
		}
	}
	cells := make([][]*cell, len(rows))
	for r := range rows {
		cells[r] = g.cellsOf(rows[r], g.rows+r)
	}
	for column := range g.columns() {
		g.spanRows(rows, cells, column)
		if !spacing.byColumn {
			g.spanCentred(rows, cells, column)
		}
	}
	for _, row := range cells {
		g.cells = append(g.cells, filter(row, func(c *cell) bool { return c != nil })...)
	}
	g.rows += len(rows)
}

func partedAtBlanks(band []line, s spacing) (rows []row) {
	start := 0
	for i := 1; i < len(band); i++ {
		if row(band[start:i]).endsBefore(band[i], s) {
			rows, start = append(rows, band[start:i]), i
		}
	}
	return append(rows, band[start:])
}

// row is the lines of one row of a table.
type row []line

// lowest is the row's last piece in a column, or nil.
func (r row) lowest(column int) *phrase {
	for _, l := range slices.Backward(r[max(0, len(r)-4*maxCellLines):]) {
		if at := slices.IndexFunc(l, func(p *phrase) bool { return p.from <= column && column <= p.to }); at >= 0 {
			return l[at]
		}
	}
	return nil
}

// endsBefore reports whether a new label and its cells begin together, below a blank line.
func (r row) endsBefore(l line, s spacing) bool {
	blank := l.depth()-last(r).depth() > max(1.8*l.size(), 1.5*s.leading)
	return blank && hasStub(l) && len(l) > 1 && !slices.ContainsFunc(l, (*phrase).startsLower) && r.lowest(0) != nil
}

// clashes reports whether a line would put a figure below another in one cell.
func (r row) clashes(l line) bool {
	return slices.ContainsFunc(l, func(p *phrase) bool {
		above := r.lowest(p.from)
		return above != nil && p.isNumeric() && above.isNumeric() && !strings.ContainsRune("-–/,", lastRune(above.text())) ||
			above != nil && p.isNumeric() && len(above.words) == 1 && isDash(above)
	})
}

func isDash(p *phrase) bool { return strings.Trim(p.words[0].Text, "-–—") == "" }

func (p *phrase) text() string { return last(p.words).Text }

func lastRune(text string) rune {
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}

// areRecords reports whether lines with no rule between them are rows all the same.
func areRecords(band []line) bool {
	full := filter(band, func(l line) bool { return len(l) > 1 })
	labelled := 0
	for i := 1; i < len(full); i++ {
		l := full[i]
		if at := slices.IndexFunc(l[1:], (*phrase).isValue); at >= 0 && l[1+at].words[0].Text[0] != '(' && row(full[i-1:i]).clashes(l[1:]) {
			labelled++
		}
	}
	if labelled > 0 && 2*labelled >= len(full)-1 {
		return true
	}
	// Words are records if each line is drawn whole and starts every cell afresh.
	for i, l := range band {
		if len(l) < 2 || len(l) != len(band[0]) || slices.ContainsFunc(l, (*phrase).startsLower) || i > 0 && l[0].first < last(band[i-1]).first {
			return false
		}
	}
	return len(band) > 2
}

// spacing is what a table's lines show of how its rows are set.
type spacing struct {
	// pitch is the least step between two lines that are surely rows, or 0.
	pitch float32
	// leading is the least step between any two that do not overlap.
	leading float32
	// byColumn says that each column is drawn whole before the next.
	byColumn bool
}

func spacingOf(lines []line) (s spacing) {
	var steps []float32
	lastStub, firstOther := -1, 1<<30
	for i, l := range lines {
		if i > 0 && row(lines[i-1:i]).clashes(l) {
			steps = append(steps, l.depth()-lines[i-1].depth())
		}
		if step := l.depth() - lines[max(0, i-1)].depth(); step > l.size() && (s.leading == 0 || step < s.leading) {
			s.leading = step
		}
		for _, p := range l {
			if p.from == 0 {
				lastStub = max(lastStub, p.first)
			} else {
				firstOther = min(firstOther, p.first)
			}
		}
	}
	if len(steps) > 0 {
		s.pitch = slices.Min(steps)
	}
	s.byColumn = lastStub < firstOther && count(lines, func(l line) bool { return hasStub(l) && len(l) > 1 }) > 1
	return s
}

func (g *grid) rowsOf(lines []line, s spacing) (rows []row) {
	start := 0
	for i := range lines {
		if i+1 == len(lines) || !g.continues(lines[start:i+1], lines[i+1:], s) {
			rows, start = append(rows, lines[start:i+1]), i+1
		}
	}
	return rows
}

// continues reports whether the first of some lines belongs to the row above it.
func (g *grid) continues(r row, rest []line, s spacing) bool {
	l := rest[0]
	step, size := l.depth()-last(r).depth(), l.size()
	drawnWithin := !s.byColumn && slices.ContainsFunc(r[max(0, len(r)-4*maxCellLines):], func(o line) bool { return last(o).first > l[0].first })
	stub := r.lowest(0)
	isLabel := stub != nil && len(l) == 1 && hasStub(l)
	switch {
	case r.clashes(l), r.endsBefore(l, s), g.isAfresh(r, l), isLabel && l[0].isBold() && !stub.isBold():
		return false
	case step < 0.75*size: // cells of different heights, centred
		return true
	case drawnWithin && step < 2.5*size:
		return true
	case step > 1.7*size:
		return false
	}
	isHeading := every(r, func(o line) bool { return len(o) == 1 && hasStub(o) })
	if isHeading && hasStub(l) && (stub.isBold() != l[0].isBold() || lastRune(stub.text()) == ':') {
		return false
	}
	if step < 0.88*s.pitch && (!isLabel || l[0].Left > stub.Left-1 || l[0].startsLower()) {
		return true
	}
	if len(l) > 1 && !slices.ContainsFunc(r[0], (*phrase).startsLower) && every(l, func(p *phrase) bool {
		above := r.lowest(p.from)
		return p.startsLower() && above != nil && g.isNearlyFull(above, p)
	}) {
		return true
	}
	if !hasStub(l) {
		return isHeading && !stub.isBold() || every(l, func(p *phrase) bool {
			above := r.lowest(p.from)
			return above == nil && len(l) == 1 || above != nil && (g.readsOn(above, p) || !p.isNumeric() && g.isFull(above, p) || len(l) == 1 && g.columns() == 2)
		})
	}
	if stub == nil {
		return l[0].first < last(last(r)).first && !s.byColumn
	}
	return g.stubGoesOn(r, rest, isHeading)
}

// isAfresh reports whether a line has several cells, and none could be the rest of the one above it.
func (g *grid) isAfresh(r row, l line) bool {
	return len(l) > 2 && hasStub(l) && every(l, func(p *phrase) bool {
		above := r.lowest(p.from)
		return above != nil && !p.follows(above) && !g.readsOn(above, p) || above != nil && len(above.words)+len(p.words) == 2 && !g.readsOn(above, p)
	})
}

// stubGoesOn tells a label that wraps from a heading among the rows, and from the next label.
func (g *grid) stubGoesOn(r row, rest []line, isHeading bool) bool {
	stub, l := r.lowest(0), rest[0]
	p := l[0]
	if stub.led || stub.isBold() != p.isBold() {
		return false
	}
	if !isHeading && len(l) > 1 {
		if p.startsLower() && !stub.startsLower() && len(stub.words) > 1 && g.readsOn(stub, p) && !slices.ContainsFunc(l, (*phrase).isNumeric) {
			return true
		}
		return every(l, func(p *phrase) bool {
			above := r.lowest(p.from)
			return above == nil || g.readsOn(above, p) || p.from > 0 && g.isFull(above, p)
		})
	}
	if g.readsOn(stub, p) {
		return true
	}
	// A label hangs below its first line, but the next row does not.
	hangs := p.Left > stub.Left+0.3*p.size && (len(rest) == 1 || rest[1][0].Left < p.Left-0.3*p.size)
	return hangs && g.isFull(stub, p)
}

var connectives = strings.Fields("and or of the for to in with by on from at per &")

// readsOn reports whether the wording shows that a piece goes on from the one above.
func (g *grid) readsOn(above, p *phrase) bool {
	if above.isNumeric() {
		return false
	}
	end := above.text()
	if len(end) > 1 && strings.ContainsRune(",-/–", lastRune(end)) || len(above.words) > 1 && slices.Contains(connectives, end) {
		return true
	}
	if p.words[0].Text[0] == '(' && !p.isMarker() && !above.isMarker() && above.words[0].Text[0] != '(' {
		return true
	}
	return p.startsLower() && !p.isMarker() && (!above.startsLower() || g.isFull(above, p)) && (g.isNearlyFull(above, p) || p.Left > above.Left+1)
}

func (g *grid) isNearlyFull(above, p *phrase) bool {
	return above.Right+p.words[0].Right-p.words[0].Left+3*p.size > g.extents[above.from].Right
}

// isFull reports whether a line of several words left no room for the next one's first.
func (g *grid) isFull(above, p *phrase) bool {
	column := g.extents[above.from]
	return len(above.words) > 1 && column.Width() > 7*p.size && above.Right+p.words[0].Right-p.words[0].Left+0.3*p.size > column.Right
}
