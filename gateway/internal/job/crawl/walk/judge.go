package walk

import (
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/reader"
	"porthole/internal/web/media"
)

// verdict is what an address turned out to be and, for a duplicate, of which page.
type verdict struct {
	outcome frontier.Outcome
	sameAs  string
}

func duplicateOf(n *frontier.Node) verdict { return verdict{frontier.Duplicate, n.URL} }

// judge also gives a page its final address in the frontier.
func (w *walk) judge(n *frontier.Node, r *reading) verdict {
	switch {
	case r.Result == visit.Page:
		return w.judgePage(n, r)
	case r.Result == visit.File, r.Result == visit.Redirect && site.IsFile(r.URL):
		return verdict{outcome: frontier.File}
	case r.Result == visit.Redirect && w.frontier.Scope.Holds(r.URL):
		return duplicateOf(w.frontier.Find(r.URL)) // or it would have been followed
	case r.Result == visit.Redirect:
		return verdict{outcome: frontier.Outside}
	case fault.Is(r.Err, fault.RobotsDisallowed):
		return verdict{outcome: frontier.Disallowed}
	case r.Result == visit.Failure:
		return verdict{outcome: frontier.Failed}
	}
	return verdict{outcome: frontier.Index}
}

func (w *walk) judgePage(n *frontier.Node, r *reading) verdict {
	if !w.frontier.Scope.Holds(r.URL) {
		return verdict{outcome: frontier.Outside}
	}
	holder := w.frontier.Claim(n, r.URL)
	if holder != nil {
		return duplicateOf(holder)
	}
	if original := w.frontier.Original(n, r.identity); original != nil {
		return duplicateOf(original)
	}
	outcome := frontier.Kept
	if !n.IsStart() {
		outcome = w.judgeContent(n, r)
	}
	if outcome == frontier.Kept {
		w.frontier.Keep(n, r.identity)
	}
	return verdict{outcome: outcome}
}

func (w *walk) judgeContent(n *frontier.Node, r *reading) frontier.Outcome {
	kind := media.Type{Name: r.Page.ContentType}
	isProse := n.Kind != site.Code && (kind.Name == media.Markdown || kind.Name == media.Plain)
	switch {
	case listsPages(r.Page):
		return frontier.Index
	case !kind.IsHTML() && !isProse:
		return frontier.File
	case strings.TrimSpace(r.Page.Markdown) == "":
		return frontier.Index
	case !n.Kind.IsDoubtful() || n.Outcome == frontier.Kept:
		return frontier.Kept
	}
	// A doubtful page counts if its text is like that of no other in its family.
	mark := digest(w.frontier.Family(n), r.fingerprint)
	if r.fingerprint == "" || w.fingerprints[mark] {
		return frontier.Index
	}
	w.fingerprints[mark] = true
	return frontier.Kept
}

func listsPages(page *reader.Page) bool {
	return page != nil && (page.ContentType == media.XML || media.Type{Name: page.ContentType}.IsFeed())
}
