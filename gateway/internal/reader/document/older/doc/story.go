package doc

import (
	"porthole/internal/reader/document/older/codepage"
	"porthole/internal/reader/document/older/wordml"
)

// The characters that are marks.
const (
	dataMark       = 0x01
	cellMark       = 0x07
	shapeMark      = 0x08
	lineBreak      = 0x0B
	pageBreak      = 0x0C
	paragraphMark  = 0x0D
	columnBreak    = 0x0E
	fieldBegin     = 0x13
	fieldSeparator = 0x14
	fieldEnd       = 0x15
	hardHyphen     = 0x1E
	symbolMark     = '('
)

// story reads a stretch of paragraphs. Only the main one has notes and shapes.
func (r *reader) story(s span, isMain bool) *wordml.Story {
	out := r.out.NewStory()
	s.end = min(s.end, len(r.text))
	for at := s.start; at < s.end; at++ {
		if at == s.end-1 || r.endsParagraph(at) {
			r.addParagraph(out, span{s.start, at + 1}, isMain)
			s.start = at + 1
		}
	}
	return out
}

func (r *reader) endsParagraph(at int) bool {
	if r.text[at] == pageBreak { // which also ends a section
		_, _, end := r.propertiesAt(at, r.paragraphs)
		return end == at+1
	}
	return r.text[at] == paragraphMark || r.text[at] == cellMark
}

// paragraphAt gives the properties of the paragraph that ends at a mark, and those that its style gives to its characters.
func (r *reader) paragraphAt(mark int) (p paragraph, styled character) {
	const mayFollow = 3
	stored, changes, _ := r.propertiesAt(mark, r.paragraphs)
	p.Style = stored.U16(0)
	for _, s := range r.ancestry(p.Style) {
		r.applyToParagraph(&p, s.paragraph, 0)
		r.applyDirect(&styled, styled.Format, s.character)
	}
	r.applyToParagraph(&p, stored.From(2), mayFollow)
	r.applyToParagraph(&p, changes, mayFollow)
	if p.inTable {
		p.TableDepth = max(p.TableDepth, 1)
	}
	return p, styled
}

func (r *reader) addParagraph(out *wordml.Story, s span, isMain bool) {
	p, styled := r.paragraphAt(s.end - 1)
	var c character
	for at := s.start; at < s.end; {
		stored, changes, end := r.propertiesAt(at, r.characters)
		c, end = styled, min(end, s.end)
		r.applyToCharacter(&c, append(stored[:len(stored):len(stored)], changes...))
		r.addRun(out, span{at, end}, c, isMain)
		at = end
	}
	if p.endsRow {
		p.row.Deleted = c.Deleted
		out.EndRow(p.TableDepth, p.row)
		return
	}
	out.EndParagraph(p.Paragraph, c.Format)
	if p.TableDepth > 0 && (p.endsCell || r.text[s.end-1] == cellMark) {
		out.EndCell(p.TableDepth)
	}
}

// addRun adds characters of one format.
func (r *reader) addRun(out *wordml.Story, s span, c character, isMain bool) {
	for at := s.start; at < s.end; at++ {
		note, isNote := r.notes[at]
		unit := r.text[at]
		if unit >= ' ' && !isNote && (unit != symbolMark || c.symbol == nil) {
			continue
		}
		out.Text(codepage.Wide(r.text[s.start:at]), c.Format)
		s.start = at + 1
		switch {
		case isNote && isMain:
			out.Note(r.story(note, false), c.Format)
		case unit == shapeMark && isMain:
			r.addShape(out, at, c.Format)
		default:
			r.addMark(out, unit, c)
		}
	}
	out.Text(codepage.Wide(r.text[s.start:s.end]), c.Format)
}

func (r *reader) addMark(out *wordml.Story, mark uint16, c character) {
	switch mark {
	case '\t':
		out.Text("\t", c.Format)
	case lineBreak, pageBreak, columnBreak:
		out.Text("\n", c.Format)
	case hardHyphen:
		out.Text("-", c.Format)
	case symbolMark:
		out.Symbol(r.fontName(c.symbol.U16(0)), c.symbol.U16(2), c.Format)
	case fieldBegin:
		out.BeginField()
	case fieldSeparator:
		out.BeginResult(c.Format)
	case fieldEnd:
		out.EndField(c.Format)
	case dataMark:
		if c.special {
			r.addData(out, c)
		}
	}
}
