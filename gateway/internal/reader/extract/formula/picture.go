package formula

import (
	"cmp"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"porthole/internal/reader/extract/dom"
)

var (
	// typesetter matches the address, without its query, of a service that draws TeX.
	typesetter = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)(latex|mimetex|mathtex|\b(tex|math|equations?|formulas?))(\.[a-z]+|/)?$|//(latex|math)\.|/render/math|/chart$`)
	})
	// command matches a TeX command with an argument, or a script in braces.
	command = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\\[a-zA-Z]+ ?[{^]|[_^]\{.*\}`) })
	// setting matches what tells a service how to draw.
	setting = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\\(dpi|bg|fn)(\{\w*\}|_\w+)|\\(inline|tiny|small|large|Large|LARGE|huge)\b`)
	})
)

// pictured reads the TeX of a formula that an image shows, from its alt text, its title or its address.
func pictured(img *dom.Node) (tex string, ok bool) {
	address, query, _ := strings.Cut(cmp.Or(img.Attr("data-src"), img.Attr("src")), "?")
	asked := ""
	if query != "" && dom.ContainsAny(address, "tex", "TeX", "math", "equation", "formula", "chart") && typesetter().MatchString(address) {
		asked = texInQuery(query)
	}
	declared := img.HasClass("latex") || img.HasClass("tex") || img.HasClass("math") || dom.ContainsAny(img.Class, "mwe-math", "equation_image", "ql-img-")
	for _, label := range []string{img.Attr("data-equation-content"), img.Attr("alt"), img.Attr("title")} {
		inner, _, delimited := undelimited(label)
		switch {
		case delimited:
			return tidy(inner), true
		case label != "" && declared && asked == "", strings.ContainsAny(label, `\{`) && command().MatchString(label):
			return tidy(label), true
		}
	}
	return tidy(asked), asked != ""
}

// texInQuery returns the TeX that is a query's parameter or the whole of it.
func texInQuery(query string) string {
	values, _ := url.ParseQuery(strings.ReplaceAll(query, ";", "%3B"))
	if values.Has("cht") && values.Get("cht") != "tx" { // a chart of another kind
		return ""
	}
	for _, key := range []string{"latex", "tex", "math", "chl", "formula", "eq"} {
		if tex := values.Get(key); tex != "" {
			return tex
		}
	}
	tex, err := url.PathUnescape(query)
	if err != nil {
		tex = query
	}
	if !strings.ContainsAny(tex, `\^{+`) { // an ordinary query
		return ""
	}
	return setting().ReplaceAllString(strings.NewReplacer("&space;", " ", "&plus;", "+").Replace(tex), "")
}
