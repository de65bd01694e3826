package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/visible"
)

// Sizes of text, in bytes.
const (
	// maxThin is the most main content for which the text kept for crawlers is tried.
	maxThin = 500
	// minCrawlerText is the least such text that is content rather than a request for JavaScript.
	minCrawlerText = 200
)

// The markup made from JSON-LD, in which two bytes can become a paragraph, may
// have freeLinkedTags tags, and one more for each bytesPerLinkedTag of the page.
const (
	freeLinkedTags    = 2000
	bytesPerLinkedTag = 20
)

// useCrawlerText replaces thin main content with the text that the page carries for
// clients that run no scripts, if that is much longer. No reader sees that
// text, so it is never added to a page that has content of its own.
func (p *page) useCrawlerText(res *Result, shown int) error {
	linked, isCut := firstTags(p.head.data.body(), freeLinkedTags+len(p.doc.Source)/bytesPerLinkedTag)
	for _, source := range []struct{ name, markup string }{{"noscript", p.noscript()}, {"json-ld", linked}} {
		doc, err := dom.Parse([]byte(source.markup))
		if err != nil {
			return tooLarge(err)
		}
		posts := p.postsIn(doc)
		visible.Prune(doc, false)
		if size := int(doc.Body.Size); size >= max(minCrawlerText, 2*shown) && !onlyAsksForScripts(doc.Body) {
			if source.name == "noscript" && p.opt.Mode != Full {
				p.chooseMain(doc.Body, res.Title)
			}
			p.layOut(posts, res)
			if text, anchors := p.write(doc.Body); len(text) > len(res.Markdown) {
				res.Markdown, res.Anchors, res.Extractor, res.Notes, shown = text, anchors, source.name, nil, size
			}
		}
		doc.Release()
	}
	if isCut {
		res.Notes = append(res.Notes, "The text in the page's JSON-LD has too many short paragraphs, so its end was not read.")
	}
	return nil
}

// firstTags cuts markup before the tag that follows the first count.
func firstTags(markup string, count int) (first string, isCut bool) {
	for i := range len(markup) {
		if markup[i] == '<' {
			count--
		}
		if count < 0 {
			return markup[:i], true
		}
	}
	return markup, false
}

func onlyAsksForScripts(body *dom.Node) bool {
	text := strings.ToLower(body.Line(maxWall))
	return body.Size < 3*minCrawlerText && strings.Contains(text, "javascript") && dom.ContainsAny(text, "enable", "disabled", "browser", "aktivier", "activ")
}

// noscript returns the markup of the page's larger <noscript> elements.
func (p *page) noscript() string {
	var markup strings.Builder
	for _, n := range p.doc.Meta {
		if n.Tag == atom.Noscript && len(n.Source()) >= minCrawlerText {
			markup.WriteString("<div>" + n.Source() + "</div>")
		}
	}
	return markup.String()
}
