package dom

import "golang.org/x/net/html/atom"

// startInTable handles a start tag between a table's cells.
func (p *parser) startInTable(t tag) *Node {
	switch {
	case t.atom == atom.Table:
		at := p.find(atom.Table, tableScope)
		if at == 0 {
			return nil
		}
		p.closeTo(at)
		return p.startHTML(t)
	case t.atom == atom.Style, t.atom == atom.Script, t.atom == atom.Template, t.isHiddenInput():
		return p.insertAt(t, p.top().node, nil)
	case t.atom == atom.Form:
		if p.form == nil && p.templates == 0 {
			p.form = p.insertAt(t, p.top().node, nil)
			p.pop()
		}
		return nil
	}
	return p.startInBody(t)
}

// startTablePart closes and opens parts of a table until the tag fits.
func (p *parser) startTablePart(t tag) *Node {
	// As in x/net/html, a th does not end a caption.
	if mode := p.top().mode; mode == inBody || mode == inCaption && t.atom == atom.Th {
		return nil
	}
	for {
		at := p.findClass(tablePart|tableScope, 0)
		next := nextPart(p.top().mode, t.atom)
		switch {
		case next == t.atom:
			p.closeTo(at + 1)
			return p.insertAt(t, p.top().node, nil)
		case next != 0:
			p.closeTo(at + 1)
			p.insertAt(tagOf(next, nil), p.top().node, nil)
		case p.open[at].tag == atom.Template:
			return nil
		default:
			p.closePart(at)
		}
	}
}

// nextPart returns what to open in a mode on the way to a part of a table, or 0 if it does not belong there.
func nextPart(m mode, part atom.Atom) atom.Atom {
	isCell := part == atom.Td || part == atom.Th
	isInRows := isCell || part == atom.Tr
	switch {
	case m == inTable && isInRows:
		return atom.Tbody
	case m == inTable && part == atom.Col:
		return atom.Colgroup
	case m == inRows && isInRows:
		return atom.Tr
	case m == inTable, m == inRow && isCell, m == inColumns && part == atom.Col:
		return part
	}
	return 0
}

func (p *parser) endTablePart(t tag) {
	at := p.find(t.atom, tableScope)
	if at == 0 && t.atom == atom.Table && p.top().mode != inCell {
		// A template may hold rows without their table.
		at = p.findTemplatePart()
	}
	if at > 0 {
		p.closePart(at)
	}
}

// findTemplatePart returns the index of the part of a table that lies directly in the innermost template.
func (p *parser) findTemplatePart() int {
	at := p.find(atom.Template, 0) + 1
	if at < len(p.open) && p.open[at].is&tablePart != 0 {
		return at
	}
	return 0
}

// closePart closes a table or a part of one, and with a cell or caption the formatting in it.
func (p *parser) closePart(at int) {
	if mode := p.top().mode; mode == inCell || mode == inCaption {
		p.closeMarked(at)
	} else {
		p.closeTo(at)
	}
}

// closeColumns ends the open colgroup. It fails in a template of bare columns.
func (p *parser) closeColumns() bool {
	if p.top().tag != atom.Colgroup {
		return false
	}
	p.pop()
	return true
}

func (p *parser) startInColumns(t tag) *Node {
	switch t.atom {
	case atom.Col:
		return p.insert(t)
	case atom.Template, atom.Html:
		return p.startInBody(t)
	}
	closed := p.closeColumns()
	if !closed {
		return nil
	}
	return p.startHTML(t)
}

func (p *parser) endInColumns(t tag) {
	if t.atom == atom.Col {
		return
	}
	closed := p.closeColumns()
	if closed {
		p.end(t)
	}
}

// textInColumns returns the part of a text that ends a colgroup.
func (p *parser) textInColumns(s string) string {
	start := skipSpace(s, 0)
	p.addText(s[:start], p.top().node, nil)
	if start == len(s) {
		return ""
	}
	closed := p.closeColumns()
	if !closed {
		return ""
	}
	return s[start:]
}

// chooseTemplateMode lets a template's first element decide whether it holds a part of a table.
func (p *parser) chooseTemplateMode(t tag) {
	chosen := inBody
	switch {
	case t.is&metadata != 0 && t.atom != atom.Noscript:
		return
	case t.atom == atom.Td, t.atom == atom.Th:
		chosen = inRow
	case t.atom == atom.Tr:
		chosen = inRows
	case t.atom == atom.Col:
		chosen = inColumns
	case t.is&tablePart != 0:
		chosen = inTable
	}
	for at := p.find(atom.Template, 0); at < len(p.open); at++ {
		p.open[at].mode = chosen
	}
}
