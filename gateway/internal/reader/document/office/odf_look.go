package office

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/reader/document/symbol"
	"porthole/internal/reader/document/xmltree"
)

// styled lays a style, and those that it inherits from, over l.
func (r *odfReader) styled(l look, name string) look {
	if name == "" {
		return l
	}
	chain := make([]*xmltree.Node, 0, maxStyleChain)
	for style := r.styles[name]; style != nil && len(chain) < maxStyleChain; style = r.styles[style.Attr("parent-style-name")] {
		chain = append(chain, style)
	}
	for _, style := range slices.Backward(chain) {
		if properties := style.Child("text-properties"); properties != nil {
			l = r.with(l, properties)
		}
	}
	return l
}

func (r *odfReader) with(l look, properties *xmltree.Node) look {
	if display := properties.Attr("display"); display != "" {
		l.hidden = display == "none"
	}
	if style, kind := properties.Attr("text-line-through-style"), properties.Attr("text-line-through-type"); style != "" || kind != "" {
		l.Struck = style != "none" && kind != "none"
	}
	if position, _, _ := strings.Cut(properties.Attr("text-position"), " "); position != "" {
		percent, _ := strconv.ParseFloat(positionNames.Replace(position), 64) // what is no number is no offset
		l.Script = script(percent, leastPercent)
	}
	if font, named := r.font(properties); named {
		l.font, l.highFont = font, font
	}
	return l
}

var positionNames = strings.NewReplacer("super", "33", "sub", "-33", "%", "")

func (r *odfReader) font(properties *xmltree.Node) (font symbol.Font, named bool) {
	name := properties.Attr("font-name")
	family := cmp.Or(r.fonts[name], name, properties.Attr("font-family"))
	return symbol.Named(family), family != ""
}

// inherit makes l the look of the paragraphs that are read until restore is called.
func (r *odfReader) inherit(l look) (restore func()) {
	outer := r.look
	r.look = l
	return func() { r.look = outer }
}
