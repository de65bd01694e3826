// Package choose finds a page's main content. It splits the page into blocks,
// scores each from its text, markup and place with a small model, and scores
// them again knowing the first scores of their neighbours and containers.
package choose

import (
	"sync"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/forest"
)

// Hints are what a page says about itself outside its body.
type Hints struct {
	Title, Description string
	// Path is that of the page's address; the host is never a feature.
	Path string
	// Types are its Open Graph and schema.org types.
	Types []string
}

// Page is a page split into blocks, in a tree of boxes.
type Page struct {
	Blocks []Block
	// Boxes are in the page's order, so a parent comes before its children. The first is the body.
	Boxes []Box
	// Marks are the tokens of boxes' markup; Words are those of blocks' text and inline markup.
	Marks, Words []Token
	// Features has a row for each block, after Describe. Score keeps only a batch of rows in it.
	Features forest.Matrix

	leaves   []*dom.Node // the text, formulas, listings and tables of all blocks
	pictures []picture
	headline int  // the block that best repeats the title, or -1
	present  zone // all that any box is in
	unsplit  int  // the size of a body that is past MaxParts
	topic    topic
	kinds    [Kinds]float32
	scratch
}

// Token is a hashed word or name in the block or box of index Owner.
type Token struct {
	Hash  uint32
	Owner int32
}

// Block is a run of inline content, a listing or a data table.
type Block struct {
	Box int32
	tally
	wording
	role   role
	ending uint8
	// endLeaf is where its leaves end, and those of the next block start.
	endLeaf int32
	hash    uint32 // of the words
	// Heading is the nearest heading before the block, or -1. For a heading it is the nearest higher one.
	Heading int32
	// sharedBox is the smallest box that holds both this block and the last.
	sharedBox int32
	// copies counts the page's blocks with the same words; earlier, those before this one.
	copies, earlier int32
	// Group is the index of its group: the blocks in the same kind of place.
	Group int32
}

// Box is a block-level element, together with the wrappers that hold nothing else.
type Box struct {
	Parent int32
	// First and End bound its blocks.
	First, End int32
	tally
	headings, pictures, fields int32

	node     *dom.Node
	zone     zone
	own      zone // the part of zone that starts here
	depth    int32
	shape    uint32 // hashes its tag and first class
	alike    int32  // siblings of the same shape, itself included
	children int32
}

// tally counts what a block or box holds.
type tally struct {
	Length                int32 // in words
	linked, prices, prose int32
	titled                int32 // words shared with the title
}

func (t *tally) add(o *tally) {
	t.Length += o.Length
	t.linked += o.linked
	t.prices += o.prices
	t.prose += o.prose
	t.titled += o.titled
}

// wording counts what describes a block and not the boxes around it.
type wording struct {
	letters, links, local, foreign   int32
	commas, stops, numbers, capitals int32
	strong, italic, inControl, times int32
	described                        int32 // words shared with the description
}

// picture is an image outside any block.
type picture struct {
	node      *dom.Node
	box, next int32
}

// role is the kind of element that a block is the text of.
type role uint8

const (
	roleLoose role = iota // text beside other blocks
	roleOther
	roleItem
	roleCell
	roleTerm
	roleParagraph
	roleTable
	roleListing
	roleH6
	roleH1 = roleH6 + 5
)

func roleOf(n *dom.Node) role {
	switch n.Tag {
	case atom.P:
		return roleParagraph
	case atom.Li:
		return roleItem
	case atom.Td, atom.Th:
		return roleCell
	case atom.Dt, atom.Dd, atom.Summary:
		return roleTerm
	}
	if n.Is&dom.Heading != 0 {
		return roleH6 + role('6'-n.Data[1])
	}
	return roleOther
}

// zone is the set of meaningful elements around a box.
type zone uint16

const (
	inNav zone = 1 << iota
	inHeader
	inFooter
	inAside
	inMain
	inArticle
	inBody // marked up as an article's or a post's body
	inForm
	inList
	inQuote
	inFigure
	inTable
	inDialog
	inPanel
	inAriaHidden // hidden from screen readers
	inSection
	zones = iota
)

func zoneOf(n *dom.Node, role, property string) (z zone) {
	if n.Is&dom.Panel != 0 {
		z = inPanel
	}
	if property == "articleBody" || property == "text" {
		z |= inBody
	}
	switch role {
	case "navigation", "menu", "menubar":
		return z | inNav
	case "banner":
		return z | inHeader
	case "contentinfo":
		return z | inFooter
	case "complementary":
		return z | inAside
	case "main":
		return z | inMain
	case "dialog", "alertdialog":
		return z | inDialog
	}
	return z | zoneOfTag(n.Tag)
}

func zoneOfTag(tag atom.Atom) zone {
	switch tag {
	case atom.Nav:
		return inNav
	case atom.Header:
		return inHeader
	case atom.Footer:
		return inFooter
	case atom.Aside:
		return inAside
	case atom.Main:
		return inMain
	case atom.Article:
		return inArticle
	case atom.Form:
		return inForm
	case atom.Li:
		return inList
	case atom.Blockquote:
		return inQuote
	case atom.Figure, atom.Figcaption:
		return inFigure
	case atom.Table:
		return inTable
	case atom.Dialog:
		return inDialog
	case atom.Details:
		return inPanel
	case atom.Section:
		return inSection
	}
	return 0
}

var pages = sync.Pool{New: func() any { return new(Page) }}

// maxPooled is the most blocks of a page whose memory is kept for the next.
const maxPooled = 5000

// Release gives the page's memory to the next.
func (p *Page) Release() {
	if max(cap(p.Blocks), cap(p.Boxes)) > maxPooled || cap(p.leaves)+cap(p.pictures) > 10*maxPooled || cap(p.Marks)+cap(p.Words) > 40*maxPooled {
		return
	}
	clear(p.Boxes)
	clear(p.leaves)
	clear(p.pictures)
	*p = Page{
		Blocks: p.Blocks[:0], Boxes: p.Boxes[:0], Marks: p.Marks[:0], Words: p.Words[:0], Features: p.Features,
		leaves: p.leaves[:0], pictures: p.pictures[:0], scratch: p.scratch,
	}
	pages.Put(p)
}

// Leaves returns the nodes that hold a block's text.
func (p *Page) Leaves(block int) []*dom.Node {
	var first int32
	if block > 0 {
		first = p.Blocks[block-1].endLeaf
	}
	return p.leaves[first:p.Blocks[block].endLeaf]
}
