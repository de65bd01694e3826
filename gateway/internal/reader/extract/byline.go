package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/text/date"
)

// byline is the metadata that a page marks up in its body.
type byline struct {
	headlines    []*dom.Node // the first h1 elements, or else the first heading
	author, date string
	// credit is the name in a line such as "By Ann", which counts if none is marked up as the author's.
	credit string
}

const (
	maxHeadlines = 5
	maxByline    = 60
	// bylineReach is how many elements after a headline may still be its byline.
	bylineReach = 80
)

func readBody(body *dom.Node) (b byline) {
	var firstHeading *dom.Node
	reach := 0
	for n := range body.All() {
		if n.Size == 0 || n.IsText() {
			continue
		}
		if firstHeading == nil && n.Is&dom.Heading != 0 {
			firstHeading = n
		}
		if n.Tag == atom.H1 && len(b.headlines) < maxHeadlines {
			b.headlines, reach = append(b.headlines, n), bylineReach
		}
		reach--
		if reach >= 0 && n.Size <= maxByline {
			b.read(n)
		}
	}
	if b.headlines == nil && firstHeading != nil {
		b.headlines = []*dom.Node{firstHeading}
	}
	fill(&b.author, b.credit)
	return b
}

func (b *byline) read(n *dom.Node) {
	if b.date == "" && (n.Tag == atom.Time || n.Attr("itemprop") == "datePublished") {
		b.date = date.Day(n.Attr("datetime"))
		if b.date == "" {
			b.date = date.Day(n.Line(maxByline))
		}
	}
	if b.author == "" && (hasRel(n, "author") || n.Attr("itemprop") == "author" || n.HasClass("author") || n.HasClass("author-name")) {
		b.author = nameIn(n.Line(maxByline))
	}
	if b.credit == "" && n.HasClass("byline") {
		if line := n.Line(maxByline); strings.HasPrefix(strings.ToLower(line), "by ") {
			b.credit = nameIn(line[len("by "):])
		}
	}
}

// nameIn drops what a byline has around the name: "by", a date, a member's score.
func nameIn(line string) string {
	words := strings.Fields(strings.TrimPrefix(strings.TrimPrefix(line, "By "), "by "))
	for i := 1; i < len(words); i++ {
		if words[i][0]-'0' < 10 || strings.Trim(words[i], "»|·•–—-") == "" || date.Day(strings.Join(words[i:], " ")) != "" {
			return strings.TrimRight(strings.TrimSuffix(strings.Join(words[:i], " "), " on"), ",")
		}
	}
	return strings.Join(words, " ")
}
