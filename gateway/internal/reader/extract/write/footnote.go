package write

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// footnotes pairs the references that were written with the notes further down.
type footnotes struct {
	labels map[string]string // by the note's id
	taken  map[string]bool
	// inNote is set while a note is written: the text that cites it keeps it,
	// whether or not it was chosen as main content.
	inNote bool
}

const maxLabel = 12

// reference writes a link within the page as [^label] if it cites a footnote.
func (w *writer) reference(a *dom.Node, id string) bool {
	if a.Size == 0 || a.Size > maxLabel || id == "" {
		return false
	}
	if w.inNote && (a.Attr("role") == "doc-backlink" || a.Parent.Named("backlink", "backref") || a.Named("backlink", "backref")) {
		return true
	}
	raised := a.Parent.Tag == atom.Sup || a.First.Tag == atom.Sup
	if !raised && a.Attr("role") != "doc-noteref" && !strings.Contains(a.Class, "footnote-ref") {
		return false
	}
	label := strings.ReplaceAll(strings.Trim(a.Line(maxLabel), "[]() "), " ", "-")
	if label == "" || strings.ContainsAny(label, "[]^\\`<") || isPermalink(a) {
		return false
	}
	if text := a.Find((*dom.Node).IsText); text == nil || text.Is&dom.Omitted != 0 && !w.inNote {
		return true
	}
	if w.labels == nil {
		w.labels, w.taken = map[string]string{}, map[string]bool{}
	}
	if w.labels[id] == "" {
		if w.taken[label] {
			label += "-" + strconv.Itoa(len(w.labels))
		}
		w.labels[id], w.taken[label] = label, true
	}
	w.begin()
	w.out = append(w.out, "[^"+w.labels[id]+"]"...)
	return true
}

// maxNote is the most text that a footnote has; a larger target is a section.
const maxNote = 4000

// definition writes n as a footnote if a reference to it was written.
func (w *writer) definition(n *dom.Node, id string) bool {
	label := w.labels[id]
	if label == "" && w.labels != nil && n.Is&dom.Block != 0 && n.First != nil && n.First.Tag == atom.A {
		label = w.labels[idOf(n.First)] // word processors put the id on a link that starts the note
	}
	mayBeNote := n.Is&dom.Block != 0 && n.Is&dom.Heading == 0 && n.Size <= maxNote
	if label == "" || !mayBeNote || w.isConfined() {
		return false
	}
	if own := n.Find(func(c *dom.Node) bool { return c != n && c.Size > 0 && c.Is&dom.Block == 0 }); own != nil &&
		!own.IsText() && strings.Trim(own.Line(maxLabel), "[](). ") == label {
		own.Remove()
	}
	w.inNote = true
	w.framed(n, frame{first: "[^" + label + "]: ", rest: "    "})
	w.inNote = false
	return true
}
