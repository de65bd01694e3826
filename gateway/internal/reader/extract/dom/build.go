package dom

import (
	"html"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// parser builds the tree by the rules of HTML that decide which element a
// text belongs to. It leaves out two that only move or restyle text: stray
// content stays inside its table, and unclosed formatting ends with its block.
type parser struct {
	doc   *Document
	src   string
	pos   int
	attrs []attribute

	open       []*Node
	paragraphs int // open p elements
	verbatim   int // open elements in which white space counts
	strays     int // tags out of place, each of which costs a search
	copies     int // of formatting elements that were closed across a block
	inHead     bool
	xml        bool // "<x/>" is an empty element, as in an EPUB
}

func (p *parser) top() *Node { return p.open[len(p.open)-1] }

func (p *parser) text(s string) {
	parent := p.top()
	if p.verbatim == 0 && skipSpace(s, 0) == len(s) {
		beside := parent.Last
		if beside == nil {
			beside = parent
		}
		if beside.Is&Block != 0 {
			return
		}
	}
	p.inHead = p.inHead && len(p.open) > 1
	parent.Insert(p.doc.Text(html.UnescapeString(s)), nil)
}

func (p *parser) start(t tag) {
	if len(p.attrs) > maxAttributes {
		return
	}
	makesElement := p.makeRoom(t.atom)
	if !makesElement {
		return
	}
	n := p.doc.nodes.next()
	n.Tag, n.Data, n.Is = t.atom, t.name, traitsOf(t.atom)
	p.setAttributes(n)
	if n.Is&Block != 0 && p.paragraphs > 0 {
		p.closeTo(p.find(atom.P, atom.P, barrier))
	}
	if n.Is&Heading != 0 && p.top().Is&Heading != 0 {
		p.closeTo(len(p.open) - 1)
	}
	if n.Is&metadata != 0 {
		p.doc.Meta = append(p.doc.Meta, n)
	}
	if p.inHead && len(p.open) == 1 && n.Is&metadata != 0 {
		p.doc.Head.Insert(n, nil)
	} else {
		p.inHead = p.inHead && len(p.open) > 1
		p.top().Insert(n, nil)
	}
	switch {
	case n.Is&void != 0, t.selfClosing && (p.xml || p.isForeign(n)):
	case n.Tag == atom.Svg:
		p.skipDrawing()
	case n.Is&Raw != 0:
		content := p.doc.Text(p.raw(t.name))
		content.Is |= Raw
		n.Insert(content, nil)
	default:
		p.push(n)
	}
}

// isForeign reports whether n is SVG or MathML, where "<x/>" closes itself.
func (p *parser) isForeign(n *Node) bool {
	return n.Tag == atom.Svg || n.Tag == atom.Math || p.find(atom.Math, atom.Math, Block) > 0
}

func (p *parser) setAttributes(n *Node) {
	if len(p.attrs) > 0 {
		n.attrs = p.doc.keep(p.attrs)
		n.Class = n.Attr("class")
	}
}

// makeRoom closes and opens the elements that a start tag implies, and reports
// whether the tag makes an element.
func (p *parser) makeRoom(tag atom.Atom) bool {
	switch tag {
	case atom.Html:
		if p.doc.Root.attrs == nil {
			p.setAttributes(p.doc.Root)
			p.xml = p.xml || p.doc.Root.Has("xmlns:epub")
		}
		return false
	case atom.Body:
		p.inHead = false
		if p.doc.Body.attrs == nil {
			p.setAttributes(p.doc.Body)
		}
		return false
	case atom.Head:
		return false
	case atom.Li:
		p.closeItem(atom.Li, atom.Li)
	case atom.Dd, atom.Dt:
		p.closeItem(atom.Dd, atom.Dt)
	case atom.A:
		p.closeFormatting(p.find(tag, tag, barrier))
	case atom.Button:
		p.closeTo(p.find(tag, tag, barrier))
	case atom.Option, atom.Rt, atom.Rp:
		if top := p.top().Tag; top == atom.Option || top == atom.Rt || top == atom.Rp {
			p.closeTo(len(p.open) - 1)
		}
	case atom.Table:
		p.closeTo(p.find(tag, tag, barrier))
	case atom.Td, atom.Th, atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption, atom.Colgroup:
		return p.makeRoomInTable(tag)
	}
	return true
}

// closeItem ends the open item that a new one follows.
func (p *parser) closeItem(a, b atom.Atom) {
	for at := len(p.open) - 1; at > 0; at-- {
		if n := p.open[at]; n.Tag == a || n.Tag == b {
			p.closeTo(at)
			return
		} else if n.Is&(Block|barrier) != 0 && n.Tag != atom.Div && n.Tag != atom.P && n.Tag != atom.Address {
			return
		}
	}
}

func (p *parser) makeRoomInTable(tag atom.Atom) bool {
	at := p.find(atom.Table, atom.Template, 0)
	if at == 0 {
		p.strays++
		return false
	}
	var parents []atom.Atom
	switch tag {
	case atom.Tr:
		parents = []atom.Atom{atom.Tbody}
	case atom.Td, atom.Th:
		parents = []atom.Atom{atom.Tbody, atom.Tr}
	}
	for _, parent := range parents {
		at++
		if at < len(p.open) {
			if got := p.open[at].Tag; got == parent || parent == atom.Tbody && (got == atom.Thead || got == atom.Tfoot) {
				continue
			}
		}
		p.closeTo(at)
		implied := p.doc.Element(parent)
		p.top().Insert(implied, nil)
		p.push(implied)
	}
	p.closeTo(at + 1)
	return true
}

func (p *parser) end(t tag) {
	if top := p.top(); top.Data == t.name && len(p.open) > 1 {
		p.closeTo(len(p.open) - 1)
		return
	}
	p.strays++
	is := traitsOf(t.atom)
	switch t.atom {
	case atom.Br:
		p.start(t)
	case atom.P:
		if p.find(atom.P, atom.P, barrier) == 0 {
			p.start(t)
		}
		p.closeTo(p.find(atom.P, atom.P, barrier))
	case atom.Li:
		if at := p.find(atom.Li, atom.Li, barrier); at > p.find(atom.Ul, atom.Ol, barrier) {
			p.closeTo(at)
		}
	case atom.Table, atom.Template:
		p.closeTo(p.find(t.atom, t.atom, 0))
	case atom.Td, atom.Th, atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption:
		p.closeTo(p.find(t.atom, t.atom, Table))
	case atom.Form:
		if at := p.find(atom.Form, atom.Form, barrier); at > 0 {
			p.open = slices.Delete(p.open, at, at+1)
		}
	default:
		p.endOther(t, is)
	}
}

func (p *parser) endOther(t tag, is Trait) {
	if is&formatting != 0 {
		p.closeFormatting(p.find(t.atom, t.atom, barrier))
		return
	}
	stop := barrier
	if is&(Block|Field) == 0 && t.atom != atom.Button {
		stop |= Block
	}
	for at := len(p.open) - 1; at > 0; at-- {
		if n := p.open[at]; n.Data == t.name || n.Is&is&Heading != 0 {
			p.closeTo(at)
			return
		} else if n.Is&stop != 0 {
			return
		}
	}
}

// closeFormatting ends the formatting element at an index. Blocks opened in it
// stay open: they move out of it, and their content so far gets a copy of it.
func (p *parser) closeFormatting(at int) {
	if at == 0 {
		return
	}
	element := p.open[at]
	var blocks []*Node
	for _, n := range p.open[at+1:] {
		if n.Is&Block != 0 {
			blocks = append(blocks, n)
		}
	}
	p.closeTo(at)
	for _, block := range blocks {
		p.top().Insert(block, nil)
		copied := p.doc.Element(element.Tag)
		p.copies++
		copied.attrs, copied.Class = element.attrs, element.Class
		for c := range block.Children() {
			copied.Insert(c, nil)
		}
		block.Insert(copied, nil)
		p.push(block)
	}
}

// find returns the index of the innermost open a or b, or 0 if an element with
// a trait of stop comes first.
func (p *parser) find(a, b atom.Atom, stop Trait) int {
	for at := len(p.open) - 1; at > 0; at-- {
		if n := p.open[at]; n.Tag == a || n.Tag == b {
			return at
		} else if n.Is&stop != 0 {
			break
		}
	}
	return 0
}

func (p *parser) push(n *Node) {
	if len(p.open) < maxDepth {
		p.open = append(p.open, n)
		p.count(n, 1)
	}
}

// closeTo closes the open element at an index and all inside it. Zero closes nothing.
func (p *parser) closeTo(at int) {
	for at > 0 && len(p.open) > at {
		p.count(p.top(), -1)
		p.open = p.open[:len(p.open)-1]
	}
}

func (p *parser) count(n *Node, step int) {
	if n.Tag == atom.P {
		p.paragraphs += step
	} else if n.Is&Code != 0 || n.Tag == atom.Code || n.Tag == atom.Td && strings.Contains(n.Class, "code") {
		p.verbatim += step
	}
}
