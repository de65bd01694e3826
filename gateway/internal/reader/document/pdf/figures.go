package pdf

import (
	"slices"
	"strings"
	"unicode"

	"porthole/internal/reader/document/pdf/table"
)

const (
	// A figure is at least so wide and high, in points; an icon or a logo is less.
	minFigureWidth, minFigureHeight = 70, 45
	// figureGap is the most that parts two shapes of one figure.
	figureGap = 12
	// maxFigures bounds the work on a page of scattered shapes.
	maxFigures = 300
)

// figure is shapes that stand together.
type figure struct {
	table.Box
	images, drawings, rules int
}

// markFigures puts a block in the place of each figure, with its labels in it.
func (p printed) markFigures(lines []line, tables []table.Table) []line {
	if len(p.shapes) == 0 || len(lines) == 0 {
		return lines
	}
	height := p.height(p.turn)
	for _, f := range p.figures(lines, tables) {
		inMargin := f.Bottom < 0.12*height || f.Top > 0.88*height
		if f.Width() < minFigureWidth || f.Height() < minFigureHeight || inMargin || f.images == 0 && f.drawings < 3 && (f.drawings == 0 || f.rules < 6) || p.isBackground(f.Box, lines) {
			continue
		}
		if f.images == 0 && p.isForm(f.Box, lines) {
			continue
		}
		var labels []line
		if f.drawings > 0 {
			lines, labels = p.takeLabels(&f.Box, lines)
		}
		lines = slices.Insert(lines, p.placeOf(f.Box, lines), p.blockLine(&block{parts: [][]line{labels}}, f.Box, 1))
	}
	return lines
}

func (p printed) figures(lines []line, tables []table.Table) (all []figure) {
	var long []figure
	for _, s := range p.shapes {
		f := figure{Box: s.place()}
		switch {
		case s.kind == imageShape:
			f.images = 1
		case s.kind == ruleShape:
			f.rules = 1
		case s.kind == fillShape && s.colour.isLike(white):
			continue
		case s.kind == drawingShape || !slices.ContainsFunc(lines, func(l line) bool { return f.Holds(p.boxOf(l.cell, l.depth, l.style)) && (l.mono || hasWords(l.text)) }):
			f.drawings = 1
		}
		isLong := s.kind == ruleShape && max(f.Width(), f.Height()) > 0.75*min(p.height(0), p.height(1))
		inTable := slices.ContainsFunc(tables, func(t table.Table) bool { return t.Grown(figureGap).Holds(f.Box) })
		if inTable || f.images+f.drawings+f.rules == 0 || f.Area() > minFigureWidth*minFigureHeight && p.isBackground(f.Box, lines) {
			continue
		}
		if isLong {
			long = append(long, f)
		} else {
			all = withFigure(all, f)
		}
	}
	// A long rule parts the page, unless it is a chart's.
	for _, f := range slices.DeleteFunc(long, func(f figure) bool { return !isChartLine(f.Box, all) }) {
		all = withFigure(all, f)
	}
	return all
}

// withFigure adds a figure, joined to those near it.
func withFigure(all []figure, f figure) []figure {
	for merged := true; merged; {
		near, before := f.Grown(figureGap), len(all)
		all = slices.DeleteFunc(all, func(o figure) bool {
			if near.Touches(o.Box) {
				f = figure{f.Union(o.Box), f.images + o.images, f.drawings + o.drawings, f.rules + o.rules}
			}
			return near.Touches(o.Box)
		})
		merged = len(all) < before
	}
	if len(all) < maxFigures {
		all = append(all, f)
	}
	return all
}

// isChartLine reports whether a rule runs through a drawing, as a grid line does, or several stand on it, as on an axis.
func isChartLine(rule table.Box, all []figure) bool {
	standing := 0
	for _, f := range all {
		if f.drawings == 0 || f.images > 0 || !f.Grown(1).Touches(rule) {
			continue
		}
		if inner := f.Grown(-maxRuleWidth); inner.Area() > 0 && inner.Touches(rule) {
			return true
		}
		standing++
	}
	return standing > 2
}

