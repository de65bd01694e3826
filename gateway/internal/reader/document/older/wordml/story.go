package wordml

import (
	"fmt"
	"strings"

	"porthole/internal/reader/document/older/ooxml"
	"porthole/internal/reader/document/symbol"
)

// Format is the formatting of characters that changes what they say.
type Format struct {
	Hidden, Deleted, Struck, DoubleStruck bool
	// Script is as for ooxml.Script, and Raised is in half points above the line.
	Script, Raised int
	// Size is in half points, or 0 if it is not given.
	Size int
	Font string
}

func (f Format) xml() string {
	if f == (Format{}) {
		return ""
	}
	out := "<w:rPr>" + ooxml.If(f.Deleted, "<w:del/>") + ooxml.If(f.Struck, "<w:strike/>") + ooxml.If(f.DoubleStruck, "<w:dstrike/>") + ooxml.If(f.Hidden, "<w:vanish/>")
	if f.Font != "" {
		font := ooxml.Escape(f.Font)
		out += `<w:rFonts w:ascii="` + font + `" w:hAnsi="` + font + `"/>`
	}
	if f.Size != 0 {
		out += value("sz", f.Size)
	}
	if f.Raised != 0 {
		out += value("position", f.Raised)
	}
	if script := ooxml.Script(f.Script); script != "" {
		out += value("vertAlign", script)
	}
	return out + "</w:rPr>"
}

// Paragraph is what a paragraph's end mark says of it.
type Paragraph struct {
	Style int
	// Outline is a heading's level, from 1.
	Outline int
	// List is 0 outside one, and ListDepth counts from 0.
	List, ListDepth int
	// TableDepth is how many tables stand around it.
	TableDepth int
	DropCap    bool
}

// Story is a run of paragraphs and tables: the document's body, a note or a text box.
type Story struct {
	doc    *Document
	done   strings.Builder
	tables []*table
	fields []*field
	// runs are those of the paragraph at hand, and link the id of the hyperlink that is open in them.
	runs strings.Builder
	link string
	// text is the run at hand.
	text   strings.Builder
	format Format
}

// NewStory starts a story.
func (d *Document) NewStory() *Story { return &Story{doc: d} }

// Text adds characters, which may be tabs and line ends.
func (s *Story) Text(text string, f Format) {
	if f.Deleted || text == "" {
		return
	}
	if open := s.instructed(); open != nil {
		open.instruction.WriteString(text)
		return
	}
	if f.Font != s.format.Font && symbol.Named(f.Font) == symbol.None {
		f.Font = "" // which keeps the runs few and short
	}
	if f != s.format {
		s.flush()
	}
	s.format = f
	s.text.WriteString(text)
}

const openText = `<w:t xml:space="preserve">`

var breaks = strings.NewReplacer("\t", "</w:t><w:tab/>"+openText, "\n", "</w:t><w:br/>"+openText, "\u00ad", "")

func (s *Story) flush() {
	if text := s.text.String(); text != "" {
		s.text.Reset()
		s.run(openText+breaks.Replace(ooxml.Escape(text))+"</w:t>", s.format)
	}
}

func (s *Story) run(content string, f Format) {
	s.inline("<w:r>"+f.xml()+content+"</w:r>", f)
}

func (s *Story) inline(element string, f Format) {
	s.flush()
	link, shown := s.fieldResult()
	if f.Deleted || !shown {
		return
	}
	s.linkTo(link)
	s.runs.WriteString(element)
}

func (s *Story) linkTo(link string) {
	if link != s.link {
		s.runs.WriteString(ooxml.If(s.link != "", "</w:hyperlink>") + ooxml.If(link != "", `<w:hyperlink r:id="`+link+`">`))
		s.link = link
	}
}

// Symbol adds a character by its code in a font.
func (s *Story) Symbol(font string, code int, f Format) {
	s.run(fmt.Sprintf(`<w:sym w:font="%s" w:char="%04X"/>`, ooxml.Escape(font), code), f)
}

// Picture adds a picture's description.
func (s *Story) Picture(description string, f Format) {
	if description != "" {
		s.run(`<w:drawing><wp:inline><wp:docPr descr="`+ooxml.Escape(description)+`"/></wp:inline></w:drawing>`, f)
	}
}

// Object marks the place of something that another program draws, named as in "Equation.3".
func (s *Story) Object(class string, f Format) {
	if f.Deleted || f.Hidden {
		return
	}
	s.doc.objects++
	if strings.Contains(class, "Equation") || strings.Contains(class, "Math") {
		s.Text("[Formula]", Format{})
	} else {
		s.Text("[Object"+ooxml.If(class != "", ": "+class)+"]", Format{})
	}
}

// Math adds an equation that is already in Office's XML.
func (s *Story) Math(xml string, f Format) {
	if !f.Hidden {
		s.inline(xml, f)
	}
}

// Note adds the mark of a footnote or endnote, which it ends.
func (s *Story) Note(note *Story, f Format) {
	text := note.end()
	s.doc.noteCount++
	fmt.Fprintf(&s.doc.notes, `<w:footnote w:id="%d">%s</w:footnote>`, s.doc.noteCount, text)
	s.run(fmt.Sprintf(`<w:footnoteReference w:id="%d"/>`, s.doc.noteCount), Format{Hidden: f.Hidden, Deleted: f.Deleted})
}

// TextBox anchors a story here, and ends it.
func (s *Story) TextBox(box *Story, f Format) {
	s.run("<w:pict><w:txbxContent>"+box.end()+"</w:txbxContent></w:pict>", Format{Hidden: f.Hidden, Deleted: f.Deleted})
}

// HasText reports whether the paragraph at hand has begun.
func (s *Story) HasText() bool { return s.runs.Len()+s.text.Len() > 0 }

// EndParagraph takes the format of the paragraph's mark too, since that may be deleted.
func (s *Story) EndParagraph(p Paragraph, mark Format) {
	s.flush()
	s.linkTo("")
	out := s.container(p.TableDepth)
	out.WriteString("<w:p><w:pPr>" + value("pStyle", p.Style) + ooxml.If(p.DropCap, `<w:framePr w:dropCap="drop"/>`))
	if p.List != 0 {
		out.WriteString("<w:numPr>" + value("ilvl", p.ListDepth) + value("numId", p.List) + "</w:numPr>")
	}
	if p.Outline > 0 {
		out.WriteString(value("outlineLvl", p.Outline-1))
	}
	out.WriteString(Format{Hidden: mark.Hidden, Deleted: mark.Deleted}.xml() + "</w:pPr>" + s.runs.String() + "</w:p>")
	s.runs.Reset()
}

func (s *Story) end() string {
	if s.HasText() {
		s.EndParagraph(Paragraph{}, Format{})
	}
	return s.container(0).String()
}
