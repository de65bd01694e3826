package find

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/window"
)

// The sizes of a place, in characters that are seen.
const (
	// reach is the context on either side of a match in a long line. A table's row gets twice as much.
	reach = 100
	// wordReach is how much further that goes to keep a word whole.
	wordReach          = 20
	maxHeader, maxCell = 300, 80
)

// lister makes places of hits. It only moves forward, so its work is linear. Positions are in bytes.
type lister struct {
	document
	shown window.Shown
	reach int
	// The next hit, if there is more.
	next       func() (start, end int, more bool)
	start, end int
	more       bool
	// floor is where the last place ended, or the list starts.
	floor int
	// offset is the code point at the byte counted.
	counted, offset int

	above []heading
	page  int
}

type heading struct {
	window.Block
	title string // once it is needed
}

// places lists the hits that start from one byte to another, and gives the offset of the first place that does not fit.
func (d document) places(hits iter.Seq2[int, int], from, to, maxChars int) (places []Place, next int) {
	pull, stop := iter.Pull2(func(yield func(int, int) bool) {
		for start, end := range hits {
			if start >= to || start >= from && !yield(start, end) {
				return
			}
		}
	})
	defer stop()
	l := lister{document: d, shown: window.Show(d.Markdown, d.Drop), reach: min(reach, maxChars/8), next: pull, floor: from}
	l.start, l.end, l.more = l.next()
	left := maxChars
	for place := range l.all {
		place.Text = untrusted.Clip(place.Text, max(maxChars, maxHeader)) // addresses can make it long
		places = append(places, place)
		left -= lastLength(places)
		if left < 0 && len(places) > 1 {
			return places[:len(places)-1], place.Offset
		}
	}
	return places, 0
}

func (l *lister) all(yield func(Place) bool) {
	for block := range window.Blocks(l.Markdown) {
		if !l.more {
			return
		}
		l.enter(block)
		if l.start < block.End && !l.inBlock(block, yield) {
			return
		}
	}
}

func (l *lister) enter(block window.Block) {
	switch block.Kind {
	case window.KindHeading:
		l.above = append(slices.DeleteFunc(l.above, func(h heading) bool { return h.Level >= block.Level }), heading{Block: block})
	case window.KindPage:
		l.page, _ = strconv.Atoi(strings.TrimPrefix(block.Title(l.Markdown), "Page "))
	default:
	}
}

func (l *lister) headings() (path []string) {
	for i := range l.above {
		h := &l.above[i]
		if h.title == "" {
			h.title = strings.Clone(h.Title(l.Markdown))
		}
		if h.title != "" {
			path = append(path, h.title)
		}
	}
	return path
}

func (l *lister) inBlock(block window.Block, yield func(Place) bool) bool {
	var t *table
	end := block.Start - 1
	for line := range strings.SplitSeq(l.Markdown[block.Start:block.End], "\n") {
		start := end + 1
		end = start + len(line)
		if block.Kind == window.KindTable && t == nil && start > block.Start {
			t = l.tableUnder(block.Start, start-1)
		}
		for l.more && l.start < end {
			hit := l.start
			place, from := l.take(start, end, t != nil)
			if t != nil {
				t.describe(&place, start, end, from, hit)
			}
			if !yield(place) {
				return false
			}
		}
	}
	return true
}

// take makes a place of the next hit, which is in the line from start to end, and of those near it.
func (l *lister) take(start, end int, isRow bool) (p Place, from int) {
	reach := l.reach
	if isRow {
		reach *= 2
	}
	from = l.widen(l.start, min(max(start, l.floor), l.start), reach)
	to := l.start
	takeUpTo := func(limit int) {
		for ; l.more && l.start < limit; l.start, l.end, l.more = l.next() {
			p.Matches, to = p.Matches+1, max(to, l.end)
		}
		if to > end { // the last is wrapped
			rest, _, _ := strings.Cut(l.Markdown[to:min(len(l.Markdown), to+utf8.UTFMax*(reach+wordReach+1))], "\n")
			end = to + len(strings.ToValidUTF8(rest, ""))
		}
	}
	takeUpTo(l.widen(l.end, max(end, l.end), reach))
	to = l.widen(to, end, reach)
	takeUpTo(to) // those that are in sight count too
	l.counted, l.offset, l.floor = from, l.offset+window.Length(l.Markdown[l.counted:from]), to
	p.Text, p.Offset, p.Headings, p.Page = l.text(from, to), l.offset, l.headings(), l.page
	if from > start {
		p.Text = "…" + p.Text
	}
	if to < end {
		p.Text += "…"
	}
	return p, from
}

// widen goes from a byte towards a limit, in either direction, past so many characters that are seen and then to a word's edge.
func (l *lister) widen(at, limit, chars int) int {
	for chars += wordReach; at != limit; {
		r, size := utf8.DecodeRuneInString(l.Markdown[at:])
		first := at
		if limit < at {
			r, size = utf8.DecodeLastRuneInString(l.Markdown[:at])
			first, size = at-size, -size
		}
		if !l.seen.Hides(first) {
			if chars == 0 || chars <= wordReach && r == ' ' {
				break
			}
			chars--
		}
		at += size
	}
	return at
}

// text is a clean copy of what is shown between two bytes.
func (l *lister) text(start, end int) string { return untrusted.Clean(l.shown.Span(start, end)) }

// table says what the cells of a row mean.
type table struct {
	*lister
	header, headerEnd int
	// title is the header as a place shows it, once it is needed.
	title string
	// The cells of the row at the byte row have been read up to the byte cell, and those of the header up to name.
	row, cell, name int
	first, column   string
}

func (l *lister) tableUnder(start, end int) *table {
	return &table{lister: l, header: start, headerEnd: end}
}

// describe adds to a place, which starts at from and has its first match at hit, what it lacks of the row from start to end.
func (t *table) describe(p *Place, start, end, from, hit int) {
	if t.title == "" {
		t.title = t.brief(t.header, t.headerEnd, maxHeader)
	}
	p.TableHeader = t.title
	if from == start {
		return
	}
	if t.row != start {
		t.row, t.cell, t.name = start, start, t.header
		t.first, t.cell = t.nextCell(t.cell, end)
		t.column, t.name = t.nextCell(t.name, t.headerEnd)
	}
	for t.cell < hit {
		_, t.cell = window.NextCell(t.Markdown[:end], t.cell)
		t.column, t.name = t.nextCell(t.name, t.headerEnd)
	}
	p.Row, p.Column = t.first, t.column
}

func (t *table) nextCell(at, end int) (text string, next int) {
	start, next := window.NextCell(t.Markdown[:end], at)
	return t.brief(start, next, maxCell), next
}

func (t *table) brief(start, end, chars int) string {
	return untrusted.Clip(untrusted.Line(t.text(start, t.widen(start, end, chars+1))), chars)
}
