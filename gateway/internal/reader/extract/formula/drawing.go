package formula

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// negation is the private character with which KaTeX strikes through the next sign.
const negation = "\ue020"

// drawing writes TeX for the HTML that KaTeX or MathJax lays a formula out with.
func (t *translation) drawing(n *dom.Node) {
	switch {
	case n.Data == negation:
		t.WriteString(`\not `)
	case n.IsText():
		t.symbols(strings.Trim(n.Data, "\u200b\r\n\t"))
	case n.Data == "mjx-c" && n.First == nil: // a style sheet draws the character that its class names
		digits, _, _ := strings.Cut(strings.TrimPrefix(n.Class, "mjx-c"), " ")
		if character, err := strconv.ParseInt(digits, 16, 32); err == nil {
			t.symbols(plainLetter(rune(character)))
		}
	case n.Tag == atom.Svg, isPart(n, "mjx-surd"):
	case n.HasClass("mfrac"), n.HasClass("msupsub"), n.HasClass("op-limits"), n.HasClass("sqrt"), isClass(n, "accent"), isClass(n, "overline"):
		t.stacked(n)
	case isClass(n, "llap") && n.Line(2) == "/": // drawn over the sign before it
		t.WriteString("\u0338")
	case n.First != nil && n.First.Data == "mjx-over": // it comes before its base
		t.WriteString(`\overset{`)
		t.drawChildren(n.First)
		t.WriteString("}{")
		for c := n.First.Next; c != nil; c = c.Next {
			t.drawing(c)
		}
		t.WriteString("}")
	case n.HasClass("mtable"):
		t.matrix(n)
	case n.Data == "mjx-script":
		t.script(n)
	default:
		opening, closing := around(n)
		t.WriteString(opening)
		t.drawChildren(n)
		t.WriteString(closing)
	}
}

func (t *translation) drawChildren(n *dom.Node) {
	for c := range n.Children() {
		t.drawing(c)
	}
}

// isClass reports whether n has one of KaTeX's classes, to which later versions add a prefix.
func isClass(n *dom.Node, name string) bool { return n.HasClass(name) || n.HasClass("katex-"+name) }

// isPart reports whether n is a part of MathJax's, which version 2 names by class and later ones by tag.
func isPart(n *dom.Node, name string) bool { return n.Data == name || n.HasClass(name) }

// around gives the TeX that goes around a part of a MathJax drawing.
func around(n *dom.Node) (opening, closing string) {
	switch {
	case n.Data == "mjx-num", n.HasClass("mjx-numerator"):
		return `\frac{`, "}"
	case n.Data == "mjx-den", n.HasClass("mjx-denominator"):
		return "{", "}"
	case n.HasClass("mjx-sup"), isPart(n, "mjx-over"):
		return "^{", "}"
	case n.HasClass("mjx-sub"), isPart(n, "mjx-under"):
		return "_{", "}"
	case isPart(n, "mjx-msqrt"), n.Data == "mjx-sqrt" && n.Parent.Data == "mjx-mroot":
		return `\sqrt{`, "}"
	case isPart(n, "mjx-root"):
		return "{}^{", "}"
	case isPart(n, "mjx-mtable"):
		return `\begin{matrix}`, `\end{matrix}`
	case isPart(n, "mjx-mtr") && n.Next != nil:
		return "", ` \\ `
	case isPart(n, "mjx-mtd") && n.Next != nil:
		return "", " & "
	}
	return "", ""
}

// script writes MathJax's scripts: of two, the upper comes first.
func (t *translation) script(n *dom.Node) {
	opening := "^{"
	if n.Parent.Data == "mjx-msub" || n.Parent.Data == "mjx-munder" {
		opening = "_{"
	}
	t.WriteString(opening)
	for c := range n.Children() {
		if c.Data == "mjx-spacer" {
			t.WriteString("}_{")
		}
		t.drawing(c)
	}
	t.WriteString("}")
}

// plainLetter undoes the italics in which MathJax sets variables.
func plainLetter(r rune) string {
	switch {
	case r >= '𝐴' && r <= '𝑍':
		r += 'A' - '𝐴'
	case r >= '𝑎' && r <= '𝑧':
		r += 'a' - '𝑎'
	}
	return string(r)
}

// layers returns what KaTeX stacks in n, without rules and radical signs: from the bottom up, but a matrix's column from the top down.
func layers(n *dom.Node) []*dom.Node {
	stack := n.FindNear(func(c *dom.Node) bool { return c.HasClass("vlist") })
	if stack == nil {
		return nil
	}
	return slices.DeleteFunc(elements(stack), func(layer *dom.Node) bool {
		return layer.Last != nil && dom.ContainsAny(layer.Last.Class, "-line", "hide-tail", "fontsize-ensurer") || layer.HasClass("baseline-fix")
	})
}

// stacked writes one of KaTeX's vertical arrangements. In a pattern a digit is a layer.
func (t *translation) stacked(n *dom.Node) {
	if n.HasClass("sqrt") && n.First != nil && isClass(n.First, "root") {
		t.fill(`\sqrt[0]`, layers(n.First), t.drawing)
		t.fill(`{0}`, layers(n.Last), t.drawing)
		return
	}
	parts := layers(n)
	pattern := stackPattern(n, parts)
	if pattern == "" {
		t.drawChildren(n)
		return
	}
	t.fill(pattern, parts, t.drawing)
}

func stackPattern(n *dom.Node, parts []*dom.Node) string {
	switch count := len(parts); {
	case count == 1 && n.HasClass("sqrt"):
		return `\sqrt{0}`
	case count == 1 && isClass(n, "overline"):
		return `\overline{0}`
	case count == 1 && n.HasClass("msupsub") && n.First.HasClass("vlist-t2"): // it reaches below the line
		return `_{0}`
	case count == 1 && n.HasClass("msupsub"):
		return `^{0}`
	case count == 3 && n.HasClass("op-limits"):
		return `1_{0}^{2}`
	case count != 2:
		return ""
	case n.HasClass("mfrac") && len(elements(parts[0].Parent)) == 2: // no rule between them
		return `{1 \atop 0}`
	case n.HasClass("mfrac"):
		return `\frac{1}{0}`
	case n.HasClass("msupsub"):
		return `_{0}^{1}`
	case n.HasClass("op-limits") && parts[0].Last != nil && isClass(parts[0].Last, "sizing"):
		return `1_{0}`
	case n.HasClass("op-limits"):
		return `0^{1}`
	case isClass(n, "accent") && parts[1].FindTag(atom.Svg) != nil && parts[1].FindNear(func(c *dom.Node) bool { return isClass(c, "overlay") }) != nil:
		return `\vec{0}`
	}
	return `\overset{1}{0}`
}

// matrix writes KaTeX's array, which is stored column by column.
func (t *translation) matrix(n *dom.Node) {
	var rows [][]*dom.Node
	for column := range n.Children() {
		for y, cell := range layers(column) {
			if y == len(rows) {
				rows = append(rows, nil)
			}
			rows[y] = append(rows[y], cell)
		}
	}
	t.WriteString(`\begin{matrix}`)
	for y, row := range rows {
		if y > 0 {
			t.WriteString(` \\ `)
		}
		for x, cell := range row {
			if x > 0 {
				t.WriteString(" & ")
			}
			t.drawing(cell)
		}
	}
	t.WriteString(`\end{matrix}`)
}
