package table

import (
	"cmp"
	"slices"
)

// pieces parts a phrase wherever it may hold two cells: at a rule, at a gap wider
// than a space, and between two figures.
func pieces(whole *phrase, walls []rule) (all []*phrase) {
	for at := 0; at < len(whole.words); {
		p := newPhrase(whole.words[at:], whole.first+at, func(p *phrase, w *Word) bool {
			previous := &p.words[len(p.words)-1]
			if slices.ContainsFunc(between(walls, previous.Right-1, w.Left+1), func(r rule) bool { return r.covers(p.middle()) }) {
				return true
			}
			gap := w.Left - p.Right
			if len(p.words) == 1 && isPrefix(previous, w) || w.Text == "%" && gap < wideGap*p.size {
				return false
			}
			return gap > narrowGap*p.size && !w.Mono || gap > 1.1*p.size || gap > -1 && abs(w.Size-p.size) < 0.1*p.size && isFigure(w.Text) && p.isNumeric()
		})
		all, at = append(all, p), at+len(p.words)
	}
	return all
}

// isApart reports whether the gap between two neighbours is more than a space.
func isApart(a, b *phrase) bool {
	gap := b.Left - a.Right
	return gap > narrowGap*a.size && (!b.words[0].Mono || gap > 1.1*a.size || a.isNumeric() && b.isNumeric())
}

// strip is a range across a table, and how many phrases cover it.
type strip struct {
	left, right float32
	covered     int
}

// valleys are the strips that fewer phrases cover than those on either side, clearest first.
func valleys(lines []line) (found []strip) {
	type event struct {
		x      float32
		change int
	}
	var events []event
	for _, l := range lines {
		if len(l) == 1 {
			continue // a heading may run across any columns
		}
		for _, p := range l {
			events = append(events, event{p.Left, 1}, event{p.Right, -1})
		}
	}
	slices.SortFunc(events, func(a, b event) int { return cmp.Or(cmp.Compare(a.x, b.x), b.change-a.change) })
	covered := 0
	for i, e := range events {
		covered += e.change
		if e.change < 0 && i+1 < len(events) && events[i+1].change > 0 {
			found = append(found, strip{e.x, events[i+1].x, covered})
		}
	}
	slices.SortStableFunc(found, func(a, b strip) int { return cmp.Or(a.covered-b.covered, cmp.Compare(b.right-b.left, a.right-a.left)) })
	return found[:min(len(found), 4*maxColumns)]
}

// evidence counts the lines that speak for and against a bound between two others.
type evidence struct {
	// pairs have a cell on each side, wide ones with a wide gap, and worded ones with words in both.
	pairs, wide, worded int
	// crossed have a cell across it beside others, overrun ones alone.
	crossed, overrun, lines int
	// figuresBefore and figuresAfter count the figures on each side, and named the headings above those after it.
	figuresBefore, figuresAfter, named int
}

func (e *evidence) countFigures(l line, left, x, right float32) {
	for _, p := range l {
		switch {
		case p.Left < left || p.Right > right:
		case p.isValue() && p.Right < x:
			e.figuresBefore++
		case p.isValue() && p.Left > x:
			e.figuresAfter++
		case p.Left > x && e.figuresBefore+e.figuresAfter == 0:
			e.named++
		}
	}
}

func weigh(lines []line, bounds []float32, x float32) (e evidence) {
	left, right := float32(-1e9), float32(1e9)
	at, _ := slices.BinarySearch(bounds, x)
	if at > 0 {
		left = bounds[at-1]
	}
	if at < len(bounds) {
		right = bounds[at]
	}
	for _, l := range lines {
		if slices.ContainsFunc(l, func(p *phrase) bool { return p.Left > left && p.Right < right }) {
			e.lines++
		}
		e.countFigures(l, left, x, right)
		i := slices.IndexFunc(l, func(p *phrase) bool { return p.Right > x })
		switch {
		case i < 0:
		case len(l) == 1:
			if l[0].Left < x && l[0].Left > left {
				e.overrun++
			}
		case l[i].Left < x:
			if l[i].Left > left || l[i].Right < right { // else it spans more than these two
				e.crossed++
			}
		case i > 0 && l[i-1].centre() > left && l[i].centre() < right && isApart(l[i-1], l[i]):
			e.pairs++
			if l[i].Left-l[i-1].Right > wideGap*l[i].size {
				e.wide++
			}
			if !l[i-1].isValue() && !l[i].isValue() {
				e.worded++
			}
		}
	}
	return e
}

// findBounds gives the places between columns: the upright rules, and the white
// strips that have cells on both sides.
func findBounds(lines []line, walls []rule) (bounds []float32) {
	for _, r := range walls {
		if len(bounds) == 0 || r.at-last(bounds) > 2*slack {
			bounds = append(bounds, r.at)
		}
	}
	for _, s := range valleys(lines) {
		x := (s.left + s.right) / 2
		for _, l := range lines {
			if p := l[0]; len(l) == 1 && p.Left < s.left && p.Right < s.right {
				x = max(x, (p.Right+s.right)/2)
			}
		}
		e := weigh(lines, bounds, x)
		var parts bool
		switch {
		case len(walls) > 0: // a table with some such rules has most of them
			parts = e.wide > 2 && 2*e.wide > e.lines && e.wide > 2*e.crossed && (e.crossed == 0 || e.worded > 0) && !isMarkerColumn(lines, bounds, x)
		case s.covered == 0:
			parts = e.wide > 0 && (e.pairs > 1 || e.overrun == 0 && s.right-s.left > wideGap*lines[0].size()) || e.pairs > 2 && 2*e.pairs > e.lines ||
				min(e.pairs, e.figuresBefore, e.figuresAfter, e.named) > 0 // as debits and credits, which seldom share a line
		default:
			parts = e.pairs > 1 && e.pairs > e.crossed && (e.wide > e.crossed || 2*e.pairs > e.lines)
		}
		if parts {
			at, _ := slices.BinarySearch(bounds, x)
			bounds = slices.Insert(bounds, at, x)
		}
	}
	if len(walls) > 0 {
		return bounds
	}
	return withoutFalseBounds(lines, bounds)
}

