package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/write"
	"porthole/internal/text/content"
)

const maxLinkText = 200

// reference is an element that links, noted before hidden ones are pruned.
type reference struct {
	node   *dom.Node
	inMenu bool
}

func referencesIn(roots []*dom.Node) (found []reference) {
	var walk func(n *dom.Node, inMenu bool)
	walk = func(n *dom.Node, inMenu bool) {
		switch n.Tag {
		case atom.A, atom.Area, atom.Link, atom.Iframe:
			found = append(found, reference{n, inMenu})
		case atom.Nav:
			inMenu = true
		case atom.Template:
			return
		}
		for c := range n.Children() {
			walk(c, inMenu)
		}
	}
	for _, root := range roots {
		walk(root, false)
	}
	return found
}

// links lists each address once, and apart those that a person can see or reach
// through a menu. Only these have text: hidden text is not passed on.
func (p *page) links(references []reference) (all, shown []content.Link) {
	places := map[string]int{}
	var visible []bool
	for _, r := range references {
		l, ok := p.linkOf(r.node)
		if !ok {
			continue
		}
		isShown := r.node.Tag != atom.Link && (r.inMenu || p.isShown(r.node))
		if isShown {
			l.Text = linkText(r.node)
		}
		at, seen := places[l.URL]
		if !seen {
			places[l.URL] = len(all)
			all, visible = append(all, l), append(visible, isShown)
			continue
		}
		fill(&all[at].Text, l.Text)
		all[at].Kind = max(all[at].Kind, l.Kind)
		visible[at] = visible[at] || isShown
	}
	for i, l := range all {
		if visible[i] || l.Kind != content.LinkPlain {
			shown = append(shown, l)
		}
	}
	return all, shown
}

func (p *page) isShown(n *dom.Node) bool {
	return n.Closest(func(a *dom.Node) bool { return a == p.doc.Body }) != nil
}

func (p *page) linkOf(n *dom.Node) (l content.Link, ok bool) {
	href := n.Attr("href")
	switch {
	case n.Tag == atom.Iframe:
		href = frameSource(n)
	case hasRel(n, "next"):
		l.Kind = content.LinkNext
	case hasRel(n, "alternate") && dom.ContainsAny(n.Attr("type"), "rss+xml", "atom+xml", "feed+json"):
		l.Kind = content.LinkFeed
	case n.Tag == atom.Link:
		return l, false
	}
	if _, inPage := p.base.Fragment(href); inPage {
		return l, false
	}
	l.URL = p.base.Resolve(href)
	return l, l.URL != ""
}

func linkText(a *dom.Node) string {
	text := a.Line(maxLinkText)
	if img := a.FindTag(atom.Img); img != nil {
		fill(&text, img.Attr("alt"))
	}
	for _, key := range []string{"aria-label", "title", "alt", "name"} {
		fill(&text, a.Attr(key))
	}
	return field(text, maxLinkText)
}

func linkList(links []content.Link) string {
	lines := make([]string, len(links))
	for i, l := range links {
		lines[i] = "- " + write.Link(l.Text, l.URL)
		if l.Kind != content.LinkPlain {
			lines[i] += " (" + string(l.Kind) + ")"
		}
	}
	return strings.Join(lines, "\n")
}
