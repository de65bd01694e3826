package walk

import (
	"context"
	"net/url"

	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/reader"
	"porthole/internal/web/guard"
)

// fewPages is the size of a site below which its links may be drawn by scripts.
const fewPages = 5

// readStart settles the scope, and seeds the queue. No other visit runs meanwhile.
// A start that fails is no reason to stop: a sitemap may know what lies under it.
func (w *walk) readStart(ctx context.Context) error {
	start := w.frontier.Start()
	if _, err := w.Visitor.Session.Robots(w.Start, guard.Direct); err != nil {
		return err
	}
	found, err := w.findScope(ctx)
	if err != nil {
		return err
	}
	defer found.Release()
	w.frontier.Change(start, func() {
		start.Scope = w.frontier.Scope.String()
		if page := found.Page; page != nil {
			start.Thin, start.MayBeScripted = page.Thin, hasUnrunScripts(page)
		}
	})
	if err := w.readRobots(); err != nil {
		return err
	}
	r := w.examine(start.Kind, found)
	if _, err := w.addLeads(ctx, start, r); err != nil { // first, so that the start's own order leads the list
		return err
	}
	r.leadsAdded = true
	w.addSources(w.announcedSitemaps(), w.robots.Origin)
	from := w.robots.Origin
	if wasRead(found) {
		from = found.Origin
	}
	w.addSources(w.usualSources(r.namesSource), from)
	return w.settle(ctx, start, r)
}

func wasRead(found *visit.Finding) bool {
	return found.Result != visit.Failure && found.Result != visit.Unchanged
}

// asAsked is a copy of the start under the address that the caller gave, wherever that led before.
func (w *walk) asAsked() *frontier.Node {
	start := *w.frontier.Start()
	start.Address = site.Clean(w.Start)
	return &start
}

// findScope reads the start as a page or as a source. One that is unchanged or away keeps its scope.
func (w *walk) findScope(ctx context.Context) (*visit.Finding, error) {
	asked := w.asAsked()
	if asked.Kind == site.Source || site.IsSource(asked.Address) && !site.IsBareFeed(asked.Address) {
		return w.findScopeOfSource(ctx, asked)
	}
	found, err := w.readPage(ctx, asked, reader.Auto)
	if err != nil || found.Page == nil {
		return found, err
	}
	w.setScope(site.ScopeOf(asked.Address).Moved(found.URL), found.Origin)
	if listsPages(found.Page) {
		found.Release()
		return w.findScopeOfSource(ctx, asked)
	}
	if w.Visitor.Session.HasRobots(found.URL) {
		return found, nil
	}
	// A script has led the browser to another host, whose robots.txt may not be waited for while a page is held.
	found.Release()
	if err := w.readRobots(); err != nil {
		return nil, err
	}
	return w.readPage(ctx, asked, reader.Auto)
}

func (w *walk) setScope(scope site.Scope, from guard.Origin) {
	start := w.frontier.Start()
	w.frontier.Scope = scope
	w.frontier.Change(start, func() { start.ScopeFrom = from })
}

// findScopeOfSource takes the folder of a feed or sitemap, or the whole site if its pages lie elsewhere.
func (w *walk) findScopeOfSource(ctx context.Context, asked *frontier.Node) (*visit.Finding, error) {
	start := w.frontier.Start()
	w.frontier.Change(start, func() { start.Kind = site.Source })
	found, err := w.readSource(ctx, asked)
	if err != nil || !wasRead(found) && start.Scope != "" {
		return found, err
	}
	scope := site.ScopeOf(asked.Address)
	if below := scope.Below(asked.Address); below == "" || below == "/" {
		scope = scope.Parent()
	}
	hasLeads, holdsPage := false, false
	err = found.Leads(ctx, func(l frontier.Lead) error {
		hasLeads = true
		if !holdsPage && !l.IsSource {
			target, err := url.Parse(l.Address)
			holdsPage = err == nil && scope.Holds(target)
		}
		return ctx.Err()
	})
	if err != nil {
		found.Release()
		return nil, err
	}
	if hasLeads && !holdsPage {
		scope = scope.Whole()
	}
	w.setScope(scope, found.Origin)
	return found, nil
}

// readRobots gets the rules of the scope's host, which the frontier needs to add an address.
func (w *walk) readRobots() error {
	if w.robots != nil {
		return nil
	}
	root, from := w.frontier.Scope.Root(), w.frontier.Start().ScopeFrom
	if root.Host == w.Start.Host {
		from = guard.Direct
	}
	robots, err := w.Visitor.Session.Robots(root, from)
	if err != nil {
		return err
	}
	w.restrict(robots.Freshness)
	w.robots, w.frontier.Robots = robots, robots.Rules
	return nil
}

// drawStart has the browser draw a start whose text needed none, when the walk found next to nothing.
func (w *walk) drawStart(ctx context.Context) error {
	start := w.frontier.Start()
	if !w.HasBrowser || !start.MayBeScripted || w.frontier.Counts().Pages >= min(fewPages, w.MaxPages) {
		return nil
	}
	if err := w.readRobots(); err != nil {
		return err
	}
	asked := w.asAsked()
	asked.Forget()
	found, err := w.readPage(ctx, asked, reader.Always)
	if err != nil {
		return err
	}
	defer found.Release()
	r := w.examine(start.Kind, found)
	gaveNews, err := w.addLeads(ctx, start, r)
	if err != nil {
		return err
	}
	if !gaveNews {
		w.visits++
		return w.update(start, func() { start.MayBeScripted = false })
	}
	r.leadsAdded = true
	w.frontier.Change(start, func() { start.MayBeScripted, start.Scripted = false, true })
	return w.settle(ctx, start, r)
}
