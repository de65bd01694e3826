package walk

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/polite"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
)

// maxRefusals is how many calls one address may end with a long Retry-After before it counts as failed.
const maxRefusals = 3

// visit reads a node. Its error ends the walk, and leaves the node for the next call.
func (w *walk) visit(ctx context.Context, n *frontier.Node) error {
	w.mu.Lock()
	known, scripted := *n, w.frontier.Start().Scripted
	w.mu.Unlock()
	var (
		found *visit.Finding
		err   error
	)
	switch {
	case known.Kind == site.Source:
		found, err = w.readSource(ctx, &known)
	case scripted && w.HasBrowser:
		found, err = w.readScriptedPage(ctx, &known)
	default:
		found, err = w.readPage(ctx, &known, reader.Auto)
	}
	if later, ok := errors.AsType[*polite.Later](err); ok && later.Refused {
		return w.countRefusal(ctx, n, known.Refusals+1, err)
	}
	if err != nil {
		return err
	}
	defer found.Release()
	if found.Result == visit.NotASource && w.mayBePageAboutFeeds(&known) {
		return w.update(n, func() { n.Kind = site.Page })
	}
	return w.settle(ctx, n, w.examine(known.Kind, found))
}

func targetOf(n *frontier.Node) visit.Target {
	return visit.Target{URL: n.Address, From: n.From, Validators: n.Validators}
}

// mayBePageAboutFeeds is true of an address that ends in "feed" if a link or a sitemap names it, so that it is no guess of ours.
func (w *walk) mayBePageAboutFeeds(n *frontier.Node) bool {
	isNamed := n.Title != "" || n.Listed
	return isNamed && site.IsBareFeed(n.Address) && w.frontier.Scope.Holds(n.Address)
}

// update changes a node that is not done, and queues it again.
func (w *walk) update(n *frontier.Node, alter func()) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.frontier.Change(n, alter)
	w.frontier.Queue(n)
	return w.algorithm.log()
}

func (w *walk) countRefusal(ctx context.Context, n *frontier.Node, refusals int, later error) error {
	if refusals >= maxRefusals {
		return w.settle(ctx, n, &reading{Finding: visit.Failed(fault.New(fault.SiteRateLimited, "The site keeps putting off this address. Fetch it later."))})
	}
	return cmp.Or(w.update(n, func() { n.Refusals = refusals }), later)
}

// readPage takes a copy of a node. The start may lead anywhere, and be anything.
func (w *walk) readPage(ctx context.Context, n *frontier.Node, render reader.Render) (*visit.Finding, error) {
	if n.IsUnchangedBySitemap() {
		return visit.Of(visit.Unchanged), nil
	}
	found, err := w.Visitor.Page(ctx, visit.PageRequest{
		Target: targetOf(n), Render: render, AnyType: n.IsStart(), WithFeeds: n.IsStart() || n.IsList && n.Depth <= 1,
		MayFollow: func(target *url.URL) bool { return n.IsStart() || w.mayFollow(n.ID, target) },
	})
	if err == nil {
		w.restrict(found.Freshness)
	}
	return found, err
}

func (w *walk) readSource(ctx context.Context, n *frontier.Node) (*visit.Finding, error) {
	found, err := w.Visitor.Source(ctx, targetOf(n), w.frontier.Scope)
	if err == nil {
		w.restrict(found.Freshness)
	}
	return found, err
}

// restrict comes before anything of an answer is added to the frontier.
func (w *walk) restrict(freshness download.Freshness) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.freshness = w.freshness.And(freshness)
}

// mayFollow stops a redirect that leaves the scope, or ends at a page that has its own, earlier turn.
func (w *walk) mayFollow(id int, target *url.URL) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	other := w.frontier.Find(target)
	hasOwnTurn := other != nil && other.ID < id && other.Kind == site.Page && other.IsPage()
	return w.frontier.Scope.Holds(target) && !hasOwnTurn
}

// readScriptedPage has the browser draw a page whose download has no link to the rest of the site.
func (w *walk) readScriptedPage(ctx context.Context, n *frontier.Node) (*visit.Finding, error) {
	found, err := w.readPage(ctx, n, reader.Auto)
	if err != nil || !w.mayHideLinks(found) {
		return found, err
	}
	found.Release() // no download may be waited for while a page is held
	drawn, err := w.readPage(ctx, n, reader.Always)
	if err != nil || drawn.Result != visit.Failure {
		return drawn, err
	}
	return w.readPage(ctx, n, reader.Auto)
}

// hasUnrunScripts reports whether a browser could find more links than the download did.
func hasUnrunScripts(page *reader.Page) bool {
	return page != nil && page.HasScripts && page.Extractor != "browser"
}

// mayHideLinks reports whether a page has scripts and no link to another page in the scope.
func (w *walk) mayHideLinks(found *visit.Finding) bool {
	if !hasUnrunScripts(found.Page) {
		return false
	}
	for _, link := range found.Page.Links {
		u, err := url.Parse(link.URL)
		if err != nil || link.Kind == content.LinkFeed {
			continue
		}
		if w.frontier.Scope.Holds(u) && site.LooseKey(site.Clean(u)) != site.LooseKey(found.URL) {
			return false
		}
	}
	return true
}
