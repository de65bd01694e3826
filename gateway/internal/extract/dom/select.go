package dom

import (
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

// Select returns the outermost elements that match, in the page's order.
func (d *Document) Select(selector cascadia.Matcher) []*Node {
	top := &html.Node{Type: html.DocumentNode}
	top.AppendChild(mirror(d.Root))
	var found []*Node
	var search func(*Node, *html.Node)
	search = func(n *Node, twin *html.Node) {
		if !n.IsText() && selector.Match(twin) {
			found = append(found, n)
			return
		}
		for c, t := n.First, twin.FirstChild; c != nil; c, t = c.Next, t.NextSibling {
			search(c, t)
		}
	}
	search(d.Root, top.FirstChild)
	return found
}

// mirror copies a tree into the form that cascadia reads.
func mirror(n *Node) *html.Node {
	if n.IsText() {
		return &html.Node{Type: html.TextNode, Data: n.Data}
	}
	twin := &html.Node{Type: html.ElementNode, Data: n.Data, DataAtom: n.Tag, Attr: make([]html.Attribute, len(n.attrs))}
	for i, a := range n.attrs {
		twin.Attr[i] = html.Attribute{Key: a.key, Val: unescapeAttribute(a.raw)}
	}
	for c := range n.Children() {
		twin.AppendChild(mirror(c))
	}
	return twin
}
