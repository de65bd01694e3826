package extract

import (
	"slices"
	"strings"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/thread"
	"porthole/internal/text/date"
)

// posts are those of what may be a thread, or nil.
type posts = *thread.Thread

// findPosts runs before the page is pruned.
func (p *page) findPosts() {
	if p.opt.Mode != Links && p.opt.Selector == "" {
		p.posts = p.postsIn(p.doc)
	}
}

// layOutPosts runs once the main content is chosen, and before it is written.
func (p *page) layOutPosts(res *Result) { p.layOut(p.posts, res) }

func (p *page) postsIn(doc *dom.Document) posts {
	if !p.declaresThread() && p.declares("Article", "NewsArticle", "BlogPosting", "Product", "Recipe") {
		return nil
	}
	return thread.Find(doc)
}

func (p *page) declaresThread() bool { return p.declares("DiscussionForumPosting", "QAPage") }

func (p *page) declares(types ...string) bool {
	return slices.ContainsFunc(p.head.data.types, func(kind string) bool { return slices.Contains(types, kind) })
}

func (p *page) layOut(found posts, res *Result) {
	if found == nil || !found.Confirm(p.declaresThread()) {
		return
	}
	for _, thing := range p.head.data.things {
		answer := first(thing.Get("acceptedAnswer"))
		found.Accept(namesOf(answer.Get("author")), answer.Get("datePublished").Str)
	}
	if p.opt.Mode != Full {
		restored := found.Trim(res.Title)
		if restored > minLeftOut { // the count of words left out no longer holds
			res.Notes = slices.DeleteFunc(res.Notes, func(note string) bool { return strings.Contains(note, "mode=full has") })
		}
	}
	found.LayOut()
	if by, opens := found.First(); opens || by.Author != "" && strings.Contains(res.Author, by.Author) {
		p.credit(by, res)
	}
}

// credit prefers the opening post's byline to one found near a headline, which
// may be that of the forum in a sidebar. What the head declares stands.
func (p *page) credit(opening thread.Byline, res *Result) {
	h := p.head
	if opening.Day != "" && h.date == "" && date.Day(h.data.date) == "" {
		res.Date = opening.Day
	}
	if opening.Author != "" && h.author == "" && h.data.authorName() == "" {
		res.Author = field(opening.Author, maxName)
	}
}
