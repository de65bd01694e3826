package sheet

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/symbol"
	"porthole/internal/reader/document/xmltree"
)

// font is the formatting that changes what a text says.
type font struct {
	blocks.Style
	face symbol.Font
}

// fontOf reads a font of the workbook, or the properties of a run, which replace its cell's font whole.
func fontOf(n *xmltree.Node) font {
	strike := n.Child("strike")
	return font{
		Style: blocks.Style{
			Struck: strike != nil && (strike.Attr("val") == "" || isTrue(strike.Attr("val"))),
			Script: blocks.ScriptNamed(n.Child("vertAlign").Attr("val")),
		},
		face: symbol.Named(n.Child("name").Attr("val") + n.Child("rFont").Attr("val")),
	}
}

func isTrue(value string) bool { return value == "1" || value == "true" }

// index reads a number that counts from 0, and is -1 for anything else.
func index(text string) int {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		return -1
	}
	return max(int(n), -1)
}

// at is the zero value beyond the list.
func at[T any](list []T, i int) (found T) {
	if i >= 0 && i < len(list) {
		return list[i]
	}
	return found
}

// cellStyle is what excelize leaves out of a cell's text, or gets wrong.
type cellStyle struct {
	font
	// duration is the number format, if it shows a length of time.
	duration string
}

func readStyles(root *xmltree.Node) (styles []cellStyle) {
	var fonts []font
	for n := range root.Child("fonts").All("font") {
		fonts = append(fonts, fontOf(n))
	}
	formats := map[string]string{"20": "h:mm", "21": "h:mm:ss", "45": "mm:ss", "46": "[h]:mm:ss"}
	for n := range root.Child("numFmts").All("numFmt") {
		formats[n.Attr("numFmtId")] = n.Attr("formatCode")
	}
	for n := range root.Child("cellXfs").All("xf") {
		styles = append(styles, cellStyle{at(fonts, index(n.Attr("fontId"))), durationFormat(formats[n.Attr("numFmtId")])})
	}
	return styles
}

// strikesByRule reports whether a conditional format strikes text.
func strikesByRule(styles *xmltree.Node) bool {
	for n := range styles.Child("dxfs").All("font") {
		if fontOf(n).Struck {
			return true
		}
	}
	return false
}

// run is a part of a text. Without a font of its own it has its cell's.
type run struct {
	text string
	font *font
}

// escape is how a workbook writes a character that XML cannot hold.
var escape = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

// runsOf is nil for a text that is all in its cell's font.
func runsOf(item *xmltree.Node) (runs []run) {
	if item.Child("r") == nil {
		return nil
	}
	for _, n := range item.Nodes() {
		if !n.Is("r") && !n.Is("t") {
			continue
		}
		r := run{text: escape.ReplaceAllStringFunc(cmp.Or(n.Child("t"), n).Text(), func(code string) string {
			c, _ := strconv.ParseInt(code[2:6], 16, 32) // the pattern allows nothing else
			return string(rune(c))
		})}
		if properties := n.Child("rPr"); properties != nil {
			r.font = new(fontOf(properties))
		}
		runs = append(runs, r)
	}
	return runs
}

func written(runs []run, ofCell font) string {
	var out blocks.Runs
	for _, r := range runs {
		f := cmp.Or(r.font, &ofCell)
		out.Add(f.face.Text(r.text), f.Style)
	}
	return out.String()
}
