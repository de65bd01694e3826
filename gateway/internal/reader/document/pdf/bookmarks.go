package pdf

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"porthole/internal/base/spell"
)

// bookmark is an entry of the outline that the author made.
type bookmark struct {
	title       string
	level, page int
}

// Past these, the rest of an outline is ignored.
const (
	maxBookmarks     = 50_000
	maxBookmarkDepth = 6
)

func (in *instance) bookmarks() (all []bookmark) {
	seen := map[uint64]bool{0: true} // an outline can loop
	var walk func(parent uint64, level int)
	walk = func(parent uint64, level int) {
		b := in.call("FPDFBookmark_GetFirstChild", in.document, parent)
		for ; !seen[b] && len(seen) <= maxBookmarks; b = in.call("FPDFBookmark_GetNextSibling", in.document, b) {
			seen[b] = true
			if target := in.call("FPDFBookmark_GetDest", in.document, b); target != 0 {
				all = append(all, bookmark{in.text("FPDFBookmark_GetTitle", b), level, in.number("FPDFDest_GetDestPageIndex", in.document, target)})
			}
			if level < maxBookmarkDepth {
				walk(b, level+1)
			}
		}
	}
	walk(0, 1)
	return all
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
		return b.page < 0 || b.page >= len(f.pages) || spell.Fold(b.title) == "" || pageBookmark.MatchString(b.title)
	})
	keys := map[int][]string{}
	for _, b := range f.bookmarks {
		p := &f.pages[b.page]
		if keys[b.page] == nil {
			for _, l := range p.lines {
				keys[b.page] = append(keys[b.page], spell.Fold(bare(l.text)))
			}
		}
		at, n := findTitle(p.lines, keys[b.page], spell.Fold(b.title))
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

// numbering is what a heading and its bookmark may differ by, in their letters.
var numbering = regexp.MustCompile(`^(chapter|appendix|part|section|第|付録)?(\d+|[a-z]\d*|[ivx]+)?[章節]?$`)

// findTitle finds the n lines, in the largest type, that spell a title.
func findTitle(lines []line, keys []string, title string) (at, n int) {
	var best float32
	for i := range lines {
		for j := i; j < min(i+maxHeadingLines, len(lines)) && lines[j].level == 0 && keys[j] != ""; j++ {
			if j > i && lookOf(&lines[j]) != lookOf(&lines[i]) {
				break
			}
			joined := strings.Join(keys[i:j+1], "")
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
