package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// phase says how far a page has come towards its body.
type phase uint8

const (
	beforeDoctype phase = iota
	beforeHead
	inHead
	afterHead
	bodyBegun
)

// beforeBody is false inside a template of the head, where the body's rules apply.
func (p *parser) beforeBody() bool { return p.phase < bodyBegun && len(p.open) == 1 }

// declaration handles a comment, a doctype or a processing instruction.
func (p *parser) declaration(s string) {
	const doctype = "<!doctype"
	isDoctype := strings.EqualFold(s[:min(len(s), len(doctype))], doctype)
	switch {
	case !isDoctype:
		p.listing = nil
		p.xml = p.xml || p.phase == beforeDoctype && strings.HasPrefix(s, "<?xml")
	case p.phase == beforeDoctype:
		p.doctype, p.phase = s, beforeHead
	}
}

// isQuirky reports whether the doctype is missing or old, so that a table does not
// end a paragraph. x/net/html has the list, and shows its verdict only in a tree.
func (p *parser) isQuirky() bool {
	if p.quirks == nil {
		root, err := html.Parse(strings.NewReader(p.doctype + "<p><table>"))
		p.quirks = new(err != nil || root.LastChild.LastChild.LastChild.DataAtom == atom.P)
	}
	return *p.quirks
}

// startInHead reports whether the tag is dealt with. If not, the body has begun.
func (p *parser) startInHead(t tag) (n *Node, done bool) {
	switch {
	case t.atom == atom.Html:
		p.phase = max(p.phase, beforeHead)
		p.addAttributes(p.doc.Root, t.attrs)
		p.xml = p.xml || t.has("xmlns:epub")
	case t.atom == atom.Head:
		if p.phase < inHead {
			p.addAttributes(p.doc.Head, t.attrs)
		}
		p.phase = max(p.phase, inHead)
	case t.is&metadata != 0 && (t.atom != atom.Noscript || p.phase < afterHead):
		p.phase = max(p.phase, inHead)
		n = p.insertAt(t, p.doc.Head, nil)
	default:
		p.beginBody()
		return nil, false
	}
	return n, true
}

func (p *parser) endInHead(t tag) {
	switch t.atom {
	case atom.Head:
		p.phase = afterHead
	case atom.Body, atom.Html, atom.Br:
		p.beginBody()
		p.endInBody(t)
	default:
		p.phase = max(p.phase, beforeHead)
	}
}

// textInHead returns the part of a text that begins the body.
func (p *parser) textInHead(s string) string {
	s = s[skipSpace(s, 0):]
	if s != "" {
		p.beginBody()
	}
	return s
}

func (p *parser) beginBody() { p.phase, p.noFrames = bodyBegun, false }

// beginFrames makes a frameset the body's only content, unless the body has shown some.
func (p *parser) beginFrames(t tag) *Node {
	if p.noFrames || p.templates > 0 {
		return nil
	}
	p.closeTo(1)
	body := p.doc.Body
	body.First, body.Last, body.attrs, body.Class = nil, nil, nil, ""
	p.top().mode = inFrames
	return p.insert(t)
}

func (p *parser) startInFrames(t tag) *Node {
	switch t.atom {
	case atom.Html:
		p.addAttributes(p.doc.Root, t.attrs)
	case atom.Noframes:
		return p.insert(t)
	case atom.Frameset, atom.Frame:
		if len(p.open) > 1 {
			return p.insert(t)
		}
	}
	return nil
}
