package dom

import (
	"cmp"
	"hash/maphash"
	"slices"

	"golang.org/x/net/html/atom"
)

// format is a formatting element whose end tag has not come. One without a
// node marks the start of a cell or the like.
type format struct {
	node *Node
	sum  uint64 // of its attributes, once needed
}

var sumSeed = maphash.MakeSeed()

// attributeSum is equal for equal attributes in any order.
func (f *format) attributeSum() uint64 {
	if f.sum == 0 {
		for key, raw := range f.node.RawAttrs() {
			f.sum += maphash.Comparable(sumSeed, [2]string{key, unescapeAttribute(raw)})
		}
	}
	return f.sum
}

// A page may have freeCopies of formatting elements, and one more for each of its
// own nodes and each bytesPerCopy of its size. Long attributes count as further copies.
const freeCopies, bytesPerCopy = 2000, 64

func (p *parser) allowedCopies() int {
	return freeCopies + p.doc.nodes.count - p.copiedNodes + len(p.src)/bytesPerCopy
}

// isShortOfCopies says when to stop making the copies that cannot change what is visible.
func (p *parser) isShortOfCopies() bool { return p.copies > p.allowedCopies()/2 }

func (p *parser) copyOf(n *Node) *Node {
	size := 0
	for key, raw := range n.RawAttrs() {
		size += len(key) + len(raw)
	}
	p.copies += 1 + size/bytesPerCopy
	p.copiedNodes++
	return p.doc.emptyCopy(n)
}

// formatOf returns the index of an element among those in force, or -1.
func (p *parser) formatOf(n *Node) int {
	for at, f := range slices.Backward(p.active) {
		p.steps++
		if f.node == n {
			return at
		}
	}
	return -1
}

// lastFormat returns the index of the last element with the tag since the last marker, or -1.
func (p *parser) lastFormat(tag atom.Atom) int {
	for at := len(p.active) - 1; at >= 0 && p.active[at].node != nil; at-- {
		p.steps++
		if p.active[at].node.Tag == tag {
			return at
		}
	}
	return -1
}

func (p *parser) dropFormat(at int) {
	if at >= 0 {
		p.active = slices.Delete(p.active, at, at+1)
	}
}

// addFormatting puts an element in force. Of those just like it, the last three stay so.
func (p *parser) addFormatting(n *Node) {
	added, room := format{node: n}, 2
	if p.isShortOfCopies() {
		room = 0
	}
	for at := len(p.active) - 1; at >= 0 && p.active[at].node != nil; at-- {
		p.steps++
		if f := &p.active[at]; f.node.Tag != n.Tag || f.attributeSum() != added.attributeSum() {
			continue
		}
		room--
		if room < 0 {
			p.dropFormat(at)
		}
	}
	p.active = append(p.active, added)
}

// closeMarked closes a cell or the like, and ends the formatting begun in it.
func (p *parser) closeMarked(at int) {
	if at == 0 {
		return
	}
	p.closeTo(at)
	last := len(p.active) - 1
	for last > 0 && p.active[last].node != nil {
		last--
	}
	p.active = p.active[:max(last, 0)]
}

// reopenFormatting continues, in copies, the formatting that the end of a block has closed.
func (p *parser) reopenFormatting() {
	first := len(p.active)
	for first > 0 && p.active[first-1].node != nil && p.active[first-1].node.Is&unclosed == 0 {
		first--
	}
	closed := p.active[first:]
	p.active = p.active[:first]
	for _, f := range closed {
		if p.isShortOfCopies() && !slices.ContainsFunc(hidingAttributes, f.node.Has) {
			continue
		}
		f.node = p.copyOf(f.node)
		parent, before := p.place(len(p.open) - 1)
		parent.Insert(f.node, before)
		p.push(f.node, syntaxOf[f.node.Tag])
		p.active = append(p.active, f)
	}
}

// closeLink ends the link in force, since links do not nest.
func (p *parser) closeLink() {
	at := p.lastFormat(atom.A)
	if at < 0 {
		return
	}
	link := p.active[at].node
	p.endFormatting(tagOf(atom.A, nil))
	p.dropFormat(p.formatOf(link))
	if link.Is&unclosed != 0 {
		p.remove(p.findNode(link, 0))
	}
}

// The standard's bounds on the blocks that one end tag moves, and on the formatting that goes with each.
const maxMovedBlocks, maxMovedFormats = 8, 3

// endFormatting is the standard's "adoption agency". Blocks opened in the
// element stay open: they move out of it, and their content so far gets a copy of it.
func (p *parser) endFormatting(t tag) {
	if p.top().tag == t.atom && p.formatOf(p.top().node) < 0 {
		p.pop()
		return
	}
	for range maxMovedBlocks {
		listed := p.lastFormat(t.atom)
		if listed < 0 {
			p.endInline(t)
			return
		}
		element := p.active[listed].node
		if element.Is&unclosed == 0 {
			p.dropFormat(listed)
			return
		}
		at := p.findNode(element, scope)
		if at == 0 {
			return
		}
		distance := slices.IndexFunc(p.open[at:], func(l level) bool { return l.is&special != 0 })
		if distance < 0 {
			p.closeTo(at)
			p.dropFormat(listed)
			return
		}
		p.moveBlockOut(at, at+distance)
	}
}

// moveBlockOut takes the open block at one index out of the formatting element at another.
func (p *parser) moveBlockOut(elementAt, blockAt int) {
	element, block := p.open[elementAt], p.open[blockAt]
	moved, innermost := p.wrapInFormatting(elementAt, blockAt)
	parent, before := p.place(elementAt - 1)
	parent.Insert(moved, before)

	copied := p.copyOf(element.node)
	for c := range block.node.Children() {
		copied.Insert(c, nil)
		p.steps++
	}
	block.node.Insert(copied, nil)

	listed := p.formatOf(element.node)
	p.active[listed].node = copied
	if innermost != nil {
		f := p.active[listed]
		p.dropFormat(listed)
		p.active = slices.Insert(p.active, p.formatOf(innermost)+1, f)
	}

	p.remove(elementAt)
	element.node, element.verbatim = copied, element.verbatim || block.verbatim
	copied.Is |= unclosed
	p.open = slices.Insert(p.open, p.findNode(block.node, 0)+1, element)
}

// wrapInFormatting puts a block into copies of the formatting that is open
// between two indexes, and closes the other elements there.
func (p *parser) wrapInFormatting(elementAt, blockAt int) (outermost, innermost *Node) {
	outermost = p.open[blockAt].node
	for at := blockAt - 1; at > elementAt && !p.isTooLarge(); at-- {
		n := p.open[at].node
		switch listed := p.formatOf(n); {
		case listed < 0:
			p.remove(at)
		case blockAt-at > maxMovedFormats:
			p.dropFormat(listed) // it stays open, as in x/net/html
		default:
			copied := p.copyOf(n)
			n.Is &^= unclosed
			copied.Is |= unclosed
			p.active[listed].node, p.open[at].node = copied, copied
			copied.Insert(outermost, nil)
			outermost, innermost = copied, cmp.Or(innermost, copied)
		}
	}
	return outermost, innermost
}
