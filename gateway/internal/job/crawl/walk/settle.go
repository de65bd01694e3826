package walk

import (
	"cmp"
	"context"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/reader"
	"porthole/internal/web/download"
)

// reading is a finding, with what its text shows.
type reading struct {
	*visit.Finding
	// isList means that the page is mostly there to lead to others.
	isList bool
	// identity is set for every page, and fingerprint for a doubtful one with text of its own.
	identity, fingerprint string
	// leadsAdded is for the start, whose leads come before it is settled.
	leadsAdded bool
	// namesSource is known once the leads have been added.
	namesSource bool
}

// examine does the work on a page's text, which needs no lock.
func (w *walk) examine(kind site.Kind, found *visit.Finding) *reading {
	r := &reading{Finding: found}
	if page := found.Page; page != nil {
		r.identity = identity(found.URL, page)
		r.isList = w.algorithm.followsLists(kind) && isList(page.Markdown)
		if kind.IsDoubtful() && !r.isList {
			r.fingerprint = fingerprint(found.URL, page.Markdown)
		}
	}
	return r
}

// settle logs the node's links, has its page saved, and only then marks it
// done, so that a walk killed at any point loses nothing.
func (w *walk) settle(ctx context.Context, n *frontier.Node, r *reading) error {
	conclude, done, err := w.takeIn(ctx, n, r)
	if err != nil {
		return err
	}
	if err := w.algorithm.save(ctx, done, r.Page); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.frontier.Finish(n, conclude)
	w.visits++
	return cmp.Or(w.algorithm.log(), w.frontier.Reserve(ctx))
}

// takeIn adds a reading to the frontier. It returns what will make the node done, and the record as it will then be.
func (w *walk) takeIn(ctx context.Context, n *frontier.Node, r *reading) (conclude func(*frontier.Record), done frontier.Record, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	conclude = func(record *frontier.Record) { record.Done = true }
	if r.Result != visit.Unchanged {
		v := w.judge(n, r)
		gaveNews := false
		if v.outcome != frontier.Outside && !r.leadsAdded {
			gaveNews, err = w.addLeads(ctx, n, r)
		}
		isOwnNews := v.outcome == frontier.Kept && n.Kind.IsDoubtful()
		conclude = r.conclusion(v, gaveNews || isOwnNews)
	}
	done = n.Record
	conclude(&done)
	return conclude, done, cmp.Or(w.algorithm.log(), err, ctx.Err())
}

// addLeads reports whether they gave news of any page.
// It stops with ctx, since a long sitemap under a long robots.txt can take minutes.
func (w *walk) addLeads(ctx context.Context, parent *frontier.Node, r *reading) (gaveNews bool, err error) {
	err = r.Leads(ctx, func(l frontier.Lead) error {
		r.namesSource = r.namesSource || l.IsSource
		l.ContinuesList = l.ContinuesList && (r.isList || l.IsSource)
		if mention := w.frontier.Add(parent, r.Origin, l); mention.Node != nil {
			isNews := w.algorithm.note(mention)
			isAllowedPage := mention.Node.Kind == site.Page && mention.Node.Outcome != frontier.Disallowed
			gaveNews = gaveNews || isNews && isAllowedPage
		}
		return cmp.Or(w.frontier.Reserve(ctx), ctx.Err())
	})
	return gaveNews, err
}

// conclusion holds no reference to the node, which other pages may give a title or a date in the meantime.
func (r *reading) conclusion(v verdict, gaveNews bool) func(*frontier.Record) {
	return func(n *frontier.Record) {
		n.Done, n.Outcome, n.SameAs, n.GaveNothingNew = true, v.outcome, v.sameAs, !gaveNews
		n.Validators, n.Identity, n.Error, n.Read = r.Validators, r.identity, fault.From(r.Err), ""
		page := r.Page
		if page == nil {
			return
		}
		n.Date, n.Read = cmp.Or(n.Date, page.Date), time.Now().UTC().Format(time.DateOnly)
		n.Edition = reader.Edition
		if page.Thin { // the next pass may have a browser
			n.Validators, n.Read = download.Validators{}, ""
		}
		if page.Title != "" {
			n.Title, n.TitleTrust = frontier.AsTitle(page.Title), frontier.OfPage
		}
	}
}
