// Package frontier holds the addresses that a crawl knows of a site: each once, with what is
// known of it, and those still to be read in their order. It makes no request and writes no file.
package frontier

import (
	"context"
	"iter"
	"net/url"
	"slices"

	"porthole/internal/job/crawl/robots"
	"porthole/internal/job/crawl/site"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// Order is how one kind of crawl arranges its addresses.
type Order interface {
	// Key is equal for addresses that count as one page.
	Key(*url.URL) string
	// Rank is lowest for what is read first. Among equals, the nearest to the start goes first.
	Rank(*Node) int
}

// Frontier is not safe for concurrent use.
type Frontier struct {
	// Scope and Robots judge the addresses that are added.
	Scope  site.Scope
	Robots *robots.Rules

	order    Order
	maxFound int

	nodes []*Node
	byKey map[string]*Node
	// byText goes by an address as it was written, which saves parsing it.
	byText map[string]*Node
	// byIdentity has the pages that are kept.
	byIdentity map[string]*Node
	// nothingNew counts, for each family, the last addresses in a row that gave nothing new.
	nothingNew map[string]int
	queue      queue
	changed    []*Node
	count      Counts
	memory     memory
}

// Node is a Record in a frontier. Alter it only through Frontier.Change.
type Node struct {
	Record
	Address *url.URL

	linkedBy listKinds
	// place is its index in the queue.
	place     int
	isChanged bool
}

// Counts sum up a frontier.
type Counts struct {
	// Pages counts the known pages, and Kept those of them that this pass has read.
	Pages, Kept     int
	Failed, Sources int
}

// New makes a frontier of at most maxFound addresses, or as many as the budget has room for.
// It goes on from trail, or begins with start if that is empty. Its memory counts against the budget until the call of ctx ends.
func New(ctx context.Context, start *url.URL, trail []Record, order Order, maxFound int) (*Frontier, error) {
	f := &Frontier{
		Scope: site.ScopeOf(start), Robots: &robots.Rules{}, order: order, maxFound: min(maxFound, addressRoom(ctx)), queue: queue{rank: order.Rank},
		byKey: map[string]*Node{}, byText: map[string]*Node{}, byIdentity: map[string]*Node{}, nothingNew: map[string]int{},
	}
	fitting := withinRoom(trail, f.maxFound)
	for _, saved := range fitting {
		f.restore(saved)
		if err := f.Reserve(ctx); err != nil {
			return nil, err
		}
	}
	if len(f.nodes) == 0 {
		f.restore(Record{URL: site.Clean(start).String(), From: guard.Direct})
	}
	switch {
	case len(fitting) < len(trail):
		f.noteLeftOut()
	case f.Start().LeftSomeOut && !f.IsFull():
		f.readAllAgain()
	}
	return f, nil
}

// withinRoom shortens a trail that was made with more room, but keeps all that was saved.
func withinRoom(trail []Record, room int) []Record {
	end := len(trail)
	for end > room && trail[end-1].Outcome != Kept && trail[end-1].Outcome != File {
		end--
	}
	return trail[:end]
}

func (f *Frontier) noteLeftOut() {
	if start := f.Start(); !start.LeftSomeOut {
		f.Change(start, func() { start.LeftSomeOut = true })
	}
}

// readAllAgain finds the addresses that there was no room for, which an unchanged page or sitemap would not name again.
func (f *Frontier) readAllAgain() {
	for _, n := range f.nodes {
		if n.Outcome != Disallowed && !n.WasSuperseded() {
			f.Change(n, n.Forget)
			f.Queue(n)
		}
	}
	f.Start().LeftSomeOut = false
}

func (f *Frontier) restore(saved Record) {
	if root, err := url.Parse(saved.Scope); err == nil && root.Host != "" {
		f.Scope = site.ScopeOf(root)
	}
	u, err := url.Parse(saved.URL)
	if err != nil {
		u, saved.Done, saved.Outcome = &url.URL{}, true, Outside
	}
	saved.Names, saved.Former = slices.Clip(saved.Names), slices.Clip(saved.Former) // a cached trail is shared
	n := f.insert(saved, u)
	for _, former := range n.Former {
		if u, err := url.Parse(former); err == nil {
			f.index(u, n)
		}
	}
	if n.Outcome == Kept {
		f.Keep(n, n.Identity)
	}
	if n.Done {
		f.countYield(n)
	}
}

func (f *Frontier) insert(r Record, u *url.URL) *Node {
	n := &Node{Record: r, Address: u, place: notQueued}
	n.ID = len(f.nodes)
	f.nodes, f.byText[n.URL] = append(f.nodes, n), n
	f.index(u, n)
	f.tally(n, 1)
	f.Queue(n)
	return n
}

// index has an address lead to a node. A stored address with a parameter that is now
// dropped shares its key with the address without it, and leaves the key to that one.
func (f *Frontier) index(u *url.URL, n *Node) {
	if key := f.order.Key(u); f.byKey[key] == nil || site.IsClean(u) {
		f.byKey[key] = n
	}
}

// Start is the node of the address that the caller gave.
func (f *Frontier) Start() *Node { return f.nodes[0] }

// Nodes lists all, by their IDs.
func (f *Frontier) Nodes() []*Node { return f.nodes }

// Counts are kept up to date by every change.
func (f *Frontier) Counts() Counts { return f.count }

// IsFull reports whether further addresses are left out.
func (f *Frontier) IsFull() bool { return len(f.nodes) >= f.maxFound }

// Find gives the node of a clean address, or nil.
func (f *Frontier) Find(u *url.URL) *Node { return f.byKey[f.order.Key(u)] }

// FindKey is Find by the Order's key.
func (f *Frontier) FindKey(key string) *Node { return f.byKey[key] }

// Resolve gives the address under which a link's target is known, or "".
func (f *Frontier) Resolve(link string) string {
	page, _ := weburl.CutAnchor(link)
	n := f.byText[page]
	if n == nil {
		if u, err := weburl.Parse(link); err == nil {
			n = f.Find(site.Clean(u))
		}
	}
	switch {
	case n == nil:
		return ""
	case n.Outcome == Duplicate:
		return n.SameAs
	}
	return n.URL
}

// Change alters a node, so that the counts, the queue and TakeChanged follow.
func (f *Frontier) Change(n *Node, alter func()) {
	f.tally(n, -1)
	alter()
	f.tally(n, 1)
	f.queue.reorder(n)
	f.markChanged(n)
}

// AddName gives a page one more of its Names.
func (f *Frontier) AddName(n *Node, name string) {
	n.Names = append(n.Names, name)
	f.memory.used += stringHeader + len(name)
	f.markChanged(n)
}

func (f *Frontier) tally(n *Node, sign int) {
	f.memory.used += sign * n.size()
	if n.Kind == site.Source {
		f.count.Sources += sign
	}
	if n.IsPage() {
		f.count.Pages += sign
	}
	switch {
	case n.Done && n.IsPage():
		f.count.Kept += sign
	case n.Done && n.Outcome == Failed:
		f.count.Failed += sign
	}
}

func (f *Frontier) markChanged(n *Node) {
	if !n.isChanged {
		n.isChanged, f.changed = true, append(f.changed, n)
	}
}

// TakeChanged gives the nodes that were added or changed since it was last called, the added ones in order.
func (f *Frontier) TakeChanged() []*Node {
	changed := f.changed
	for _, n := range changed {
		n.isChanged = false
	}
	f.changed = nil
	return changed
}

// Records gives the nodes' records.
func Records(nodes []*Node) iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for _, n := range nodes {
			if !yield(n.Record) {
				return
			}
		}
	}
}
