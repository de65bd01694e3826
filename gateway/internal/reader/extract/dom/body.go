package dom

import "golang.org/x/net/html/atom"

func (p *parser) startInBody(t tag) *Node {
	switch {
	case t.is&tablePart != 0:
		return p.startTablePart(t)
	case t.atom == atom.Frameset:
		return p.beginFrames(t)
	case t.atom == atom.Image:
		t = tagOf(atom.Img, t.attrs)
	}
	makesElement := p.makeRoom(t)
	if !makesElement {
		return nil
	}
	if t.is&unformatted == 0 {
		p.reopenFormatting()
	}
	if t.atom == atom.Svg || t.atom == atom.Math {
		p.startForeign(t, t.atom == atom.Svg)
		return nil
	}
	p.noFrames = p.noFrames || t.is&rulesOutFrames != 0 && !t.isHiddenInput()
	n := p.insert(t)
	switch {
	case t.is&formatting != 0:
		p.addFormatting(n)
	case t.atom == atom.Form && p.templates == 0:
		p.form = n
	case n.Is&Code != 0:
		p.listing = n
	}
	return n
}

// makeRoom closes the elements that a start tag ends, and reports whether the tag makes an element.
func (p *parser) makeRoom(t tag) bool {
	switch t.atom {
	case atom.Html, atom.Body:
		p.repeatRoot(t)
		return false
	case atom.Head, atom.Frame:
		return false
	case atom.Form:
		if p.form != nil && p.templates == 0 {
			return false
		}
	case atom.Select:
		at := p.find(atom.Select, scope)
		p.closeTo(at)
		return at == 0
	case atom.Input:
		p.closeTo(p.find(atom.Select, scope))
	case atom.Li:
		p.closeTo(p.find(atom.Li, itemScope))
	case atom.Dd, atom.Dt:
		p.closeTo(p.findClass(term, itemScope))
	case atom.Button:
		p.closeTo(p.find(atom.Button, scope))
	case atom.A:
		p.closeLink()
	case atom.Nobr:
		p.reopenFormatting()
		if p.find(atom.Nobr, scope) > 0 {
			p.endFormatting(t)
		}
	case atom.Table:
		if at := p.paragraph(); at > 0 && !p.isQuirky() {
			p.closeTo(at)
		}
	}
	if t.is&endsParagraph != 0 {
		p.closeTo(p.paragraph())
	}
	p.closeSibling(t)
	return true
}

// closeSibling ends the heading, option or annotation that the tag follows.
func (p *parser) closeSibling(t tag) {
	switch t.atom {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		if p.top().is&heading != 0 {
			p.pop()
		}
	case atom.Option:
		p.closeOptionalIn(atom.Select, atom.Optgroup)
		p.closeOption()
	case atom.Optgroup:
		p.closeOptionalIn(atom.Select, 0)
		p.closeOption()
	case atom.Hr:
		p.closeOptionalIn(atom.Select, 0)
	case atom.Rb, atom.Rtc:
		p.closeOptionalIn(atom.Ruby, 0)
	case atom.Rp, atom.Rt:
		p.closeOptionalIn(atom.Ruby, atom.Rtc)
	}
}

func (p *parser) closeOptionalIn(container, spared atom.Atom) {
	if p.top().is&optionalEnd != 0 && p.find(container, scope) > 0 {
		p.closeOptional(spared)
	}
}

func (p *parser) closeOption() {
	if p.top().tag == atom.Option {
		p.pop()
	}
}

// repeatRoot handles the start tag of the html or body, which are open already.
func (p *parser) repeatRoot(t tag) {
	switch {
	case p.templates > 0:
	case t.atom == atom.Html:
		p.addAttributes(p.doc.Root, t.attrs)
	default:
		p.addAttributes(p.doc.Body, t.attrs)
		p.noFrames = true
	}
}

func (p *parser) endInBody(t tag) {
	switch {
	case t.is&formatting != 0:
		p.endFormatting(t)
	case t.atom == atom.P:
		if p.paragraph() == 0 {
			p.start(tagOf(atom.P, nil))
		}
		p.closeTo(p.paragraph())
	case t.atom == atom.Br:
		p.start(tagOf(atom.Br, nil))
	case t.atom == atom.Li:
		p.closeTo(p.find(atom.Li, scope|listScope))
	case t.atom == atom.Form:
		p.endForm()
	case t.is&heading != 0:
		p.closeTo(p.findClass(heading, scope))
	case t.is&marker != 0:
		p.closeMarked(p.find(t.atom, scope))
	case t.is&(special|endsParagraph) != 0:
		p.closeTo(p.find(t.atom, scope))
	default:
		p.endInline(t)
	}
}

func (p *parser) endInline(t tag) {
	p.closeTo(p.search(special, func(l *level) bool { return l.is&foreign == 0 && l.node.Data == t.name }))
}

// endForm leaves open what was opened in the form.
func (p *parser) endForm() {
	at := p.find(atom.Form, scope)
	if p.templates > 0 {
		p.closeTo(at)
		return
	}
	if p.open[at].node == p.form {
		p.closeOptional(0)
		p.remove(at)
	}
	p.form = nil
}
