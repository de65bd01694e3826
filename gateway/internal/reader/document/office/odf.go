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
	w          *blocks.Writer
	styles     map[string]*xmltree.Node
	listStyles map[string]*xmltree.Node
	lastNumber map[string]int // of the latest list in each style, for one that continues it
	notes      footnotes
}

// OpenDocument converts a text, a spreadsheet or a presentation; format is its ending.
func OpenDocument(body []byte, format string, l limits.Limits) (*content.Document, error) {
	const manifest = "META-INF/manifest.xml"
	file := bundle.Open(body, format, l)
	if file.Has(manifest) && bytes.Contains(file.Read(manifest), []byte("encryption-data")) {
		return nil, limits.Locked(format)
	}
	r := &odfReader{w: blocks.New(l), styles: map[string]*xmltree.Node{}, listStyles: map[string]*xmltree.Node{}, lastNumber: map[string]int{}}
	r.readStyles(file.OptionalXML("styles.xml").Child("styles"))
	out := output{w: r.w}
	file.StreamXML("content.xml", func(root *xmltree.Node) {
		for part := range root.Consume() {
			switch part.Name {
			case "automatic-styles": // the format puts them before the body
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
		if style.Is("list-style") {
			r.listStyles[style.Attr("name")] = style
		} else {
			r.styles[style.Attr("name")] = style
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
		add(tableOf(r.rows(n))...)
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

// hides reports whether an element's style, or one that it inherits from, hides
// text. If none says, the answer is usual.
func (r *odfReader) hides(n *xmltree.Node, usual bool) bool {
	name := n.Attr("style-name")
	for i := 0; name != "" && i < maxStyleChain; i++ {
		if display := r.styles[name].Child("text-properties").Attr("display"); display != "" {
			return display == "none"
		}
		name = r.styles[name].Attr("parent-style-name")
	}
	return usual
}

func (r *odfReader) paragraph(n *xmltree.Node) []block {
	text := runs{hidden: r.hides(n, false)}
	r.inline(n, &text)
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

func (r *odfReader) inline(parent *xmltree.Node, out *runs) {
	const maxSpaces = 200
	for _, n := range parent.Nodes() {
		if r.hides(n, out.hidden) {
			continue
		}
		switch n.Name {
		case "":
			out.WriteString(layoutSpace.Replace(n.Data))
		case "s":
			out.WriteString(strings.Repeat(" ", min(number(n.Attr("c"), 1), maxSpaces)))
		case "tab":
			out.WriteByte('\t')
		case "line-break":
			out.WriteByte('\n')
		case "a":
			var label runs
			r.inline(n, &label)
			out.WriteString(link(label.String(), n.Attr("href")))
			out.floating = append(out.floating, label.floating...)
		case "note":
			out.WriteString(r.notes.add(r.blocks(n.Child("note-body"))))
		case "span":
			style := r.styles[n.Attr("style-name")].Child("text-properties")
			if strings.HasPrefix(style.Attr("text-position"), "super") && isExponent(n.Text()) {
				out.WriteByte('^')
			}
			outer := out.hidden
			out.hidden = false
			r.inline(n, out)
			out.hidden = outer
		case "frame", "custom-shape", "g":
			out.floating = append(out.floating, r.blocks(n)...)
		case "annotation", "ruby-text":
		default:
			r.inline(n, out)
		}
	}
}

func (r *odfReader) list(n *xmltree.Node, styleName string, depth int) (all []block) {
	styleName = cmp.Or(n.Attr("style-name"), styleName)
	var style *xmltree.Node
	for level := range r.listStyles[styleName].All("list-level-style-number") {
		if number(level.Attr("level"), 0) == depth+1 && level.Attr("num-format") != "" {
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
				inner[0] = asItem(inner[0], style, count, depth)
			}
			all = append(all, inner...)
		}
	}
	if depth == 0 {
		r.lastNumber[styleName] = count
	}
	return all
}

// asItem labels a list entry's first block; a nil style is a bullet.
func asItem(b block, style *xmltree.Node, count, depth int) block {
	if b.kind == heading || b.kind == table {
		return b
	}
	b.kind, b.level = item, depth
	if style != nil {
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
