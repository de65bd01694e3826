package table

import (
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"
)

// maxCellLines tells a cell that wraps from a column of the page.
const maxCellLines = 12

// flows parts phrases, in the order of drawing, where another column of the page starts.
func flows(phrases []*phrase) (all [][]*phrase) {
	start := 0
	for i := 1; i < len(phrases); i++ {
		p := phrases[i]
		if phrases[i-1].depth-p.depth < 4*p.size {
			continue
		}
		prose, beside, n := 0, 0, 0
		for j := i - 1; j >= start && phrases[j].depth > p.depth-p.size && n < 20*maxCellLines; j-- {
			n++
			if phrases[j].isProse() {
				prose++
			}
			if j+1 < i && abs(phrases[j].depth-phrases[j+1].depth) < p.size/2 {
				beside++
			}
		}
		// A table may be drawn column by column, but then each is one phrase wide.
		if prose > maxCellLines || beside > 3 && p.Left > phrases[i-1].Right || prose > 3 && prose >= n-1 && startsRows(phrases[i:], phrases[i-1].depth) {
			all, start = append(all, phrases[start:i]), i
		}
	}
	return append(all, phrases[start:])
}

// startsRows reports whether several lines of several phrases are drawn next, above a depth.
func startsRows(phrases []*phrase, depth float32) bool {
	n := 0
	for n < min(len(phrases), 10*maxCellLines) && phrases[n].depth <= depth+1 {
		n++
	}
	rows := 0
	for i := 1; i < n; i++ {
		if phrases[i].Right < phrases[i-1].Left && phrases[i].depth > phrases[i-1].depth {
			rows++
		}
	}
	return rows > 1
}

// findAligned takes the tables whose columns only white space parts.
func (f *finder) findAligned(lines []line) {
	lines = f.withoutMargins(lines)
	floor := 0
	for at := 0; at < len(lines); at++ {
		if len(lines[at]) < 2 || lines[at].isCaption() || startsItem(lines[at:]) {
			continue
		}
		start, end := at, f.runEnd(lines, at)
		at = end - 1
		if count(lines[start:end], func(l line) bool { return len(l) > 1 }) < 2 {
			continue
		}
		start, end = withoutLists(lines, start, end)
		start, end = f.withinRules(lines, start, end)
		start = floor + f.headerStart(lines[floor:end], start-floor)
		box := slices.Concat(lines[start:end]...).box()
		level := filter(between(f.level, box.Top, box.Bottom), func(r rule) bool { return r.from < box.Right && r.to > box.Left })
		g := newGrid(f.withStrays(lines[start:end], box), level, nil)
		if g == nil {
			continue
		}
		if paragraph, found := g.paragraphBeside(); found {
			f.findAligned(linesOf(filter(slices.Concat(lines[start:end]...), func(p *phrase) bool { return !paragraph.Holds(p.Box) })))
			floor, at = end, end-1
		} else if f.isAlignedTable(g) && !g.isHangingList(lines[max(floor, start-2):min(len(lines), end+2)]) {
			f.accept(g)
			floor, at = end, end-1
		}
	}
}

// paragraphBeside finds an outer column that is running text, which flows round the table.
func (g *grid) paragraphBeside() (Box, bool) {
	for _, c := range []int{0, len(g.bounds)} {
		column, unbroken := g.column(c), 0
		for i := 1; i < len(column); i++ {
			if column[i].follows(column[i-1]) {
				unbroken++
			}
		}
		isRunning := 3*count(column, (*phrase).isProse) > 2*len(column) && 2*count(column, (*phrase).startsLower) >= len(column)
		if g.columns() > 2 && unbroken > 2 && unbroken == len(column)-1 && isRunning {
			return column.box(), true
		}
	}
	return Box{}, false
}

// withStrays adds the few phrases among some lines that were drawn at another time.
func (f *finder) withStrays(lines []line, box Box) []line {
	inside := filter(f.phrases, func(p *phrase) bool { return !p.taken && box.Holds(p.Box) })
	if own := len(slices.Concat(lines...)); len(inside) > own && 4*len(inside) < 5*own {
		return linesOf(inside)
	}
	return lines
}

// withoutMargins drops a running header and footer: lines at the page's edge, set further off than the next.
func (f *finder) withoutMargins(lines []line) []line {
	const margin = 0.1
	isApart := func(a, b, c line) bool {
		isNumbered := len(a) < 4 && count(a, (*phrase).isFolio) == 1 && len(a) < min(len(b), len(c)) && last(a).isFolio() && len(parting(f.level, a, b)) > 0
		return isNumbered && abs(a.depth()-b.depth()) > 1.5*a.size() || abs(a.depth()-b.depth()) > max(2*a.size(), 1.4*abs(b.depth()-c.depth())) && len(a) < 4 && (len(a) != len(b) || !every(a, func(p *phrase) bool { return count(b, p.overlaps) == 1 }))
	}
	if len(lines) > 2 && lines[0].depth() < margin*f.Height && isApart(lines[0], lines[1], lines[2]) {
		lines = lines[1:]
	}
	if n := len(lines); n > 2 && lines[n-1].depth() > (1-margin)*f.Height && isApart(lines[n-1], lines[n-2], lines[n-3]) {
		lines = lines[:n-1]
	}
	return lines
}

