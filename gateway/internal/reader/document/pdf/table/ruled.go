package table

import (
	"cmp"
	"slices"
)

// frame is rules that meet one another.
type frame struct {
	Box
	level, upright []rule
}

// frames gives the smallest first, so that a table is found before the border of its page.
func (f *finder) frames() []*frame {
	parents := make([]int, len(f.level)+len(f.upright))
	for i := range parents {
		parents[i] = i
	}
	root := func(i int) int {
		for parents[i] != i {
			parents[i], i = parents[parents[i]], parents[i]
		}
		return i
	}
	for i, h := range f.level {
		for j, v := range f.upright {
			if h.meets(v) {
				parents[root(len(f.level)+j)] = root(i)
			}
		}
	}
	var all []*frame
	byRoot := map[int]*frame{}
	for i, r := range slices.Concat(f.level, f.upright) {
		box := Box{r.from, r.at, r.to, r.at}
		if i >= len(f.level) {
			box = Box{r.at, r.from, r.at, r.to}
		}
		fr := byRoot[root(i)]
		if fr == nil {
			fr = &frame{Box: box}
			byRoot[root(i)], all = fr, append(all, fr)
		}
		fr.Box = fr.Union(box)
		if i < len(f.level) {
			fr.level = append(fr.level, r)
		} else {
			fr.upright = append(fr.upright, r)
		}
	}
	all = filter(all, func(fr *frame) bool {
		return len(fr.level) > 0 && len(fr.upright) > 0 && len(fr.level)+len(fr.upright) > 2
	})
	slices.SortStableFunc(all, func(a, b *frame) int { return cmp.Compare(a.Area(), b.Area()) })
	return all
}

// findRuled takes the tables that have lines between their columns.
func (f *finder) findRuled() {
	work := maxNesting * len(f.phrases)
	for _, fr := range f.frames() {
		inside := filter(f.phrases, func(p *phrase) bool { return !p.taken && fr.Holds(p.Box) })
		if work -= len(inside); len(inside) < 2 || work < 0 {
			continue
		}
		text := line(inside).box()
		walls := between(fr.upright, text.Left+slack, text.Right-slack)
		if drawn := filter(walls, func(r rule) bool { return !r.edge }); len(drawn) > 0 {
			walls = drawn
			fr.level = filter(fr.level, func(r rule) bool { return !r.edge || r.to-r.from > 0.9*fr.Width() })
		}
		lines := withoutCaptions(linesOf(inside), walls, fr)
		if len(lines) < 2 || len(walls) == 0 || f.goesOnBelow(fr, lines) || f.startsAbove(fr, lines) {
			continue
		}
		lines = f.withOpenSides(fr, lines)
		switch g := newGrid(lines, fr.level, walls); {
		case g == nil:
		case g.isBoxes(fr):
			f.charts = append(f.charts, g.Box)
		case f.isRuledTable(g, fr):
			f.accept(g)
		}
	}
}

// withoutCaptions drops the title and the notes that share a table's frame.
func withoutCaptions(lines []line, walls []rule, fr *frame) []line {
	isOpen := func(l line) bool {
		return !slices.ContainsFunc(walls, func(r rule) bool { return r.covers(l[0].middle()) })
	}
	isText := func(l line) bool {
		return len(l) == 1 || len(l) == 2 && !l[1].isNumeric() && (l.isCaption() || l[1].isProse())
	}
	for len(lines) > 0 && isOpen(lines[0]) && isText(lines[0]) {
		if box := lines[0].box(); box.Left > fr.Left+fr.Width()/4 && box.centre() > fr.centre()+fr.Width()/20 {
			break // it heads some of the columns
		}
		lines = lines[1:]
	}
	for len(lines) > 0 && isOpen(last(lines)) && isText(last(lines)) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// goesOnBelow reports whether a frame holds only the first rows of a table.
func (f *finder) goesOnBelow(fr *frame, lines []line) bool {
	size := last(lines).size()
	under := Box{fr.Left, fr.Bottom, fr.Right, fr.Bottom + 5*size}
	below := f.linesIn(under)
	if len(below) < 2 || below[0].depth() > fr.Bottom+2.2*size || below[0].isCaption() {
		return false
	}
	return count(below, func(l line) bool { return len(l) > 1 && 2*len(l) > len(last(lines)) && last(l).isNumeric() }) > 1 &&
		count(lines, func(l line) bool { return last(l).isValue() }) < 2
}

// startsAbove reports whether a frame holds only rows of values, below a header of several lines.
func (f *finder) startsAbove(fr *frame, lines []line) bool {
	size := lines[0].size()
	above := f.linesIn(Box{fr.Left, fr.Top - 4*size, fr.Right, fr.Top - 0.01})
	return len(above) > 1 && len(last(above)) > 2 && last(above).depth() > fr.Top-1.5*size && !above[len(above)-2][0].isProse() &&
		every(lines[:2], func(l line) bool { return last(l).isValue() })
}

// linesIn gives the lines of the phrases in a box that no table has yet.
func (f *finder) linesIn(box Box) []line {
	return linesOf(filter(f.phrases, func(p *phrase) bool { return !p.taken && box.Holds(p.Box) }))
}

// withOpenSides adds the labels that stand left of a frame, and the header above it.
func (f *finder) withOpenSides(fr *frame, lines []line) []line {
	all := slices.Concat(lines...)
	var labels []*phrase
	for _, l := range lines {
		at, _ := slices.BinarySearchFunc(f.phrases, l[0].first, func(p *phrase, first int) int { return cmp.Compare(p.first, first) })
		if p := f.phrases[max(0, at-1)]; !p.taken && p.Right < fr.Left && abs(p.depth-l.depth()) < p.size/2 {
			labels = append(labels, p)
		}
	}
	if 3*len(labels) >= 2*len(lines) && 2*count(labels, (*phrase).isProse) < len(labels) {
		side := line(labels).box()
		side.Top, side.Bottom = fr.Top, fr.Bottom
		all = append(all, filter(f.phrases, func(p *phrase) bool { return !p.taken && p.Right < fr.Left && side.Holds(p.Box) })...)
	}
	over := Box{fr.Left, fr.Top - 1.8*lines[0].size(), fr.Right, fr.Top - 0.01}
	if above := f.linesIn(over); len(above) > 0 {
		if l := last(above); len(l) > 1 && len(l) >= len(lines[0])-1 && !l.isCaption() && !slices.ContainsFunc(l, (*phrase).isProse) {
			all = append(all, l...)
		}
	}
	return linesOf(all)
}
