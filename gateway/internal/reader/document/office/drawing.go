package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/reader/document/bundle"
	"porthole/internal/reader/document/symbol"
	"porthole/internal/reader/document/xmltree"
)

// drawingLook lays the run properties of a slide, chart or diagram over l.
func drawingLook(l look, properties *xmltree.Node) look {
	if strike := properties.Attr("strike"); strike != "" {
		l.Struck = strike != "noStrike"
	}
	offset, isPercent := strings.CutSuffix(properties.Attr("baseline"), "%")
	if percent, err := strconv.ParseFloat(offset, 64); err == nil {
		if !isPercent {
			percent /= 1000
		}
		l.Script = script(percent, leastPercent)
	}
	if font := properties.Child("latin"); font != nil {
		l.font = symbol.Named(font.Attr("typeface"))
		l.highFont = l.font
	}
	if font := properties.Child("sym"); font != nil {
		l.privateFont = symbol.Named(font.Attr("typeface"))
	}
	return l
}

// drawingText reads a paragraph of a slide, chart or diagram.
func drawingText(p *xmltree.Node, inherited look, relations bundle.Relations) string {
	var out runs
	for _, n := range p.Nodes() {
		switch math := n.First("oMath"); {
		case math != nil:
			out.mark(equation(math), inherited)
		case n.Is("br"):
			out.mark("\n", inherited)
		case n.Is("r"), n.Is("fld"):
			text, l := n.Child("t").Text(), drawingLook(inherited, n.Child("rPr"))
			if target := n.Child("rPr", "hlinkClick"); target != nil {
				var label runs
				label.text(text, l)
				out.link(&label, relations[target.Attr("id")].Target)
			} else {
				out.text(text, l)
			}
		}
	}
	return out.String()
}

// textStyles are the lists of styles, one for each level, that a text inherits from; the nearest is first.
type textStyles []*xmltree.Node

// of gives what a paragraph's runs inherit, and the label of its bullet.
func (styles textStyles) of(properties *xmltree.Node, level int) (l look, label string) {
	name := "lvl" + strconv.Itoa(level+1) + "pPr"
	for _, list := range slices.Backward(styles) {
		l = drawingLook(l, list.Child(name, "defRPr"))
	}
	font, sign := properties.Child("buFont"), properties.Child("buChar")
	for _, list := range styles {
		font, sign = cmp.Or(font, list.Child(name, "buFont")), cmp.Or(sign, list.Child(name, "buChar"))
	}
	return l, bullet(symbol.Named(font.Attr("typeface")), sign.Attr("char"))
}

// autoNumber writes n in a scheme such as "alphaLcParenR".
func autoNumber(n int, scheme string) string {
	formats := map[string]string{"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
	format := formats[scheme[:min(len(scheme), len("alphaLc"))]]
	switch label := spell(n, format); {
	case format != "" && strings.HasSuffix(scheme, "ParenBoth"):
		return "(" + label + ")"
	case strings.HasSuffix(scheme, "ParenR"):
		return label + ")"
	default:
		return label + "."
	}
}
