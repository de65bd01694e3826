package reference

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// mistakenNames are those that x/net/html acts on without asking for their namespace.
var mistakenNames = strings.Fields("caption colgroup frameset html optgroup option rb rp rt rtc tbody td template tfoot th thead tr")

// forgottenComment matches a script in which x/net/html takes a lone "<" for the end of a comment.
var forgottenComment = regexp.MustCompile(`(?is)<!--.*<([^a-z/].*)?<script`)

// lateLineEnd matches a pre whose first line end comes after the body's end tag and a comment.
var lateLineEnd = regexp.MustCompile(`(?i)<(pre|listing)[^>]*>(</[^>]*>)*</(body|html)[^>]*>(<[/!?][^>]*>)+\n`)

var formattingNames = strings.Fields("a b big code em font i nobr s small strike strong tt u")

// knownFault names the way in which x/net/html may have departed from the
// standard on a page. dom does not follow it there. It is asked only of a page
// whose trees differ, and the tests bound how often it answers.
func knownFault(page string, root *html.Node) string {
	if lateLineEnd.MatchString(page) {
		return "it drops a line end that does not directly follow <pre>"
	}
	templates, hasForeign := 0, false
	formatted := map[string]bool{}
	for n := range root.Descendants() {
		switch {
		case n.Type == html.TextNode && n.Parent.Data == "script" && forgottenComment.MatchString(n.Data):
			return `it ends a script early after "<!--" and a lone "<"`
		case n.Namespace != "" && slices.Contains(mistakenNames, n.Data):
			return "it takes an SVG or MathML element for the HTML one of that name"
		case keepsFormattingOut(n) && n.FirstChild != nil && formatted[n.FirstChild.Data]:
			return "it lets the end tag of a formatting element reach out of a table, select or foreign element"
		case n.Type == html.ElementNode && slices.Contains(formattingNames, n.Data):
			formatted[n.Data] = true
		case n.Namespace != "":
			hasForeign = true
		case n.Type == html.ElementNode && n.Data == "template":
			templates++
		}
	}
	if hasForeign && templates < strings.Count(strings.ToLower(page), "<template") {
		return "it drops the rest of a page after a template inside SVG or MathML"
	}
	return ""
}

func keepsFormattingOut(n *html.Node) bool {
	return n.Namespace != "" || n.Data == "table" || n.Data == "select"
}
