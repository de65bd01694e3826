package table

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// isRuledTable tells a table from a chart with grid lines, and from a page with borders.
func (f *finder) isRuledTable(g *grid, fr *frame) bool {
	if g.fullRows() < 1 || g.rows < 2 || g.bands < 3 && g.isProse() || f.isDrawnOver(g) || g.hasAxis() {
		return false
	}
	if slices.ContainsFunc(g.cells, func(c *cell) bool { return len(c.pieces) > 5*maxCellLines }) {
		return false
	}
	struck := count(slices.Concat(g.lines...), func(p *phrase) bool {
		return slices.ContainsFunc(between(fr.upright, p.Left+slack, p.Right-slack), func(r rule) bool { return !r.edge && r.covers(p.middle()) }) ||
			slices.ContainsFunc(between(fr.level, p.Top+1, p.depth-1), func(r rule) bool { return r.covers(p.centre()) })
	})
	if 6*struck > len(g.cells) {
		return false
	}
	named := count(g.cells, func(c *cell) bool { return c.Top == 0 && !c.pieces[0].isValue() })
	// A form to be filled in has little but its header and its labels.
	return g.filled() >= 0.5 && g.fullRows() > 1 || named > 1 && named >= g.columns()-1 && g.bands > 1
}

// isAlignedTable tells a table from the other things that line up.
func (f *finder) isAlignedTable(g *grid) bool {
	full := g.fullRows()
	if full < 2 || full == 2 && g.columns() < 3 && g.bands+min(g.headerRows, len(g.level)) < 2 || g.filled() < 0.45 || 3*full < g.rows {
		return false
	}
	if slices.ContainsFunc(f.charts, func(chart Box) bool { return chart.Shared(g.Box) > 0.5*min(chart.Area(), g.Area()) }) {
		return false
	}
	return !g.isProse() && !g.isList() && !g.isContents() && !g.isCode() && !g.isFormula() && !f.isDrawnOver(g) && !f.hasBars(g) && !g.hasAxis() && !g.isJustified()
}

// fullRows counts those with more than one cell.
func (g *grid) fullRows() int {
	cells := make([]int, g.rows)
	for _, c := range g.cells {
		cells[c.Top]++
	}
	return count(cells, func(n int) bool { return n > 1 })
}

// filled is the share of the places that have text.
func (g *grid) filled() float32 {
	places := 0
	for _, c := range g.cells {
		places += (c.Bottom - c.Top + 1) * (c.Right - c.Left + 1)
	}
	return float32(places) / float32(g.rows*g.columns())
}

func (g *grid) column(c int) line {
	return filter(slices.Concat(g.lines...), func(p *phrase) bool { return p.from == c })
}

// isProse reports whether all columns hold running text, or one line of it has wide spaces.
func (g *grid) isProse() bool {
	running := 0
	for c := range g.extents {
		column := g.column(c)
		long := count(column, func(p *phrase) bool {
			return p.Width() > 9*p.size && p.Width() > 0.75*g.extents[c].Width() && !p.isNumeric()
		})
		if 2*long >= len(column) {
			running++
		}
	}
	if running == g.columns() && (g.bands < 3 || len(g.level) == 0) {
		return true
	}
	spanning := count(g.cells, func(c *cell) bool { return c.Right > c.Left && c.Top >= g.headerRows })
	return len(g.walls) == 0 && 4*spanning > len(g.cells)
}

var marker = regexp.MustCompile(`^([^\pL\d]|o|\(?(\d{1,3}|\pL|[ivx]+|[IVX]+)[.)]|\[[^\]]{1,12}\]|\(\^?\d+\)|\d+(\.\d+)+\.)$`)

func (p *phrase) isMarker() bool {
	if len(p.words) == 3 { // a raised number in brackets
		return marker.MatchString(p.words[0].Text + p.words[1].Text + p.words[2].Text)
	}
	return len(p.words) == 1 && marker.MatchString(p.words[0].Text)
}

