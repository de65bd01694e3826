package office

import (
	"bytes"
	"cmp"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/xmltree"
	"porthole/internal/text/content"
)

type odfReader struct {
	file       *bundle.Bundle
	w          *blocks.Writer
	styles     map[string]*xmltree.Node
	listStyles map[string]*xmltree.Node
	fonts      map[string]string // families, by the names that styles use
	controls   map[string]string // what each control of a form shows, by its id
	lastNumber map[string]int    // of the latest list in each style, for one that continues it
	notes      footnotes
	look       look // of the cell or shape at hand
}

// OpenDocument converts a text, a spreadsheet or a presentation; format is its ending.
func OpenDocument(body []byte, format string, l limits.Limits) (*content.Document, error) {
	const manifest = "META-INF/manifest.xml"
	file := bundle.Open(body, format, l)
	if file.Has(manifest) && bytes.Contains(file.Read(manifest), []byte("encryption-data")) {
		return nil, limits.Locked(format)
	}
	r := &odfReader{file: file, w: blocks.New(l), styles: map[string]*xmltree.Node{}, listStyles: map[string]*xmltree.Node{}, lastNumber: map[string]int{}}
	r.fonts, r.controls = map[string]string{}, map[string]string{}
	common := file.OptionalXML("styles.xml")
	r.readStyles(common.Child("font-face-decls"))
	r.readStyles(common.Child("styles"))
	out := output{w: r.w}
	file.StreamXML("content.xml", func(root *xmltree.Node) {
		for part := range root.Consume() {
			switch part.Name {
			case "font-face-decls", "automatic-styles": // the format puts them before the body
				r.readStyles(part)
			case "body":
				r.readBody(part, out.add)
			}
		}
	})
	out.finish(r.notes)
	m := bundle.Metadata(file.OptionalXML("meta.xml"))
	m.Title = cmp.Or(m.Title, strings.TrimPrefix(out.title, "Slide 1: "))
	doc, err := file.Document(r.w, m)
	if err == nil {
		doc.Notes = r.w.Notes()
	}
	return doc, err
}

func (r *odfReader) readStyles(parent *xmltree.Node) {
	for _, style := range parent.Nodes() {
		switch name := style.Attr("name"); {
		case name == "":
		case style.Is("font-face"):
			r.fonts[name] = style.Attr("font-family")
		case style.Is("list-style"):
			r.listStyles[name] = style
		default:
			r.styles[name] = style
		}
	}
}

func (r *odfReader) readBody(body *xmltree.Node, add sink) {
	for n := range body.Consume() {
		switch n.Name {
		case "text":
			r.read(n, add)
		case "presentation":
			add(r.slides(n)...)
		case "spreadsheet":
			r.sheets(n)
		}
	}
}

func (r *odfReader) read(parent *xmltree.Node, add sink) {
	for n := range parent.Consume() {
		r.readElement(n, add)
	}
}

func (r *odfReader) readElement(n *xmltree.Node, add sink) {
	switch n.Name {
	case "p", "h":
		add(r.paragraph(n)...)
	case "list":
		add(r.list(n, "", 0)...)
	case "table":
		add(tableOf(r.w, r.table().rows(n))...)
	case "forms":
		r.readForms(n)
	case "control":
		add(block{text: r.controls[n.Attr("control")]})
	case "frame", "custom-shape", "rect", "ellipse":
		if tex := r.formula(n); tex != "" {
			add(block{text: tex})
			return
		}
		defer r.inherit(r.styled(look{}, n.Attr("style-name")))()
		r.read(n, add)
	case "desc":
		add(block{text: picture(n.Text())})
	case "tracked-changes", "annotation", "notes":
	case "section":
		if n.Attr("display") != "none" {
			r.read(n, add)
		}
	default:
		r.read(n, add)
	}
}

func (r *odfReader) blocks(parent *xmltree.Node) []block { return collect(r.read, parent) }

func (r *odfReader) block(n *xmltree.Node) []block { return collect(r.readElement, n) }

func (r *odfReader) paragraph(n *xmltree.Node) []block {
	var text runs
	r.inline(n, r.styled(r.look, n.Attr("style-name")), &text)
	b := block{text: text.String()}
	name := n.Attr("style-name")
	for i := 0; name != "" && b.kind == paragraph && i < maxStyleChain; i++ {
		b.kind, b.level = kindOfStyle(name)
		name = r.styles[name].Attr("parent-style-name")
	}
	if n.Is("h") {
		b.kind, b.level = heading, number(n.Attr("outline-level"), 1)
	}
	return append([]block{b}, text.floating...)
}

