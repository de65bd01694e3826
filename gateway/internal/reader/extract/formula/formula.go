// Package formula turns MathML, KaTeX and MathJax markup into TeX.
package formula

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Of reports whether an element is a formula, and gives its TeX and whether it
// stands on its own line. A drawn copy of a formula whose source is elsewhere
// on the page has no TeX.
func Of(n *dom.Node) (tex string, display, ok bool) {
	switch {
	case n.Tag == atom.Script:
		if kind := n.Attr("type"); strings.HasPrefix(kind, "math/tex") {
			return tidy(n.Source()), strings.Contains(kind, "display"), true
		}
		return "", false, false
	case n.Tag == atom.Math, n.Data == "mjx-container", n.Data == "m:math", n.Data == "mml:math":
		return drawn(n)
	case n.Tag == atom.Img:
		tex, ok = pictured(n)
		return tex, false, ok
	case !dom.ContainsAny(n.Class, "ath", "atex"):
		return "", false, false
	}
	for class := range dom.Words(n.Class) {
		switch class {
		case "katex", "katex-display", "katex-html", "mwe-math-element":
			return drawn(n)
		case "MathJax_Preview":
			return "", false, true
		case "MathJax", "MathJax_Display", "MathJax_SVG", "MathJax_SVG_Display", "MathJax_CHTML", "MathJax_MathML":
			if sourceFollows(n) {
				return "", false, true
			}
			return drawn(n)
		case "math", "arithmatex", "math-container", "latex":
			return written(n)
		}
	}
	return "", false, false
}

// sourceFollows reports whether MathJax 2 left the formula's script after it.
func sourceFollows(n *dom.Node) bool {
	next := n.Next
	if next == nil {
		next = n.Parent.Next
	}
	for next != nil && next.IsText() {
		next = next.Next
	}
	return next != nil && next.Tag == atom.Script && strings.HasPrefix(next.Attr("type"), "math/tex")
}

// drawn reads a typeset formula: its TeX annotation if it has one, else its MathML.
func drawn(n *dom.Node) (tex string, display, ok bool) {
	isMath := func(c *dom.Node) bool { return !c.IsText() && localName(c) == "math" }
	var math *dom.Node
	// KaTeX puts the MathML before the drawing, and MathJax after it.
	for part, depth := n, 0; math == nil && part != nil && depth < 3; part, depth = lastElement(part), depth+1 {
		math = part.FindNear(isMath)
	}
	display = n.Attr("display") == "true" || dom.ContainsAny(n.Class, "-display", "_Display")
	if math == nil {
		return withoutMathML(n, display)
	}
	annotation := math.Find(func(c *dom.Node) bool {
		return localName(c) == "annotation" && strings.Contains(strings.ToLower(c.Attr("encoding")), "tex")
	})
	switch {
	case annotation != nil:
		tex = annotation.Source()
	case math.Attr("alttext") != "":
		tex = math.Attr("alttext")
	default:
		var out translation
		out.node(math)
		tex = out.String()
	}
	return tidy(tex), display || math.Attr("display") == "block", true
}

func lastElement(n *dom.Node) *dom.Node {
	if n.Last != nil && n.Last.IsText() {
		return n.Last.PrevElement()
	}
	return n.Last
}

// unreadable keeps the place of a formula that is only a drawing.
const unreadable = `\text{(a formula that the page gives only as a drawing)}`

// withoutMathML reads a typeset formula from an attribute that keeps its source, else from its layout.
func withoutMathML(n *dom.Node, display bool) (string, bool, bool) {
	if tex := sourceNear(n); tex != "" {
		return tex, display, true
	}
	if tex := FromMarkup(n.Attr("data-mathml")); tex != "" {
		return tex, display, true
	}
	if n.Data != "mjx-container" && n.FindNear(isLayout) == nil {
		return written(n)
	}
	var out translation
	out.drawChildren(n)
	if out.Len() == 0 && n.FindTag(atom.Svg) != nil {
		return cmp.Or(tidy(n.Attr("aria-label")), unreadable), display, true
	}
	return tidy(out.String()), display, true
}

