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
	t.keep(func(p *Post) bool { return contains(t.doc.Body, p.start()) })
	isDeclared = isDeclared || slices.ContainsFunc(t.posts, func(p *Post) bool { return p.Author != "" && p.root.Closest(isTopic) != nil })
	usual := t.usualBody()
	t.keep(func(p *Post) bool {
		if p.body != nil && kindOf(p.body) == usual {
			return true
		}
		// An article has a byline too, but it is unlike its comments and has no votes.
		return p.score != "" || isDeclared && p.isSigned()
	})
	signed := t.count(func(p *Post) bool { return p.Author != "" || p.score != "" })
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
func (p *Post) start() *dom.Node {
	if p.body == nil {
		return p.root
	}
	return p.body
}

func (t *Thread) keep(stays func(*Post) bool) {
	t.posts = slices.DeleteFunc(t.posts, func(p *Post) bool { return !stays(p) })
	clear(t.byRoot)
	for _, p := range t.posts {
		t.byRoot[p.root] = p
	}
}

func (t *Thread) count(match func(*Post) bool) (count int) {
	for _, p := range t.posts {
		if match(p) {
			count++
		}
	}
	return count
}

// usualBody is the kind of body that most signed posts have; of equals, the last.
func (t *Thread) usualBody() (usual kind) {
	counts := map[kind]int{}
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
	return usual
}

// isListing reports whether most posts link a title of their own or are reviews.
func (t *Thread) isListing() bool {
	titles := map[string]bool{}
	for _, p := range t.posts {
		if title := t.titleLink(p); title != nil {
			titles[subjectOf(title)] = true
		}
	}
	reviews := t.count(func(p *Post) bool {
		return p.root.Closest(func(n *dom.Node) bool {
			return hasType(n, "Review", "Product") || n.HasClass("review") || n.HasClass("reviews")
		}) != nil
	})
	return len(titles) > 1 && 2*len(titles) > len(t.posts) || 2*reviews > len(t.posts)
}

const maxTitle = 300

func subjectOf(title *dom.Node) string { return strings.TrimPrefix(title.Line(maxTitle), "Re: ") }

// titleLink returns the link outside a post's body that is its title, or nil.
func (t *Thread) titleLink(p *Post) *dom.Node {
	isTitle := func(n *dom.Node) bool {
		return n.Is&dom.Heading != 0 || n.Attr("slot") == "title" || isCalled(n, "title", "titleline", "cite")
	}
	for n := p.root.First; n != nil && n != p.body && t.byRoot[n] == nil; n = n.Following(p.root) {
		if n.Tag != atom.A || n.Size == 0 || !isTitle(n) && !isTitle(n.Parent) {
			continue
		}
		text := n.Line(maxTitle)
		if day, loose := dateIn(text); day+loose == "" && text != p.Author {
			return n
		}
	}
	return nil
}

// followsArticle reports whether running text stands between the headline and the first post.
func (t *Thread) followsArticle() bool {
	first, prose := t.posts[0].root, int32(0)
	for n := t.doc.Body; n != nil && n != first; {
		if n.Tag == atom.H1 && n.Size > 0 {
			prose = 0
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
	return prose >= minArticleAbovePosts || prose >= minArticleAboveComments && t.Opening() == nil
}

// Opening returns the first post of a confirmed thread, or nil if that is itself a comment.
func (t *Thread) Opening() *Post {
	if isComment(t.posts[0].root) {
		return nil
	}
	return t.posts[0]
}

// Accept marks the post that the author wrote at that time, given in ISO 8601, as the accepted answer.
func (t *Thread) Accept(author, stamp string) {
	const toSecond = len("2006-01-02T15:04:05")
	for _, p := range t.posts {
		if len(stamp) >= toSecond && p.Author == author && strings.HasPrefix(p.stamp, stamp[:toSecond]) {
			p.accepted = true
		}
	}
}
