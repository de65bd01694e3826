package dom

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// parser builds the tree by the rules of the HTML standard.
type parser struct {
	scanner
	stack
	doc *Document

	phase    phase
	doctype  string
	quirks   *bool    // what the doctype means, once asked
	xml      bool     // "<x/>" is an empty element, as in an EPUB
	noFrames bool     // the body has content, so a frameset is ignored
	form     *Node    // the form whose end tag has not come
	listing  *Node    // a pre, whose first line end is dropped
	drawings []*Node  // the svg elements
	active   []format // the formatting in force

	copiedNodes int // the copies made of formatting elements
	copies      int // the same, with long attributes counted as further ones
}

// run reads the source to its end.
func (p *parser) run() error {
	for p.pos < len(p.src) {
		if text := p.readText(); text != "" {
			p.text(text)
		}
		if p.pos < len(p.src) {
			p.markup()
		}
		if p.isTooLarge() {
			return ErrTooLarge
		}
	}
	for _, l := range p.open {
		l.node.Is &^= unclosed
	}
	for _, svg := range p.drawings {
		svg.First, svg.Last = nil, nil
	}
	return limitDepth(p.doc)
}

// A page may spend this many steps on finding the elements that its tags refer to.
const freeSteps, stepsPerByte = 50_000_000, 16

func (p *parser) isTooLarge() bool {
	tooManyNodes := p.doc.nodes.count > MaxNodes || p.copies > p.allowedCopies()
	tooManyAttributes := p.doc.attrs.count > 2*MaxNodes || len(p.attrs) > maxAttributes
	return tooManyNodes || tooManyAttributes || p.steps > freeSteps+stepsPerByte*len(p.src)
}

func (p *parser) markup() {
	rest := p.src[p.pos:]
	switch {
	case isLetter(rest[1]):
		if t, ok := p.readTag(); ok {
			p.start(t)
		}
	case rest[1] == '/' && isLetter(rest[2]):
		if t, ok := p.readTag(); ok {
			p.end(t)
		}
	case p.top().is&foreign != 0 && strings.HasPrefix(rest, cdataStart):
		p.text(p.readCDATA())
	default:
		p.declaration(p.readComment())
	}
}

// start handles a start tag.
func (p *parser) start(t tag) {
	if p.isForeign(t) {
		if !t.endsForeign() {
			p.startForeign(t, p.top().is&drawing != 0)
			return
		}
		p.closeForeign()
	}
	n := p.startHTML(t)
	isEmpty := t.selfClosing && p.xml
	switch {
	case TraitsOf(t.atom)&Raw != 0 && !isEmpty:
		p.rawText(n, p.readRaw(t.name))
	case isEmpty && n == p.top().node:
		p.end(t)
	}
}

// startHTML returns the element that the tag makes, or nil.
func (p *parser) startHTML(t tag) *Node {
	if p.beforeBody() {
		if n, done := p.startInHead(t); done {
			return n
		}
	}
	if p.top().mode == inTemplate {
		p.chooseTemplateMode(t)
	}
	switch p.top().mode {
	case inFrames:
		return p.startInFrames(t)
	case inColumns:
		return p.startInColumns(t)
	case inTable, inRows, inRow:
		return p.startInTable(t)
	}
	return p.startInBody(t)
}

// end handles an end tag.
func (p *parser) end(t tag) {
	if at := p.findForeign(t.name); at > 0 {
		p.closeTo(at)
		return
	}
	switch mode := p.top().mode; {
	case p.beforeBody():
		p.endInHead(t)
	case t.atom == atom.Template:
		p.closeMarked(p.find(atom.Template, 0))
	case mode == inTemplate:
	case mode == inFrames:
		p.closeTo(p.find(t.atom, special))
	case mode == inColumns:
		p.endInColumns(t)
	case t.is&(tablePart|tableGrid) != 0:
		p.endTablePart(t)
	default:
		p.endInBody(t)
	}
}

// text handles a run of text whose character references are not yet decoded.
func (p *parser) text(s string) {
	s = p.lineFeeds(s)
	if strings.IndexByte(s, '&') >= 0 {
		s = html.UnescapeString(s)
	}
	if p.top().is&(foreign|holdsHTML|holdsText) == foreign {
		p.noFrames = p.noFrames || !isBlank(strings.ReplaceAll(s, "\x00", ""))
		p.addText(p.markNULs(s), p.top().node, nil)
		return
	}
	switch {
	case p.top().mode == inFrames:
		return
	case p.beforeBody():
		s = p.textInHead(s)
	case p.top().mode == inColumns:
		s = p.textInColumns(s)
	case p.top().node == p.listing && p.listing.First == nil:
		s = withoutFirstLineEnd(s)
	}
	if p.hasNUL {
		s = strings.ReplaceAll(s, "\x00", "")
	}
	if s == "" || p.top().is&tableGrid != 0 && isBlank(s) {
		p.addText(s, p.top().node, nil)
		return
	}
	p.noFrames = p.noFrames || !isBlank(s)
	p.reopenFormatting()
	parent, before := p.place(len(p.open) - 1)
	p.addText(s, parent, before)
}

// addText leaves out the white space that follows the start or end of a block.
func (p *parser) addText(s string, parent, before *Node) {
	beside := parent.Last
	if before != nil {
		beside = before.Prev
	}
	if beside == nil {
		beside = parent
	}
	startsLine := beside.Is&Block != 0 && !p.top().verbatim
	if s == "" || startsLine && isBlank(s) {
		return
	}
	parent.Insert(p.doc.Text(s), before)
}

// rawText gives an element, unless it was ignored, its content and closes it.
func (p *parser) rawText(n *Node, s string) {
	if n == nil {
		return
	}
	if n.Tag != atom.Script && n.Tag != atom.Style { // which are large, and never shown
		s = p.lineFeeds(s)
	}
	switch {
	case n.Tag == atom.Textarea:
		s = withoutFirstLineEnd(html.UnescapeString(s))
	case n.Tag == atom.Plaintext && s != "":
		p.reopenFormatting()
	}
	content := p.doc.Text(s)
	content.Is |= Raw
	p.top().node.Insert(content, nil)
	p.pop()
}

func withoutFirstLineEnd(s string) string {
	return strings.TrimPrefix(strings.TrimPrefix(s, "\r"), "\n")
}

// insert puts the tag's element where content now goes.
func (p *parser) insert(t tag) *Node {
	parent, before := p.place(len(p.open) - 1)
	return p.insertAt(t, parent, before)
}

// insertAt makes the tag's element, and opens it unless it is void.
func (p *parser) insertAt(t tag, parent, before *Node) *Node {
	n := p.doc.nodes.next()
	n.Tag, n.Data = t.atom, t.name
	if t.is&foreign == 0 {
		n.Is = TraitsOf(t.atom)
	}
	p.addAttributes(n, t.attrs)
	parent.Insert(n, before)
	if t.is&metadata != 0 && !p.top().drawn {
		p.doc.Meta = append(p.doc.Meta, n)
	}
	if t.is&void == 0 {
		p.push(n, t.is)
	}
	if t.is&marker != 0 {
		p.active = append(p.active, format{})
	}
	return n
}

// addAttributes gives an element those of the attributes that it does not have yet.
func (p *parser) addAttributes(n *Node, attrs []attribute) {
	for _, a := range attrs {
		last := &n.attrs
		for *last != nil && (*last).key != a.key {
			last = &(*last).next
			p.steps++
		}
		if *last != nil {
			continue
		}
		*last = p.doc.attrs.next()
		**last = a
		if a.key == "class" {
			n.Class = unescapeAttribute(a.raw)
		}
	}
}
