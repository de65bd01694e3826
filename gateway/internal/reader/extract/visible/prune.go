// Package visible cuts a page down to what a person can read in it. Hidden
// text is where instructions to models are planted.
package visible

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/code"
	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/formula"
)

// Found says what Prune came across.
type Found struct {
	Tabs Tabs
	// Consent is set if the page showed a cookie notice.
	Consent bool
}

// maxDepth bounds a tree that shadow roots have deepened.
const maxDepth = 512

type pruner struct {
	Found
	controls
	sheet    sheet
	cascade  cascade
	rendered bool
	// grids counts the open elements that stand for tables.
	grids     int
	lastTable *dom.Node
	// marks is how far the raised numbers have counted.
	marks uint64
	// closed are the collapsed elements that were taken out and may yet be put back.
	closed []place
}

// Prune removes from the body all that is not shown, turns formulas into TeX
// and measures what is left. If the page is rendered, the browser has marked
// what its style sheets hide.
func Prune(doc *dom.Document, rendered bool) Found {
	p := pruner{controls: controls{targets: map[string]bool{}}, rendered: rendered}
	if !rendered {
		p.sheet, p.cascade = readSheets(doc)
	}
	p.children(doc.Body, 0)
	for i, at := range p.closed {
		if at.after != nil && at.after.Parent != nil { // it may have moved into new markup
			p.closed[i].parent = at.after.Parent
		}
	}
	p.reopenPanels()
	p.restoreHiddenPage(doc.Body)
	return p.Found
}

func (p *pruner) children(n *dom.Node, depth int) {
	for c := range n.Children() {
		if c.Is&(dom.Text|dom.Formula) != 0 {
			c.Measure()
			continue
		}
		stays := depth <= maxDepth && p.element(c, depth)
		if !stays {
			c.Remove()
		}
	}
	n.Measure()
}

// element prunes n and reports whether it stays.
func (p *pruner) element(n *dom.Node, depth int) bool {
	id, role, effect := p.inspect(n)
	switch {
	case effect == concealed:
		return false
	case effect == colourless:
		erase(n, !n.Has("style"), "color")
	case effect == sizeless:
		erase(n, !n.Has("style"), "font-size", "font:")
	case effect >= faded:
		if !p.opens(n) {
			p.closed = append(p.closed, place{n, n.Parent, n.Prev, depth})
			return false
		}
		n.Is |= dom.Panel
	}
	return p.content(n, depth, id, role)
}

// content prunes an element that is not hidden, and reports whether it stays.
func (p *pruner) content(n *dom.Node, depth int, id, role string) bool {
	if tex, display, ok := formula.Of(n); ok {
		n.First, n.Last, n.Tag, n.Data, n.Is = nil, nil, atom.Math, tex, dom.Formula
		if display {
			n.Is |= dom.Block
		}
		n.Measure()
		return tex != ""
	}
	if n.Tag == atom.Svg && n.IconLabel() != "" {
		n.First, n.Last = nil, nil
		return true
	}
	if isNeverText(n) {
		return false
	}
	for key, value := range n.RawAttrs() {
		p.note(key, value)
	}
	p.Tabs.note(n, role)
	if n.Is&dom.Field != 0 || n.Tag == atom.Iframe {
		n.First, n.Last = nil, nil
	}
	p.styled(n, depth, id, role)
	if isConsentNotice(n, id, role) {
		p.Consent = true
		return false
	}
	return true
}

// styled prunes an element's children, and gives it the markup that its look and role stand for.
func (p *pruner) styled(n *dom.Node, depth int, id, role string) {
	l := p.lookOf(n, id)
	isGrid := opensGrid(n, role, l.display)
	if isGrid {
		p.grids++
	} else if p.grids > 0 {
		retagInGrid(n, role, l.display)
	}
	sign := ""
	if n.Tag == atom.Td {
		sign = signOf(n)
	}
	p.children(n, depth+1)
	fillWithSign(n, sign)
	if isGrid {
		p.grids--
		gatherRows(n)
	}
	code.Recognise(n)
	if n.Is&dom.Table != 0 && n.Size > 0 {
		p.joinSplit(n)
	}
	p.express(n, &l)
}

// inspect reads an element's attributes in one pass.
func (p *pruner) inspect(n *dom.Node) (id, role string, effect visibility) {
	inline, scripted := unstyled, false
	for key, value := range n.RawAttrs() {
		switch key {
		case "id":
			id = value
		case "role":
			role = value
		case "hidden":
			effect = collapsed
		case "style":
			inline = visibilityOf(n.Attr(key))
		case "data-w-id", "data-aos", "data-framer-appear-id", "data-animate", "data-animation":
			scripted = true
		}
	}
	if inline > shown && (inline != faded || !scripted) {
		effect = max(effect, inline)
	}
	if !p.rendered && (n.Class != "" || id != "") {
		if styled := max(visibilityOfClasses(n.Class), p.sheet.visibilityOf(n, id)); styled == concealed || inline != shown {
			effect = max(effect, styled)
		}
	}
	if n.Tag == atom.Dialog && !n.Has("open") {
		effect = max(effect, collapsed)
	}
	return id, role, effect
}

// erase removes the text that inherits n's lack of size or colour, which the
// properties give back. If a style sheet took it, so may a descendant's class.
func erase(n *dom.Node, byClass bool, properties ...string) {
	for c := range n.Children() {
		if c.IsText() {
			c.Remove()
		} else if !dom.ContainsAny(strings.ToLower(c.Attr("style")), properties...) && (!byClass || c.Class == "") {
			erase(c, byClass, properties...)
		}
	}
}

// isNeverText reports whether an element never shows text of its own.
func isNeverText(n *dom.Node) bool {
	switch n.Tag {
	case atom.Script, atom.Style, atom.Template, atom.Noscript, atom.Title, atom.Meta, atom.Link, atom.Base, atom.Svg,
		atom.Noembed, atom.Noframes, atom.Object, atom.Embed, atom.Video, atom.Audio, atom.Canvas,
		atom.Datalist, atom.Rp, atom.Map:
		return true
	case atom.Input:
		return strings.EqualFold(n.Attr("type"), "hidden")
	case atom.I, atom.Span: // an icon font draws its word as a picture
		return dom.ContainsAny(n.Class, "material-icons", "material-symbols", "google-symbols")
	}
	return false
}
