// Package reference holds dom's trees against those of x/net/html. It is for
// tests and tools.
//
// Every element, attribute and text is compared, in order and nesting, except
// for what dom leaves out by design, none of which is shown as text:
//   - comments and the doctype, and so the seams between adjacent texts;
//   - what lies inside an svg, though not where it ends;
//   - white space at the start of a line, outside a pre, and in a head or frameset;
//   - the empty formatting that white space opens again after a frameset;
//   - which line ends a script or style has;
//   - the order of attributes, and the case and namespace of foreign names.
//
// A frameset, which dom keeps inside the body, is compared as if it stood there.
// A page that declares itself XML, in which dom honours "<x/>", is compared with
// that declaration spoiled.
package reference

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// ErrNoReference says that x/net/html refuses a page, or that the trees differ
// on a page where it is known to depart from the standard.
var ErrNoReference = errors.New("x/net/html is no reference")

var notXML = strings.NewReplacer("<?xml", "<?not-xml", ":epub", ":not-epub")

// Compare parses a page with both parsers, and returns their first difference.
func Compare(page string) error {
	page = notXML.Replace(page)
	// Decoding takes off a byte order mark, which x/net/html leaves to its caller.
	root, err := html.Parse(strings.NewReader(strings.TrimPrefix(page, "\ufeff")))
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoReference, err)
	}
	doc, err := dom.Parse([]byte(page))
	if err != nil {
		return fmt.Errorf("parsing with dom: %w", err)
	}
	defer doc.Release()
	var got, want outline
	got.addOurs(doc.Root)
	want.addTheirs(root)
	if slices.Equal(got.parts, want.parts) {
		return nil
	}
	if fault := knownFault(page, root); fault != "" {
		return fmt.Errorf("%w: %s", ErrNoReference, fault)
	}
	return difference(got.parts, want.parts)
}

func difference(got, want []string) error {
	const context = 4 // parts
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	return fmt.Errorf("after %.100q dom has %.100q and x/net/html %.100q",
		got[max(0, at-context):at], got[at:min(len(got), at+context)], want[at:min(len(want), at+context)])
}

// outline is a tree as a list of start tags, texts and end tags.
type outline struct {
	parts    []string
	text     strings.Builder
	midLine  bool
	listings int // open elements in which all white space counts
}

const space = " \t\n\f\r"

func (o *outline) addText(text string) {
	if !o.midLine && o.listings == 0 {
		text = strings.TrimLeft(text, space)
	}
	o.midLine = o.midLine || text != ""
	o.text.WriteString(text)
}

func (o *outline) addTag(tag string, is dom.Trait) {
	if o.text.Len() > 0 {
		o.parts = append(o.parts, "text "+o.text.String())
		o.text.Reset()
	}
	o.parts = append(o.parts, tag)
	o.midLine = o.midLine && is&dom.Block == 0
}

func (o *outline) addElement(name string, is dom.Trait, attrs []string, addContent func()) {
	name = strings.ToLower(name)
	slices.Sort(attrs)
	o.addTag("<"+name+strings.Join(attrs, "")+">", is)
	keepsSpace := is&(dom.Code|dom.Raw) != 0
	if keepsSpace {
		o.listings++
	}
	addContent()
	if keepsSpace {
		o.listings--
	}
	o.addTag("</"+name+">", is)
}

func attribute(key, value string) string { return fmt.Sprintf(" %s=%q", strings.ToLower(key), value) }

var lineFeeds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// decoded finishes a text that dom leaves as the page has it.
func decoded(text *dom.Node) string {
	switch parent := text.Parent.Tag; {
	case text.Is&dom.Raw == 0:
	case parent == atom.Title:
		return html.UnescapeString(text.Data)
	case parent == atom.Script, parent == atom.Style:
		return lineFeeds.Replace(text.Data)
	}
	return text.Data
}

func (o *outline) addOurs(n *dom.Node) {
	if n.IsText() {
		o.addText(decoded(n))
		return
	}
	var attrs []string
	for key := range n.RawAttrs() {
		attrs = append(attrs, attribute(key, n.Attr(key)))
	}
	o.addElement(n.Data, n.Is, attrs, func() {
		for c := range n.Children() {
			o.addOurs(c)
		}
	})
}

func (o *outline) addTheirs(n *html.Node) {
	switch n.Type {
	case html.DocumentNode:
		o.addTheirChildren(n)
	case html.TextNode:
		if !holdsNoText(n.Parent) || strings.Trim(n.Data, space) != "" {
			o.addText(n.Data)
		}
	case html.ElementNode:
		var attrs []string
		for _, a := range n.Attr {
			if a.Namespace != "" {
				a.Key = a.Namespace + ":" + a.Key
			}
			attrs = append(attrs, attribute(a.Key, a.Val))
		}
		var is dom.Trait
		if n.Namespace == "" {
			is = dom.TraitsOf(n.DataAtom)
		}
		o.addElement(n.Data, is, attrs, func() {
			if n.Namespace != "svg" {
				o.addTheirChildren(n)
			}
		})
	}
}

func holdsNoText(n *html.Node) bool {
	return n.Namespace == "" && slices.Contains([]atom.Atom{atom.Html, atom.Head, atom.Frameset}, n.DataAtom)
}

func (o *outline) addTheirChildren(n *html.Node) {
	for c := range n.ChildNodes() {
		if c.DataAtom == atom.Frameset && n.Parent.Type == html.DocumentNode {
			o.addElement("body", dom.Block, nil, func() { o.addFrames(c) })
			return
		}
		o.addTheirs(c)
	}
}

// addFrames adds a page's frameset and the noframes elements after it.
func (o *outline) addFrames(first *html.Node) {
	for n := first; n != nil; n = n.NextSibling {
		if n.DataAtom == atom.Frameset || n.DataAtom == atom.Noframes {
			o.addTheirs(n)
		} else {
			o.addFrames(n.FirstChild)
		}
	}
}
