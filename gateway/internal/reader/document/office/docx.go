package office

import (
	"cmp"
	"iter"
	"strings"

	"porthole/internal/reader/document/activex"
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
	w         *blocks.Writer
	// plain is the look of a paragraph before its style, and plainStyle the style of one that names none.
	plain      wordLook
	plainStyle string
	looks      map[styledKey]wordLook
	control    *control
	fields     []field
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
	r.w, r.looks, r.fields = blocks.New(l), map[styledKey]wordLook{}, make([]field, 1)
	r.readStyles(file.OptionalXML(part("styles")))
	r.lists = newNumbering(file.OptionalXML(part("numbering")))
	for _, kind := range []string{"footnote", "endnote"} {
		relations := file.Relations(part(kind + "s"))
		for note := range file.OptionalXML(part(kind + "s")).All(kind) {
			r.sources[kind+"Reference"+note.Attr("id")] = noteSource{note, relations}
		}
	}
	out := output{w: r.w}
	file.StreamXML(main, func(root *xmltree.Node) { r.read(root, out.add) })
	out.finish(r.notes)
	m := bundle.Metadata(file.OptionalXML("docProps/core.xml"))
	m.Title = cmp.Or(m.Title, out.title)
	return file.Document(out.w, m)
}

func (r *wordReader) readStyles(root *xmltree.Node) {
	r.plain = r.plain.with(root.Child("docDefaults", "rPrDefault", "rPr"))
	for style := range root.All("style") {
		id := style.Attr("styleId")
		if id != "" {
			r.styles[id] = style
		}
		if isDefault := style.Attr("default"); style.Attr("type") == "paragraph" && (isDefault == "1" || isDefault == "true") {
			r.plainStyle = id
		}
	}
}

func (r *wordReader) read(parent *xmltree.Node, add sink) {
	for n := range parent.Consume() {
		switch n.Name {
		case "p":
			add(r.paragraph(n)...)
		case "tbl":
			add(tableOf(r.w, r.rows(n))...)
		case "sdt":
			outer := r.control
			r.read(n, add)
			r.control = outer
		case "sdtPr":
			r.control = controlOf(n)
		case "oMathPara", "oMath":
			add(block{text: equation(n)})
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
	var text runs
	l := r.styled(r.plain, cmp.Or(styleID, r.plainStyle))
	l.dropCap = properties.Child("framePr").Attr("dropCap") != ""
	r.inline(p, l, &text)
	r.field().replaced = false // or a field that never ends would take the rest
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

func (r *wordReader) inline(parent *xmltree.Node, l wordLook, out *runs) {
	lineSize := r.firstSize(parent, l)
	for _, n := range parent.Nodes() {
		switch n.Name {
		case "t":
			r.characters(n.Text(), l.look, out)
		case "sym", "symEx":
			r.characters(wordSymbol(n), look{Style: l.Style}, out)
		case "r":
			if own := r.runLook(n, l); !own.hidden {
				if own.setsLine(n) {
					lineSize = own.size
				}
				r.inline(n, own.scripted(n, lineSize), out)
			} else if mark := n.Child("fldChar"); mark != nil {
				r.fieldMark(mark, own.look, &runs{})
			}
		case "tab", "ptab":
			out.mark("\t", l.look)
		case "br", "cr":
			out.mark("\n", l.look)
		case "noBreakHyphen":
			out.Add("-", l.Style)
		case "hyperlink":
			var label runs
			r.inline(n, l, &label)
			out.link(&label, r.relations[n.Attr("id")].Target)
		case "sdt":
			outer := r.control
			r.control = controlOf(n.Child("sdtPr"))
			r.inline(n.Child("sdtContent"), l, out)
			r.control = outer
		case "fldChar":
			r.fieldMark(n, l.look, out)
		case "instrText":
			r.field().instruction = append(r.field().instruction, n.Text()...)
		case "fldSimple":
			if n.First("t") == nil && n.First("sym") == nil {
				out.Add(drawnByField(n.Attr("instr")), l.Style)
			}
			r.inline(n, l, out)
		case "pPr", "rPr", "del", "moveFrom", "Fallback", "rt":
		default:
			r.object(n, l, out)
		}
	}
}

// object reads what a paragraph holds beside characters.
func (r *wordReader) object(n *xmltree.Node, l wordLook, out *runs) {
	switch n.Name {
	case "footnoteReference", "endnoteReference":
		out.mark(r.note(n.Name+n.Attr("id")), l.look)
	case "docPr":
		out.mark(picture(n.Attr("descr")), l.look)
	case "txbxContent":
		out.floating = append(out.floating, r.blocks(n)...)
	case "graphicData":
		out.floating = append(out.floating, graphic(r.file, r.relations, n)...)
		r.inline(n, l, out)
	case "oMathPara":
		for line := range n.All("oMath") {
			out.mark("\n"+equation(line)+"\n", l.look)
		}
	case "oMath":
		out.mark(equation(n), l.look)
	case "OLEObject":
		if strings.HasPrefix(n.Attr("ProgID"), "Equation.") {
			out.mark(unreadFormula, l.look)
		}
	case "control":
		out.mark(activex.Text(r.file, r.relations[n.Attr("id")].Target)+" ", l.look)
	default:
		r.inline(n, l, out)
	}
}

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

// rows keeps every cell of a table in its column.
func (r *wordReader) rows(table *xmltree.Node) iter.Seq[[]cell] {
	return func(yield func([]cell) bool) {
		for tr := range table.ConsumeAll("tr") {
			if tr.Child("trPr", "del") == nil && !yield(r.cells(tr, make([]cell, min(number(value(tr, "trPr", "gridBefore"), 0), maxSpan)))) {
				return
			}
		}
	}
}

// cells appends those of a row, or of a content control in it.
func (r *wordReader) cells(parent *xmltree.Node, row []cell) []cell {
	for _, n := range parent.Nodes() {
		switch n.Name {
		case "tc":
			place, merge := cell{content: r.blocks(n)}, n.Child("tcPr", "vMerge")
			place.continues = merge != nil && merge.Attr("val") != "restart"
			span := min(max(number(value(n, "tcPr", "gridSpan"), 1), 1), maxSpan)
			row = append(append(row, place), make([]cell, span-1)...)
		case "sdt":
			outer := r.control
			r.control = controlOf(n.Child("sdtPr"))
			row = r.cells(n, row)
			r.control = outer
		default:
			row = r.cells(n, row)
		}
	}
	return row
}
