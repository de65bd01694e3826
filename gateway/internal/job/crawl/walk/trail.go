package walk

import (
	"container/heap"
	"net/url"
	"slices"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/site"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// Latest reduces a log of nodes to a trail: the last state of each.
func Latest(log []Node) []Node {
	var trail []Node
	for _, n := range log {
		switch {
		case n.ID == len(trail):
			trail = append(trail, n)
		case n.ID >= 0 && n.ID < len(trail):
			trail[n.ID] = n
		}
	}
	return trail
}

// Rewind turns the trail of a finished pass into the start of the next.
func Rewind(trail []Node) {
	for i := range trail {
		n := &trail[i]
		// A node that is the same as its own address has left that address to another.
		if n.Done, n.Refusals = n.SameAs == n.URL, 0; n.Outcome == Disallowed {
			n.Outcome, n.Error = "", nil
		}
	}
}

// WithoutOutages copies a trail so that the next walk tries again what failed for a passing reason.
func WithoutOutages(trail []Node) []Node {
	trail = slices.Clone(trail)
	for i := range trail {
		if n := &trail[i]; n.Error != nil && (i == 0 || fault.Is(n.Error, fault.Timeout, fault.Unreachable, fault.HTTPError, fault.SiteRateLimited, fault.Busy)) {
			n.Done, n.Outcome, n.Error = false, "", nil
		}
	}
	return trail
}

func (w *Walk) restore() {
	if len(w.Trail) == 0 {
		w.Trail = []Node{{URL: site.Clean(w.Start).String(), From: guard.Direct}}
	}
	w.scripted = w.Trail[0].Scripted
	if root, err := url.Parse(w.Trail[0].Scope); err == nil && root.Host != "" {
		w.scope = site.ScopeOf(root)
	}
	for _, saved := range w.Trail {
		u, err := url.Parse(saved.URL)
		if err != nil {
			u, saved.Done, saved.Outcome = &url.URL{}, true, Outside
		}
		saved.Names, saved.Former = slices.Clip(saved.Names), slices.Clip(saved.Former) // a cached trail is shared
		n := w.insert(saved, u)
		for _, former := range n.Former {
			if u, err := url.Parse(former); err == nil {
				w.byKey[w.key(u)] = n
			}
		}
		if n.Outcome == Kept {
			w.identities[n.Identity] = n
		}
		if n.Done {
			w.noteYield(n)
		}
	}
	w.Trail = nil
}

func (w *Walk) insert(saved Node, u *url.URL) *node {
	n := &node{Node: saved, url: u, place: -1}
	n.ID = len(w.nodes)
	w.nodes, w.byKey[w.key(u)], w.byText[n.URL] = append(w.nodes, n), n, n
	if n.Kind == site.Source {
		w.count.sources++
	}
	w.count.names += len(n.Names)
	if w.tally(n, 1); !n.Done && n.ID > 0 {
		heap.Push(&w.queue, n)
	}
	return n
}

// key tells pages apart. A thorough walk will read them, and so need not guess.
func (w *Walk) key(u *url.URL) string {
	if w.Keeper == nil {
		return site.LooseKey(u)
	}
	return site.Key(u)
}

func (w *Walk) tally(n *node, sign int) {
	switch {
	case n.IsPage():
		if w.count.pages += sign; n.Done {
			w.count.kept += sign
		}
	case n.Done && n.Outcome == Failed:
		w.count.failed += sign
	}
}

// change is the one way to alter a node, so that the counts, the queue and the log follow.
func (w *Walk) change(n *node, alter func()) {
	w.tally(n, -1)
	alter()
	w.tally(n, 1)
	w.queue.moved(n)
	w.touch(n)
}

func (w *Walk) touch(n *node) {
	if w.Keeper != nil && !n.dirty {
		n.dirty, w.dirty = true, append(w.dirty, n)
	}
}

func (w *Walk) flush() error {
	if len(w.dirty) == 0 {
		return nil
	}
	changed := make([]Node, len(w.dirty))
	for i, n := range w.dirty {
		changed[i], n.dirty = n.Node, false
	}
	w.dirty = nil
	return w.Keeper.Log(changed)
}

func (w *Walk) noteYield(n *node) {
	if n.Barren {
		w.barren[w.family(n)]++
	} else {
		delete(w.barren, w.family(n))
	}
}

// Resolve gives the address under which a link's target is known, or "". It is for after Run.
func (w *Walk) Resolve(link string) string {
	n := w.byText[withoutPlace(link)]
	if n == nil {
		u, err := weburl.Parse(link)
		if err != nil {
			return ""
		}
		if n = w.byKey[w.key(site.Clean(u))]; n == nil {
			return ""
		}
	}
	if n.Outcome == Duplicate {
		return n.SameAs
	}
	return n.URL
}