var folio = regexp.MustCompile(`^(\d{1,3}|[ivx]+)$`)

// isFolio holds for a page's number, as in "7" and "7 / 20".
func (p *phrase) isFolio() bool {
	return folio.MatchString(p.words[0].Text) && (len(p.words) == 1 || len(p.words) == 3 && p.isNumeric())
}

var sectionNumber = regexp.MustCompile(`^([A-Z]|\d{1,2})(\.\d{1,2})*\.?$`)

// startsItem reports whether the first line's only gap is after a list's marker or a heading's number.
func startsItem(lines []line) bool {
	l := lines[0]
	if len(l) != 2 || len(l[0].words) > 1 {
		return false
	}
	if text := l[0].words[0].Text; l[1].isProse() && (l[0].isMarker() || utf8.RuneCountInString(text) == 1 && !isFigure(text) && firstRune(text) > unicode.MaxASCII) {
		return true
	}
	return sectionNumber.MatchString(l[0].words[0].Text) && len(lines) > 1 && (l.size() > 1.1*lines[1].size() || l[1].isBold() && !lines[1][0].isBold())
}

// runEnd follows lines for as long as their gaps line up.
func (f *finder) runEnd(lines []line, start int) (end int) {
	model, box := lines[start], lines[start].box() // model is a recent line with many cells
	end = start + 1
	for i := end; i < len(lines) && i-end < maxCellLines; i++ {
		l, above := partedLike(lines[i], model), lines[i-1]
		size := min(l.size(), above.size())
		step, limit := l.depth()-above.depth(), 3.2*size
		if len(parting(f.level, above, l)) > 0 {
			limit = 4.5 * size
		}
		isTitle := len(l) < 3 && l.size() > 1.18*model.size() && !last(l).isValue()
		apart := i-start > 2 && step > 1.7*size && step > 1.25*(above.depth()-lines[i-2].depth())
		isText := l.isSentence() && l[0].Left < box.Left+size/2 && count(model, l[0].overlaps) > 1
		if step > limit || l.isCaption() || isTitle || isText || !fits(l, model, box, apart && step > 2.2*size) {
			break
		}
		if apart && last(l).Left > model[0].Right && f.startsHeader(lines[i-2:], box) {
			break
		}
		switch {
		case len(l) > 1:
			end, box = i+1, box.Union(l.box())
			if len(l) >= len(model) || i-start < 4 && l[0].Left < model[0].Left {
				model = l
			}
		case end == i && f.endsCell(above, l, box):
			end = i + 1
		}
	}
	return end
}

// partedLike parts a line at its narrower gaps too, if the model has a gap at each.
func partedLike(l, model line) line {
	var parts line
	for _, p := range l {
		parts = append(parts, pieces(p, nil)...)
	}
	if len(parts) <= len(model) && every(parts, func(p *phrase) bool { return count(model, p.overlaps) == 1 }) && every(model, func(p *phrase) bool { return count(parts, p.overlaps) < 2 }) {
		return parts
	}
	return l
}

// startsHeader reports whether, after two rows of values, the third line starts some words with a rule below them.
func (f *finder) startsHeader(lines []line, box Box) bool {
	hasValues := func(l line) bool { return slices.ContainsFunc(l, (*phrase).isValue) }
	if !hasValues(lines[1]) || hasValues(lines[2]) || spanned(parting(f.level, lines[0], lines[1]), box) {
		return false
	}
	for i := 3; i < min(len(lines), maxHeaderLines); i++ {
		if spanned(parting(f.level, lines[i-1], lines[i]), box) {
			return count(lines[2:i], hasValues) < 2 && slices.ContainsFunc(lines[i:min(len(lines), i+3)], hasValues)
		}
	}
	return false
}

// fits reports whether a line keeps to the columns of the model. After a wide step it must do so wholly.
func fits(l, model line, box Box, apart bool) bool {
	crossing := 0
	for _, p := range l {
		if count(model, p.overlaps) < 2 || p.isNumeric() {
			continue
		}
		if p.Width() > 0.7*box.Width() && p.isProse() {
			return false
		}
		crossing++
	}
	if len(l) == 1 {
		return true
	}
	if apart {
		crossing += count(model, func(p *phrase) bool { return !p.isNumeric() && count(l, p.overlaps) > 1 })
		return crossing == 0 || l[0].Left > model[0].Right
	}
	return crossing < len(l) || l[0].Left > model[0].Right
}

