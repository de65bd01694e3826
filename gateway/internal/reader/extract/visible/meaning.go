package visible

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// lookOf gives an element's look. The browser writes what it computed into the style attribute.
func (p *pruner) lookOf(n *dom.Node, id string) (l look) {
	if !p.rendered {
		l.readClasses(n.Class)
		p.cascade.apply(&l, n, id)
	}
	if style := n.Attr("style"); style != "" && (l != look{} || mayAffectLook(style)) {
		l = lookOf(style).over(l)
	}
	return l
}

// express turns what a measured element's look means into the markup that means the same.
func (p *pruner) express(n *dom.Node, l *look) {
	if n.Size == 0 {
		return
	}
	if n.Tag == atom.Ol || n.Tag == atom.Ul || n.Tag == atom.Li {
		setMarker(n, l.marker)
	}
	script := scriptOf(n, l)
	isCents := p.joinCents(n, script == atom.Sup || n.Tag == atom.Sup)
	if isCents {
		return
	}
	if script != 0 {
		enclose(n, script)
	}
	if l.isStruck() || !p.rendered && l.decoration == "" && isFormerPrice(n) {
		enclose(n, atom.Del)
	}
}

// setMarker names a list's or an item's way of counting in its class, where the writer looks for it.
func setMarker(n *dom.Node, marker string) {
	if marker == "" || marker == bullet {
		marker = markerOfType(n.Attr("type"))
	}
	if marker == "" {
		return
	}
	n.Class += " counted-" + marker
}

const (
	maxScript = 200
	// maxOffsetScript is the most text that a mere offset makes a script of: badges and icons have offsets too.
	maxOffsetScript = 6
)

// scriptOf returns sup or sub for an element that its style makes one, else zero.
func scriptOf(n *dom.Node, l *look) atom.Atom {
	if l.align == "" && l.position == "" {
		return 0
	}
	isScript := n.Tag == atom.Sup || n.Tag == atom.Sub || n.Parent.Tag == atom.Sup || n.Parent.Tag == atom.Sub
	if isScript || (n.Is|n.Holds)&(dom.Block|dom.Picture) != 0 || n.Size > maxScript {
		return 0
	}
	rise, named := l.rise(), l.align == "super" || l.align == "sub"
	switch {
	case rise == 0, !named && (n.Size > maxOffsetScript || !endsWord(n)):
		return 0
	case rise > 0:
		return atom.Sup
	}
	return atom.Sub
}

// endsWord reports whether n touches the text before it.
func endsWord(n *dom.Node) bool {
	before := textBefore(n, dom.Block)
	if before == nil {
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(before.Data)
	return !unicode.IsSpace(last) && (n.Prev == nil || !n.Prev.IsText() || n.Prev == before)
}

// nearby is how many nodes are searched for the text before an element.
const nearby = 16

// textBefore returns the nearby text that precedes n, unless a cell's edge or a node with one of the traits parts them.
func textBefore(n *dom.Node, parting dom.Trait) *dom.Node {
	for range nearby {
		switch {
		case n == nil || n.Is&parting != 0 || n.IsCell():
			return nil
		case n.Prev == nil:
			n = n.Parent
			continue
		}
		for n = n.Prev; n.Last != nil && n.Is&parting == 0; {
			n = n.Last
		}
		if n.IsText() && n.Size > 0 {
			return n
		}
	}
	return nil
}

// enclose puts the content of a measured element in an inline element.
func enclose(n *dom.Node, tag atom.Atom) {
	switch {
	case n.Size == 0, n.Tag == tag:
	case n.Tag == atom.Span:
		n.Tag, n.Data = tag, tag.String()
	case n.Is&(dom.List|dom.Table) != 0, slices.Contains([]atom.Atom{atom.Thead, atom.Tbody, atom.Tfoot, atom.Tr}, n.Tag): // their children must stay theirs
		for c := range n.Children() {
			if !c.IsText() {
				enclose(c, tag)
			}
		}
	case n.Is&dom.Formula != 0:
	case n.Tag == atom.Code: // which is written as plain text
		wrap(n, tag, 0)
	default:
		inner := element(tag, 0)
		for c := range n.Children() {
			inner.Insert(c, nil)
		}
		inner.Measure()
		n.Insert(inner, nil)
	}
}

// wrap puts a new element around a measured node, and returns it.
func wrap(n *dom.Node, tag atom.Atom, traits dom.Trait) *dom.Node {
	outer := element(tag, traits)
	n.Parent.Insert(outer, n)
	outer.Insert(n, nil)
	outer.Measure()
	return outer
}

func element(tag atom.Atom, traits dom.Trait) *dom.Node {
	return &dom.Node{Tag: tag, Data: tag.String(), Is: traits}
}

// grow corrects the size of a node and of those around it.
func grow(n *dom.Node, by int32) {
	for ; n != nil; n = n.Parent {
		n.Size += by
	}
}
