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
		levels, missed = rankLooks(candidates), nil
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
	for _, b := range slices.Backward(missed) {
		heading := line{cell: cell{text: b.title}, cells: []cell{{}}, level: b.level}
		f.pages[b.page].lines = slices.Insert(f.pages[b.page].lines, insertionPoint(f.pages[b.page].lines, b), heading)
	}
}

// insertionPoint is the top of the page, or below the headings there that outrank b.
func insertionPoint(lines []line, b bookmark) (at int) {
	for at < len(lines) && lines[at].level > 0 && lines[at].level < b.level {
		at++
	}
	return at
}

// matchBookmarks marks the lines that bookmarks name, and learns their looks.
func matchBookmarks(f *file) (levels map[look]int, missed []bookmark) {
	levels = map[look]int{}
	f.bookmarks = slices.DeleteFunc(f.bookmarks, func(b bookmark) bool {
		return b.page < 0 || b.page >= len(f.pages) || letters(b.title) == "" || pageBookmark.MatchString(b.title)
	})
	keys := map[int][]string{}
	for _, b := range f.bookmarks {
		p := &f.pages[b.page]
		if keys[b.page] == nil {
			for _, l := range p.lines {
				keys[b.page] = append(keys[b.page], letters(l.text))
			}
		}
		at, n := findTitle(p.lines, keys[b.page], letters(b.title))
		if n == 0 {
			missed = append(missed, b)
			continue
		}
		p.joinLines(at, n)
		keys[b.page] = slices.Delete(keys[b.page], at+1, at+n)
		l := &p.lines[at]
		l.level = b.level
		levels[lookOf(l)] = min(cmp.Or(levels[lookOf(l)], b.level), b.level)
	}
	return levels, missed
}

var pageBookmark = regexp.MustCompile(`(?i)^(page|slide) ?\d+$`)

// letters keeps of a text what a bookmark and its heading agree on.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// numbering is what a heading and its bookmark may differ by, in their letters.
var numbering = regexp.MustCompile(`^(chapter|appendix|part|section|第|付録)?(\d+|[a-z]\d*|[ivx]+)?[章節]?$`)

// findTitle finds the n lines, in the largest type, that spell a title.
func findTitle(lines []line, keys []string, title string) (at, n int) {
	var best float32
	for i := range lines {
		joined := ""
		for j := i; j < min(i+maxHeadingLines, len(lines)) && lines[j].level == 0 && keys[j] != ""; j++ {
			if j > i && lookOf(&lines[j]) != lookOf(&lines[i]) {
				break
			}
			joined += keys[j]
			prefix, ok := strings.CutSuffix(joined, title)
			if !ok {
				prefix, ok = strings.CutSuffix(title, joined)
			}
			if weight := lines[i].weight(); ok && weight > best && numbering.MatchString(prefix) {
				at, n, best = i, j-i+1, weight
			}
		}
	}
	return at, n
}

func (l *line) weight() float32 {
	if l.bold {
		return l.size + 0.5
	}
	return l.size
}

// joinLines makes one line of a heading that wraps.
func (p *page) joinLines(at, n int) {
	for _, next := range p.lines[at+1 : at+n] {
		p.lines[at].text = vocabulary(nil).join(p.lines[at].text, next.text)
	}
	p.lines = slices.Delete(p.lines, at+1, at+n)
}

// headingCandidates are the short runs of lines in large or bold type. Each run becomes one line.
func headingCandidates(pages []page, body metrics) (found []*line) {
	for i := range pages {
		p := &pages[i]
		for at := 0; at < len(p.lines); at++ {
			if l := &p.lines[at]; l.level > 0 || l.size < larger*body.size && (!l.bold || body.bold || l.size < 0.95*body.size) {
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
	return lookOf(l) == lookOf(next) && next.level == 0 && step > 0 && step < 1.5*l.size && !sectionNumber.MatchString(next.text)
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
	return apart && !first.mono && !unicode.IsLower(start) && (numbered || n == 1 && end != '.' && end != ':' && markerLength(first.text) == 0)
}

// rankLooks gives the largest type level 1. Plain type that is only a little
// large, and is used only at the very start, is the authors' names and the date.
func rankLooks(candidates []*line) map[look]int {
	const frontMatter = 5
	lastUse := map[look]int{}
	for i, c := range candidates {
		lastUse[lookOf(c)] = i
	}
	looks := slices.SortedFunc(maps.Keys(lastUse), func(a, b look) int {
		return cmp.Or(cmp.Compare(b.halfPoints, a.halfPoints), cmp.Compare(lastUse[a], lastUse[b]))
	})
	anyBold := slices.ContainsFunc(looks, func(l look) bool { return l.bold })
	levels := map[look]int{}
	for i, l := range looks {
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
