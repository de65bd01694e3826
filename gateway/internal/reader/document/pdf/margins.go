package pdf

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// marginShare is how much of a page's height, at each end, a running header or
// footer may stand in. LaTeX's page numbers stand 17% up an A4 page.
const marginShare = 0.18

// mark is something that a margin's line may share with those of other pages.
type mark struct {
	row    int    // its distance from the nearer edge, coarsely
	text   string // the line's text, less its page number if it has one
	offset int    // that number less the page's index
}

// dropRunningLines removes headers, footers and page numbers: lines apart from
// the body that recur at one height, or hold a number that counts the pages.
func dropRunningLines(pages []page, bodySize float32) {
	marks := make([]map[*line][]mark, len(pages))
	counts := map[mark]int{}
	for i := range pages {
		marks[i] = map[*line][]mark{}
		for _, l := range marginLines(&pages[i], bodySize) {
			marks[i][l] = marksOf(l, i)
			for _, m := range marks[i][l] {
				counts[m]++
			}
		}
	}
	enough := min(max(len(pages), 2), 3)
	recurs := func(m mark) bool {
		above, below := m, m
		above.row, below.row = m.row-1, m.row+1
		return counts[above]+counts[m]+counts[below] >= enough
	}
	for i := range pages {
		for l, ms := range marks[i] {
			if slices.ContainsFunc(ms, recurs) || l.text == strconv.Itoa(i+1) || slices.Contains(romanNumbers, l.text) {
				l.text = ""
			}
		}
		pages[i].lines = slices.DeleteFunc(pages[i].lines, func(l line) bool { return l.text == "" && l.block == nil })
	}
}

var (
	romanNumbers = strings.Fields("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx xxi xxii xxiii xxiv xxv xxvi xxvii xxviii xxix xxx")
	digits       = regexp.MustCompile(`\d+`)
	// Among words a page number has these beside it; "Invoice 1001" may count up by the page too.
	beforePageNumber = regexp.MustCompile(`(?i)(\b(page|pg?\.|seite|p[aá]gina|strona|sida)|страница|стр\.|[|•·–—]|(^| )[-/\[]) ?$`)
	afterPageNumber  = regexp.MustCompile(`^ ?([|•·–—]|(/|of|von|de|sur) ?\d|页|頁|ページ|쪽)`)
)

// marginLines are those of the outermost rows that a gap parts from the body.
func marginLines(p *page, bodySize float32) (found []*line) {
	const maxLines = 4
	sorted := make([]*line, len(p.lines))
	for i := range p.lines {
		sorted[i] = &p.lines[i]
	}
	slices.SortFunc(sorted, func(a, b *line) int { return cmp.Compare(a.depth, b.depth) })
	for _, edge := range []func(*line) float32{func(l *line) float32 { return l.depth }, func(l *line) float32 { return l.rise }} {
		apart := 0
		for n, l := range sorted[:min(len(sorted), maxLines)] {
			if l.block != nil || edge(l) > marginShare*(l.depth+l.rise) || l.size > 1.25*bodySize || edge(l)-edge(sorted[0]) > 3*l.size {
				break
			}
			// A page's only text is no header, unless it is a stamp on a scan or a bare number.
			if last := n+1 == len(sorted); last && (p.pictured || len(l.text) <= 4) || !last && edge(sorted[n+1])-edge(l) > 1.7*l.size {
				apart = n + 1
			}
		}
		found = append(found, sorted[:apart]...)
		slices.Reverse(sorted)
	}
	return found
}

func marksOf(l *line, index int) []mark {
	const rowHeight = 3
	row := int(l.depth / rowHeight)
	if l.rise < l.depth {
		row = -int(l.rise / rowHeight)
	}
	marks := []mark{{row: row, text: l.text}}
	// The words beside a number that stands alone may change with the chapter.
	for _, c := range l.cells {
		text := strings.TrimSpace(c.text)
		if number, err := strconv.Atoi(text); err == nil {
			marks = append(marks, mark{row, "\x00", number - index})
		} else if number := slices.Index(romanNumbers, text); number >= 0 {
			marks = append(marks, mark{row, "\x00i", number - index})
		}
	}
	for _, at := range digits.FindAllStringIndex(l.text, 8) {
		if before, after := l.text[:at[0]], l.text[at[1]:]; beforePageNumber.MatchString(before) || afterPageNumber.MatchString(after) {
			number, _ := strconv.Atoi(l.text[at[0]:at[1]])
			marks = append(marks, mark{row, before + "\x00" + after, number - index})
		}
	}
	return marks
}
