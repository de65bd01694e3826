// Package walk discovers a site's pages from its sitemaps, feeds, llms.txt and
// links. A quick walk reads only what is likely to list more; a thorough one
// reads every page and hands it over.
package walk

import (
	"container/heap"
	"context"
	"errors"
	"net/url"
	"slices"
	"sync"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/job/crawl/polite"
	"porthole/internal/job/crawl/site"
	"porthole/internal/reader"
	"porthole/internal/web/download"
)

const (
	// patience is how many of a family in a row may give nothing new before the rest are left unread.
	patience = 12
	// minFailures is the least number of failed pages at which a walk gives up.
	minFailures = 200
)

// Options describe a walk.
type Options struct {
	Converter  Converter
	HasBrowser bool
	Session    *polite.Session
	Start      *url.URL
	// Workers is how many addresses are in hand at once.
	Workers int
	// MaxPages ends a quick walk once it has found that many, and a thorough one once it has kept them.
	MaxPages int
	// MaxFound bounds the addresses that are remembered.
	MaxFound int
	// Trail is what an earlier walk left.
	Trail []Node
	// Promising are addresses that a quick walk reads even if their like have given nothing new.
	Promising []string
	// Keeper makes the walk thorough.
	Keeper Keeper
}

// Converter makes a page of a site's answer.
type Converter interface {
	ConvertPage(ctx context.Context, resp *download.Response, asked *url.URL, render reader.Render) (*reader.Converted, error)
}

// Keeper stores what a thorough walk finds. An error from it ends the walk.
type Keeper interface {
	// Settle takes a node that is done, with its page if that was read anew. Calls overlap.
	Settle(Node, *reader.Page) error
	// Log takes the nodes that changed, to add to the trail.
	Log([]Node) error
}

// Walk is one call's part of a pass over a site.
type Walk struct {
	Options
	scope  site.Scope
	robots *polite.Robots

	mu         sync.Mutex
	nodes      []*node
	byKey      map[string]*node
	byText     map[string]*node // by an address as it was written, which saves parsing it
	parents    map[string]bool  // the places that have pages under them
	identities map[string]*node
	prose      map[string]bool // the fingerprints of doubtful pages
	barren     map[string]int  // each family's run of nothing new
	queue      queue
	dirty      []*node
	count      counts
	// scripted is the start's Scripted, to be read without the lock.
	mayBeScripted, scripted bool
}

type counts struct{ pages, kept, failed, sources, names, requests int }

// Result is where a walk stands.
type Result struct {
	Scope site.Scope
	// Nodes is the whole trail.
	Nodes []Node
	// Finished is false when time ran out, and Wait is then how long the site wants no request.
	Finished bool
	Wait     time.Duration
	// Full means that MaxFound was reached, and GaveUp that too many pages failed.
	Full, GaveUp bool
	// Requests counts the addresses that this call looked at.
	Requests int
}

// New prepares a walk.
func New(opt Options) *Walk {
	w := &Walk{
		Options: opt, scope: site.ScopeOf(opt.Start), queue: queue{thorough: opt.Keeper != nil},
		byKey: map[string]*node{}, byText: map[string]*node{}, parents: map[string]bool{},
		identities: map[string]*node{}, prose: map[string]bool{}, barren: map[string]int{},
	}
	w.restore()
	return w
}

// Run walks until the site, a limit or ctx ends. A page's failure is in its
// node, and running out of time is no error.
func (w *Walk) Run(ctx context.Context) (*Result, error) {
	err := w.run(ctx)
	result := &Result{Scope: w.scope, Finished: err == nil, Full: len(w.nodes) >= w.MaxFound, GaveUp: w.gaveUp(), Requests: w.count.requests}
	for _, n := range w.nodes {
		result.Nodes = append(result.Nodes, n.Node)
	}
	result.Wait, err = Interrupted(ctx, err)
	return result, err
}

