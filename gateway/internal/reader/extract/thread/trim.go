package thread

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Trim corrects the choice of main content for a confirmed thread with that
// title: every post keeps its whole text and loses what its heading will
// repeat. It returns how many bytes of text it brought back.
func (t *Thread) Trim(title string) (restored int) {
	t.omitSidebars()
	for _, p := range t.posts {
		link := t.titleLink(p)
		for _, part := range t.around(p) {
			if p.isRedundant(part, title) {
				omit(part)
			}
		}
		for _, source := range p.sources {
			if source != nil && source.Size <= maxLabel {
				omit(source)
			}
		}
		if link != nil && !leadsWithinThread(link, title) {
			restore(link)
		}
		if p.body != nil {
			restored += restore(p.body)
		}
	}
	return restored
}

// omitSidebars leaves out a forum's own rules and notices, which read like a post.
func (t *Thread) omitSidebars() {
	for n := t.doc.Body.First; n != nil; {
		switch {
		case t.byRoot[n] != nil:
			n = after(n, t.doc.Body)
		case isSidebar(n):
			omit(n)
			n = after(n, t.doc.Body)
		default:
			n = n.Following(t.doc.Body)
		}
	}
}

// leadsWithinThread reports whether a post's title only repeats the thread's, without linking another site.
func leadsWithinThread(link *dom.Node, title string) bool {
	return strings.Contains(title, subjectOf(link)) && !strings.HasPrefix(link.Attr("href"), "http") || strings.HasPrefix(link.Line(maxTitle), "Re: ")
}

func (p *post) isRedundant(part *dom.Node, title string) bool {
	switch {
	case part.Is&dom.Heading != 0 && part.Tag != atom.H1 && strings.Contains(title, subjectOf(part)):
		return true
	case part.Tag == atom.Button || isSignature(part) && p.Author != "":
		return true
	case part.IsText() && strings.Trim(part.Data, " \t\r\n\u00a0–—·•|") == "": // what parts the text from its byline
		return true
	case p.Author == "" || p.when == "": // the byline says what the heading cannot
		return false
	}
	return isStatus(part) || part.Prose() == 0 && p.isByline(part)
}

// maxStatus is the most bytes of a label such as "Offline" or "Share".
const maxStatus = 12

func isStatus(part *dom.Node) bool {
	return part.Is&dom.Block != 0 && part.Size <= maxStatus && (part.Is|part.Holds)&(dom.Picture|dom.Link|dom.Code|dom.Heading) == 0
}

// isByline reports whether a part of the post names its author or is a source of its heading.
func (p *post) isByline(part *dom.Node) bool {
	return part.FindTag(atom.H1) == nil && part.Find(func(n *dom.Node) bool {
		return slices.Contains(p.sources, n) || n.IsText() && strings.TrimSpace(n.Data) == p.Author
	}) != nil
}

const leaf = dom.Text | dom.Picture | dom.Formula | dom.Code

func omit(part *dom.Node) {
	for n := range part.All() {
		if n.Is&leaf != 0 {
			n.Is |= dom.Omitted
		}
	}
}

func restore(part *dom.Node) (size int) {
	for n := range part.All() {
		if n.IsText() && n.Is&dom.Omitted != 0 {
			size += int(n.Size)
		}
		n.Is &^= dom.Omitted
	}
	return size
}
