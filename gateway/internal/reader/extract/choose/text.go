package choose

import (
	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// The model judges each block alone, and so can leave holes in a text. The rules here
// go by structure instead: where it has found running text, all of that text stays.

// place is where running text stands: the boxes of one shape, under boxes of the same shapes.
// The sections of an article are one place, however many there are.
type place struct {
	// words counts those of its kept paragraphs.
	words int32
	// first and last are blocks.
	first, last int32
}

const (
	// minTextShare is the least part of the kept prose that a place of the main text has.
	minTextShare = 0.15
	// maxParagraph, in words, tells a paragraph from a whole text that is parted by line breaks.
	maxParagraph = 300
	// minCaption and maxCaption, in words, tell a figure that is not marked as one from a button or a teaser.
	minCaption, maxCaption = 3, 120
)

// keepTexts completes the text of each place in which much of the kept prose stands.
func (s selection) keepTexts() {
	places, total := s.places()
	for _, at := range places {
		if at.words > 0 && float32(at.words) >= minTextShare*float32(total) {
			s.keepText(at)
		}
	}
}

// containerOf is the box whose flow a block is part of.
func (p *Page) containerOf(b *Block) int32 {
	if box := &p.Boxes[b.Box]; box.End-box.First == 1 && b.Box > 0 {
		return box.Parent
	}
	return b.Box
}

func (b *Block) isParagraph() bool {
	return b.prose > 0 && (b.role == roleParagraph || b.role == roleLoose || b.role == roleOther)
}

// places lists those of the page's paragraphs, and sums the kept words of all.
func (s selection) places() (places []place, total int32) {
	paths := make([]uint64, len(s.Boxes))
	for i := 1; i < len(s.Boxes); i++ {
		paths[i] = mixShape(paths[s.Boxes[i].Parent], s.Boxes[i].shape)
	}
	indexes := map[uint64]int{}
	for i := range s.Blocks {
		b := &s.Blocks[i]
		if !b.isParagraph() {
			continue
		}
		path := paths[b.Box]
		index, seen := indexes[path]
		if !seen {
			index, indexes[path] = len(places), len(places)
			places = append(places, place{first: int32(i)})
		}
		at := &places[index]
		at.last = int32(i)
		if s.keep[i] {
			at.words, total = at.words+b.prose, total+b.prose
		}
	}
	return places, total
}

// text is a box with running text, and what the boxes in it are to that text.
type text struct {
	selection
	place
	root int32
	// paragraph is the shape of its paragraphs.
	paragraph uint32
	// shapes are those of the boxes that hold its paragraphs, such as its sections.
	shapes map[uint32]bool
	// insets are the boxes in its flow that the site has styled: notes and figures, but also teasers and appeals.
	insets []*Box
}

func (s selection) keepText(at place) {
	t := text{selection: s, place: at, root: s.containerOf(&s.Blocks[at.first]), shapes: map[uint32]bool{}}
	for !s.Boxes[t.root].holds(int(at.last)) {
		t.root = s.Boxes[t.root].Parent
	}
	for box := s.Blocks[at.first].Box; box > t.root; box = s.Boxes[box].Parent {
		t.shapes[s.Boxes[box].shape] = true
	}
	t.paragraph = t.Boxes[s.Blocks[at.first].Box].shape
	t.widen()
	t.keepFlow(t.root)
	t.keepInsets()
	t.keepLead()
}

// widen climbs from a section to the text that it is a section of.
func (t *text) widen() {
	for t.root > 0 {
		box := &t.Boxes[t.root]
		isSection := t.Blocks[box.First].role >= roleH6 && !box.holds(t.headline)
		if !isSection || box.own&(inMain|inArticle|inBody) != 0 {
			break
		}
		t.shapes[box.shape], t.root = true, box.Parent
	}
	if t.root > 0 {
		t.shapes[t.Boxes[t.root].shape] = t.Blocks[t.Boxes[t.root].First].role >= roleH6
	}
}

// keepFlow goes through a box that belongs to the text.
func (t *text) keepFlow(flow int32) {
	box := &t.Boxes[flow]
	for i := box.First; i < box.End; {
		b := &t.Blocks[i]
		if b.Box == flow {
			t.judge(i)
			i++
			continue
		}
		part := t.childOf(flow, b.Box)
		switch child := &t.Boxes[part]; {
		case child.own&(inNav|inDialog|inForm) != 0 && !t.holdsText(child):
		case t.shapes[child.shape] || isAuthored(child.node):
			t.keepFlow(part)
		default:
			t.insets = append(t.insets, child)
		}
		i = t.Boxes[part].End
	}
}

func (t *text) holdsText(box *Box) bool { return box.holds(int(t.first)) || box.holds(int(t.last)) }

func (t *text) childOf(flow, box int32) int32 {
	for t.Boxes[box].Parent != flow {
		box = t.Boxes[box].Parent
	}
	return box
}

func (t *text) isInside(block int32) bool { return t.first <= block && block <= t.last }

// judge keeps a block of the flow itself if it belongs, and takes the text to reach as far as its paragraphs.
func (t *text) judge(i int32) {
	if !t.belongs(i) {
		return
	}
	t.keep[i] = true
	if t.Blocks[i].prose > 0 {
		t.first, t.last = min(t.first, i), max(t.last, i)
	}
}

func (t *text) belongs(i int32) bool {
	b := &t.Blocks[i]
	switch {
	case int(i) <= t.headline && !t.isInside(i), b.inControl == b.Length:
		return false
	case b.prose > 0, b.role == roleTable, t.Boxes[b.Box].zone&inFigure != 0 && t.kept(int(i)-1):
		return true
	case b.links > 0 && b.local == b.links && b.linked == b.Length: // a table of contents, or "back to top"
		return false
	case 2*b.linked > b.Length && b.role == roleParagraph: // often "Read also"
		return t.chance[i] >= possible
	}
	return t.isInside(i) || t.chance[i] >= slight
}

// keepInsets keeps those with something to read that lie within the text. One before or after
// it must also be like one within, or have some chance, since bylines and comments lie there.
func (t *text) keepInsets() {
	within := map[uint32]bool{}
	for _, box := range t.insets {
		inSection := box.Parent != t.root && t.Blocks[t.Boxes[box.Parent].First].role >= roleH6
		opensText := box.End <= t.first && box.End-box.First == 1 && box.prose > 0
		least := float32(likely)
		if inSection || opensText { // neither is their place
			least = fair
		}
		isLikely := t.chance[box.End-1] >= least && int(box.First) > t.headline
		touches := t.kept(int(box.First)-1) || t.kept(int(box.End))
		isPlaced := t.isInside(box.First) || within[box.shape] || touches && (isLikely || box.own&inFigure != 0)
		isReadable := box.fields == 0 && (box.isFigure() || box.hasMatter())
		if isPlaced && isReadable || t.endsParagraph(box) {
			within[box.shape] = true
			t.keepAll(box)
		}
	}
}

// endsParagraph reports whether a box is a line that a kept paragraph sets apart, such as an address.
func (t *text) endsParagraph(box *Box) bool {
	isLine := box.End-box.First == 1 && t.chance[box.First] >= slight
	parent := &t.Boxes[box.Parent]
	return isLine && parent.shape == t.paragraph && parent.Length <= maxParagraph && t.kept(int(box.First)-1)
}

func (b *Box) isLinks() bool { return 2*b.linked > b.Length }

func (b *Box) isFigure() bool {
	return b.pictures > 0 && (minCaption <= b.Length || b.own&inFigure != 0) && b.Length <= maxCaption && b.headings == 0 && !b.isLinks()
}

func (b *Box) hasMatter() bool {
	return b.prose > 0 && !b.isLinks() || (b.node.Is|b.node.Holds)&(dom.Code|dom.Table) != 0
}

func (t *text) keepAll(box *Box) {
	for i := box.First; i < box.End; i++ {
		b := &t.Blocks[i]
		isControls := b.inControl == b.Length || (t.Boxes[b.Box].zone&^box.zone)&(inNav|inDialog|inForm) != 0
		t.keep[i] = t.keep[i] || !isControls
	}
}

func (p *Page) isSubtitle(block int) bool {
	const minWords = 4
	b := &p.Blocks[block]
	followsHeadline := p.headline >= 0 && block == p.headline+1
	return followsHeadline && b.role >= roleH6 && b.linked == 0 && b.Length >= minWords
}

// keepLead keeps the subtitle, the summary and the figures that stand between the headline and the text.
func (t *text) keepLead() {
	const maxLead, summaryReach = 40, 3 // blocks
	if t.headline < 0 || int(t.first)-t.headline > maxLead {
		return
	}
	for i := t.headline + 1; i < int(t.first); i++ {
		b := &t.Blocks[i]
		box := &t.Boxes[b.Box]
		isSummary := i <= t.headline+summaryReach && b.isParagraph() && b.ending == endsInStop
		isCaption := box.zone&inFigure != 0 && b.linked < b.Length && b.inControl == 0
		isApart := box.zone&(inNav|inAside|inDialog) != 0
		if (t.isSubtitle(i) || isSummary || isCaption) && b.earlier == 0 && !isApart {
			t.keep[i] = true
		}
	}
}

// isAuthored reports whether an element is one that authors write, as opposed to a site's wrapper.
func isAuthored(n *dom.Node) bool {
	switch n.Tag {
	case atom.P, atom.Dl, atom.Dt, atom.Dd, atom.Li, atom.Blockquote, atom.Table, atom.Pre, atom.Figure, atom.Figcaption, atom.Details, atom.Summary:
		return true
	case atom.Ul, atom.Ol, atom.Section:
		return n.Class == ""
	}
	return n.Is&(dom.Heading|dom.Panel) != 0
}
