package extract

import (
	"html"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html/atom"

	"porthole/internal/base/untrusted"
	"porthole/internal/reader/extract/dom"
	"porthole/internal/text/content"
	"porthole/internal/text/date"
)

// Bounds on metadata, in characters.
const (
	maxTitle       = 300
	maxName        = 200
	maxDescription = 500
	maxLanguage    = 35
	maxAuthors     = 10
)

// head is what a page declares about itself. Its strings point into the page.
type head struct {
	title, socialTitle, author, date, site  string
	language, canonical, socialURL, summary string
	price, currency                         string
	refresh                                 string
	data                                    linkedData
}

func readHead(doc *dom.Document) *head {
	h := &head{language: doc.Root.Attr("lang")}
	fill(&h.language, doc.Root.Attr("xml:lang"))
	for _, n := range doc.Meta {
		switch n.Tag {
		case atom.Title:
			fill(&h.title, html.UnescapeString(n.Source()))
		case atom.Meta:
			h.readMeta(n)
		case atom.Link:
			if hasRel(n, "canonical") {
				fill(&h.canonical, n.Attr("href"))
			}
		case atom.Script:
			if strings.EqualFold(n.Attr("type"), "application/ld+json") {
				source := n.Source()
				h.data.read(gjson.Parse(source[max(0, strings.IndexAny(source, "{[")):]), 0)
			}
		}
	}
	return h
}

func (h *head) readMeta(n *dom.Node) {
	key, value := n.Attr("property"), n.Attr("content")
	for _, other := range []string{"name", "http-equiv", "itemprop"} {
		fill(&key, n.Attr(other))
	}
	switch strings.ToLower(key) {
	case "og:title", "twitter:title", "citation_title", "dc.title":
		fill(&h.socialTitle, value)
	case "author", "article:author", "dc.creator", "dcterms.creator", "parsely-author", "sailthru.author":
		if !strings.Contains(value, "://") {
			fill(&h.author, value)
		}
	case "citation_author":
		if h.author != "" && len(h.author) < maxName {
			h.author += "; " + value
		}
		fill(&h.author, value)
	case "article:published_time", "datepublished", "date", "pubdate", "publishdate", "publish-date", "dc.date", "dc.date.issued",
		"dcterms.date", "dcterms.created", "citation_publication_date", "citation_date", "parsely-pub-date", "sailthru.date":
		fill(&h.date, date.Day(value))
	case "og:site_name", "application-name":
		fill(&h.site, value)
	case "content-language", "og:locale", "dc.language":
		fill(&h.language, value)
	case "og:url":
		fill(&h.socialURL, value)
	case "description", "og:description", "twitter:description":
		fill(&h.summary, value)
	case "og:type":
		h.data.types = append(h.data.types, value)
	case "product:price:amount", "og:price:amount":
		fill(&h.price, value)
	case "product:price:currency", "og:price:currency":
		fill(&h.currency, value)
	case "refresh":
		fill(&h.refresh, value)
	}
}

// metadata settles each field, from the head or else from the pruned body.
func (p *page) metadata() content.Metadata {
	h := p.head
	author, day, site, canonical := h.data.authorName(), date.Day(h.data.date), h.site, h.canonical
	fill(&author, h.author)
	fill(&day, h.date)
	fill(&site, h.data.brand)
	fill(&canonical, h.socialURL)
	marked := readBody(p.doc.Body)
	fill(&author, marked.author)
	fill(&day, marked.date)
	var host string
	if p.opt.URL != nil {
		host = p.opt.URL.Hostname()
	}
	title, rest := h.chooseTitle(marked.headlines, site, host)
	fill(&site, rest)
	canonical = p.base.Resolve(canonical)
	if !strings.HasPrefix(canonical, "http") {
		canonical = ""
	}
	return content.Metadata{
		Title: field(title, maxTitle), Author: field(author, maxName), Date: day, SiteName: field(site, maxName),
		Language: strings.ReplaceAll(field(h.language, maxLanguage), "_", "-"), Canonical: canonical,
		Description: field(h.summary, maxDescription),
	}
}

// field is a copy of s on one line, which does not keep the page in memory.
func field(s string, limit int) string {
	return strings.Clone(untrusted.Clip(strings.Join(strings.Fields(untrusted.Clip(s, 4*limit)), " "), limit))
}

// fill sets a string that is still empty.
func fill(s *string, value string) {
	if *s == "" {
		*s = strings.TrimSpace(value)
	}
}

func hasRel(n *dom.Node, rel string) bool {
	for word := range dom.Words(n.Attr("rel")) {
		if strings.EqualFold(word, rel) {
			return true
		}
	}
	return false
}
