package office

import (
	"cmp"
	"strings"

	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/xmltree"
)

// graphic gives the words and numbers of a chart or SmartArt diagram.
func graphic(file *bundle.Bundle, relations bundle.Relations, data *xmltree.Node) (all []block) {
	if reference := data.Child("chart"); reference != nil {
		return chart(file.OptionalXML(relations[reference.Attr("id")].Target))
	}
	if reference := data.Child("relIds"); reference != nil {
		for p := range file.OptionalXML(relations[reference.Attr("dm")].Target).All("p") {
			all = append(all, block{kind: item, text: drawingText(p, look{}, nil)})
		}
	}
	return all
}

func joined(n *xmltree.Node, name string) string {
	var out strings.Builder
	for t := range n.All(name) {
		out.WriteString(t.Text())
	}
	return out.String()
}

// chart is a table of the values that the chart last showed, a row for each series.
func chart(root *xmltree.Node) []block {
	const maxPoints = 1000 // more are a curve, whose numbers nobody reads
	var rows [][]string
	points := func(name string, source *xmltree.Node) []string {
		row := []string{name}
		for point := range cmp.Or(source.First("lvl"), source).All("pt") {
			if i := number(point.Attr("idx"), 0) + 1; i <= maxPoints {
				row = append(row, make([]string, max(0, i+1-len(row)))...)
				row[i] = point.Child("v").Text()
			}
		}
		return row
	}
	for series := range root.All("ser") {
		if x := series.Child("xVal"); x != nil || rows == nil {
			rows = append(rows, points("Series", cmp.Or(x, series.Child("cat"))))
		}
		rows = append(rows, points(joined(series.Child("tx"), "v"), cmp.Or(series.Child("val"), series.Child("yVal"))))
	}
	if rows == nil {
		return nil
	}
	var title []string
	for p := range root.Child("chart", "title").All("p") {
		title = append(title, drawingText(p, look{}, nil))
	}
	return []block{{text: "Chart: " + strings.Join(title, " ")}, {kind: table, rows: rows}}
}
