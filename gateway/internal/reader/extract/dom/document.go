package dom

import (
	"errors"
	"strings"
	"unsafe"

	"golang.org/x/net/html/atom"
)

// MaxNodes bounds a page's elements and runs of text, and, doubled, its attributes.
const MaxNodes = 1_000_000

// ErrTooLarge says that a page is past MaxNodes, or is misnested or deep beyond repair.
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

	nodes slabs[Node]
	attrs slabs[attribute]
}

// Parse reads a page in UTF-8, which must not change until Release.
func Parse(page []byte) (*Document, error) {
	d := &Document{nodes: slabs[Node]{pool: &nodePool}, attrs: slabs[attribute]{pool: &attributePool}}
	d.Root, d.Head, d.Body = d.Element(atom.Html), d.Element(atom.Head), d.Element(atom.Body)
	d.Root.Insert(d.Head, nil)
	d.Root.Insert(d.Body, nil)
	d.Source = strings.TrimPrefix(unsafe.String(unsafe.SliceData(page), len(page)), "\ufeff")
	p := parser{doc: d, scanner: newScanner(d.Source)}
	p.open = append(make([]level, 0, 64), level{node: d.Body})
	if err := p.run(); err != nil {
		d.Release()
		return nil, err
	}
	return d, nil
}

// Release gives the document's memory to the next page. No node may be used afterwards.
func (d *Document) Release() {
	d.nodes.release()
	d.attrs.release()
	*d = Document{}
}

// Element makes an element that is not yet in the tree.
func (d *Document) Element(tag atom.Atom) *Node {
	n := d.nodes.next()
	n.Tag, n.Data, n.Is = tag, tag.String(), TraitsOf(tag)
	return n
}

// Text makes a run of text that is not yet in the tree.
func (d *Document) Text(text string) *Node {
	n := d.nodes.next()
	n.Data, n.Is = text, Text
	return n
}

// emptyCopy makes an element that shares n's attributes.
func (d *Document) emptyCopy(n *Node) *Node {
	copied := d.nodes.next()
	copied.Tag, copied.Data, copied.Is = n.Tag, n.Data, n.Is&^unclosed
	copied.attrs, copied.Class = n.attrs, n.Class
	return copied
}
