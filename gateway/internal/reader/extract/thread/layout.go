package thread

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// levels are the headings of posts, by depth.
var levels = []atom.Atom{atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}

// LayOut gives each post of a confirmed thread its heading.
func (t *Thread) LayOut() {
	t.nest()
	for _, p := range t.posts {
		if p.isRemark() {
			t.leadIn(p)
		} else {
			flatten(p)
			markQuotations(p)
			t.head(p)
		}
	}
}

// isRemark reports whether the post is a one-line comment on another, which an outline does not list.
func (p *post) isRemark() bool {
	return p.parent != nil && p.body != nil && p.body.Tag == atom.Span && p.body.Holds&dom.Block == 0
}

func (p *post) label() string {
	parts := []string{p.Author, p.when}
	if !p.isRemark() || p.score != "0 points" {
		parts = append(parts, p.score)
	}
	if p.accepted {
		parts = append(parts, "accepted")
	}
	if p.depth > 0 && !p.isRemark() {
		parts = append(parts, "depth "+strconv.Itoa(p.depth))
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return "Post"
	}
	return strings.Join(parts, " · ")
}

// flatten turns the tables, lists and quotations that only lay a post out into plain blocks.
func flatten(p *post) {
	for n := p.start(); n != nil; n = n.Parent {
		if n.Is&(dom.Table|dom.List) != 0 || n.Tag == atom.Li || n.Tag == atom.Dd || n.Tag == atom.Blockquote {
			retag(n, atom.Div)
		}
	}
}

// markQuotations sets apart another member's words that only a class marks, which would pass for the author's.
func markQuotations(p *post) {
	if p.body == nil {
		return
	}
	for n := range p.body.All() {
		if n.Tag == atom.Div && isCalled(n, "quote") && n.FindNear(func(c *dom.Node) bool { return c.Tag == atom.Blockquote }) == nil {
			retag(n, atom.Blockquote)
		}
	}
}

func retag(n *dom.Node, tag atom.Atom) {
	n.Tag, n.Data = tag, tag.String()
	if !slices.Contains(levels, tag) {
		n.Is &^= dom.Table | dom.List | dom.Heading
	}
}

func (t *Thread) text(words string) *dom.Node {
	n := t.doc.Text(words)
	n.Measure()
	return n
}

func (t *Thread) leadIn(p *post) {
	p.body.Parent.Insert(t.text(p.label()+": "), p.body)
}

func (t *Thread) head(p *post) {
	level := min(p.depth, len(levels)-1)
	t.lowerHeadings(p, level)
	heading := t.doc.Element(levels[level])
	heading.Insert(t.text(p.label()), nil)
	heading.Measure()
	anchors := t.anchorsOf(p)
	p.root.Insert(heading, p.root.First)
	for _, anchor := range anchors {
		p.root.Insert(anchor, heading)
	}
}

// lowerHeadings puts the headings of a post's text below its own, and makes lines of those around the text.
func (t *Thread) lowerHeadings(p *post, level int) {
	for _, part := range t.around(p) {
		for _, n := range headingsIn(part) {
			if n.Tag == atom.H1 {
				p.root.Parent.Insert(n, p.root) // the page's headline
			} else {
				retag(n, atom.Div)
			}
		}
	}
	if p.body == nil {
		return
	}
	headings, top := headingsIn(p.body), byte('6')
	for _, n := range headings {
		top = min(top, n.Data[1])
	}
	for _, n := range headings {
		retag(n, levels[min(level+1+int(n.Data[1]-top), len(levels)-1)])
	}
}

func headingsIn(part *dom.Node) (headings []*dom.Node) {
	for n := range part.All() {
		if n.Is&dom.Heading != 0 {
			headings = append(headings, n)
		}
	}
	return headings
}

// maxAnchors is how many of the ids that open a post lead to its heading.
const maxAnchors = 4

// anchorsOf returns empty copies of the first elements in a post that a fragment may name.
func (t *Thread) anchorsOf(p *post) (anchors []*dom.Node) {
	for n := p.root.First; n != nil && n != p.body && len(anchors) < maxAnchors; n = n.Following(p.root) {
		if strings.ContainsAny(firstAttribute(n, "id", "name"), "0123456789") {
			anchor := t.doc.Element(atom.A)
			*anchor = *n
			anchor.Parent, anchor.Prev, anchor.Next, anchor.First, anchor.Last = nil, nil, nil, nil, nil
			anchor.Is, anchor.Holds, anchor.Size = dom.Omitted, 0, 0
			anchors = append(anchors, anchor)
		}
	}
	return anchors
}

// around returns the largest parts of a post that hold no body. Those of a topic end at its first answer.
func (t *Thread) around(p *post) (parts []*dom.Node) {
	for n := p.root.First; n != nil; {
		isOther := t.byRoot[n] != nil
		if isOther && isTopic(p.root) {
			break
		}
		_, holdsBody := t.held[n]
		if holdsBody && !isOther && !t.isBody(n) {
			n = n.Following(p.root)
			continue
		}
		if !holdsBody && !isOther {
			parts = append(parts, n)
		}
		n = after(n, p.root)
	}
	return parts
}
