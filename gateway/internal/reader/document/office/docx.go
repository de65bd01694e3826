package office

import (
	"cmp"
	"iter"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/xmltree"
	"porthole/internal/text/content"
)

// maxSpan is the most columns that a Word table can have.
const maxSpan = 63

type wordReader struct {
	file      *bundle.Bundle
	relations bundle.Relations
	styles    map[string]*xmltree.Node
	lists     *numbering
	sources   map[string]noteSource // by kind and id
	notes     footnotes
}

type noteSource struct {
	node      *xmltree.Node
	relations bundle.Relations
}

// DOCX converts a Word file as it reads with all tracked changes accepted.
func DOCX(body []byte, l limits.Limits) (*content.Document, error) {
	file := bundle.Open(body, "DOCX", l)
	main := file.Relations("").Find("officeDocument", "word/document.xml")
	r := &wordReader{file: file, relations: file.Relations(main), styles: map[string]*xmltree.Node{}, sources: map[string]noteSource{}}
	part := func(kind string) string { return r.relations.Find(kind, "word/"+kind+".xml") }
	for style := range file.OptionalXML(part("styles")).All("style") {
		r.styles[style.Attr("styleId")] = style
	}
	r.lists = newNumbering(file.OptionalXML(part("numbering")))
	for _, kind := range []string{"footnote", "endnote"} {
		relations := file.Relations(part(kind + "s"))
		for note := range file.OptionalXML(part(kind + "s")).All(kind) {
			r.sources[kind+"Reference"+note.Attr("id")] = noteSource{note, relations}
		}
	}
	out := output{w: blocks.New(l)}
	file.StreamXML(main, func(root *xmltree.Node) { r.read(root, out.add) })
	out.finish(r.notes)
	m := bundle.Metadata(file.OptionalXML("docProps/core.xml"))
	m.Title = cmp.Or(m.Title, out.title)
	return file.Document(out.w, m)
}

func (r *wordReader) read(parent *xmltree.Node, add sink) {
	for n := range parent.Consume() {
		switch n.Name {
		case "p":
			add(r.paragraph(n)...)
		case "tbl":
			add(tableOf(r.rows(n))...)
		case "del", "moveFrom", "Fallback":
		default:
			r.read(n, add)
		}
	}
}

func (r *wordReader) blocks(parent *xmltree.Node) []block { return collect(r.read, parent) }

// paragraph gives the paragraph and what floats beside it.
func (r *wordReader) paragraph(p *xmltree.Node) []block {
	properties := p.Child("pPr")
	styleID := value(properties, "pStyle")
	text := runs{hidden: r.hides(r.styles[styleID], false)}
	r.inline(p, &text)
	b := block{text: text.String()}
	outline, list, depth := value(properties, "outlineLvl"), value(properties, "numPr", "numId"), value(properties, "numPr", "ilvl")
	for i := 0; styleID != "" && i < maxStyleChain; i++ {
		style := r.styles[styleID]
		if b.kind == paragraph {
			b.kind, b.level = kindOfStyle(cmp.Or(value(style, "name"), styleID))
		}
		outline = cmp.Or(outline, value(style, "pPr", "outlineLvl"))
		list, depth = cmp.Or(list, value(style, "pPr", "numPr", "numId")), cmp.Or(depth, value(style, "pPr", "numPr", "ilvl"))
		styleID = value(style, "basedOn")
	}
	const bodyText = 9 // the outline level of what is no heading
	if level := number(outline, bodyText); level < bodyText && b.kind != heading {
		b.kind, b.level = heading, level+1
	}
	if list != "" && list != "0" && properties.Child("rPr", "del") == nil {
		level := min(number(depth, 0), blocks.MaxListDepth-1)
		b.label = r.lists.next(list, level)
		if b.kind != heading {
			b.kind, b.level = item, level
		}
	}
	return append([]block{b}, text.floating...)
}

func value(n *xmltree.Node, path ...string) string { return n.Child(path...).Attr("val") }

// runs is a paragraph's text in the making.
type runs struct {
	strings.Builder
	floating []block
	raised   bool
	hidden   bool // unless a run says otherwise
}

func (r *wordReader) inline(parent *xmltree.Node, out *runs) {
	for _, n := range parent.Nodes() {
		switch n.Name {
		case "t":
			out.WriteString(n.Text())
		case "r":
			r.run(n, out)
		case "tab", "ptab":
			out.WriteByte('\t')
		case "br", "cr":
			out.WriteByte('\n')
		case "noBreakHyphen":
			out.WriteByte('-')
		case "hyperlink":
			label := runs{hidden: out.hidden}
			r.inline(n, &label)
			out.WriteString(link(label.String(), r.relations[n.Attr("id")].Target))
		case "footnoteReference", "endnoteReference":
			out.WriteString(r.note(n.Name + n.Attr("id")))
		case "docPr":
			out.WriteString(picture(n.Attr("descr")))
		case "txbxContent":
			out.floating = append(out.floating, r.blocks(n)...)
		case "graphicData":
			out.floating = append(out.floating, graphic(r.file, r.relations, n)...)
			r.inline(n, out)
		case "oMath":
			out.WriteString("$" + formula(n) + "$")
		case "pPr", "rPr", "del", "moveFrom", "Fallback", "rt":
		default:
			r.inline(n, out)
		}
	}
}

func (r *wordReader) run(n *xmltree.Node, out *runs) {
	if r.hides(n, out.hidden) {
		return
	}
	raised := value(n, "rPr", "vertAlign") == "superscript"
	if raised && !out.raised && isExponent(n.Child("t").Text()) {
		out.WriteByte('^')
	}
	out.raised = raised
	r.inline(n, out)
}

// hides reports whether a run or a style, or one that it is based on, hides
// text. If none says, the answer is usual.
func (r *wordReader) hides(n *xmltree.Node, usual bool) bool {
	for i := 0; n != nil && i < maxStyleChain; i++ {
		if vanish := n.Child("rPr", "vanish"); vanish != nil {
			return vanish.Attr("val") != "0" && vanish.Attr("val") != "false"
		}
		n = r.styles[cmp.Or(value(n, "rPr", "rStyle"), value(n, "basedOn"))]
	}
	return usual
}

// isExponent tells the raised 5 of 10^5 from the "th" of a date.
func isExponent(text string) bool { return strings.TrimLeft(text, "0123456789-−+") != text }

func (r *wordReader) note(key string) (mark string) {
	source, ok := r.sources[key]
	if !ok {
		return ""
	}
	delete(r.sources, key) // a note cannot then refer to itself
	defer func(own bundle.Relations) { r.relations = own }(r.relations)
	r.relations = source.relations
	return r.notes.add(r.blocks(source.node))
}

// rows keeps every cell of a table in its column: the places that a merged cell covers stay empty.
func (r *wordReader) rows(table *xmltree.Node) iter.Seq[[][]block] {
	return func(yield func([][]block) bool) {
		for tr := range table.ConsumeAll("tr") {
			if tr.Child("trPr", "del") != nil {
				continue
			}
			row := make([][]block, min(number(value(tr, "trPr", "gridBefore"), 0), maxSpan))
			for tc := range tr.All("tc") {
				span := min(max(number(value(tc, "tcPr", "gridSpan"), 1), 1), maxSpan)
				row = append(append(row, r.blocks(tc)), make([][]block, span-1)...)
			}
			if !yield(row) {
				return
			}
		}
	}
}
