package walk

import (
	"cmp"
	"container/heap"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/job/crawl/polite"
	"porthole/internal/job/crawl/site"
	"porthole/internal/reader"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
)

// maxRefusals is how many calls one address may end with a long Retry-After before it counts as failed.
const maxRefusals = 3

// visit reads a node. Its error ends the walk, and leaves the node for the next call.
func (w *Walk) visit(ctx context.Context, n *node) error {
	w.mu.Lock()
	known, u := n.Node, n.url
	w.mu.Unlock()
	var found finding
	if known.Kind == site.Source {
		// What a link or a sitemap names is no guess of ours.
		if found = w.readSource(ctx, known, u); found.isHTML && site.IsBareFeed(u) && w.scope.Holds(u) && (known.Title != "" || known.Listed) {
			return w.requeueAsPage(n)
		}
	} else if found = w.readPage(ctx, known, u, reader.Auto); w.scripted && w.leadsNowhere(found) {
		found.converted.Release() // no download may wait while a page is held
		if found = w.readPage(ctx, known, u, reader.Always); found.page == nil && !Interrupts(ctx, found.err) {
			found = w.readPage(ctx, known, u, reader.Auto)
		}
	}
	defer found.converted.Release()
	if later, ok := errors.AsType[*polite.Later](found.err); ok && later.Refused {
		if known.Refusals == maxRefusals-1 {
			return w.settle(ctx, n, finding{err: fault.New(fault.SiteRateLimited, "The site keeps putting off this address. Fetch it later.")})
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.change(n, func() { n.Refusals++ })
		return cmp.Or(w.flush(), found.err)
	}
	if Interrupts(ctx, found.err) {
		return found.err
	}
	return w.settle(ctx, n, found)
}

func (w *Walk) requeueAsPage(n *node) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.change(n, func() { n.Kind = site.Page })
	heap.Push(&w.queue, n)
	return w.flush()
}

// absorb adds a finding's leads, and reports whether they gave anything new.
// It stops with ctx, since a long sitemap under a long robots.txt can take minutes.
func (w *Walk) absorb(ctx context.Context, n *node, found finding) (yields bool) {
	for _, l := range found.leads {
		if ctx.Err() != nil {
			break
		}
		yields = w.add(n, found.from, l) || yields
	}
	return yields
}

// settle logs the node's links, has its page saved, and only then marks it
// done, so that a walk killed at any point loses nothing.
func (w *Walk) settle(ctx context.Context, n *node, found finding) error {
	w.mu.Lock()
	verdict := w.judge(ctx, n, found)
	done := n.Node
	verdict(&done)
	err := cmp.Or(w.flush(), ctx.Err())
	w.mu.Unlock()
	if err == nil && w.Keeper != nil && done.Kind != site.Source && done.SameAs != done.URL {
		err = w.Keeper.Settle(done, found.page)
	}
	if err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.change(n, func() { verdict(&n.Node) })
	w.noteYield(n)
	return w.flush()
}

// judge takes in a finding, and returns what makes a node of it done.
func (w *Walk) judge(ctx context.Context, n *node, found finding) func(*Node) {
	if found.unchanged && n.Outcome != "" {
		return func(n *Node) { n.Done = true }
	}
	if found.unchanged {
		found.err = fault.New(fault.HTTPError, "The site answered 304 to a request that was not conditional. Use another source.")
	}
	outcome, sameAs := w.outcomeOf(n, found)
	barren := outcome != Kept || !n.Kind.IsDoubtful()
	if outcome != Outside && w.absorb(ctx, n, found) {
		barren = false
	}
	return func(n *Node) {
		n.Done, n.Outcome, n.SameAs, n.Barren = true, outcome, sameAs, barren
		n.Validators, n.Identity, n.Error, n.Read = found.validators, found.identity, nil, ""
		if outcome == Failed || outcome == Disallowed {
			n.Error = fault.From(found.err)
		}
		if page := found.page; page != nil {
			n.Date, n.Read = cmp.Or(n.Date, page.Date), page.Read.UTC().Format(time.DateOnly)
			if page.Thin { // the next pass may have a browser
				n.Validators, n.Read = download.Validators{}, ""
			}
			if page.Title != "" {
				n.Title, n.TitleTrust = untrusted.Clip(page.Title, maxTitle), ofPage
			}
		}
	}
}

func (w *Walk) outcomeOf(n *node, found finding) (outcome Outcome, sameAs string) {
	isMoved := found.movedTo != nil
	switch {
	case found.isFile, isMoved && site.IsFile(found.movedTo):
		return File, ""
	case isMoved && !w.scope.Holds(found.movedTo):
		return Outside, ""
	case isMoved:
		return Duplicate, w.byKey[w.key(found.movedTo)].URL
	case fault.Is(found.err, fault.RobotsDisallowed):
		return Disallowed, ""
	case found.err != nil:
		return Failed, ""
	case found.page == nil:
		return Index, ""
	case !w.scope.Holds(found.final):
		return Outside, ""
	}
	if other := w.claim(n, found); other != nil {
		return Duplicate, other.URL
	}
	kind := media.Type{Name: found.page.ContentType}
	switch {
	case n.ID == 0:
	case listsPages(found.page):
		return Index, ""
	case !kind.IsHTML() && (n.Kind == site.Code || kind.Name != media.Markdown && kind.Name != media.Plain):
		return File, ""
	case strings.TrimSpace(found.page.Markdown) == "", n.Kind.IsDoubtful() && n.Outcome != Kept && !w.hasOwnText(n, found):
		return Index, ""
	}
	w.identities[found.identity] = n
	return Kept, ""
}

// claim gives the node the address at which its read ended, or returns the node of which it is a copy.
func (w *Walk) claim(n *node, found finding) *node {
	other := w.byKey[w.key(found.final)]
	// Of two that lead to one page, the first to have it keeps it.
	if other != nil && other != n && other.Done && other.Outcome == Kept {
		return other
	}
	if address := found.final.String(); address != n.URL {
		w.change(n, func() {
			if !slices.Contains(n.Former, n.URL) {
				n.Former = append(n.Former, n.URL)
			}
			n.URL, n.url, w.byKey[w.key(found.final)], w.byText[address] = address, found.final, n, n
		})
		if other != nil && other != n && other.place >= 0 {
			w.change(other, func() { other.Done, other.Outcome, other.SameAs = true, Duplicate, address })
		}
	}
	if twin := w.identities[found.identity]; twin != n && n.Outcome != Kept {
		return twin
	}
	return nil
}

func (w *Walk) hasOwnText(n *node, found finding) bool {
	mark := w.family(n) + found.fingerprint
	own := found.fingerprint != "" && !w.prose[mark]
	w.prose[mark] = true
	return own
}
