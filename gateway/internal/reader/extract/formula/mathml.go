package formula

import (
	"strings"
	"unicode/utf8"

	"porthole/internal/reader/extract/dom"
)

// translation is TeX being written from presentation MathML. Symbols stay in
// Unicode, which models read as well as their commands.
type translation struct{ strings.Builder }

// layout gives the TeX of elements with fixed arguments; a digit is a child.
func layout(name string) string {
	switch name {
	case "mfrac":
		return `\frac{0}{1}`
	case "mroot":
		return `\sqrt[1]{0}`
	case "msup":
		return `0^{1}`
	case "msub", "munder":
		return `0_{1}`
	case "msubsup", "munderover":
		return `0_{1}^{2}`
	case "mover":
		return `\overset{1}{0}`
	}
	return ""
}

func (t *translation) node(n *dom.Node) {
	if n.IsText() {
		t.symbols(strings.TrimSpace(n.Data))
		return
	}
	name := localName(n)
	if name == "mfrac" && n.Has("linethickness") && strings.Trim(n.Attr("linethickness"), "0.pxtem") == "" { // as in a binomial coefficient
		t.arrange(`{0 \atop 1}`, elements(n))
		return
	}
	if pattern := layout(name); pattern != "" {
		t.arrange(pattern, elements(n))
		return
	}
	switch name {
	case "annotation", "annotation-xml", "mphantom":
	case "mspace":
		t.WriteString(`\ `)
	case "msqrt":
		t.join(n, `\sqrt{`, "", "}")
	case "mtext":
		t.join(n, `\text{`, "", "}")
	case "mtable":
		t.join(n, `\begin{matrix}`, ` \\ `, `\end{matrix}`)
	case "mtr", "mlabeledtr":
		t.join(n, "", " & ", "")
	case "mfenced":
		t.join(n, fence(n, "open", "("), ",", fence(n, "close", ")"))
	case "mi":
		if utf8.RuneCountInString(strings.TrimSpace(n.Source())) > 1 {
			t.join(n, `\mathrm{`, "", "}")
			return
		}
		fallthrough
	default:
		t.join(n, "", "", "")
	}
}

func (t *translation) arrange(pattern string, children []*dom.Node) {
	if strings.HasPrefix(pattern, `\overset`) && len(children) == 2 {
		if command := accent(strings.TrimSpace(children[1].Source())); command != "" {
			pattern = command + "{0}"
		}
	}
	if pattern[0] == '0' && len(children) > 0 && children[0].First != children[0].Last { // a base of several parts
		pattern = "{0}" + pattern[1:]
	}
	t.fill(pattern, children, t.node)
}

// fill writes a pattern, with a part in the place of each digit.
func (t *translation) fill(pattern string, parts []*dom.Node, write func(*dom.Node)) {
	for _, c := range []byte(pattern) {
		if part := int(c - '0'); part > 2 {
			t.WriteByte(c)
		} else if part < len(parts) {
			write(parts[part])
		}
	}
}

func accent(mark string) string {
	switch mark {
	case "^", "ˆ":
		return `\hat`
	case "¯", "‾", "―":
		return `\overline`
	case "→", "\u20d7":
		return `\vec`
	case "~", "˜":
		return `\tilde`
	case "˙":
		return `\dot`
	}
	return ""
}

func (t *translation) join(n *dom.Node, opening, separator, closing string) {
	t.WriteString(opening)
	for i, c := range elements(n) {
		if i > 0 {
			t.WriteString(separator)
		}
		t.node(c)
	}
	t.WriteString(closing)
}

func (t *translation) symbols(s string) {
	for _, r := range s {
		switch {
		case r >= '\u2061' && r <= '\u2064': // invisible operators
		case r == '−':
			t.WriteByte('-')
		case strings.ContainsRune("{}%#&$_", r):
			t.WriteByte('\\')
			t.WriteRune(r)
		default:
			t.WriteRune(r)
		}
	}
}

func fence(n *dom.Node, side, usual string) string {
	mark, ok := n.Lookup(side)
	if !ok {
		return usual
	}
	var t translation
	t.symbols(mark)
	return t.String()
}

// elements lists the children other than white space.
func elements(n *dom.Node) []*dom.Node {
	var children []*dom.Node
	for c := range n.Children() {
		if !c.IsText() || strings.TrimSpace(c.Data) != "" {
			children = append(children, c)
		}
	}
	return children
}