// endsCell reports whether a phrase alone on its line is the rest of a cell above it.
func (f *finder) endsCell(above, l line, box Box) bool {
	p := l[0]
	at := slices.IndexFunc(above, p.overlaps)
	if at < 0 {
		return l.depth()-above.depth() < 1.5*p.size && p.Left > box.Left+p.size && p.Right < box.Right+p.size
	}
	if l.depth()-above.depth() > 1.45*p.size || count(above, p.overlaps) > 1 || abs(p.size-above[at].size) > 0.5 || spanned(parting(f.level, above, l), p.Box) {
		return false
	}
	return !above[at].isNumeric() && (p.Left > box.Left+p.size/2 || p.startsLower() || p.first < last(above).first)
}

// withinRules drops what stands above a table's top rule or below its bottom one, if that is only words.
func (f *finder) withinRules(lines []line, start, end int) (int, int) {
	box := slices.Concat(lines[start:end]...).box()
	var cuts []int
	for i := start + 1; i < end; i++ {
		if spanned(parting(f.level, lines[i-1], lines[i]), box) {
			cuts = append(cuts, i)
		}
	}
	isRow := func(l line) bool { return len(l) > 2 || len(l) == 2 && l[1].isNumeric() }
	if len(cuts) < 2 || 2*count(lines[cuts[0]:last(cuts)], isRow) < last(cuts)-cuts[0] {
		return start, end
	}
	if closed := spanned(between(f.level, box.Bottom, box.Bottom+2*lines[end-1].size()), box); !closed && !slices.ContainsFunc(lines[last(cuts):end], isRow) {
		end = last(cuts)
	}
	return start, end
}

// endsCaption reports whether the last line is a caption, or one of its later lines.
func endsCaption(lines []line) bool {
	for i := len(lines) - 1; i >= max(0, len(lines)-4); i-- {
		l, above := lines[i], last(lines[max(0, i-1)])
		if l.isCaption() {
			return true
		}
		if !l[0].follows(above) || !above.isProse() || l.depth()-above.depth > 1.5*above.size || abs(l.size()-above.size) > 0.3 || above.Left > l[0].Left+above.size && len(l) > 1 {
			break
		}
	}
	return false
}

// stubEnd is where the labels of some rows end.
func stubEnd(lines []line, box Box) float32 {
	stub := box.Left
	for _, l := range lines {
		if len(l) > 1 && l[0].Left < box.Left+2*l.size() {
			stub = max(stub, min(l[0].Right, box.centre()))
		}
	}
	return stub
}

// isAboveHeader reports whether a line is a sentence, or another table parts it from the one below.
func (f *finder) isAboveHeader(l, below line, box Box, stub float32) bool {
	gap := Box{box.Left, l.depth(), box.Right, below.depth()}
	return l.isSentence() && l[0].Left < stub || slices.ContainsFunc(f.tables, func(t Table) bool { return gap.Touches(t.Box) && t.Top > gap.Top && t.Bottom < gap.Bottom })
}

// headerStart goes up from a table's first line of several cells, through the lines of its header.
func (f *finder) headerStart(lines []line, start int) int {
	const maxLines = 5
	box, first := slices.Concat(lines[start:]...).box(), start
	stub := stubEnd(lines[start:], box)
	for i := first - 1; i >= max(0, first-maxLines); i-- {
		l, below := lines[i], lines[i+1]
		if f.isAboveHeader(l, below, box, stub) {
			break // the rules further up are not this table's
		}
		if spanned(parting(f.level, l, below), box) {
			if len(l) > 1 && !l.isCaption() && i+1 == first && len(l) >= len(below)-1 && below.depth()-l.depth() < 3*l.size() {
				return i
			}
			if l[0].Left > stub || i+1 == first || every(lines[i+1:first], func(l line) bool { return !l[0].isProse() || l[0].Left > stub }) {
				return i + 1 // the top rule
			}
			break
		}
		if below.depth()-l.depth() > 2.2*l.size() || endsCaption(lines[:i+1]) || l.size() > 1.2*below.size() || l.box().Right > box.Right+2*l.size() {
			break
		}
		wraps := below[0].follows(l[0]) && count(below, l[0].overlaps) == 1 && below.depth()-l.depth() < 1.3*l.size() && below[0].startsLower() ||
			below.depth()-l.depth() < 0.75*l.size() && count(below, l[0].overlaps) == 0
		isCentredTitle := len(l) == 1 && abs(l[0].centre()-box.centre()) < l.size() && count(below, l[0].overlaps) != 1
		if start == i+1 && (l[0].Left > stub && !isCentredTitle || wraps) {
			start = i
		}
	}
	return start
}
