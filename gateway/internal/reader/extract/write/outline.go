package write

import (
	"bytes"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/text/content"
)

// outline maps fragments to headings, entries and lines as they are written.
type outline struct {
	anchors map[string]content.Anchor
	repeats map[string]int
	terms   map[string]int // how often each was written under the current heading
	current content.Anchor
	// pending are the ids met since the last text: they lead to what comes next.
	pending []string
	// inner counts the last of them that belong to no wider block, such as a post that opens with a <dl>.
	inner int
	// lines counts the line breaks in the first counted bytes of the text.
	lines, counted int
}

const (
	maxAnchors = 5000
	maxPending = 8
)

func idOf(n *dom.Node) string {
	id := n.Attr("id")
	if id == "" && n.Tag == atom.A {
		return n.Attr("name")
	}
	return id
}

// entry writes the term that opens an entry of a reference manual, and leads its ids there.
func (w *writer) entry(dt *dom.Node) {
	outer := max(len(w.pending)-w.inner, 0)
	ids, before := slices.Clone(w.pending[outer:]), len(w.out)
	w.pending, w.inner = w.pending[:outer], 0
	w.element(dt)
	a := w.current
	if len(w.out) > before && !w.cell {
		if w.terms == nil {
			w.terms = map[string]int{}
		}
		term, _, _ := bytes.Cut(bytes.TrimSpace(w.out[before:]), []byte("\n"))
		a.Term = string(bytes.TrimSpace(term))
		a.TermRepeat = w.terms[a.Term]
		w.terms[a.Term]++
	}
	for _, id := range ids {
		w.anchor(id, a)
	}
}

func (w *writer) expectAnchor(id string) {
	if len(w.pending) == maxPending {
		w.pending = append(w.pending[:0], w.pending[1:]...)
	}
	w.pending, w.inner = append(w.pending, id), w.inner+1
}

// passAnchors leads the pending ids to the line on which text other than a heading is written.
func (w *writer) passAnchors() {
	if w.oneLine || len(w.pending) == 0 {
		return
	}
	if !w.cell && len(w.anchors) < maxAnchors/2 { // the rest is kept for headings and entries
		w.lines, w.counted = w.lines+bytes.Count(w.out[w.counted:w.lineStart], []byte("\n")), w.lineStart
		for _, id := range w.pending {
			w.anchor(id, content.Anchor{Line: w.lines + 1})
		}
	}
	w.pending = w.pending[:0]
}

func (o *outline) headed(heading string) {
	if o.repeats == nil {
		o.repeats = map[string]int{}
	}
	o.terms = nil
	o.current = content.Anchor{Heading: heading, Repeat: o.repeats[heading]}
	o.repeats[heading]++
	for _, id := range o.pending {
		o.anchor(id, o.current)
	}
	o.pending = o.pending[:0]
}

func (o *outline) anchor(id string, a content.Anchor) {
	if o.anchors == nil {
		o.anchors = map[string]content.Anchor{}
	}
	if _, taken := o.anchors[id]; !taken && len(o.anchors) < maxAnchors {
		o.anchors[strings.Clone(id)] = a
	}
}
