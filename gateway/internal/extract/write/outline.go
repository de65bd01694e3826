package write

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/content"
	"porthole/internal/extract/dom"
)

// outline maps fragments to headings as they are written.
type outline struct {
	anchors map[string]content.Anchor
	repeats map[string]int
	current content.Anchor
	// pending are the ids met since the last text: they lead to a heading if one comes next.
	pending []string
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

func (w *writer) expectAnchor(n *dom.Node, id string) {
	if n.Tag == atom.Dt && w.current.Heading != "" { // an entry of a reference manual
		w.anchor(id)
		return
	}
	if len(w.pending) == maxPending {
		w.pending = append(w.pending[:0], w.pending[1:]...)
	}
	w.pending = append(w.pending, id)
}

// passAnchors forgets the pending ids when text other than a heading is written.
func (w *writer) passAnchors() {
	if !w.flat {
		w.pending = w.pending[:0]
	}
}

func (o *outline) headed(heading string) {
	if o.repeats == nil {
		o.anchors, o.repeats = map[string]content.Anchor{}, map[string]int{}
	}
	o.current = content.Anchor{Heading: heading, Repeat: o.repeats[heading]}
	o.repeats[heading]++
	for _, id := range o.pending {
		o.anchor(id)
	}
	o.pending = o.pending[:0]
}

func (o *outline) anchor(id string) {
	if _, taken := o.anchors[id]; !taken && len(o.anchors) < maxAnchors {
		o.anchors[strings.Clone(id)] = o.current
	}
}
