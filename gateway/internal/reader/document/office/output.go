package office

import (
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/xmltree"
)

// output writes blocks as they are read, so that a long document is in memory only as its Markdown.
type output struct {
	w *blocks.Writer
	// code holds the lines of the code block at hand.
	code []string
	// title is the heading that the document opens with, if any; begun says that this is settled.
	title string
	begun bool
}

func (o *output) add(all ...block) {
	for _, b := range all {
		o.noteTitle(b)
		if b.kind == code {
			o.code = append(o.code, b.text)
			continue
		}
		o.flush()
		o.write(b)
	}
}

func (o *output) noteTitle(b block) {
	switch {
	case o.begun:
	case b.kind == heading:
		o.title, o.begun = blocks.OneLine(b.text), true
	default:
		o.begun = strings.TrimSpace(b.text) != ""
	}
}

// flush ends the code block at hand.
func (o *output) flush() {
	o.w.Code(strings.Join(o.code, "\n"), "")
	o.code = nil
}

// finish adds the footnotes, after the last block.
func (o *output) finish(notes footnotes) {
	o.add(notes...)
	o.flush()
}

func (o *output) write(b block) {
	hasText := strings.TrimSpace(b.text) != ""
	switch b.kind {
	case heading:
		if hasText {
			o.w.Heading(b.level, b.label+" "+b.text)
		}
	case item:
		if isMarker(b.label) {
			o.w.Item(b.level, b.label, b.text)
		} else if hasText {
			o.w.Item(b.level, "-", b.label+" "+b.text)
		}
	case quote:
		o.w.Quote(b.text)
	case table:
		o.w.Table(b.rows)
	default:
		o.w.Paragraph(b.text)
	}
}

// collect gives the blocks that read finds in n, for a cell or a note.
func collect(read func(*xmltree.Node, sink), n *xmltree.Node) (all []block) {
	read(n, func(found ...block) { all = append(all, found...) })
	return all
}

// sink takes blocks in the order of the document.
type sink func(...block)
