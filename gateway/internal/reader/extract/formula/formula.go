// Package formula turns MathML, KaTeX and MathJax markup into TeX.
package formula

import (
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
	case !dom.ContainsAny(n.Class, "ath", "atex"):
		return "", false, false
	}
	for class := range dom.Words(n.Class) {
		switch class {
		case "katex", "katex-display", "mwe-math-element":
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
	for part, depth := n, 0; math == nil && part != nil && depth < 3; part, depth = part.Last, depth+1 {
		math = part.FindNear(isMath)
	}
	display = n.Attr("display") == "true" || dom.ContainsAny(n.Class, "-display", "_Display")
	if math == nil {
		source := n.FindNear(func(c *dom.Node) bool { return c.Has("data-latex") })
		if source == nil {
			return "", false, false
		}
		return tidy(source.Attr("data-latex")), display, true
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

// written reads TeX that a script has yet to typeset, or that an image shows.
func written(n *dom.Node) (tex string, display, ok bool) {
	if n.Tag == atom.Img {
		return tidy(n.Attr("alt")), false, n.Attr("alt") != ""
	}
	if n.Last == nil || !n.Last.IsText() {
		return "", false, false
	}
	text := strings.TrimSpace(n.Last.Data)
	for _, pair := range [][2]string{{`$$`, `$$`}, {`\[`, `\]`}, {`\(`, `\)`}, {`$`, `$`}} {
		inner, opened := strings.CutPrefix(text, pair[0])
		inner, closed := strings.CutSuffix(inner, pair[1])
		if opened && closed && n.First == n.Last && !strings.Contains(inner, pair[1]) {
			return tidy(inner), pair[0] == `$$` || pair[0] == `\[`, true
		}
	}
	return "", false, false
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
