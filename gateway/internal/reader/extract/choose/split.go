package choose

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// MaxParts is the most texts and block-level elements among which main
// content is chosen. Choosing takes more memory than the parsed page.
const MaxParts = 400_000

// Split divides a pruned body into blocks. One past MaxParts has none.
func Split(body *dom.Node, hints Hints) *Page {
	p := pages.Get().(*Page)
	p.topic.read(hints)
	texts, containers := countParts(body)
	if texts+containers > MaxParts {
		p.unsplit = int(body.Size)
		return p
	}
	p.Blocks, p.Boxes = slices.Grow(p.Blocks, texts), slices.Grow(p.Boxes, containers+1)
	p.leaves, p.Marks, p.Words = slices.Grow(p.leaves, texts), slices.Grow(p.Marks, containers), slices.Grow(p.Words, 2*texts)
	p.Boxes = append(p.Boxes, Box{Parent: -1, node: body})
	p.Marks = appendNames(p.Marks, hints.Path, seedPath, 0)
	for _, kind := range hints.Types {
		p.Marks = append(p.Marks, Token{hashOf(kind, seedType), 0})
	}
	s := splitter{Page: p, heading: -1, role: roleOther}
	s.children(body)
	s.endBlock()
	p.Boxes[0].End = int32(len(p.Blocks))
	p.summarise()
	return p
}

// countParts bounds the blocks and boxes under n, so that their lists, the
// largest of a page, are not copied as they grow.
func countParts(n *dom.Node) (texts, containers int) {
	for c := range n.Children() {
		switch {
		case c.Size == 0:
		case c.Is&(dom.Text|dom.Formula) != 0:
			texts++
		case c.Is&dom.Code != 0 || c.IsDataTable():
			texts, containers = texts+1, containers+1
		default:
			innerTexts, innerContainers := countParts(c)
			texts, containers = texts+innerTexts, containers+innerContainers
			if (c.Is|c.Holds)&dom.Block != 0 {
				containers++
			}
		}
	}
	return texts, containers
}

// style is the inline markup that a text lies in.
type style struct{ link, strong, italic, inControl bool }

type splitter struct {
	*Page
	box       int32
	sharedBox int32
	heading   int32
	role      role
	style     style
	whole     bool // inside a listing or a table, which is one block
	block     Block
	tokens    int // the tokens of the block so far
	broken    bool
}

func (s *splitter) children(n *dom.Node) {
	for c := n.First; c != nil; c = c.Next {
		switch {
		case c.Is&(dom.Text|dom.Formula) != 0:
			s.text(c)
		case c.Size == 0:
			s.textless(c)
		case s.whole || (c.Is|c.Holds)&dom.Block == 0:
			s.inline(c)
		default:
			s.container(c)
		}
	}
}

func (s *splitter) text(n *dom.Node) {
	if !s.whole && (n.Size > 0 || s.block.letters > 0) {
		s.leaves = append(s.leaves, n)
	}
	if n.Size > 0 {
		s.broken = false
		s.count(n.Data)
	}
}

func (s *splitter) textless(n *dom.Node) {
	if !s.whole && (n.Is&dom.Block != 0 || n.Tag == atom.Br && s.broken) {
		s.endBlock()
	}
	s.broken = s.broken || n.Tag == atom.Br
	if (n.Is|n.Holds)&dom.Field != 0 {
		s.Boxes[s.box].fields++
	}
	if (n.Is|n.Holds)&dom.Picture == 0 {
		return
	}
	s.Boxes[s.box].pictures++
	switch {
	case s.whole:
	case s.block.letters > 0:
		s.leaves = append(s.leaves, n)
	default:
		s.pictures = append(s.pictures, picture{n, s.box, int32(len(s.Blocks))})
	}
}

func (s *splitter) inline(n *dom.Node) {
	outer := s.style
	s.restyle(n)
	if s.tokens < maxBlockTokens && n.Class != "" && !s.whole {
		before := len(s.Words)
		s.Words = appendNames(s.Words, n.Class, seedInline, int32(len(s.Blocks)))
		s.Words = s.Words[:min(len(s.Words), before+maxInlineNames)]
		s.tokens += len(s.Words) - before
	}
	s.children(n)
	s.style = outer
}

