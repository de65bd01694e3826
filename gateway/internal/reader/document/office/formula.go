package office

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"porthole/internal/reader/document/symbol"
	"porthole/internal/reader/document/xmltree"
)

// equation writes an Office equation in TeX's notation, since its characters
// alone would make 12 of one half.
func equation(n *xmltree.Node) string {
	if tex := strings.TrimSpace(formula(n)); tex != "" {
		return "$" + tex + "$"
	}
	return ""
}

func formula(n *xmltree.Node) string {
	if n == nil {
		return ""
	}
	switch n.Name {
	case "del", "moveFrom", "Fallback":
		return ""
	case "t":
		return texEscaper.Replace(symbol.None.Text(n.Text()))
	case "sym":
		return wordSymbol(n)
	case "r":
		return mathRun(n)
	case "f":
		return fraction(n)
	case "d":
		return delimited(n)
	case "sSup", "sSub", "sSubSup":
		return base(n) + scripts(n)
	case "sPre":
		return "{}" + scripts(n) + base(n)
	case "rad":
		return `\sqrt` + strings.TrimSuffix("["+shown(n, "deg")+"]", "[]") + group(n, "e")
	case "nary":
		return sign(n, "chr", "∫") + scripts(n) + " " + formula(n.Child("e"))
	case "func":
		return formula(n.Child("fName")) + " " + base(n)
	case "limLow":
		return formula(n.Child("e")) + "_" + group(n, "lim")
	case "limUpp":
		return `\overset` + group(n, "lim") + group(n, "e")
	case "acc", "bar", "groupChr", "borderBox":
		return decoration(n) + group(n, "e")
	case "phant":
		if show := n.Child("phantPr", "show"); show != nil && !isOn(show) {
			return ""
		}
	case "m":
		return `\begin{matrix}` + each(n, "mr", ` \\ `) + `\end{matrix}`
	case "mr":
		return each(n, "e", " & ")
	case "eqArr":
		return `\begin{aligned}` + each(n, "e", ` \\ `) + `\end{aligned}`
	}
	return parts(n)
}

var texEscaper = strings.NewReplacer("{", `\{`, "}", `\}`, "%", `\%`, "$", `\$`)

func parts(n *xmltree.Node) string {
	var out strings.Builder
	for _, c := range n.Nodes() {
		out.WriteString(formula(c))
	}
	return out.String()
}

func each(n *xmltree.Node, name, separator string) string {
	var all []string
	for part := range n.All(name) {
		all = append(all, formula(part))
	}
	return strings.Join(all, separator)
}

func group(n *xmltree.Node, name string) string { return "{" + formula(n.Child(name)) + "}" }

// base is the main argument, in braces if a script would otherwise take only its end.
func base(n *xmltree.Node) string {
	e := n.Child("e")
	tex := formula(e)
	if utf8.RuneCountInString(tex) == 1 || e.Child("d") != nil && e.Child("r") == nil {
		return tex
	}
	return "{" + tex + "}"
}

// shown is an argument, unless the properties hide it.
func shown(n *xmltree.Node, name string) string {
	if isOn(n.Child(n.Name+"Pr", name+"Hide")) {
		return ""
	}
	return formula(n.Child(name))
}

func scripts(n *xmltree.Node) string {
	return strings.TrimSuffix("_{"+shown(n, "sub")+"}", "_{}") + strings.TrimSuffix("^{"+shown(n, "sup")+"}", "^{}")
}

// sign is a character among the properties. One that is given and empty means none.
func sign(n *xmltree.Node, name, usual string) string {
	if given := n.Child(n.Name+"Pr", name); given != nil {
		return texEscaper.Replace(given.Attr("val"))
	}
	return usual
}

func fraction(n *xmltree.Node) string {
	if isStack(n) {
		return "{" + formula(n.Child("num")) + ` \atop ` + formula(n.Child("den")) + "}"
	}
	return `\frac` + group(n, "num") + group(n, "den")
}

func isStack(f *xmltree.Node) bool { return value(f, "fPr", "type") == "noBar" }

func delimited(n *xmltree.Node) string {
	opening, closing := sign(n, "begChr", "("), sign(n, "endChr", ")")
	switch inner := only(only(n)); {
	case opening+closing != "()":
	case isStack(inner):
		return `\binom` + group(inner, "num") + group(inner, "den")
	case inner.Is("eqArr") && len(slices.Collect(inner.All("e"))) == 2: // as LibreOffice saves one
		return `\binom{` + each(inner, "e", "}{") + "}"
	}
	return opening + each(n, "e", sign(n, "sepChr", "|")) + closing
}

// only is the one child that is not a set of properties, or nil.
func only(n *xmltree.Node) (found *xmltree.Node) {
	for _, c := range n.Nodes() {
		if c.Name == "" || strings.HasSuffix(c.Name, "Pr") {
			continue
		}
		if found != nil {
			return nil
		}
		found = c
	}
	return found
}

var accents = map[string]string{
	"\u0300": `\grave`, "\u0301": `\acute`, "\u0302": `\hat`, "\u0303": `\tilde`, "\u0304": `\bar`, "\u0305": `\bar`, "¯": `\bar`,
	"\u0306": `\breve`, "\u0307": `\dot`, "\u0308": `\ddot`, "\u030c": `\check`, "\u20d7": `\vec`, "\u20db": `\dddot`,
	"^": `\hat`, "~": `\tilde`, "˙": `\dot`, "⏟": `\underbrace`, "⏞": `\overbrace`,
}

// decoration is the command for what is drawn over, under or through an argument.
func decoration(n *xmltree.Node) string {
	properties := n.Child(n.Name + "Pr")
	onTop := value(properties, "pos") == "top"
	switch {
	case n.Is("acc"):
		mark := sign(n, "chr", "\u0302")
		return cmp.Or(accents[mark], `\overset{`+mark+"}")
	case n.Is("bar") && onTop:
		return `\overline`
	case n.Is("bar"):
		return `\underline`
	case n.Is("groupChr") && onTop:
		mark := sign(n, "chr", "⏟")
		return cmp.Or(accents[mark], `\overset{`+mark+"}")
	case n.Is("groupChr"):
		mark := sign(n, "chr", "⏟")
		return cmp.Or(accents[mark], `\underset{`+mark+"}")
	}
	for _, p := range properties.Nodes() {
		if strings.HasPrefix(p.Name, "strike") && isOn(p) {
			return `\cancel`
		}
	}
	return `\boxed`
}

var alphabets = map[string]string{"double-struck": `\mathbb`, "script": `\mathcal`, "fraktur": `\mathfrak`}

// mathRun reads a run, which has the properties of both mathematics and text.
func mathRun(n *xmltree.Node) string {
	var l wordLook
	alphabet := ""
	for properties := range n.All("rPr") {
		l = l.with(properties)
		alphabet = cmp.Or(alphabet, alphabets[value(properties, "scr")])
	}
	tex := parts(n)
	if l.font != symbol.None && n.Child("t") != nil {
		tex = texEscaper.Replace(l.font.Text(n.Child("t").Text()))
	}
	if alphabet != "" {
		tex = alphabet + "{" + tex + "}"
	}
	switch {
	case l.hidden:
		return ""
	case l.Struck:
		return `\cancel{` + tex + "}"
	}
	return tex
}
