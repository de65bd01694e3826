package write

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/code"
	"porthole/internal/reader/extract/dom"
	"porthole/internal/text/markdown"
)

func (w *writer) children(n *dom.Node) {
	for c := n.First; c != nil; c = c.Next {
		w.node(c)
	}
}

func (w *writer) node(n *dom.Node) {
	if namesKeptList(n) {
		for c := range n.All() {
			c.Is &^= dom.Omitted
		}
	}
	if n.IsText() {
		if n.Is&dom.Omitted == 0 || w.inNote {
			w.text(n.Data)
		}
		return
	}
	isNote := w.definition(n)
	if isNote {
		return
	}
	if id := idOf(n); id != "" {
		w.expectAnchor(id)
	}
	if n.Tag == atom.Dt && min(w.inner, len(w.pending)) > 0 {
		w.entry(n)
		return
	}
	if n.Is&dom.Block != 0 && n.Size > 0 && n.Tag != atom.Dl {
		w.inner = 0
	}
	w.element(n)
}

func (w *writer) element(n *dom.Node) {
	switch {
	case n.Is&dom.Omitted != 0 && !w.inNote:
		if n.Is&dom.Block != 0 {
			w.part(paragraph)
		}
	case n.Is&dom.Formula != 0:
		w.formula(n)
	case n.Is&dom.Block == 0:
		w.inline(n)
	case n.Is&dom.Code != 0:
		w.listing(n)
	case n.Is&dom.Heading != 0:
		w.heading(n)
	case n.Tag == atom.Ul || n.Tag == atom.Ol || n.Tag == atom.Menu:
		w.list(n)
	case n.Tag == atom.Li:
		w.item(n, "- ", "", false)
	case n.Tag == atom.Blockquote && !w.cell:
		w.framed(n, frame{first: "> ", rest: "> "})
	case n.Tag == atom.Dt && n.Has("id") && !w.noEmphasis: // a signature, whose every argument is in italics
		w.noEmphasis = true
		w.plainBlock(n)
		w.noEmphasis = false
	case n.Tag == atom.Dd && isShortDefinition(n):
		w.framed(n, frame{first: ": ", rest: "  ", tight: true})
	case !w.oneLine && n.IsDataTable():
		w.table(n)
	default:
		w.plainBlock(n)
	}
}

func (w *writer) plainBlock(n *dom.Node) {
	w.part(paragraph)
	w.children(n)
	w.part(paragraph)
}

// isShortDefinition reports whether a <dd> is short prose under its term. A longer one,
// such as a class in a manual, is not indented, so that its code stays as it is.
func isShortDefinition(dd *dom.Node) bool {
	term := dd.PrevElement()
	return dd.Holds&(dom.Code|dom.Table|dom.Heading|dom.List) == 0 && term != nil &&
		term.Find(func(n *dom.Node) bool { return n.IsText() && n.Size > 0 && n.Is&dom.Omitted == 0 }) != nil
}

// maxHeading is the most text that is a heading rather than a paragraph in large type.
const maxHeading = 400

func (w *writer) heading(n *dom.Node) {
	if w.isConfined() || n.Size > maxHeading || n.Holds&dom.Code != 0 || labelsCallout(n) {
		w.plainBlock(n)
		return
	}
	w.part(paragraph)
	before := len(w.out)
	w.lead, w.oneLine = "###### "['6'-n.Data[1]:], true
	if w.card != nil {
		w.linked(w.card, func() { w.children(n) })
	} else {
		w.children(n)
	}
	w.closeSpans(0)
	w.lead, w.oneLine = "", false
	if len(w.out) > before && len(w.frames) == 0 {
		w.headed(n.Title(maxHeading))
	}
	w.part(paragraph)
}

// labelsCallout reports whether a heading is the "Note" or "Warning" of a box,
// as DocBook writes it. As a heading it would end the section that the box is in.
func labelsCallout(n *dom.Node) bool {
	return n.HasClass("title") && n.Parent != nil &&
		slices.ContainsFunc([]string{"note", "tip", "important", "caution", "warning"}, n.Parent.HasClass)
}

func (w *writer) list(n *dom.Node) {
	w.part(paragraph)
	number, step := 1, 1
	if n.Has("reversed") {
		number, step = 0, -1
		for c := range n.Children() {
			if c.Tag == atom.Li {
				number++
			}
		}
	}
	number = ordinal(n.Attr("start"), number)
	// Only a list that starts at 1 may interrupt the text of the item that holds it.
	tight := len(w.frames) > 0 && w.frames[len(w.frames)-1].rest != "> " && number == 1
	indent := ""
	for c := range n.Children() {
		switch {
		case c.Tag == atom.Li && c.Is&(dom.Omitted|dom.Code) == 0:
			number = ordinal(c.Attr("value"), number)
			marker, label := markerOf(c, number)
			number = max(number+step, 0) // also past an item that is left out, so that the rest keep their numbers
			isNote := w.definition(c)
			if isNote {
				continue
			}
			hadText := w.item(c, marker, label, tight)
			if hadText {
				tight, indent = !isSection(c), blanks(marker)
			}
		case c.Is&dom.List != 0 && indent != "" && len(w.frames) < maxFrames: // a nested list beside its item rather than in it
			w.frames = append(w.frames, frame{rest: indent, started: true})
			w.node(c)
			w.frames = w.frames[:len(w.frames)-1]
		default:
			w.node(c)
		}
	}
	w.part(paragraph)
}

// ordinal reads the number that a list or an item sets, if Markdown can write it.
func ordinal(attribute string, usual int) int {
	if attribute == "" {
		return usual
	}
	number, err := strconv.Atoi(attribute)
	if err != nil || number < 0 || number > 1e8 {
		return usual
	}
	return number
}

// item writes a list item and reports whether it had any text.
func (w *writer) item(li *dom.Node, marker, label string, tight bool) bool {
	if isSection(li) {
		before := len(w.out)
		w.label = label
		w.plainBlock(li)
		w.label = ""
		return len(w.out) > before
	}
	return w.framed(li, frame{first: marker + label, rest: blanks(marker), tight: tight})
}

// isSection reports whether a list item is a card or a post, whose headings
// belong to the page's outline.
func isSection(li *dom.Node) bool { return li.Holds&dom.Heading != 0 }

func blanks(marker string) string { return strings.Repeat(" ", len(marker)) }

func (w *writer) listing(n *dom.Node) {
	text := code.Text(n)
	switch {
	case text == "":
	case w.oneLine || w.cell:
		w.codeSpan(text)
	default:
		w.verbatim(markdown.Fence(text, code.Language(n)))
	}
}

func (w *writer) formula(n *dom.Node) {
	if n.Is&dom.Block != 0 && !w.oneLine && !w.cell {
		w.verbatim("$$" + n.Data + "$$")
		return
	}
	w.begin()
	w.out = append(append(append(w.out, '$'), n.Data...), '$')
}