// layoutSpace is white space that only lays the XML out.
var layoutSpace = strings.NewReplacer("\n", " ", "\t", " ")

func (r *odfReader) inline(parent *xmltree.Node, inherited look, out *runs) {
	const maxSpaces = 200
	for _, n := range parent.Nodes() {
		l := r.styled(inherited, n.Attr("style-name"))
		if l.hidden {
			continue
		}
		switch n.Name {
		case "":
			out.text(layoutSpace.Replace(n.Data), l)
		case "s":
			out.Add(strings.Repeat(" ", min(number(n.Attr("c"), 1), maxSpaces)), l.Style)
		case "tab":
			out.mark("\t", l)
		case "line-break":
			out.mark("\n", l)
		case "a":
			var label runs
			r.inline(n, l, &label)
			out.link(&label, n.Attr("href"))
		case "note":
			out.mark(r.notes.add(r.blocks(n.Child("note-body"))), l)
		case "control":
			out.mark(r.controls[n.Attr("control")]+" ", l)
		case "fieldmark", "fieldmark-start":
			out.mark(fieldValue(n), l)
		case "content-control":
			if state := contentControl(n); state != "" {
				out.mark(state, l)
			} else {
				r.inline(n, l, out)
			}
		case "frame", "custom-shape", "g":
			if tex := r.formula(n); tex != "" {
				out.mark(tex, l)
			} else {
				out.floating = append(out.floating, r.block(n)...)
			}
		case "annotation", "ruby-text":
		default:
			r.inline(n, l, out)
		}
	}
}

func (r *odfReader) list(n *xmltree.Node, styleName string, depth int) (all []block) {
	styleName = cmp.Or(n.Attr("style-name"), styleName)
	var style *xmltree.Node
	for _, level := range r.listStyles[styleName].Nodes() {
		if number(level.Attr("level"), 0) == depth+1 {
			style = level
		}
	}
	count := number(style.Attr("start-value"), 1) - 1
	if depth == 0 && (n.Attr("continue-numbering") == "true" || n.Attr("continue-list") != "") {
		count = cmp.Or(r.lastNumber[styleName], count)
	}
	for _, entry := range n.Nodes() {
		labelled := !entry.Is("list-item")
		for _, c := range entry.Nodes() {
			if c.Is("list") {
				all = append(all, r.list(c, styleName, depth+1)...)
				continue
			}
			inner := r.block(c)
			if len(inner) > 0 && !labelled {
				count, labelled = number(entry.Attr("start-value"), count+1), true
				inner[0] = r.asItem(inner[0], style, count, depth)
			}
			all = append(all, inner...)
		}
	}
	if depth == 0 {
		r.lastNumber[styleName] = count
	}
	return all
}

// asItem labels a list entry's first block.
func (r *odfReader) asItem(b block, style *xmltree.Node, count, depth int) block {
	if b.kind == heading || b.kind == table {
		return b
	}
	b.kind, b.level = item, depth
	if style.Attr("num-format") == "" {
		font, _ := r.font(cmp.Or(style.Child("text-properties"), r.styles[style.Attr("style-name")].Child("text-properties")))
		b.label = bullet(font, style.Attr("bullet-char"))
	} else {
		b.label = style.Attr("num-prefix") + spell(count, style.Attr("num-format")) + cmp.Or(style.Attr("num-suffix"), ".")
	}
	return b
}

func (r *odfReader) slides(body *xmltree.Node) (all []block) {
	count := 0
	for page := range body.All("page") {
		var title string
		var shapes []block
		for _, shape := range page.Nodes() {
			switch class := shape.Attr("class"); {
			case class == "title" && title == "":
				title = blocks.OneLine(flatten(r.block(shape)))
			case class != "footer" && class != "date-time" && class != "page-number":
				shapes = append(shapes, r.block(shape)...)
			}
		}
		count++
		hidden := r.styles[page.Attr("style-name")].Child("drawing-page-properties").Attr("visibility") == "hidden"
		all = append(append(append(all, slideHeading(count, title, hidden)), shapes...), speakerNotes(r.blocks(page.Child("notes"))))
	}
	return all
}
