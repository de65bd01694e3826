package walk

import (
	"context"
	"net/url"
	"slices"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/site"
	"porthole/internal/reader"
	"porthole/internal/web/guard"
	"porthole/internal/web/media"
)

// fewPages is the size of a site below which its links may be drawn by scripts.
const fewPages = 5

// begin reads the start, which settles the scope, and seeds the queue. A start
// that fails is no reason to stop: a sitemap may know what lies under it.
func (w *Walk) begin(ctx context.Context, start *node) error {
	asked := site.Clean(w.Start)
	if _, err := w.Session.Robots(asked, guard.Direct); err != nil {
		return err
	}
	w.count.requests++
	var found finding
	isSource := start.Kind == site.Source || site.IsSource(asked) && !site.IsBareFeed(asked)
	if !isSource {
		found = w.readPage(ctx, start.Node, asked, reader.Auto)
	}
	defer found.converted.Release()
	if found.page != nil {
		w.scope, start.Thin = site.ScopeOf(asked).Moved(found.final), found.page.Thin
	}
	if isSource || found.page != nil && listsPages(found.page) {
		found.converted.Release()
		found = w.readSource(ctx, start.Node, asked)
		w.change(start, func() { start.Kind = site.Source })
		if found.err == nil && !found.unchanged || start.Scope == "" { // one that is unchanged or away keeps its scope
			w.scope = scopeOfSource(asked, found.leads)
		}
	}
	if Interrupts(ctx, found.err) {
		return found.err
	}
	w.change(start, func() {
		if start.Scope = w.scope.String(); found.err == nil && !found.unchanged {
			start.ScopeFrom = found.from
		}
	})
	if err := w.readRobots(); err != nil {
		return err
	}
	from := w.robots.Origin
	if found.err == nil && !found.unchanged {
		from = found.from
		w.absorb(ctx, start, found) // first, so that the start's own order leads the list
	}
	for _, l := range w.announced() {
		w.add(start, w.robots.Origin, l)
	}
	for _, l := range w.guesses(slices.ContainsFunc(found.leads, func(l lead) bool { return l.isSource })) {
		w.add(start, from, l)
	}
	w.mayBeScripted = found.page != nil && found.page.HasScripts && found.page.Extractor != "browser"
	return w.settle(ctx, start, found)
}

func listsPages(page *reader.Page) bool {
	return page.ContentType == media.XML || media.Type{Name: page.ContentType}.IsFeed()
}

// scopeOfSource is the folder of a feed or sitemap, or the whole site if its pages lie elsewhere.
func scopeOfSource(u *url.URL, leads []lead) site.Scope {
	scope := site.ScopeOf(u)
	if scope.Below(u) == "" || scope.Below(u) == "/" {
		scope = scope.Parent()
	}
	if len(leads) == 0 || slices.ContainsFunc(leads, func(l lead) bool {
		target, err := url.Parse(l.address)
		return err == nil && !l.isSource && scope.Holds(target)
	}) {
		return scope
	}
	return scope.Whole()
}

// readRobots gets the rules of the scope's host, which add needs.
func (w *Walk) readRobots() (err error) {
	if w.robots == nil {
		root, _ := url.Parse(w.scope.String()) // it was made from an address
		from := w.nodes[0].ScopeFrom
		if root.Host == w.Start.Host {
			from = guard.Direct
		}
		w.robots, err = w.Session.Robots(root, from)
	}
	return err
}

// drawStart has the browser draw a start whose text needed none, when the walk found next to nothing.
func (w *Walk) drawStart(ctx context.Context) error {
	if !w.mayBeScripted || w.count.pages >= min(fewPages, w.MaxPages) || !w.HasBrowser {
		return nil
	}
	start := w.nodes[0]
	whole := start.Node
	whole.Forget()
	found := w.readPage(ctx, whole, site.Clean(w.Start), reader.Always)
	defer found.converted.Release()
	if Interrupts(ctx, found.err) {
		return found.err
	}
	if w.scripted = found.err == nil && w.absorb(ctx, start, found); !w.scripted {
		return ctx.Err()
	}
	start.Scripted = true
	return w.settle(ctx, start, found)
}

// Interrupts reports whether an error is about the call's time, and says nothing of the address.
func Interrupts(ctx context.Context, err error) bool {
	_, other := Interrupted(ctx, err)
	return err != nil && (other == nil || fault.Is(err, fault.Cancelled))
}
