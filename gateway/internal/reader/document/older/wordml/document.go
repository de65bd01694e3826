// Package wordml builds a DOCX file from the stream of characters and marks that DOC and RTF both are.
package wordml

import (
	"fmt"
	"strings"

	"porthole/internal/reader/document/older/ooxml"
	"porthole/internal/text/content"
)

const namespaces = ` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="` + ooxml.RelationsSpace +
	`" xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing">`

// Document holds what its stories share.
type Document struct {
	content.Metadata
	styles, lists, listUses, notes strings.Builder
	links                          ooxml.Relations
	// labels are the list uses that were made for labels given as text.
	labels                        map[Level]int
	noteCount, objects, stateless int
}

// Style declares a paragraph style. Only its name counts: the reader of the older format applies its properties.
func (d *Document) Style(id, basedOn int, name string) {
	name, _, _ = strings.Cut(name, ",") // aliases follow
	fmt.Fprintf(&d.styles, `<w:style w:type="paragraph" w:styleId="%d"><w:name w:val="%s"/>%s</w:style>`,
		id, ooxml.Escape(name), ooxml.If(basedOn >= 0 && basedOn != id, value("basedOn", basedOn)))
}

func value(element string, val any) string {
	return "<w:" + element + ` w:val="` + ooxml.Escape(fmt.Sprint(val)) + `"/>`
}

// File ends the document, whose text is main.
func (d *Document) File(main *Story) ooxml.File {
	p := ooxml.New("word/document.xml", d.Metadata)
	p.Add("word/document.xml", "<w:document", namespaces, "<w:body>", main.end(), "</w:body></w:document>")
	p.Add("word/styles.xml", "<w:styles", namespaces, d.styles.String(), "</w:styles>")
	p.Add("word/numbering.xml", "<w:numbering", namespaces, d.lists.String(), d.listUses.String(), "</w:numbering>")
	p.Add("word/footnotes.xml", "<w:footnotes", namespaces, d.notes.String(), "</w:footnotes>")
	p.Add("word/_rels/document.xml.rels", d.links.XML())
	p.Add("word/_rels/footnotes.xml.rels", d.links.XML())
	file := ooxml.File{Body: p.Close()}
	if d.objects > 0 {
		file.Notes = []string{fmt.Sprintf("Equations and other embedded objects (%d) are not read; [Formula] or [Object] marks each place. A PDF version would show them.", d.objects)}
	}
	if d.stateless > 0 {
		file.Notes = append(file.Notes, fmt.Sprintf("The file does not hold the tick, choice or number of some fields (%d); each is shown as [?].", d.stateless))
	}
	return file
}
