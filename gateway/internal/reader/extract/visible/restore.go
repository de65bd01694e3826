package visible

import (
	"slices"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// place is an element with where it was taken from.
type place struct {
	node, parent, after *dom.Node
	depth               int
}

// restore prunes an element and puts it back, if at least minSize of text is left.
func (p *pruner) restore(at place, minSize int32) bool {
	n, before := at.node, at.parent.First
	if at.after != nil {
		before = at.after.Next
	}
	at.parent.Insert(n, before)
	stays := p.content(n, at.depth, n.Attr("id"), n.Attr("role"))
	if !stays || n.Size < minSize {
		n.Remove()
		return false
	}
	for outer := at.parent; outer != nil; outer = outer.Parent {
		outer.Size += n.Size
		outer.Holds |= n.Is | n.Holds
	}
	return true
}

// reopenPanels puts back the panels whose control comes after them, as "Show more" does.
func (p *pruner) reopenPanels() {
	for _, at := range slices.Backward(p.closed) {
		if !p.targets[at.node.Attr("id")] {
			continue
		}
		restored := p.restore(at, 1)
		if restored {
			at.node.Is |= dom.Panel
		}
	}
}

const (
	// minHiddenPage is the least text that is a page's content.
	minHiddenPage = 1000
	// maxShownMeanwhile is the most running text that a page shows while it waits.
	maxShownMeanwhile = 400
)

// restoreHiddenPage puts back the wrapper that some sites hide all their content in
// until their scripts have loaded: one with the page's only headline, on a page
// that has nothing else to read.
func (p *pruner) restoreHiddenPage(body *dom.Node) {
	if p.rendered || p.closed == nil || body.Prose() > maxShownMeanwhile || body.Find(func(n *dom.Node) bool { return n.Tag == atom.H1 && n.Size > 0 }) != nil {
		return
	}
	for _, at := range p.closed {
		if n := at.node; n.Parent != nil || n.Has("hidden") || n.FindTag(atom.H1) == nil {
			continue
		}
		restored := p.restore(at, minHiddenPage)
		if restored {
			return
		}
	}
}
