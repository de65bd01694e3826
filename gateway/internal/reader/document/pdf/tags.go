package pdf

import (
	"encoding/binary"
	"math"

	"porthole/internal/reader/document/pdf/table"
)

// Past these, the rest of a page's tag tree is ignored.
const (
	maxTags     = 50_000
	maxTagDepth = 40
)

// tagReader walks the part of the tag tree that is on one page.
type tagReader struct {
	*instance
	left   int
	tables []table.Tagged
}

func (in *instance) taggedTables(page uint64) []table.Tagged {
	tree := in.call("FPDF_StructTree_GetForPage", page)
	if tree == 0 {
		return nil
	}
	r := tagReader{instance: in, left: maxTags}
	for i := range in.number("FPDF_StructTree_CountChildren", tree) {
		r.walk(in.call("FPDF_StructTree_GetChildAtIndex", tree, uint64(i)), 0, nil)
	}
	in.call("FPDF_StructTree_Close", tree)
	return r.tables
}

// children calls visit for each of an element's, with 0 for one that has no content on this page.
func (r *tagReader) children(element uint64, visit func(child uint64)) {
	for i := range r.number("FPDF_StructElement_CountChildren", element) {
		visit(r.call("FPDF_StructElement_GetChildAtIndex", element, uint64(i)))
	}
}

// walk adds rows and cells to the table that is open.
func (r *tagReader) walk(element uint64, depth int, open *table.Tagged) {
	if r.left--; element == 0 || r.left < 0 || depth > maxTagDepth {
		return
	}
	switch kind := r.text("FPDF_StructElement_GetType", element); {
	case kind == "Table":
		var t table.Tagged
		r.children(element, func(child uint64) { r.walk(child, depth+1, &t) })
		r.tables = append(r.tables, t)
		return
	case kind == "TR" && open != nil:
		*open = append(*open, nil)
		r.children(element, func(child uint64) {
			c := table.TaggedCell{Rows: 1, Columns: 1}
			if child != 0 {
				c.Header = r.text("FPDF_StructElement_GetType", child) == "TH"
				c.Rows, c.Columns = r.spans(child)
				r.gather(child, depth, &c)
			}
			(*open)[len(*open)-1] = append((*open)[len(*open)-1], c)
		})
		return
	case kind == "P":
		return
	}
	r.children(element, func(child uint64) { r.walk(child, depth+1, open) })
}

// gather adds the ids of all the content below an element.
func (r *tagReader) gather(element uint64, depth int, c *table.TaggedCell) {
	if r.left--; r.left < 0 || depth > maxTagDepth {
		return
	}
	for i := range r.number("FPDF_StructElement_CountChildren", element) {
		if child := r.call("FPDF_StructElement_GetChildAtIndex", element, uint64(i)); child != 0 {
			r.gather(child, depth+1, c)
		} else if id := r.number("FPDF_StructElement_GetChildMarkedContentID", element, uint64(i)); id >= 0 {
			c.Tags = append(c.Tags, int32(id))
		}
	}
}

func (r *tagReader) spans(element uint64) (rows, columns int) {
	rows, columns = 1, 1
	for i := range r.number("FPDF_StructElement_GetAttributeCount", element) {
		attributes := r.call("FPDF_StructElement_GetAttributeAtIndex", element, uint64(i))
		rows, columns = max(rows, r.count(attributes, "RowSpan")), max(columns, r.count(attributes, "ColSpan"))
	}
	return rows, columns
}

// count is the value of an attribute, or 0.
func (r *tagReader) count(attributes uint64, name string) int {
	r.memory.Write(uint32(r.scratch), append([]byte(name), 0))
	value := r.call("FPDF_StructElement_Attr_GetValue", attributes, r.scratch)
	if value == 0 || r.number("FPDF_StructElement_Attr_GetNumberValue", value, r.scratch) == 0 {
		return 0
	}
	return int(min(math.Float32frombits(binary.LittleEndian.Uint32(r.written(4))), maxTags))
}