// isLayout reports whether n is where a typesetter's own markup starts.
func isLayout(n *dom.Node) bool {
	return n.HasClass("katex-html") || isClass(n, "base") || n.HasClass("mjx-math") || n.HasClass("mrow") || n.Tag == atom.Svg
}

// FromMarkup translates MathML, such as MathJax 2 keeps in an attribute, to TeX.
func FromMarkup(mathML string) string {
	if mathML == "" {
		return ""
	}
	doc, err := dom.Parse([]byte(mathML))
	if err != nil {
		return ""
	}
	defer doc.Release()
	var out translation
	out.node(doc.Body)
	return tidy(out.String())
}

// sourceNear looks on a formula, on the wrappers that hold nothing else, and on its first parts.
func sourceNear(n *dom.Node) string {
	const maxWrappers = 3
	for at, hops := n, 0; at != nil && hops <= maxWrappers; at, hops = at.Parent, hops+1 {
		if tex := sourceOn(at); tex != "" {
			return tex
		}
		if !isBlank(at.Prev) || !isBlank(at.Next) {
			break
		}
	}
	if part := n.FindNear(func(c *dom.Node) bool { return c.Has("data-latex") }); part != nil {
		return sourceOn(part)
	}
	return ""
}

// isBlank reports whether a sibling is missing, or is white space at the edge of its parent.
func isBlank(n *dom.Node) bool {
	return n == nil || n.IsText() && strings.TrimSpace(n.Data) == "" && (n.Prev == nil || n.Next == nil)
}

func sourceOn(n *dom.Node) string {
	for _, key := range []string{"data-latex", "data-tex", "data-math", "data-katex", "data-formula", "data-equation", "data-expr", "data-expression"} {
		if tex, _, _ := undelimited(n.Attr(key)); tex != "" && tex != "true" {
			return tidy(tex)
		}
	}
	return ""
}

// written reads TeX that a script has yet to typeset.
func written(n *dom.Node) (tex string, display, ok bool) {
	if n.First == nil {
		tex = sourceOn(n)
		return tex, n.Is&dom.Block != 0, tex != ""
	}
	if n.First != n.Last || !n.First.IsText() {
		return "", false, false
	}
	tex, display, ok = undelimited(n.First.Data)
	return tidy(tex), display, ok
}

// undelimited returns text without the marks that make all of it a formula, and whether it had them.
func undelimited(text string) (tex string, display, delimited bool) {
	text = strings.TrimSpace(text)
	for _, pair := range [][2]string{{`$$`, `$$`}, {`\[`, `\]`}, {`\(`, `\)`}, {`$`, `$`}} {
		inner, opened := strings.CutPrefix(text, pair[0])
		inner, closed := strings.CutSuffix(inner, pair[1])
		if opened && closed && strings.Trim(inner, "$") != "" && !strings.Contains(inner, pair[1]) {
			return inner, pair[0] == `$$` || pair[0] == `\[`, true
		}
	}
	return text, false, false
}

// comment matches a TeX comment that would take in the next line if they were joined.
var comment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^((?:[^\\%\n]|\\.)*)%.*\n`) })

// tidy puts TeX on one line, without the wrapper that MediaWiki adds.
func tidy(tex string) string {
	if strings.Contains(tex, "%") {
		tex = comment().ReplaceAllString(tex, "$1 ")
	}
	tex = strings.Join(strings.Fields(tex), " ")
	for _, wrapper := range []string{`{\displaystyle `, `{\textstyle `} {
		if inner, ok := strings.CutPrefix(tex, wrapper); ok && strings.HasSuffix(inner, "}") {
			return strings.TrimSpace(inner[:len(inner)-1])
		}
	}
	return tex
}

func localName(n *dom.Node) string { return n.Data[strings.IndexByte(n.Data, ':')+1:] }
