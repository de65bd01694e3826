package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/symbol"
	"porthole/internal/reader/document/xmltree"
)

// wordLook is a look with what Word needs to lay one style over another.
type wordLook struct {
	look
	strike, doubleStrike bool
	// shifted is a script made by moving the text, which is also done to whole lines and to a drop cap.
	shifted blocks.Script
	dropCap bool
}

// isOn reads a property that is on unless its value says otherwise.
func isOn(n *xmltree.Node) bool {
	v := n.Attr("val")
	return n != nil && v != "0" && v != "false" && v != "off"
}

// with lays run properties over the look.
func (l wordLook) with(properties *xmltree.Node) wordLook {
	const leastShift = 4 // half points
	for _, p := range properties.Nodes() {
		switch p.Name {
		case "vanish":
			l.hidden = isOn(p)
		case "strike":
			l.strike = isOn(p)
		case "dstrike":
			l.doubleStrike = isOn(p)
		case "vertAlign":
			l.Script = blocks.ScriptNamed(p.Attr("val"))
		case "position":
			offset, _ := strconv.ParseFloat(strings.TrimSuffix(p.Attr("val"), "pt"), 64) // what is no number is no offset
			l.shifted = script(offset, leastShift)
		case "rFonts":
			l.font, l.highFont = wordFont(p, "ascii", l.font), wordFont(p, "hAnsi", l.highFont)
		}
	}
	l.Struck = l.strike || l.doubleStrike
	return l
}

func wordFont(fonts *xmltree.Node, slot string, inherited symbol.Font) symbol.Font {
	if name := cmp.Or(fonts.Attr(slot+"Theme"), fonts.Attr(slot)); name != "" {
		return symbol.Named(name)
	}
	return inherited
}

// styled lays a style, and those that it is based on, over l.
func (r *wordReader) styled(l wordLook, id string) wordLook {
	if id == "" {
		return l
	}
	key := styledKey{l, id}
	if known, ok := r.looks[key]; ok {
		return known
	}
	var chain []*xmltree.Node
	for style := r.styles[id]; style != nil && len(chain) < maxStyleChain; style = r.styles[value(style, "basedOn")] {
		chain = append(chain, style)
	}
	l.strike = false
	for _, style := range slices.Backward(chain) {
		l = l.with(style.Child("rPr"))
	}
	l.strike = l.strike != key.under.strike // in a style it toggles
	r.looks[key] = l.with(nil)
	return r.looks[key]
}

type styledKey struct {
	under wordLook
	id    string
}

func (r *wordReader) runLook(run *xmltree.Node, l wordLook) wordLook {
	const longestShifted = 20
	properties := run.Child("rPr")
	l = r.styled(l, value(properties, "rStyle")).with(properties)
	if l.shifted != blocks.OnLine && l.Script == blocks.OnLine && !l.dropCap && utf8.RuneCountInString(run.Child("t").Text()) <= longestShifted {
		l.Script = l.shifted
	}
	return l
}

// wordSymbol reads a character that is given by its font and its code.
func wordSymbol(n *xmltree.Node) string {
	code, err := strconv.ParseInt(n.Attr("char"), 16, 32)
	if err != nil {
		return string(utf8.RuneError)
	}
	return string(symbol.Named(n.Attr("font")).Rune(rune(code)))
}
