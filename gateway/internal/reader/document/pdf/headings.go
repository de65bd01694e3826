package pdf

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxHeadingLines  = 3
	maxHeadingLength = 160 // characters
	// larger is the least by which a heading's size must exceed the body's.
	larger = 1.12
)

// look is what headings of one level have in common.
type look struct {
	halfPoints int
	bold       bool
}

func lookOf(l *line) look { return look{int(2*l.size + 0.5), l.bold} }

// markHeadings sets the level of each line that is a heading: by the bookmarks
// if they describe the text, else by the size of the type.
func markHeadings(f *file, body metrics) {
	levels, missed := matchBookmarks(f)
	found := len(f.bookmarks) - len(missed)
	candidates := headingCandidates(f.pages, body)
	if found*2 < len(missed) && len(candidates) > 1 || len(f.bookmarks) < 2 {
		levels, missed = rankLooks(candidates, body), nil
		for _, c := range candidates {
			c.level = 0
		}
	}
	// Bookmarks often leave out the likes of "References".
	for _, c := range candidates {
		if c.level == 0 && (found < 2 || c.size >= larger*body.size) {
			c.level = levels[lookOf(c)]
		}
	}
	if found < 2 {
		deepenByNumber(candidates)
	}
	for i := range f.pages {
		f.pages[i].joinChapterLabels()
	}
	for _, b := range slices.Backward(missed) {
		heading := line{cell: cell{text: b.title}, cells: []cell{{}}, level: b.level}
		f.pages[b.page].lines = slices.Insert(f.pages[b.page].lines, insertionPoint(f.pages[b.page].lines, b), heading)
	}
}

var chapterLabel = regexp.MustCompile(`(?i)^(chapter|part|appendix) (\d+|[a-z]|[ivx]+)$`)

// joinChapterLabels puts "Chapter 2" into the heading that stands below it.
func (p *page) joinChapterLabels() {
	for at := 0; at+1 < len(p.lines); at++ {
		if level := p.lines[at+1].level; level > 0 && p.lines[at].size <= p.lines[at+1].size && chapterLabel.MatchString(p.lines[at].text) {
			p.joinLines(at, 2)
			p.lines[at].level = level
		}
	}
}

// joinLines makes one line of a heading that wraps.
func (p *page) joinLines(at, n int) {
	for _, next := range p.lines[at+1 : at+n] {
		p.lines[at].text = vocabulary{}.join(p.lines[at].text, next.text)
	}
	p.lines = slices.Delete(p.lines, at+1, at+n)
}

// headingCandidates are the short runs of lines in large or bold type. Each run becomes one line.
func headingCandidates(pages []page, body metrics) (found []*line) {
	for i := range pages {
		p := &pages[i]
		for at := 0; at < len(p.lines); at++ {
			if l := &p.lines[at]; l.level > 0 || l.block != nil || l.size < larger*body.size && (!l.bold || body.bold || l.size < 0.95*body.size) {
				continue
			}
			n := 1
			for at+n < len(p.lines) && wraps(&p.lines[at+n-1], &p.lines[at+n]) {
				n++
			}
			if n > maxHeadingLines || !isHeading(p.lines, at, n, body) {
				at += n - 1
				continue
			}
			p.joinLines(at, n) // which moves only later lines
			found = append(found, &p.lines[at])
		}
	}
	return found
}

func wraps(l, next *line) bool {
	step := next.depth - l.depth
	return lookOf(l) == lookOf(next) && next.level == 0 && next.block == nil && step > 0 && step < 1.5*l.size && !sectionNumber.MatchString(next.text)
}

var sectionNumber = regexp.MustCompile(`^(\d{1,2}|[A-Z])((\.\d{1,2})+\.?|\.) |^\d{1,2} `)

func isHeading(lines []line, at, n int, body metrics) bool {
	first, last := &lines[at], &lines[at+n-1]
	length := 0
	for _, l := range lines[at : at+n] {
		length += utf8.RuneCountInString(l.text)
	}
	end, _ := utf8.DecodeLastRuneInString(last.text)
	numbered := sectionNumber.MatchString(first.text)
	switch {
	case length > maxHeadingLength, length < 2, !strings.ContainsFunc(first.text, unicode.IsLetter), strings.ContainsRune(",;、。", end):
		return false
	case last.entry, first.turn != body.turn, len(last.cells) > 2, len(last.cells) == 2 && !sectionNumber.MatchString(last.cells[0].text+" "):
		return false
	case first.size >= larger*body.size:
		return end != '.' || length < maxHeadingLength/3
	}
	// Bold alone also marks emphasis, so the line must stand apart.
	start, _ := utf8.DecodeRuneInString(first.text)
	apart := at == 0 || abs(first.depth-lines[at-1].depth) > 1.15*body.leading*first.size
	if at > 0 && isBeside(&lines[at-1], first) || at+n < len(lines) && isBeside(last, &lines[at+n]) {
		return false // a table's cell
	}
	isLabel := n == 1 && end != '.' && end != ':' && markerLength(first.text) == 0
	return apart && !first.mono && !unicode.IsLower(start) && (numbered || isLabel)
}

func isBeside(l, next *line) bool { return next.left > l.right && abs(next.depth-l.depth) < 3*l.size }

// rankLooks gives the largest type level 1. Plain type that is only a little
// large, and is used only at the very start, is the authors' names and the date.
// Type that would make headings of too much of the text, as on slides, is text.
func rankLooks(candidates []*line, body metrics) map[look]int {
	const frontMatter = 5
	room := body.length/8 + 1000
	lastUse, lengths := map[look]int{}, map[look]int{}
	for i, c := range candidates {
		lastUse[lookOf(c)] = i
		lengths[lookOf(c)] += len(c.text)
	}
	looks := slices.SortedFunc(maps.Keys(lastUse), func(a, b look) int {
		return cmp.Or(cmp.Compare(b.halfPoints, a.halfPoints), cmp.Compare(lastUse[a], lastUse[b]))
	})
	anyBold := slices.ContainsFunc(looks, func(l look) bool { return l.bold })
	levels := map[look]int{}
	for i, l := range looks {
		room -= lengths[l]
		if room < 0 && i > 1 {
			break
		}
		if i == 0 || l.bold || !anyBold || lastUse[l] >= frontMatter {
			levels[l] = len(levels) + 1
		}
	}
	return levels
}

// deepenByNumber puts "2.1" below "2" where both are in one type.
func deepenByNumber(headings []*line) {
	dots := func(l *line) int {
		return strings.Count(strings.TrimRight(sectionNumber.FindString(l.text), ". "), ".")
	}
	fewest := map[look]int{}
	for _, h := range headings {
		if n, seen := fewest[lookOf(h)]; sectionNumber.MatchString(h.text) && (!seen || dots(h) < n) {
			fewest[lookOf(h)] = dots(h)
		}
	}
	for _, h := range headings {
		if h.level > 0 {
			h.level += max(0, dots(h)-fewest[lookOf(h)])
		}
	}
}
