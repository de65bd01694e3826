package pdf

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/spell"
	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/limits"
	"porthole/internal/text/content"
)

// document lays the pages out as Markdown.
func (f *file) document(l limits.Limits) (*content.Document, error) {
	body := measure(withBlocksOpened(f.pages))
	dropRunningLines(f.pages, body.size)
	var scanned, damaged []int
	hasText := false
	for i := range f.pages {
		switch p := &f.pages[i]; {
		case p.damaged:
			damaged = append(damaged, i+1)
		case slices.ContainsFunc(p.lines, func(l line) bool { return !isBareFigure(l) }):
			p.lines, hasText = orderColumns(p.lines, 1), true
		case p.pictured:
			p.lines, scanned = nil, append(scanned, i+1)
		}
	}
	switch {
	case hasText, len(scanned) > 0:
	case len(damaged) > 0 || len(f.pages) == 0:
		return nil, limits.Damaged("PDF", errors.New("no page loads"))
	default:
		return nil, fault.New(fault.NoText, "The PDF's pages are blank, with no text layer. Look for another copy.")
	}

	markHeadings(f, body)
	doc := &content.Document{Metadata: f.Metadata, Extractor: "pdf", Pages: len(f.pages), Scanned: scanned}
	doc.Title = cmp.Or(doc.Title, bare(largestLine(f.pages[0].lines, body)))
	w := writer{Writer: blocks.New(l), body: body, words: newVocabulary(withBlocksOpened(f.pages), f.byTeX)}
	w.words.joinAcrossPages(f.pages)
	for i, p := range f.pages {
		w.Raw("[Page " + strconv.Itoa(i+1) + "]")
		w.page(p.lines)
	}
	doc.Notes = append(doc.Notes, hiddenNotes(f.pages)...)
	if len(damaged) > 0 {
		doc.Notes = append(doc.Notes, "The file is damaged: "+pageList(damaged)+" could not be read.")
	}
	var err error
	doc.Markdown, err = w.Markdown()
	return doc, err
}

// metrics describe a document's running text.
type metrics struct {
	style
	// leading is the distance between its baselines, in font sizes.
	leading float32
	// length is that of all the text, in bytes.
	length int
}

func measure(pages []page) metrics {
	styles, leadings := map[style]int{}, map[float32]int{}
	length := 0
	for _, p := range pages {
		for i, l := range p.lines {
			s := l.style
			s.size = float32(int(2*s.size+0.5)) / 2
			styles[s] += len(l.text)
			length += len(l.text)
			if i == 0 || p.lines[i-1].block != nil || !isProse(p.lines[i-1].cell, l.size) || l.entry {
				continue
			}
			// Only a line that wraps shows the leading; one that ends a sentence may end its paragraph.
			if step := (l.depth - p.lines[i-1].depth) / l.size; step > 0.9 && step < 2.6 && !endsSentence(p.lines[i-1].text) {
				leadings[float32(int(20*step+0.5))/20]++
			}
		}
	}
	return metrics{
		style:   commonest(styles, func(s style) float32 { return s.size }),
		leading: max(commonest(leadings, func(step float32) float32 { return step }), 1.2),
		length:  length,
	}
}

// commonest breaks a tie by the smaller rank.
func commonest[K comparable](counts map[K]int, rank func(K) float32) (best K) {
	most := 0
	for k, n := range counts {
		if n > most || n == most && rank(k) < rank(best) {
			best, most = k, n
		}
	}
	return best
}

// largestLine is the title that a first page shows, or "".
func largestLine(lines []line, body metrics) (title string) {
	size := larger * body.size
	for _, l := range lines {
		if l.size > size && l.turn == body.turn && len(spell.Fold(l.text)) > 2 {
			title, size = l.text, l.size
		}
	}
	if sectionNumber.MatchString(title) {
		return ""
	}
	return title
}

// pageList writes numbers in order as "pages 1-3, 7".
func pageList(numbers []int) string {
	const maxRanges = 40
	if len(numbers) == 1 {
		return fmt.Sprintf("page %d", numbers[0])
	}
	var ranges []string
	for len(numbers) > 0 && len(ranges) < maxRanges {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		ranges = append(ranges, strconv.Itoa(numbers[0]))
		if n > 1 {
			ranges[len(ranges)-1] += "-" + strconv.Itoa(numbers[n-1])
		}
		numbers = numbers[n:]
	}
	if len(numbers) > 0 {
		ranges = append(ranges, fmt.Sprintf("and %d more", len(numbers)))
	}
	return "pages " + strings.Join(ranges, ", ")
}
