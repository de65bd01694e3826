package dom

import (
	"errors"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/net/html/atom"
)

// MaxNodes bounds a page's elements and runs of text, and, doubled, its attributes.
const MaxNodes = 1_000_000

// maxDepth is where nesting stops, as in browsers: deeper elements become siblings.
const maxDepth = 256

// ErrTooLarge says that a page is past MaxNodes.
var ErrTooLarge = errors.New("too many nodes")

// Document is a parsed page. Its strings point into the page's bytes, so
// whatever must outlive it is to be cloned.
type Document struct {
	Root, Head, Body *Node
	// Meta lists the base, link, meta, noscript, script, style, template and
	// title elements, wherever they are.
	Meta []*Node
	// Source is the page's markup.
	Source string

	slabs        []*slab
	nodes, attrs int
	spareNodes   []Node
	spareAttrs   []attribute
}

type slab struct {
	nodes [512]Node
	attrs [768]attribute
}

var slabs = sync.Pool{New: func() any { return new(slab) }}

// Parse reads a page in UTF-8, which must not change until Release.
func Parse(page []byte) (*Document, error) {
	d := &Document{}
	d.Root, d.Head, d.Body = d.Element(atom.Html), d.Element(atom.Head), d.Element(atom.Body)
	d.Root.Insert(d.Head, nil)
	d.Root.Insert(d.Body, nil)
	d.Source = strings.TrimPrefix(unsafe.String(unsafe.SliceData(page), len(page)), "\ufeff")
	p := parser{doc: d, src: d.Source, open: append(make([]*Node, 0, 64), d.Body), inHead: true}
	if err := p.run(); err != nil {
		d.Release()
		return nil, err
	}
	return d, nil
}

// Release gives the document's memory to the next page. No node may be used afterwards.
func (d *Document) Release() {
	for _, s := range d.slabs {
		*s = slab{}
		slabs.Put(s)
	}
	*d = Document{}
}

// Element makes an element that is not yet in the tree.
func (d *Document) Element(tag atom.Atom) *Node {
	n := d.node()
	n.Tag, n.Data, n.Is = tag, tag.String(), traitsOf(tag)
	return n
}

// Text makes a run of text that is not yet in the tree.
func (d *Document) Text(text string) *Node {
	n := d.node()
	n.Data, n.Is = text, Text
	return n
}

func (d *Document) node() *Node {
	if len(d.spareNodes) == 0 {
		d.grow()
	}
	n := &d.spareNodes[0]
	d.spareNodes = d.spareNodes[1:]
	d.nodes++
	return n
}

// keep stores up to maxAttributes attributes.
func (d *Document) keep(attrs []attribute) []attribute {
	if len(d.spareAttrs) < len(attrs) {
		d.grow()
	}
	kept := d.spareAttrs[:len(attrs):len(attrs)]
	d.spareAttrs = d.spareAttrs[copy(kept, attrs):]
	d.attrs += len(attrs)
	return kept
}

func (d *Document) grow() {
	s := slabs.Get().(*slab)
	d.slabs = append(d.slabs, s)
	d.spareNodes, d.spareAttrs = s.nodes[:], s.attrs[:]
}
