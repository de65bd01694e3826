// Package xmltree reads XML into a tree, forgiving what real files get wrong.
// It never expands a declared entity or opens an outside one.
package xmltree

import (
	"encoding/xml"
	"iter"
	"slices"
	"strings"
)

// Node is an element or, when Name is empty, a run of text. Its methods accept
// a nil node, so that a path can be followed without a check at each step.
type Node struct {
	Prefix, Name string
	Attrs        []xml.Attr
	Data         string

	children []*Node
	parser   *parser // set until the element's end tag is read
}

// Is reports whether the element has a name: "title" with any prefix,
// "dc:title" with that one, or ":title" with none.
func (n *Node) Is(name string) bool { return n != nil && matches(n.Prefix, n.Name, name) }

func matches(prefix, local, name string) bool {
	rest, ok := strings.CutSuffix(name, local)
	return ok && local != "" && (rest == "" || rest[len(rest)-1] == ':' && rest[:len(rest)-1] == prefix)
}

// Child follows a path of names, taking the first match at each step.
func (n *Node) Child(path ...string) *Node {
	for _, name := range path {
		children := n.Nodes()
		i := slices.IndexFunc(children, func(c *Node) bool { return c.Is(name) })
		if i < 0 {
			return nil
		}
		n = children[i]
	}
	return n
}

// Nodes lists the children, text included.
func (n *Node) Nodes() []*Node {
	if n == nil {
		return nil
	}
	n.load()
	return n.children
}

// load parses the rest of the element.
func (n *Node) load() {
	if n.parser == nil {
		return
	}
	for c := range n.Consume() {
		c.load()
		n.children = append(n.children, c)
	}
}

// Consume yields the children. Those that Stream has not yet parsed are yielded
// only this once, and each must be read before the next.
func (n *Node) Consume() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for _, c := range n.children {
			if !yield(c) {
				return
			}
		}
		for n.parser != nil {
			parent := n.parser.open[len(n.parser.open)-1]
			c := n.parser.next()
			if c != nil && parent == n && !yield(c) {
				return
			}
		}
	}
}

// ConsumeAll is All by way of Consume.
func (n *Node) ConsumeAll(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(name, yield) }
}

// All yields the descendants that have a name, without looking inside them.
func (n *Node) All(name string) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		n.Nodes() // parses them all, so that they are kept
		n.walk(name, yield)
	}
}

func (n *Node) walk(name string, yield func(*Node) bool) bool {
	for c := range n.Consume() {
		var more bool
		if c.Is(name) {
			more = yield(c)
		} else {
			more = c.walk(name, yield)
		}
		if !more {
			return false
		}
	}
	return true
}

// First is the first descendant that has a name, or nil.
func (n *Node) First(name string) *Node {
	for found := range n.All(name) {
		return found
	}
	return nil
}

// Attr is the value of an attribute, named as for Is, or "".
func (n *Node) Attr(name string) string {
	if n != nil {
		for _, a := range n.Attrs {
			if matches(a.Name.Space, a.Name.Local, name) {
				return a.Value
			}
		}
	}
	return ""
}

// Text joins all the text inside the node.
func (n *Node) Text() string {
	var out strings.Builder
	n.writeText(&out)
	return out.String()
}

func (n *Node) writeText(out *strings.Builder) {
	if n != nil {
		out.WriteString(n.Data)
		for _, c := range n.Nodes() {
			c.writeText(out)
		}
	}
}