// isForm reports whether the shapes in a box are the frames of fields.
func (p printed) isForm(at table.Box, lines []line) bool {
	prompts := 0
	for _, l := range lines {
		for _, c := range l.cells {
			if strings.Contains(c.text+" ", ": ") && !table.StartsCaption(l.text) && at.Grown(figureGap).Touches(p.boxOf(c, l.depth, l.style)) {
				prompts++
			}
		}
	}
	return prompts > 1 || slices.ContainsFunc(p.words, func(w word) bool {
		return w.filled && at.Touches(p.boxOf(cell{left: w.left, right: w.right}, w.depth, w.style))
	})
}

// isBackground reports whether a box is most of the page, or lies behind running text or a table.
func (p printed) isBackground(at table.Box, lines []line) bool {
	var covered float32
	for _, l := range lines {
		if l.block != nil {
			covered += at.Shared(table.Box{Left: l.left, Top: l.depth, Right: l.right, Bottom: p.height(p.turn) - l.rise})
		} else if box := p.boxOf(l.cell, l.depth, l.style); l.mono && at.Holds(box) && hasWords(l.text) {
			covered += at.Width() * box.Height() // a listing's lines may be short
		} else if isRunning(&l) {
			covered += at.Shared(box)
		}
	}
	return at.Area() > 0.8*p.height(0)*p.height(1) || covered > 0.12*at.Area()
}

func hasWords(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func isRunning(l *line) bool {
	return l.mono || slices.ContainsFunc(l.cells, func(c cell) bool { return c.width() > 2*minColumnWidth*l.size })
}

// takeLabels takes the lines in a figure and the short ones around it, and grows its box to hold them.
func (p printed) takeLabels(at *table.Box, lines []line) (rest, labels []line) {
	const rounds = 3 // the ticks, the axis's name, the key
	drawn, taken := *at, make([]bool, len(lines))
	for range rounds {
		reach := *at
		for i := range lines {
			l := &lines[i]
			box := p.boxOf(l.cell, l.depth, l.style)
			if taken[i] || l.block != nil || !reach.Grown(1.5*l.size).Touches(box) || table.StartsCaption(l.text) {
				continue
			}
			inside := drawn.Shared(box) > 0.8*box.Area()
			if inside && l.size < 2*labelSize || drawn.Grown(8*l.size).Shared(box) > 0.99*box.Area() && isLabel(lines, i, taken) {
				taken[i], *at = true, at.Union(box)
			}
		}
	}
	for i, l := range lines {
		if taken[i] {
			labels = append(labels, l)
		} else {
			rest = append(rest, l)
		}
	}
	return rest, labels
}

// labelSize, in points, is about the most that a label has. Type twice as large is a title.
const labelSize = 11

// isLabel tells a line beside a figure from a heading, and from the end of a paragraph or caption.
func isLabel(lines []line, i int, taken []bool) bool {
	l := &lines[i]
	if hasWords(l.text) && (isRunning(l) || l.size > labelSize+1 || sectionNumber.MatchString(l.text) && l.bold || markerLength(l.text) > 0 || endsSentence(l.text)) {
		return false
	}
	if i == 0 || taken[i-1] {
		return true
	}
	above := &lines[i-1]
	step := l.depth - above.depth
	return step <= 0 || step > 1.5*l.size || abs(above.size-l.size) > 0.5 || !isRunning(above) && !table.StartsCaption(above.text)
}

// placeOf is before the nearest line below a figure, or else after the nearest above it.
func (p printed) placeOf(at table.Box, lines []line) (index int) {
	index = len(lines)
	nearest := p.height(p.turn)
	for i, l := range lines {
		if l.turn != p.turn || l.right < at.Left-minFigureWidth || l.left > at.Right {
			continue
		}
		if below := l.depth - at.Bottom; below > 0 && below < nearest {
			index, nearest = i, below
		} else if above := 2 * (at.Top - l.depth); above > 0 && above < nearest {
			index, nearest = i+1, above
		}
	}
	return index
}

// figure writes a mark, and the labels on one line so that they do not pass for paragraphs.
func (w *writer) figure(b *block) {
	var labels []string
	for _, l := range b.parts[0] {
		for _, c := range l.cells {
			labels = append(labels, strings.Join(strings.Fields(c.text), " "))
		}
	}
	if len(labels) == 0 {
		w.Raw("[Figure]")
		return
	}
	w.Raw("[Figure] Its labels, in no order: " + strings.Join(labels, "; "))
}

// isBareFigure holds for a mark that carries no text.
func isBareFigure(l line) bool {
	return l.block != nil && l.block.table == nil && len(l.block.parts[0]) == 0
}
