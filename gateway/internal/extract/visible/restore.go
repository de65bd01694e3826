package visible

import (
	"slices"

	"golang.org/x/net/html/atom"

	"porthole/internal/extract/dom"
)

// place is an element with where it was taken from.
type place struct {
	node, parent, after *dom.Node
	depth               int
}

// restore puts back an element that has been pruned since.
func (at place) restore() {
	before := at.parent.First
	if at.after != nil {
		before = at.after.Next
	}
	at.parent.Insert(at.node, before)
	for n := at.parent; n != nil; n = n.Parent {
		n.Size += at.node.Size
		n.Holds |= at.node.Is | at.node.Holds
	}
}

// reopenPanels puts back the panels whose control comes after them, as "Show more" does.
func (p *pruner) reopenPanels() {
	for _, at := range slices.Backward(p.closed) {
		if id := at.node.Attr("id"); p.targets[id] && p.content(at.node, at.depth, id, at.node.Attr("role")) {
			at.node.Is |= dom.Panel
			at.restore()
		}
	}
}

const (
	// minBehind is the least text that is a page's content.
	minBehind = 1000
	// maxBefore is the most running text that a page shows while it waits.
	maxBefore = 400
)

// raiseCurtain puts back the wrapper that some sites hide all their content in
// until their scripts have loaded: one with the page's only headline, on a page
// that has nothing else to read.
func (p *pruner) raiseCurtain(body *dom.Node) {
	if p.rendered || p.closed == nil || body.Prose() > maxBefore || body.Find(func(n *dom.Node) bool { return n.Tag == atom.H1 && n.Size > 0 }) != nil {
		return
	}
	for _, at := range p.closed {
		if n := at.node; n.Parent == nil && !n.Has("hidden") && n.FindTag(atom.H1) != nil && p.content(n, at.depth, "", "") && n.Size >= minBehind {
			at.restore()
			return
		}
	}
}
