package sheet

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/xmltree"
)

// formatting adds to a sheet's values what else a person sees: hidden rows and columns, merged cells and
// fonts. excelize tells of these only once it has loaded the whole sheet, so the XML is streamed here.
type formatting struct {
	styles    []cellStyle
	rich      map[int][]run // shared strings that have runs
	is1904    bool
	durations durations
	// controls are those of the sheet at hand.
	controls []*xmltree.Node
}

func (f *formatting) readStrings(part []byte) error {
	if !bytes.Contains(part, []byte("rPr")) {
		return nil
	}
	f.rich = map[int][]run{}
	return xmltree.Stream(part, math.MaxInt, func(root *xmltree.Node) {
		i := 0
		for item := range root.ConsumeAll("si") {
			if runs := runsOf(item); runs != nil {
				f.rich[i] = runs
			}
			i++
		}
	})
}

// matters spares a plain sheet its second reading.
func (f *formatting) matters(part []byte) bool {
	const maxSigns = 30 // more searches would take as long as the reading
	has := func(text string) bool { return bytes.Contains(part, []byte(text)) }
	signs := []string{`hidden="1"`, `hidden="t`, `ht="0"`, `width="0"`, "='", "mergeCell", "rPr", "controls>"}
	if len(f.rich) > 0 {
		signs = append(signs, `t="s"`)
	}
	timesMatter := f.is1904 || has("v>-")
	for i, style := range f.styles {
		if style.font != (font{}) || style.duration != "" && timesMatter {
			if i == 0 { // the style of a cell that names none
				return true
			}
			signs = append(signs, `s="`+strconv.Itoa(i)+`"`)
		}
	}
	return len(signs) > maxSigns || slices.ContainsFunc(signs, has)
}

func (f *formatting) apply(part []byte, s *blocks.Sheet) error {
	f.controls = nil
	if len(part) == 0 || !f.matters(part) {
		return nil
	}
	s.HiddenRows, s.HiddenColumns = map[int]bool{}, map[int]bool{}
	return xmltree.Stream(part, math.MaxInt, func(root *xmltree.Node) {
		for n := range root.Consume() {
			switch n.Name {
			case "cols":
				hideColumns(n, s)
			case "sheetData":
				f.rows(n, s)
			case "controls", "AlternateContent":
				f.controls = slices.CompactFunc(slices.AppendSeq(f.controls, n.All("control")), func(a, b *xmltree.Node) bool {
					return a.Attr("shapeId") == b.Attr("shapeId") // one and its fallback
				})
			case "mergeCells":
				for merge := range n.ConsumeAll("mergeCell") {
					s.Merges = append(s.Merges, area(merge.Attr("ref")))
				}
			}
		}
	})
}

func isHidden(n *xmltree.Node, size string) bool {
	return isTrue(n.Attr("hidden")) || n.Attr(size) == "0"
}

func hideColumns(columns *xmltree.Node, s *blocks.Sheet) {
	next := 0 // ranges are in order, so none is gone over twice
	for n := range columns.ConsumeAll("col") {
		if isHidden(n, "width") {
			for next = max(next, index(n.Attr("min"))-1); next < min(index(n.Attr("max")), excelize.MaxColumns); next++ {
				s.HiddenColumns[next] = true
			}
		}
	}
}

// area reads a range such as "B2:B4". One that cannot be read has no rows.
func area(reference string) blocks.Merge {
	first, last, _ := strings.Cut(strings.ReplaceAll(reference, "$", ""), ":")
	left, top, firstErr := excelize.CellNameToCoordinates(first)
	right, bottom, lastErr := excelize.CellNameToCoordinates(cmp.Or(last, first))
	if firstErr != nil || lastErr != nil {
		return blocks.Merge{}
	}
	return blocks.Merge{Row: top - 1, Column: left - 1, Rows: bottom - top + 1, Columns: right - left + 1}
}

func (f *formatting) rows(data *xmltree.Node, s *blocks.Sheet) {
	r := -1
	for row := range data.ConsumeAll("row") {
		if r++; index(row.Attr("r")) > 0 {
			r = index(row.Attr("r")) - 1
		}
		texts, c := at(s.Rows, r), -1
		if isHidden(row, "ht") {
			s.HiddenRows[r] = true
		}
		for cell := range row.ConsumeAll("c") {
			c++
			if name := cell.Attr("r"); name != "" {
				c = area(name).Column
			}
			if at(texts, c) != "" {
				texts[c] = f.cell(cell, texts[c])
			}
		}
	}
}

// cell corrects the text that excelize gave.
func (f *formatting) cell(n *xmltree.Node, text string) string {
	style := at(f.styles, max(0, index(n.Attr("s"))))
	var runs []run
	switch n.Attr("t") {
	case "s":
		runs = f.rich[index(n.Child("v").Text())]
	case "inlineStr":
		runs = runsOf(n.Child("is"))
	case "", "n":
		if style.duration != "" {
			text = cmp.Or(f.duration(n, style.duration), text)
		}
	}
	if runs == nil && style.font == (font{}) {
		return text
	} else if runs == nil {
		runs = []run{{text: text}}
	}
	return written(runs, style.font)
}

// duration is "" where excelize's text stands.
func (f *formatting) duration(n *xmltree.Node, code string) string {
	days, err := strconv.ParseFloat(n.Child("v").Text(), 64)
	if err != nil || days >= 0 && !f.is1904 || days == 0 && n.Child("f") != nil { // a formula's 0 may be a stand-in
		return ""
	}
	text, err := f.durations.format(days, code)
	if err != nil {
		return ""
	}
	return text
}
