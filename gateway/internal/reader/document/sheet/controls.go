package sheet

import (
	"cmp"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"porthole/internal/reader/document/activex"
	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/xmltree"
)

// addControls writes each check box, option button and drop-down into the cell that it is drawn over.
func (b *workbook) addControls(part string, s *blocks.Sheet) {
	added, relations := 0, b.file.Relations(part)
	for _, relation := range relations {
		if relation.Kind != "vmlDrawing" || !b.file.Has(relation.Target) {
			continue
		}
		drawing, _ := xmltree.Parse(b.file.Read(relation.Target), math.MaxInt) // VML is often not well formed; what was read serves
		for shape, control := range b.paired(drawing) {
			text := b.control(shape, relations[control.Attr("id")], s.Name)
			r, c := anchor(shape.Child("ClientData", "Anchor").Text())
			if text == "" || r < 0 || c < 0 || r >= excelize.TotalRows || c >= excelize.MaxColumns {
				continue
			}
			if added += reach(&s.Rows, r, c); !b.w.Fits(added) {
				return
			}
			s.Rows[r][c] = strings.TrimSpace(s.Rows[r][c] + " " + text)
		}
	}
}

// paired yields the shapes that are no comments, each with its entry among the sheet's
// controls, if any. Excel names a shape by the entry's number; LibreOffice only keeps their order.
func (b *workbook) paired(drawing *xmltree.Node) iter.Seq2[*xmltree.Node, *xmltree.Node] {
	named := map[string]*xmltree.Node{}
	for _, control := range b.controls {
		named["_x0000_s"+control.Attr("shapeId")] = control
	}
	return func(yield func(shape, control *xmltree.Node) bool) {
		i := 0
		for shape := range drawing.All("shape") {
			if kind := shape.Child("ClientData").Attr("ObjectType"); kind == "" || kind == "Note" {
				continue
			}
			control := at(b.controls, i)
			if id := cmp.Or(shape.Attr("spid"), shape.Attr("id")); strings.HasPrefix(id, "_x0000_s") {
				control = named[id]
			}
			if i++; !yield(shape, control) {
				return
			}
		}
	}
}

// anchor gives the cell at a control's left edge, half way down. It lists a column and a row, each
// with an offset in pixels, for the top left and then for the bottom right.
func anchor(text string) (row, column int) {
	const rowHeight = 20
	parts := strings.Split(text, ",")
	if len(parts) != 8 {
		return -1, -1
	}
	y := func(i int) int { return index(parts[i])*rowHeight + min(index(parts[i+1]), rowHeight-1) }
	return (y(2) + y(6)) / 2 / rowHeight, index(parts[0])
}

func (b *workbook) control(shape *xmltree.Node, properties bundle.Relation, sheet string) string {
	data := shape.Child("ClientData")
	if strings.Contains(shape.Attr("style"), "visibility:hidden") {
		return ""
	}
	if properties.Kind == "control" {
		return activex.Text(b.file, properties.Target)
	}
	switch data.Attr("ObjectType") {
	case "Checkbox", "Radio":
		checked := index(data.Child("Checked").Text()) == 1 || b.file.OptionalXML(properties.Target).Attr("checked") == "Checked"
		return blocks.Tick(checked) + " " + blocks.OneLine(shape.Child("textbox").Text())
	case "Drop", "List":
		reference := strings.TrimSpace(data.Child("FmlaRange").Text())
		if reference == "" {
			return "" // the arrow of a filter or a validated cell
		}
		return cmp.Or(b.entry(sheet, reference, index(data.Child("Sel").Text())), blocks.NotChosen)
	}
	return ""
}

// entry is the nth cell, from 1, of a range or a name for one.
func (b *workbook) entry(sheet, reference string, n int) string {
	if n < 1 {
		return ""
	}
	for _, name := range b.book.GetDefinedName() {
		if name.Name == reference {
			reference = name.RefersTo
		}
	}
	if other, cells, found := strings.Cut(reference, "!"); found {
		sheet, reference = strings.Trim(other, "'"), cells
	}
	list := area(reference)
	name, _ := excelize.CoordinatesToCellName(list.Column+1, list.Row+n) // no name fails below
	text, err := b.book.GetCellValue(sheet, name)
	if err != nil || n > list.Rows {
		return "[entry " + strconv.Itoa(n) + " of a list]"
	}
	return text
}

// reach grows rows to hold a place, and counts the cells that it adds.
func reach(rows *[][]string, r, c int) (added int) {
	*rows = append(*rows, make([][]string, max(0, r+1-len(*rows)))...)
	added = max(0, c+1-len((*rows)[r]))
	(*rows)[r] = append((*rows)[r], make([]string, added)...)
	return added
}
