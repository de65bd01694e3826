package office

import (
	"cmp"
	"math"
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
	// shift and size are in half points. Moving the text makes a script, but is also done to whole lines and to a drop cap.
	shift, size float64
	dropCap     bool
}

// isOn reads a property that is on unless its value says otherwise.
func isOn(n *xmltree.Node) bool {
	v := n.Attr("val")
	return n != nil && v != "0" && v != "false" && v != "off"
}

// with lays run properties over the look.
func (l wordLook) with(properties *xmltree.Node) wordLook {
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
			l.shift = halfPoints(p)
		case "sz":
			l.size = halfPoints(p)
		case "rFonts":
			l.font, l.highFont = wordFont(p, "ascii", l.font), wordFont(p, "hAnsi", l.highFont)
		}
	}
	l.Struck = l.strike || l.doubleStrike
	return l
}

func halfPoints(n *xmltree.Node) float64 {
	number, inPoints := strings.CutSuffix(n.Attr("val"), "pt")
	length, _ := strconv.ParseFloat(number, 64) // what is no number is no length
	if math.IsNaN(length) {                     // which as a key would never be found again
		return 0
	} else if inPoints {
		return 2 * length
	}
	return length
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
	properties := run.Child("rPr")
	return r.styled(l, value(properties, "rStyle")).with(properties)
}

// setsLine reports whether a run has text that stands on the line.
func (l wordLook) setsLine(run *xmltree.Node) bool {
	return l.shift == 0 && l.Script == blocks.OnLine && !l.hidden && run.Child("t") != nil
}

// firstSize is that of the first text on the line among a node's runs.
func (r *wordReader) firstSize(parent *xmltree.Node, l wordLook) float64 {
	for _, n := range parent.Nodes() {
		if n.Name != "r" {
			continue
		}
		if own := r.runLook(n, l); own.setsLine(n) {
			return own.size
		}
	}
	return l.size
}

// scripted takes a short run that is moved for a script. A slight move only aligns it, unless its type is smaller than the line's.
func (l wordLook) scripted(run *xmltree.Node, lineSize float64) wordLook {
	const longest, defaultSize, smaller = 20, 20, 0.9
	least := 4.0
	if cmp.Or(l.size, defaultSize) <= smaller*cmp.Or(lineSize, defaultSize) {
		least = 1
	}
	if l.shift != 0 && l.Script == blocks.OnLine && !l.dropCap && utf8.RuneCountInString(run.Child("t").Text()) <= longest {
		l.Script = script(l.shift, least)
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
