package dom

import (
	"context"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Select returns the outermost elements that match, in the page's order.
func (d *Document) Select(ctx context.Context, selector cascadia.Matcher) ([]*Node, error) {
	top := &html.Node{Type: html.DocumentNode}
	top.AppendChild(mirror(d.Root, map[*attribute][]html.Attribute{}))
	var found []*Node
	var search func(*Node, *html.Node)
	search = func(n *Node, copied *html.Node) {
		if !n.IsText() && selector.Match(copied) {
			found = append(found, n)
			return
		}
		for c, t := n.First, copied.FirstChild; c != nil && ctx.Err() == nil; c, t = c.Next, t.NextSibling {
			search(c, t)
		}
	}
	search(d.Root, top.FirstChild)
	return found, ctx.Err()
}

// Extent returns how deep the tree under n is, the most children that a node has, and its nodes.
func (n *Node) Extent() (depth, breadth, nodes int) {
	children := 0
	for c := range n.Children() {
		d, b, all := c.Extent()
		depth, breadth, nodes, children = max(depth, d), max(breadth, b), nodes+all, children+1
	}
	return depth + 1, max(breadth, children), nodes + 1
}

// mirror copies a tree into the form that cascadia reads. Elements that share
// their attributes, as the many copies of a misnested one do, still share them.
func mirror(n *Node, lists map[*attribute][]html.Attribute) *html.Node {
	if n.IsText() {
		return &html.Node{Type: html.TextNode, Data: n.Data}
	}
	copied := &html.Node{Type: html.ElementNode, Data: n.Data, DataAtom: n.Tag, Attr: lists[n.attrs]}
	if copied.Attr == nil {
		for key, raw := range n.RawAttrs() {
			copied.Attr = append(copied.Attr, html.Attribute{Key: key, Val: unescapeAttribute(raw)})
		}
		lists[n.attrs] = copied.Attr
	}
	for c := range n.Children() {
		copied.AppendChild(mirror(c, lists))
	}
	return copied
}