// withoutFalseBounds joins figures that have no heading to the column before them, if no line
// has a cell in both: a sheet sets a column's words to the left and its figures to the right.
func withoutFalseBounds(lines []line, bounds []float32) (kept []float32) {
	for i, x := range bounds {
		in := func(column int) func(*phrase) bool {
			return func(p *phrase) bool {
				return (column == 0 || p.Right > bounds[column-1]) && (column == len(bounds) || p.Left < bounds[column])
			}
		}
		before, after := in(i), in(i+1)
		heading := filter(lines[0], before)
		isOne := i > 0 && len(heading) == 1 && !heading[0].isNumeric() && every(lines, func(l line) bool {
			words, figures := filter(l, before), filter(l, after)
			return min(len(words), len(figures)) == 0 && every(figures, (*phrase).isValue) &&
				every(words, func(p *phrase) bool { return abs(p.Left-heading[0].Left) < 1 })
		}) && slices.ContainsFunc(slices.Concat(lines[1:]...), func(p *phrase) bool { return before(p) && !p.isNumeric() })
		if !isOne {
			kept = append(kept, x)
		}
	}
	return kept
}

// isMarkerColumn reports whether only the markers of a list stand between x and the bound before it.
func isMarkerColumn(lines []line, bounds []float32, x float32) bool {
	at, _ := slices.BinarySearch(bounds, x)
	return every(lines, func(l line) bool {
		return every(l, func(p *phrase) bool { return p.Right > x || at > 0 && p.Left < bounds[at-1] || p.isMarker() })
	})
}

// partedAtFigures parts a label from a value that stands in the next column, only a space away.
func partedAtFigures(l line, bounds []float32) (parts line) {
	if !slices.ContainsFunc(l[1:], (*phrase).isValue) {
		return l
	}
	for _, whole := range l {
		for at := 0; at < len(whole.words); at += len(last(parts).words) {
			parts = append(parts, newPhrase(whole.words[at:], whole.first+at, func(p *phrase, w *Word) bool {
				column, _ := slices.BinarySearch(bounds, last(p.words).Right-p.size)
				return column < len(bounds) && bounds[column] < w.Left+w.Size/2 && isFigure(w.Text) && !period.MatchString(w.Text) &&
					w.Size > 0.9*p.size && !isPrefix(&p.words[len(p.words)-1], w)
			}))
		}
	}
	return parts
}

func wordsByColumn(whole *phrase, bounds []float32) (parts line) {
	column := func(b Box) int {
		at, _ := slices.BinarySearch(bounds, b.centre())
		return at
	}
	for at := 0; at < len(whole.words); at += len(last(parts).words) {
		p := newPhrase(whole.words[at:], whole.first+at, func(p *phrase, w *Word) bool { return column(w.Box()) > column(p.words[0].Box()) })
		p.from, p.to = column(p.Box), column(p.Box)
		parts = append(parts, p)
	}
	return parts
}

// partedAsAligned parts a piece that covers several columns, if its words in each line up with a cell on a line nearby.
func partedAsAligned(whole *phrase, near []line, bounds []float32) line {
	parts := wordsByColumn(whole, bounds)
	others := filter(slices.Concat(near...), func(o *phrase) bool { return o.from == o.to })
	for _, edge := range []func(Box) float32{Box.centre, func(b Box) float32 { return b.Left }, func(b Box) float32 { return b.Right }} {
		if len(parts) > 1 && every(parts, func(p *phrase) bool {
			return slices.ContainsFunc(others, func(o *phrase) bool { return o.from == p.from && abs(edge(o.Box)-edge(p.Box)) < 0.1*p.size })
		}) {
			return parts
		}
	}
	return line{whole}
}

// place gives each piece its columns, and joins those of one cell.
func place(l line, bounds []float32) (placed line) {
	for _, p := range partedAtFigures(l, bounds) {
		inset := min(0.3*p.size, p.Width()/2)
		p.from, _ = slices.BinarySearch(bounds, p.Left+inset)
		p.to, _ = slices.BinarySearch(bounds, p.Right-inset)
		if len(placed) == 0 {
			placed = append(placed, p)
			continue
		}
		before := last(placed)
		if p.from <= before.to && p.Left-before.Right > wideGap*p.size { // one of them overhangs
			if before.to > before.from {
				before.to = max(before.from, p.from-1)
			} else if p.to > p.from {
				p.from++
			}
		}
		if p.from > before.to || !p.follows(before) {
			placed = append(placed, p)
			continue
		}
		before.Box, before.to, before.led = before.Union(p.Box), max(before.to, p.to), p.led
		before.words = before.words[:len(before.words)+len(p.words)]
	}
	return placed
}