func (s *splitter) restyle(n *dom.Node) {
	switch n.Tag {
	case atom.A:
		href, ok := n.Lookup("href")
		if !ok {
			return
		}
		s.style.link = true
		s.block.links++
		if href == "" || href[0] == '#' || strings.HasPrefix(href, "javascript") {
			s.block.local++
		} else if strings.HasPrefix(href, "http") {
			s.block.foreign++
		}
	case atom.B, atom.Strong:
		s.style.strong = true
	case atom.I, atom.Em, atom.Small:
		s.style.italic = true
	case atom.Button, atom.Label:
		s.style.inControl = true
	case atom.Time:
		s.block.times++
	}
}

func (s *splitter) container(n *dom.Node) {
	s.endBlock()
	outerBox, outerRole, outerStyle := s.box, s.role, s.style
	wrapped := outerBox > 0 && n.Size == s.Boxes[outerBox].node.Size
	if !wrapped {
		parent := &s.Boxes[outerBox]
		parent.children++
		s.Boxes = append(s.Boxes, Box{Parent: outerBox, First: int32(len(s.Blocks)), zone: parent.zone, depth: parent.depth + 1, node: n})
		s.box = int32(len(s.Boxes) - 1)
	}
	s.mark(n)
	if own := roleOf(n); outerRole < roleH6 && (own != roleOther || !wrapped) {
		s.role = own
	}
	s.restyle(n)
	if table := n.IsDataTable(); table || n.Is&dom.Code != 0 {
		s.whole, s.role = true, roleListing
		if table {
			s.role = roleTable
		}
		s.leaves = append(s.leaves, n)
	}
	s.children(n)
	s.whole = false
	s.endBlock()
	s.Boxes[s.box].End = int32(len(s.Blocks))
	s.box, s.role, s.style = outerBox, outerRole, outerStyle
	s.sharedBox = min(s.sharedBox, outerBox)
}

// mark gives the current box the tokens, zone and shape of one of its elements.
func (s *splitter) mark(n *dom.Node) {
	box := &s.Boxes[s.box]
	var role, property string
	s.Marks = append(s.Marks, Token{hashOf(n.Data, seedTag), s.box})
	for key, value := range n.RawAttrs() {
		switch key {
		case "role":
			role = value
		case "itemprop":
			property = value
		case "itemtype":
			value = value[strings.LastIndexByte(value, '/')+1:]
		case "class", "id", "aria-label", "data-testid", "data-component", "data-widget_type", "data-elementor-type":
		case "aria-hidden", "aria-modal":
			if value == "true" && key == "aria-modal" {
				box.own |= inDialog
			} else if value == "true" {
				box.own |= inAriaHidden
			}
			continue
		default:
			continue
		}
		s.Marks = appendNames(s.Marks, value, seedName, s.box)
	}
	box.own |= zoneOf(n, role, property)
	box.zone |= box.own
	s.present |= box.own
	if box.node == n {
		first, _, _ := strings.Cut(n.Class, " ")
		box.shape = hashOf(first, uint32(n.Tag))
	}
}

func (s *splitter) endBlock() {
	b := &s.block
	if b.letters == 0 {
		return
	}
	b.Box, b.role, b.Heading, b.sharedBox = s.box, s.role, s.heading, s.sharedBox
	b.Length, b.endLeaf = max(b.Length, 1), int32(len(s.leaves))
	switch {
	case b.role >= roleH6:
		for b.Heading >= 0 && s.Blocks[b.Heading].role <= b.role {
			b.Heading = s.Blocks[b.Heading].Heading
		}
		s.heading = int32(len(s.Blocks))
		s.Boxes[s.box].headings++
	case b.role == roleListing:
		b.prose = b.Length
	case b.Length-b.linked >= minProse:
		b.prose = b.Length - b.linked
	}
	s.Blocks = append(s.Blocks, *b)
	s.block, s.tokens, s.sharedBox = Block{}, 0, s.box
}

// minProse is the fewest unlinked words that make a block running text.
const minProse = 12
