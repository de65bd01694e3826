// Package dom parses HTML into a tree made for reading: nodes come from pooled
// slabs, strings point into the page, and comments and the insides of drawings
// are left out. That makes it several times cheaper than x/net/html, to whose
// trees package reference holds it.
package dom

import (
	"iter"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// Node is an element or a run of text.
type Node struct {
	Parent, First, Last, Prev, Next *Node
	// Data is an element's lower-case name, or the text.
	Data string
	// Class is the class attribute, which nearly every pass reads.
	Class string
	attrs *attribute
	// Tag is zero for text and for custom elements.
	Tag atom.Atom
	// Is describes the node; Holds, after Measure, all that lies under it.
	Is, Holds Trait
	// Size, after Measure, counts the bytes of text in the node.
	Size int32
}

// IsText reports whether the node is a run of text.
func (n *Node) IsText() bool { return n.Is&Text != 0 }

// Children yields the node's children. The one yielded may be removed.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := n.First; c != nil; {
			next := c.Next
			if !yield(c) {
				return
			}
			c = next
		}
	}
}

// Following returns the next node in the page's order that is under root, or nil.
func (n *Node) Following(root *Node) *Node {
	if n.First != nil {
		return n.First
	}
	for ; n != root; n = n.Parent {
		if n.Next != nil {
			return n.Next
		}
	}
	return nil
}

// All yields the node and all under it, in the page's order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := n; c != nil && yield(c); {
			c = c.Following(n)
		}
	}
}

// Find returns the first node of All that matches, or nil.
func (n *Node) Find(match func(*Node) bool) *Node {
	for c := range n.All() {
		if match(c) {
			return c
		}
	}
	return nil
}

// FindNear is Find among the first few nodes, for use at every level of a deep tree.
func (n *Node) FindNear(match func(*Node) bool) *Node {
	for c, steps := n, 0; c != nil && steps < 32; c, steps = c.Following(n), steps+1 {
		if match(c) {
			return c
		}
	}
	return nil
}

// FindTag returns the first element of All with the tag, or nil.
func (n *Node) FindTag(tag atom.Atom) *Node {
	return n.Find(func(c *Node) bool { return c.Tag == tag })
}

// Closest returns the node or its nearest ancestor that matches, or nil.
func (n *Node) Closest(match func(*Node) bool) *Node {
	for n != nil && !match(n) {
		n = n.Parent
	}
	return n
}

// PrevElement returns the element just before the node, with at most a few texts between, or nil.
func (n *Node) PrevElement() *Node {
	for p, texts := n.Prev, 0; p != nil && texts < 4; p, texts = p.Prev, texts+1 {
		if !p.IsText() {
			return p
		}
	}
	return nil
}

// Source returns what a script, style, title or other raw element contains.
func (n *Node) Source() string {
	if n.First == nil {
		return ""
	}
	return n.First.Data
}

// Line returns about the first limit bytes of the node's text as one line. It
// is a copy, so it may outlive the document.
func (n *Node) Line(limit int) string {
	var text []byte
	for c := range n.All() {
		switch {
		case c.Is&Text != 0 && c.Is&Raw == 0:
			text = append(text, c.Data[:min(len(c.Data), 4*limit)]...)
		case c.Is&Block != 0 || c.Tag == atom.Br:
			text = append(text, ' ')
		}
		if len(text) > 4*limit {
			break
		}
	}
	line := strings.Join(strings.Fields(string(text)), " ")
	return strings.ToValidUTF8(line[:min(len(line), limit)], "")
}

// Title is Line for a heading, without the sign that links to it.
func (n *Node) Title(limit int) string {
	title := strings.TrimRightFunc(n.Line(limit), func(r rune) bool { return strings.ContainsRune(" ¶🔗\u200b", r) || unicode.Is(unicode.Co, r) })
	if last := n.Last; last != nil && last.Tag == atom.A && last.Size == 1 {
		return strings.TrimRight(strings.TrimSuffix(title, "#"), " ")
	}
	return title
}

// Remove takes the node out of the tree.
func (n *Node) Remove() {
	if n.Parent == nil {
		return
	}
	if n.Prev != nil {
		n.Prev.Next = n.Next
	} else {
		n.Parent.First = n.Next
	}
	if n.Next != nil {
		n.Next.Prev = n.Prev
	} else {
		n.Parent.Last = n.Prev
	}
	n.Parent, n.Prev, n.Next = nil, nil, nil
}

// Insert moves child under n, ahead of before, or to the end if that is nil.
func (n *Node) Insert(child, before *Node) {
	child.Remove()
	child.Parent, child.Next = n, before
	if before != nil {
		child.Prev, before.Prev = before.Prev, child
	} else {
		child.Prev, n.Last = n.Last, child
	}
	if child.Prev != nil {
		child.Prev.Next = child
	} else {
		n.First = child
	}
}

// Unwrap replaces the node with its children.
func (n *Node) Unwrap() {
	for c := range n.Children() {
		n.Parent.Insert(c, n)
	}
	n.Remove()
}