// isList reports whether markers, or the numbers of notes or lines, stand before one column of text.
func (g *grid) isList() bool {
	first := g.column(0)
	if g.columns() == 2 && g.headerRows > 0 && len(g.level) > 0 {
		return false
	}
	markers := count(first, func(p *phrase) bool {
		return p.isMarker() || len(p.words) == 1 && p.isNumeric() && p.size < 0.85*g.lines[0].size()
	})
	bulleted := count(g.cells, func(c *cell) bool {
		words := c.pieces[0].words
		return len(words) > 1 && !isFigure(words[1].Text) && isPrefix(&words[0], &words[1]) || c.pieces[0].isMarker() && len(words[0].Text) > 1 && lastRune(words[0].Text) == '.'
	})
	second := g.column(1)
	numbered := every(first, (*phrase).isNumeric) && 2*count(second, (*phrase).isProse) > len(second) && every(first, (*phrase).isValue)
	return (3*markers >= 2*len(first) || numbered) && (g.columns() == 2 || len(g.column(2)) < 2) || 2*bulleted >= len(g.cells) && g.headerRows*len(g.level) == 0
}

var pageNumber = regexp.MustCompile(`^(\d{1,4}|[ivxlc]+|[A-Z\d]{1,2}-\d{1,3})$`)

// isContents reports whether dots lead from titles to page numbers alone.
func (g *grid) isContents() bool {
	led, entries := 0, 0
	var pages []int
	for _, l := range g.lines {
		if at := slices.IndexFunc(l, func(p *phrase) bool { return p.led }); at >= 0 {
			led++
			if page, err := strconv.Atoi(last(l).words[0].Text); err == nil {
				pages = append(pages, page)
			}
			if at+1 == len(l) || !slices.ContainsFunc(l[at+2:], (*phrase).isNumeric) && pageNumber.MatchString(strings.TrimRight(l[at+1].words[0].Text, ",")) ||
				count(l, func(p *phrase) bool { return p.led }) > 1 && !last(l).led && !l[at+1].led {
				entries++
			}
		}
	}
	return led > 0 && 5*entries >= 4*led && (g.headerRows == 0 || len(g.level) == 0 || len(pages) > 3 && slices.IsSorted(pages))
}

// isCode reports whether typewriter type is a listing, and not figures below a typed rule.
func (g *grid) isCode() bool {
	typed := count(g.phrases, func(p *phrase) bool { return last(p.words).Mono })
	return 5*typed >= 4*len(g.phrases) && (len(g.level) == 0 || 2*count(g.phrases, (*phrase).isNumeric) < len(g.phrases))
}

// isFormula reports whether the cells are mostly signs and single letters.
func (g *grid) isFormula() bool {
	isSign := func(r rune) bool { return r == '=' || r > unicode.MaxLatin1 && r != '−' && unicode.Is(unicode.Sm, r) }
	signed := count(g.phrases, func(p *phrase) bool {
		return slices.ContainsFunc(p.words, func(w Word) bool { return strings.ContainsFunc(w.Text, isSign) })
	})
	worded := count(g.phrases, func(p *phrase) bool {
		return slices.ContainsFunc(p.words, func(w Word) bool {
			return len(w.Text) > 3 && !strings.ContainsFunc(w.Text, func(r rune) bool { return !unicode.IsLetter(r) })
		})
	})
	return signed > 0 && 5*worded < len(g.phrases) && 3*count(g.phrases, (*phrase).isValue) < 2*len(g.phrases) && (g.headerRows == 0 || g.bands < 2 && g.rows < 4)
}

