// Package write turns a pruned tree into Markdown.
package write

import (
	"bytes"
	"slices"
	"strings"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/link"
	"porthole/internal/text/content"
)

// Options say how to write.
type Options struct {
	Base link.Base
	// BareImages keeps the images that have no alt text.
	BareImages bool
}

// Markdown writes the nodes one after another, less what is marked as omitted.
// It also maps the page's fragments to their places.
func Markdown(nodes []*dom.Node, opt Options) (string, map[string]content.Anchor) {
	size := 0
	for _, n := range nodes {
		size += int(n.Size)
	}
	w := writer{page: &page{Options: opt, allowance: minAllowance + 2*size}, out: make([]byte, 0, size+size/4)}
	for _, n := range nodes {
		w.part(paragraph)
		w.node(n)
	}
	w.closeSpans(0)
	return string(w.out), w.anchors
}

// page is the state that a table's cells share with the text around them.
type page struct {
	Options
	outline
	footnotes
	lastImage, lastAlt string
	// allowance is how many more bytes may go on repeating cells and indenting
	// listings, either of which could make a page hundreds of times its size.
	allowance int
}

const minAllowance = 256 << 10

// notIndented takes a block's place in its list item or quotation once the allowance is used up.
const notIndented = "(The next block belongs here.)"

// gap is what parts the next text from the last.
type gap uint8

const (
	none     gap = iota
	adjacent     // two elements touch, which a style sheet may set apart
	space
	line
	paragraph
)

// A writer is lazy: gaps, markers and spans are written only once text follows,
// so an element without text leaves no trace.
type writer struct {
	*page
	out    []byte
	gap    gap
	frames []frame
	spans  []span
	// lead starts the next line, after the frames' markers: a heading's or a footnote's mark.
	lead string
	// label follows the lead: the letter of an item that is written as a section.
	label string
	// oneLine joins blocks with spaces, as a heading needs.
	oneLine bool
	// noEmphasis leaves emphasis out.
	noEmphasis bool
	// cell is set inside a table, where no block can start.
	cell bool
	// card is the link around the heading to come.
	card *dom.Node
	// lineStart is where the current line's own text begins.
	lineStart int
	// closedLast is the mark that last closed a span, and closedAt where it ended.
	closedLast string
	closedAt   int
}

// frame is an open list item or quotation.
type frame struct {
	first, rest string // the marks of its first line and of the others
	started     bool
	tight       bool // it follows what comes before without a blank line
}

// maxFrames is the deepest indentation; deeper lists and quotations stay level.
const maxFrames = 12

// span is open inline markup.
type span struct {
	open, close string
	written     bool
	// used is set on a link once written: one that spans blocks marks only the first.
	used bool
	// forText is set on a link that has text, so that it is not used on an image.
	forText bool
}

// isConfined reports whether the text goes into a heading, a cell or a footnote,
// where no heading or footnote can start.
func (w *writer) isConfined() bool { return w.oneLine || w.cell || w.inNote }

func (w *writer) part(g gap) {
	if w.oneLine {
		g = min(g, space)
	}
	w.gap = max(w.gap, g)
}

// begin writes all that is due before the next text.
func (w *writer) begin() {
	switch {
	case w.gap >= line || len(w.out) == 0:
		w.closeSpans(0)
		w.newLine()
	case w.gap == space:
		w.out = append(w.out, ' ')
	}
	w.gap = none
	for i := range w.spans {
		if s := &w.spans[i]; !s.written && !s.used {
			w.openSpan(s)
		}
	}
	w.passAnchors()
}

func (w *writer) openSpan(s *span) {
	s.written = true
	switch {
	case w.closedLast == s.open && w.closedAt == len(w.out):
		w.out = w.out[:len(w.out)-len(s.open)] // two runs of the same emphasis are one
		return
	case s.open == "[" && bytes.HasSuffix(w.out, []byte("!")):
		w.out = append(w.out[:len(w.out)-1], `\!`...)
	}
	w.out = append(w.out, s.open...)
}

func (w *writer) newLine() {
	started := 0
	for started < len(w.frames) && w.frames[started].started {
		started++
	}
	if len(w.out) > 0 {
		w.out = append(w.out, '\n')
		tight := started < len(w.frames) && w.frames[started].tight
		if w.gap == paragraph && !tight && !w.cell {
			w.indent(started)
			w.out = append(bytes.TrimRight(w.out, " "), '\n')
		}
	}
	w.indent(len(w.frames))
	w.out = append(append(w.out, w.lead...), w.label...)
	w.lead, w.label, w.lineStart = "", "", len(w.out)
}

func (w *writer) indent(frames int) {
	for i := range frames {
		if f := &w.frames[i]; f.started {
			w.out = append(w.out, f.rest...)
		} else {
			w.out, f.started = append(w.out, f.first...), true
		}
	}
}

func (w *writer) indentWidth() (width int) {
	for _, f := range w.frames {
		width += len(f.rest)
	}
	return width
}

// closeSpans ends the written spans from an index on. They stay on the stack.
func (w *writer) closeSpans(from int) {
	for i := len(w.spans) - 1; i >= from; i-- {
		if s := &w.spans[i]; s.written {
			w.out = append(w.out, s.close...)
			s.written, s.used = false, s.open == "["
			w.closedLast, w.closedAt = s.close, len(w.out)
		}
	}
}

func (w *writer) within(n *dom.Node, opening, closing string) {
	w.spanning(span{open: opening, close: closing}, func() { w.children(n) })
}

// spanning runs body inside a span, unless one of its kind is open.
func (w *writer) spanning(s span, body func()) {
	if w.inSpan(s.open) {
		body()
		return
	}
	w.spans = append(w.spans, s)
	body()
	w.closeSpans(len(w.spans) - 1)
	w.spans = w.spans[:len(w.spans)-1]
}

func (w *writer) inSpan(opening string) bool {
	for i := range w.spans {
		if w.spans[i].open == opening {
			return true
		}
	}
	return false
}

// framed writes n's children in a frame and reports whether they had any text.
func (w *writer) framed(n *dom.Node, f frame) bool {
	w.part(paragraph)
	before, framed := len(w.out), len(w.frames) < maxFrames && !w.oneLine
	if framed {
		w.frames = append(w.frames, f)
	}
	w.children(n)
	if framed {
		w.frames = w.frames[:len(w.frames)-1]
	}
	w.part(paragraph)
	return len(w.out) > before
}

// verbatim writes finished Markdown as a block of its own, outside any span.
func (w *writer) verbatim(block string) {
	w.closeSpans(0)
	spans, frames := w.spans, w.frames
	w.spans, w.gap = nil, paragraph
	if indents := w.indentWidth() * strings.Count(block, "\n"); indents > w.allowance {
		w.text(notIndented)
		w.frames, w.gap = nil, paragraph
	} else {
		w.allowance -= indents
	}
	w.out = slices.Grow(w.out, len(block))
	w.lead = strings.TrimLeft(w.lead, "# ")
	if w.lead != "" {
		w.begin()
		w.gap = paragraph
	}
	for text := range strings.SplitSeq(block, "\n") {
		w.begin()
		w.out = append(w.out, text...)
		if text == "" {
			w.out = bytes.TrimRight(w.out, " ")
		}
		w.gap = line
	}
	w.spans, w.frames, w.gap = spans, frames, paragraph
}
