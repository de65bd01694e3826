// Package blocks assembles a document's Markdown so that its text stays text.
package blocks

import (
	"fmt"
	"strings"

	"porthole/internal/reader/document/limits"
	"porthole/internal/text/markdown"
)

// MaxListDepth is the deepest level of a list; Word has nine.
const MaxListDepth = 9

// Writer collects blocks and parts them by blank lines. Empty ones are dropped.
type Writer struct {
	limits   limits.Limits
	pieces   []string // the text before out
	inPieces int
	out      strings.Builder
	indents  []int // where the text of each open list item starts
	cells    int
	hidden   hiddenCounts
	err      error
}

// New makes a writer that keeps to the limit on cells.
func New(l limits.Limits) *Writer { return &Writer{limits: l} }

// Raw adds a block that is already Markdown.
func (w *Writer) Raw(block string) {
	if block == "" {
		return
	}
	w.startBlock()
	w.out.WriteString(block)
}

// pieceSize keeps a long text from being copied whole each time that it grows.
const pieceSize = 1 << 20

func (w *Writer) startBlock() {
	if w.out.Len() > pieceSize {
		w.pieces, w.inPieces = append(w.pieces, w.out.String()), w.Len()
		w.out.Reset()
	}
	if w.Len() > 0 {
		w.out.WriteString("\n\n")
	}
	w.indents = w.indents[:0]
}

// Heading adds a heading. Levels beyond Markdown's six count as the sixth.
func (w *Writer) Heading(level int, text string) {
	text = OneLine(text)
	if text != "" {
		w.Raw(strings.Repeat("#", min(max(level, 1), 6)) + " " + text)
	}
}

// Paragraph adds inline Markdown.
func (w *Writer) Paragraph(text string) { w.Raw(escapeLines(text, "\n")) }

// Quote adds a quotation.
func (w *Writer) Quote(text string) {
	text = escapeLines(text, "\n> ")
	if text != "" {
		w.Raw("> " + text)
	}
}

// Code adds a fenced block.
func (w *Writer) Code(code, language string) {
	if strings.TrimSpace(code) != "" {
		w.Raw(markdown.Fence(code, language))
	}
}

// Item adds a list item at a depth from 0, under a marker such as "-" or "2.".
func (w *Writer) Item(depth int, marker, text string) {
	inList := len(w.indents) > 0
	open := w.indents[:min(max(depth, 0), len(w.indents), MaxListDepth)]
	indent := 0
	if len(open) > 0 {
		indent = open[len(open)-1]
	}
	inner := indent + len(marker) + 1
	text = escapeLines(text, "\n"+strings.Repeat(" ", inner))
	if text == "" {
		return
	}
	item := strings.Repeat(" ", indent) + marker + " " + text
	if inList {
		w.out.WriteString("\n" + item)
	} else {
		w.Raw(item)
	}
	w.indents = append(w.indents[:len(open)], inner)
}

// Table adds rows whose first is the header.
func (w *Writer) Table(rows [][]string) {
	cells := markdown.Width(rows) * len(rows)
	fits := w.Fits(cells)
	w.cells += cells
	if fits && cells > 0 {
		w.startBlock()
		markdown.WriteTable(&w.out, rows)
	}
}

// Fits reports whether so many more cells are within the limit. Once they are
// not, Markdown fails; so a reader can ask before it builds a huge table.
func (w *Writer) Fits(cells int) bool {
	if w.err == nil && cells > w.limits.Cells-w.cells {
		w.err = limits.Exceeded(fmt.Sprintf("has more than %d table cells", w.limits.Cells), "PORTHOLE_DOCUMENT_MAX_CELLS")
	}
	return w.err == nil
}

// Len is the number of bytes added so far.
func (w *Writer) Len() int { return w.inPieces + w.out.Len() }

// Markdown is all that was added.
func (w *Writer) Markdown() (string, error) {
	return strings.Join(append(w.pieces, w.out.String()), ""), w.err
}

// OneLine collapses white space to single spaces.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// escapeLines trims the lines of text and joins them with separator, escaping any
// that would open a heading or fence, or pass for a page marker.
func escapeLines(text, separator string) string {
	var out strings.Builder
	for line := range strings.FieldsFuncSeq(text, isLineEnd) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		if out.Len() > 0 {
			out.WriteString(separator)
		}
		if opensBlock(line) {
			out.WriteByte('\\')
		}
		out.WriteString(line)
	}
	return out.String()
}

func isLineEnd(r rune) bool {
	return r >= '\n' && r <= '\r' || r == '\u0085' || r == '\u2028' || r == '\u2029'
}

func opensBlock(line string) bool {
	switch line[0] {
	case '#':
		rest := strings.TrimLeft(line, "#")
		return rest == "" || rest[0] == ' ' || rest[0] == '\t'
	case '=', '-':
		return strings.Trim(line, line[:1]) == ""
	}
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") ||
		strings.HasPrefix(line, "[Page ") || strings.HasPrefix(line, "<!--")
}
