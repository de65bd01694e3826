// Package dom parses HTML into a tree made for reading: nodes come from pooled
// slabs, strings point into the page, and scripts, styles and drawings are
// stepped over. That makes it several times cheaper than x/net/html, against
// which its tests check it.
package dom

import (
	"html"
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
	attrs []attribute
	// Tag is zero for text and for custom elements.
	Tag atom.Atom
	// Is describes the node; Holds, after Measure, all that lies under it.
	Is, Holds Trait
	// Size, after Measure, counts the bytes of text in the node.
	Size int32
}

type attribute struct{ key, raw string }

// IsText reports whether the node is a run of text.
func (n *Node) IsText() bool { return n.Is&Text != 0 }

// Lookup returns an attribute's value and whether the element has it.
func (n *Node) Lookup(key string) (string, bool) {
	for i := range n.attrs {
		if n.attrs[i].key == key {
			return unescapeAttribute(n.attrs[i].raw), true
		}
	}
	return "", false
}

// Attr returns an attribute's value, or "".
func (n *Node) Attr(key string) string {
	value, _ := n.Lookup(key)
	return value
}

// Has reports whether the element has the attribute.
func (n *Node) Has(key string) bool {
	_, ok := n.Lookup(key)
	return ok
}

// RawAttrs yields the attributes with their character references undecoded.
func (n *Node) RawAttrs() iter.Seq2[string, string] {
	return func(yield func(key, raw string) bool) {
		for _, a := range n.attrs {
			if !yield(a.key, a.raw) {
				return
			}
		}
	}
}

// unescapeAttribute decodes only references that end in a semicolon, so that
// "?a=1&copy=2" stays an address.
func unescapeAttribute(s string) string {
	if strings.IndexByte(s, '&') < 0 {
		return s
	}
	var out strings.Builder
	out.Grow(len(s))
	for {
		before, after, found := strings.Cut(s, "&")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		end := 0
		for end < len(after) && (isLetter(after[end]) || after[end] == '#' || after[end]-'0' < 10) {
			end++
		}
		if end < len(after) && after[end] == ';' {
			out.WriteString(html.UnescapeString(s[len(before) : len(before)+end+2]))
			s = after[end+1:]
		} else {
			out.WriteByte('&')
			s = after
		}
	}
}

// Words yields the parts of s between ASCII white space.
func Words(s string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for s != "" {
			end := 0
			for end < len(s) && s[end] > ' ' {
				end++
			}
			if end > 0 && !yield(s[:end]) {
				return
			}
			s = s[min(end+1, len(s)):]
		}
	}
}

// HasClass reports whether one of the element's classes is exactly name.
func (n *Node) HasClass(name string) bool {
	if !strings.Contains(n.Class, name) {
		return false
	}
	for class := range Words(n.Class) {
		if class == name {
			return true
		}
	}
	return false
}

// Named reports whether the class or id contains one of the lower-case parts.
func (n *Node) Named(parts ...string) bool {
	return ContainsAny(strings.ToLower(n.Class), parts...) || ContainsAny(strings.ToLower(n.Attr("id")), parts...)
}

// ContainsAny reports whether s contains one of the parts.
func ContainsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if len(s) >= len(part) && strings.Contains(s, part) {
			return true
		}
	}
	return false
}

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
