package office

import (
	"cmp"
	"strings"

	"porthole/internal/reader/document/xmltree"
)

// formula writes an Office equation in TeX's notation, since its characters
// alone would make 12 of one half.
func formula(n *xmltree.Node) string {
	group := func(before, name string) string {
		if inner := formula(n.Child(name)); inner != "" {
			return before + "{" + inner + "}"
		}
		return ""
	}
	each := func(name, separator string) string {
		var parts []string
		for part := range n.All(name) {
			parts = append(parts, formula(part))
		}
		return strings.Join(parts, separator)
	}
	switch {
	case n == nil:
		return ""
	case n.Is("t"):
		return n.Text()
	case n.Is("f"):
		return `\frac` + group("", "num") + group("", "den")
	case n.Is("sSup"), n.Is("sSub"), n.Is("sSubSup"):
		return formula(n.Child("e")) + group("_", "sub") + group("^", "sup")
	case n.Is("rad"):
		return `\sqrt` + strings.Replace("["+formula(n.Child("deg"))+"]", "[]", "", 1) + group("", "e")
	case n.Is("nary"):
		return cmp.Or(value(n, "naryPr", "chr"), "∫") + group("_", "sub") + group("^", "sup") + " " + formula(n.Child("e"))
	case n.Is("limLow"):
		return formula(n.Child("e")) + group("_", "lim")
	case n.Is("d"):
		return cmp.Or(value(n, "dPr", "begChr"), "(") + each("e", ", ") + cmp.Or(value(n, "dPr", "endChr"), ")")
	case n.Is("m"):
		return each("mr", ` \\ `)
	case n.Is("mr"):
		return each("e", " & ")
	case n.Is("eqArr"):
		return each("e", ` \\ `)
	}
	var out strings.Builder
	for _, c := range n.Nodes() {
		out.WriteString(formula(c))
	}
	return out.String()
}
