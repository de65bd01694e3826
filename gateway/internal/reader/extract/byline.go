package extract

import (
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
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
		if reach--; reach >= 0 && n.Size <= maxByline {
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
		if b.date = dateIn(n.Attr("datetime")); b.date == "" {
			b.date = dateIn(n.Line(maxByline))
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
		if words[i][0]-'0' < 10 || strings.Trim(words[i], "»|·•–—-") == "" || dateIn(strings.Join(words[i:], " ")) != "" {
			return strings.TrimRight(strings.TrimSuffix(strings.Join(words[:i], " "), " on"), ",")
		}
	}
	return strings.Join(words, " ")
}

// dateIn returns, as YYYY-MM-DD, the date that s starts with, if it is unambiguous.
func dateIn(s string) string {
	if s = strings.TrimSpace(s); len(s) < 8 {
		return ""
	}
	for _, layout := range []string{time.DateOnly, "2006/01/02", "2006/1/2", "20060102", "January 2, 2006", "Jan 2, 2006", "2 January 2006", "2 Jan 2006", "Mon, 2 Jan 2006", "2.1.2006"} {
		// A layout's numbers and names vary in length, so its end is searched for.
		for end := min(len(s), len(layout)+3); end >= max(8, len(layout)-4); end-- {
			if end < len(s) && s[end]-'0' < 10 || s[end-1]-'0' >= 10 {
				continue
			}
			if date, err := time.Parse(layout, s[:end]); err == nil && date.Year() > 1000 && date.Format(time.DateOnly) != "1970-01-01" {
				return date.Format(time.DateOnly)
			}
		}
	}
	return ""
}
