package office

import (
	"cmp"
	"slices"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/xmltree"
	"porthole/internal/text/content"
)

// PPTX converts a PowerPoint file, a heading for each slide in the order shown.
func PPTX(body []byte, l limits.Limits) (*content.Document, error) {
	const main = "ppt/presentation.xml"
	file := bundle.Open(body, "PPTX", l)
	m := bundle.Metadata(file.OptionalXML("docProps/core.xml"))
	if m.Title == "PowerPoint Presentation" {
		m.Title = ""
	}
	relations := file.Relations(main)
	out := output{w: blocks.New(l)}
	count, layouts := 0, layouts{}
	for id := range file.XML(main).Child("sldIdLst").All("sldId") {
		part := relations[relationID(id)].Target
		root := file.XML(part)
		s := &slideReader{file: file, w: out.w, relations: file.Relations(part)}
		s.layout = layouts.read(file, s.relations.Find("slideLayout", ""))
		shapes := s.shapes(root.Child("cSld", "spTree"))
		count++
		if count == 1 {
			m.Title = cmp.Or(m.Title, s.title)
		}
		out.add(slideHeading(count, s.title, root.Attr("show") == "0" || root.Attr("show") == "false"))
		out.add(append(shapes, s.notes())...)
	}
	out.finish(nil)
	return file.Document(out.w, m)
}

// relationID is the "id" that has a prefix; the one without is something else.
func relationID(n *xmltree.Node) string {
	for _, a := range n.Attrs {
		if a.Name.Local == "id" && a.Name.Space != "" {
			return a.Value
		}
	}
	return ""
}

type slideReader struct {
	file      *bundle.Bundle
	relations bundle.Relations
	w         *blocks.Writer
	layout    *layout
	title     string
}

// shapes keeps the order of the file, which is the one that screen readers follow.
func (s *slideReader) shapes(parent *xmltree.Node) (all []block) {
	for _, n := range parent.Nodes() {
		switch n.Name {
		case "sp":
			all = append(all, s.shape(n)...)
		case "pic":
			all = append(all, block{text: picture(n.Child("nvPicPr", "cNvPr").Attr("descr"))})
		case "graphicFrame":
			data := n.Child("graphic", "graphicData")
			all = append(append(all, s.table(data.Child("tbl"))...), graphic(s.file, s.relations, data)...)
			if strings.HasPrefix(data.First("oleObj").Attr("progId"), "Equation.") {
				all = append(all, block{text: unreadFormula})
			}
		case "grpSp", "AlternateContent", "Choice":
			all = append(all, s.shapes(n)...)
		}
	}
	return all
}

func (s *slideReader) shape(n *xmltree.Node) []block {
	placeholder := n.Child("nvSpPr", "nvPr", "ph")
	role, styles := placeholder.Attr("type"), s.layout.styles(placeholder)
	switch {
	case role == "sldNum", role == "dt", role == "ftr", role == "hdr":
		return nil
	case (role == "title" || role == "ctrTitle") && s.title == "":
		s.title = blocks.OneLine(flatten(s.paragraphs(n.Child("txBody"), styles, false)))
		return nil
	}
	return s.paragraphs(n.Child("txBody"), styles, placeholder != nil && (role == "" || role == "body" || role == "obj"))
}

// paragraphs reads a text. In a slide's body, bullets are the default.
func (s *slideReader) paragraphs(body *xmltree.Node, styles textStyles, bulleted bool) (all []block) {
	styles = append(textStyles{body.Child("lstStyle")}, styles...)
	var count counts
	for p := range body.All("p") {
		properties := p.Child("pPr")
		level := min(number(properties.Attr("lvl"), 0), len(count)-1)
		inherited, bullet := styles.of(properties, level)
		b := block{text: drawingText(p, inherited, s.relations), level: level}
		if strings.TrimSpace(b.text) == "" {
			continue
		}
		clear(count[b.level+1:])
		if auto := properties.Child("buAutoNum"); auto != nil {
			b.kind, b.label = item, autoNumber(number(auto.Attr("startAt"), 1)+count[b.level], auto.Attr("type"))
			count[b.level]++
		} else {
			count[b.level] = 0
			if properties.Child("buChar") != nil || bulleted && properties.Child("buNone") == nil {
				b.kind, b.label = item, bullet
			}
		}
		all = append(all, b)
	}
	return all
}

func (s *slideReader) table(n *xmltree.Node) []block {
	var rows [][]cell
	for tr := range n.All("tr") {
		var row []cell
		for tc := range tr.All("tc") {
			row = append(row, cell{content: s.paragraphs(tc.Child("txBody"), nil, false), rows: number(tc.Attr("rowSpan"), 1), columns: number(tc.Attr("gridSpan"), 1)})
		}
		rows = append(rows, row)
	}
	return tableOf(s.w, slices.Values(rows))
}

func (s *slideReader) notes() block {
	part := s.relations.Find("notesSlide", "")
	if !s.file.Has(part) {
		return block{}
	}
	s.relations = s.file.Relations(part)
	var all []block
	for shape := range s.file.XML(part).All("sp") {
		if placeholder := shape.Child("nvSpPr", "nvPr", "ph"); placeholder == nil || placeholder.Attr("type") == "body" {
			all = append(all, s.paragraphs(shape.Child("txBody"), nil, false)...)
		}
	}
	return speakerNotes(all)
}
