package thread

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// Bytes of running text between the headline and the first post that make a page an article.
const (
	minArticleAboveComments = 100
	minArticleAbovePosts    = 800
)

// Confirm runs on the pruned page. It forgets what is hidden or is no post, and
// reports whether the rest is a thread rather than a listing or an article's
// comments. If isDeclared, the page's metadata says that it is one.
func (t *Thread) Confirm(isDeclared bool) bool {
	t.keep(func(p *post) bool { return contains(t.doc.Body, p.start()) })
	isDeclared = isDeclared || slices.ContainsFunc(t.posts, func(p *post) bool { return p.Author != "" && p.root.Closest(isTopic) != nil })
	usual, counts := t.usualBody()
	t.keep(func(p *post) bool {
		if p.body != nil && (kindOf(p.body) == usual || isDeclared && counts[kindOf(p.body)] > 0) {
			return true
		}
		// An article has a byline too, but it is unlike its comments and has no votes.
		return p.score != ""
	})
	signed := t.count(func(p *post) bool { return p.Author != "" || p.score != "" })
	switch {
	case 2*signed <= len(t.posts):
		return false
	case len(t.posts) == 1:
		return isDeclared || t.posts[0].score != "" && authorAttribute(t.posts[0].root) != ""
	case isDeclared:
		return true
	}
	return !t.isListing() && !t.followsArticle()
}

// start is where the post's own words are.
func (p *post) start() *dom.Node {
	if p.body == nil {
		return p.root
	}
	return p.body
}

func (t *Thread) keep(stays func(*post) bool) {
	t.posts = slices.DeleteFunc(t.posts, func(p *post) bool { return !stays(p) })
	clear(t.byRoot)
	for _, p := range t.posts {
		t.byRoot[p.root] = p
	}
}

func (t *Thread) count(match func(*post) bool) (count int) {
	for _, p := range t.posts {
		if match(p) {
			count++
		}
	}
	return count
}

// usualBody counts the kinds of body that signed posts have, and picks the commonest; of equals, the last.
func (t *Thread) usualBody() (usual kind, counts map[kind]int) {
	counts = map[kind]int{}
	for _, p := range t.posts {
		if p.body == nil || !p.isSigned() {
			continue
		}
		k := kindOf(p.body)
		counts[k]++
		if counts[k] >= counts[usual] {
			usual = k
		}
	}
	return usual, counts
}

// isListing reports whether most posts link a title of their own or are reviews.
func (t *Thread) isListing() bool {
	titles := map[string]bool{}
	for _, p := range t.posts {
		if title := t.titleLink(p); title != nil {
			titles[subjectOf(title)] = true
		}
	}
	reviews := t.count(func(p *post) bool {
		return p.root.Closest(func(n *dom.Node) bool {
			return hasType(n, "Review", "Product") || n.HasClass("review") || n.HasClass("reviews")
		}) != nil
	})
	return len(titles) > 1 && 2*len(titles) > len(t.posts) || 2*reviews > len(t.posts)
}

const maxTitle = 300

func subjectOf(title *dom.Node) string { return strings.TrimPrefix(title.Line(maxTitle), "Re: ") }

// titleLink returns the link outside a post's body that is its title, or nil.
func (t *Thread) titleLink(p *post) *dom.Node {
	isTitle := func(n *dom.Node) bool {
		return n.Is&dom.Heading != 0 || n.Attr("slot") == "title" || isCalled(n, "title", "titleline", "cite")
	}
	for n := p.root.First; n != nil && n != p.body && t.byRoot[n] == nil; n = n.Following(p.root) {
		if n.Tag != atom.A || n.Size == 0 || !isTitle(n) && !isTitle(n.Parent) {
			continue
		}
		text := n.Line(maxTitle)
		if dateIn(text) == "" && text != p.Author {
			return n
		}
	}
	return nil
}

// followsArticle reports whether running text stands between the headline and the first post.
func (t *Thread) followsArticle() bool {
	first, prose, pastHeadline := t.posts[0].root, int32(0), false
	for n := t.doc.Body; n != nil && n != first; {
		if n.Tag == atom.H1 && n.Size > 0 && !pastHeadline {
			prose, pastHeadline = 0, true
		}
		if n.IsText() {
			prose += n.Prose()
		}
		if n.Is&dom.Heading != 0 || n != t.doc.Body && t.held[n].count == 0 && holdsNoPosts(n) {
			n = after(n, t.doc.Body)
		} else {
			n = n.Following(t.doc.Body)
		}
	}
	return prose >= minArticleAbovePosts || prose >= minArticleAboveComments && isComment(first)
}

// First returns the byline of a confirmed thread's first post, and whether that opens it rather than comments on it.
func (t *Thread) First() (by Byline, opens bool) {
	return t.posts[0].Byline, !isComment(t.posts[0].root)
}

// Accept marks the post that the author wrote at that time, given in ISO 8601, as the accepted answer.
// A post with points is passed over: sites that vote call their top post accepted, though nobody chose it.
func (t *Thread) Accept(author, stamp string) {
	const toSecond = len("2006-01-02T15:04:05")
	if len(stamp) < toSecond {
		return
	}
	for _, p := range t.posts {
		if p.Author == author && strings.HasPrefix(p.stamp, stamp[:toSecond]) && !strings.Contains(p.score, "point") {
			p.accepted = true
		}
	}
}