// isDrawnOver reports whether curves or images lie among the text, and are neither its background nor icons in cells.
func (f *finder) isDrawnOver(g *grid) bool {
	var covered float32
	among, filled := 0, g.filled()
	isRegular := g.headerRows > 0 && (filled > 0.9 || g.bands > 2 && filled > 0.5) && count(g.cells, func(c *cell) bool { return c.Top == 0 }) > 1
	for _, d := range f.Drawings {
		shared := d.Shared(g.Box)
		if shared > 0 {
			among++
		}
		if shared == 0 || isRegular || shared > 0.9*g.Area() && filled > 0.75 {
			continue
		}
		from, _ := slices.BinarySearch(g.bounds, d.Left+slack)
		to, _ := slices.BinarySearch(g.bounds, d.Right-slack)
		if from != to && d.Height() > 3*g.lines[0].size() || len(g.walls) == 0 && filled < 0.75 {
			covered += shared
		}
	}
	boxed := slices.ContainsFunc(between(f.upright, g.Left, g.Right), func(r rule) bool { return r.from < g.Bottom && r.to > g.Top }) &&
		every(g.level, func(r rule) bool { return r.to-r.from < 0.7*g.Width() })
	return covered > 0.2*g.Area() || len(g.walls) == 0 && among > 1 && boxed // boxes and arrows
}

// isBoxes reports whether a frame's level rules are mostly the ends of bars or boxes: short, at
// heights of their own, and clear of its sides.
func (g *grid) isBoxes(fr *frame) bool {
	loose := count(fr.level, func(r rule) bool {
		return r.from > fr.Left+slack && r.to < fr.Right-slack && r.to-r.from < fr.Width()/3 && len(between(fr.level, r.at-1.5, r.at+1.5)) < 3
	})
	isValues := 3*count(g.phrases, (*phrase).isValue) > 2*len(g.phrases) && g.headerRows == 0
	return loose > 3 && (3*loose > 2*len(fr.level) || isValues && 3*loose > len(fr.level))
}

// hasAxis reports whether the last line counts up in even steps, or the first column down, beside much empty space.
func (g *grid) hasAxis() bool {
	upright := g.column(0)
	slices.Reverse(upright)
	return g.filled() < 0.8 && (isScale(upright) || slices.ContainsFunc(g.lines[max(1, len(g.lines)-3):], isScale))
}

func isScale(l line) bool {
	var ticks []float64
	for _, p := range l {
		for _, w := range p.words {
			if tick, err := strconv.ParseFloat(strings.Trim(strings.ReplaceAll(w.Text, ",", ""), "%$€£"), 64); err == nil {
				ticks = append(ticks, tick)
			}
		}
	}
	for i := 2; i < len(ticks); i++ {
		if step := ticks[1] - ticks[0]; step <= 0 || math.Abs(ticks[i]-ticks[i-1]-step) > step/100 {
			return false
		}
	}
	return len(ticks) > 3 && slices.Contains(ticks, 0)
}

// isJustified reports whether the gaps are spaces, stretched to fill the lines.
func (g *grid) isJustified() bool {
	if 3*count(g.phrases, (*phrase).startsLower) < len(g.phrases) || 3*count(g.phrases, (*phrase).isValue) > len(g.phrases) {
		return false
	}
	return every(g.lines, func(l line) bool {
		var gaps []float32
		for i := 1; i < len(l); i++ {
			gaps = append(gaps, l[i].Left-l[i-1].Right)
		}
		return len(gaps) == 0 || len(gaps) > 1 && slices.Max(gaps) < 1.6*slices.Min(gaps) || g.rows < 3 && len(g.level) == 0
	})
}

// hasBars reports whether shaded boxes of many lengths stand among the text, and are not the empty cells of shaded rows.
func (f *finder) hasBars(g *grid) bool {
	if g.filled() >= 0.9 && g.columns() > 2 || len(f.Fills) > maxFills {
		return false
	}
	band := func(fill Fill) [2]int { return [2]int{int(fill.Top), int(fill.Bottom)} }
	fills, rows := filter(f.Fills, func(fill Fill) bool { return g.Holds(fill.Box) }), map[[2]int]bool{}
	for _, fill := range fills {
		rows[band(fill)] = rows[band(fill)] || slices.ContainsFunc(g.phrases, func(p *phrase) bool { return fill.Holds(p.Box) })
	}
	widths, heights := map[int]bool{}, map[int]bool{}
	for _, fill := range fills {
		if !rows[band(fill)] {
			widths[int(fill.Width()/2)], heights[int(fill.Height()/2)] = true, true
		}
	}
	return max(len(widths), len(heights)) > 3
}