// Interrupted tells running out of time, with the wait that the site asked for, from a real error.
func Interrupted(ctx context.Context, err error) (wait time.Duration, other error) {
	if later, ok := errors.AsType[*polite.Later](err); ok {
		return time.Until(later.Until), nil
	}
	if deadline, _ := ctx.Deadline(); fault.Is(err, fault.Timeout) && !time.Now().Before(deadline) {
		return 0, nil
	}
	return 0, err
}

func (w *Walk) run(ctx context.Context) error {
	if start := w.nodes[0]; !start.Done {
		if err := w.begin(ctx, start); err != nil {
			return err
		}
	}
	if err := w.drain(ctx); err != nil {
		return err
	}
	if err := w.drawStart(ctx); err != nil {
		return err
	}
	return w.drain(ctx)
}

// drain reads the queue. After an error it starts nothing more, but lets what is in hand finish.
func (w *Walk) drain(ctx context.Context) (failure error) {
	type visit struct {
		isSource bool
		err      error
	}
	ended := make(chan visit)
	pages, sources := 0, 0
	for {
		for failure == nil && pages+sources < w.Workers {
			n := w.next(pages, sources)
			if n == nil {
				break
			}
			if failure = w.readRobots(); failure != nil {
				break
			}
			isSource := w.isSource(n)
			if isSource {
				sources++
			} else {
				pages++
			}
			go func() {
				_, err := fault.Contain(func() (any, error) { return nil, w.visit(ctx, n) })
				ended <- visit{isSource, err}
			}()
		}
		if pages+sources == 0 {
			return failure
		}
		v := <-ended
		if v.isSource {
			sources--
		} else {
			pages--
		}
		if failure == nil {
			failure = v.err
		}
		w.report(ctx)
	}
}

func (w *Walk) isSource(n *node) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return n.Kind == site.Source
}

// next takes the node to read, given how many pages and sources are in hand.
func (w *Walk) next(pages, sources int) *node {
	w.mu.Lock()
	defer w.mu.Unlock()
	for w.queue.Len() > 0 {
		n := w.queue.nodes[0]
		if w.mustWait(n, pages, sources) {
			return nil
		}
		if heap.Pop(&w.queue); w.isWorthReading(n) {
			w.count.requests++
			return n
		}
	}
	return nil
}

func (w *Walk) mustWait(n *node, pages, sources int) bool {
	switch {
	case n.Kind == site.Source:
		// Those that the start leads to are always read: they bring titles and dates.
		return n.Depth > 1 && (len(w.nodes) >= w.MaxFound || w.Keeper == nil && w.count.pages >= w.MaxPages)
	case sources > 0: // they may show that the page need not be read
		return true
	case w.Keeper == nil:
		return w.count.pages >= w.MaxPages || len(w.nodes) >= w.MaxFound
	}
	return w.count.kept+pages >= w.MaxPages || w.gaveUp()
}

func (w *Walk) gaveUp() bool { return w.count.failed >= max(w.MaxPages, minFailures) }

func (w *Walk) isWorthReading(n *node) bool {
	switch {
	case n.Done: // another address redirected to it
		return false
	case w.Keeper != nil && (n.Kind == site.Page || n.Outcome == Kept), slices.Contains(w.Promising, n.URL):
		return true
	case n.Kind == site.Page && n.Listed != n.Hub:
		return n.Hub
	}
	return w.barren[w.family(n)] < patience
}

func (w *Walk) family(n *node) string {
	switch {
	case n.Kind == site.Source && !n.Hub:
		return n.URL // only a feed's older pages go on without end
	case n.Kind == site.Source:
		return "feed"
	case n.Kind == site.Page && n.Hub:
		return "hub"
	}
	return w.scope.Family(n.url, n.Kind)
}

func (w *Walk) report(ctx context.Context) {
	w.mu.Lock()
	count := w.count
	w.mu.Unlock()
	if w.Keeper == nil {
		job.ReportProgress(ctx, count.requests, 0, "addresses read")
	} else {
		job.ReportProgress(ctx, count.kept, min(count.pages, w.MaxPages), "pages saved")
	}
}
