// Package walk takes addresses from a frontier, has them visited, and adds what they lead
// to. Map reads only what is likely to list more; Archive reads every page and hands it over.
package walk

import (
	"context"
	"net/url"
	"sync"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/polite"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/reader"
	"porthole/internal/web/download"
)

// Options are what every walk needs.
type Options struct {
	Visitor    *visit.Visitor
	HasBrowser bool
	Start      *url.URL
	// Workers is how many addresses are being read at once.
	Workers int
	// MaxPages ends a map once it has found that many, and an archive once it has kept them.
	MaxPages int
	// MaxFound bounds the addresses that are remembered.
	MaxFound int
	// Trail is what an earlier walk left.
	Trail []frontier.Record
}

// Result is where a walk stands.
type Result struct {
	*frontier.Frontier
	// Finished is false when time ran out, and Wait is then how long the site wants no request.
	Finished bool
	Wait     time.Duration
	// GaveUp means that too many pages failed.
	GaveUp bool
	// Visits counts the addresses that this call has dealt with.
	Visits int
	// Freshness is what all of the site's answers in this call allow a cache.
	Freshness download.Freshness
}

// algorithm is what tells a map from an archive. The walk's lock is held for all but save and report.
type algorithm interface {
	frontier.Order
	// choose decides on the node whose turn it is.
	choose(*frontier.Node, running) choice
	// followsLists says whether a page of that kind is examined for links to more of a list.
	followsLists(site.Kind) bool
	// note takes in a mention, and says whether it is news of its node.
	note(frontier.Mention) (isNews bool)
	// log stores the frontier's changes.
	log() error
	// save takes a record that is done, with its page if that was read anew.
	save(context.Context, frontier.Record, *reader.Page) error
	report(context.Context)
}

type choice int

const (
	read choice = iota
	skip
	// wait leaves the node first in the queue. With no visit running, that ends the walk.
	wait
)

func readIf(worthIt bool) choice {
	if worthIt {
		return read
	}
	return skip
}

// running counts the visits under way.
type running struct{ pages, sources int }

func (r *running) add(isSource bool, change int) {
	if isSource {
		r.sources += change
	} else {
		r.pages += change
	}
}

// walk is one call's part of a pass over a site.
type walk struct {
	Options
	algorithm algorithm
	// robots are the rules of the scope's host, read once there is an address to visit.
	robots *polite.Robots

	// mu stands between the budget's Document and Work: its holder waits for no download or page.
	mu       sync.Mutex
	frontier *frontier.Frontier
	// fingerprints are those of the doubtful pages, each with its family.
	fingerprints map[string]bool
	visits       int
	freshness    download.Freshness
}

func (w *walk) init(ctx context.Context, opt Options, a algorithm) (err error) {
	w.Options, w.algorithm, w.fingerprints = opt, a, map[string]bool{}
	w.freshness = download.Unrestricted
	w.frontier, err = frontier.New(ctx, opt.Start, opt.Trail, a, opt.MaxFound)
	return err
}

// run walks until the site, a limit or ctx ends.
func (w *walk) run(ctx context.Context) error {
	if !w.frontier.Start().Done {
		if err := w.readStart(budget.Anew(ctx)); err != nil {
			return err
		}
	}
	if err := w.readQueue(ctx); err != nil {
		return err
	}
	if err := w.drawStart(budget.Anew(ctx)); err != nil {
		return err
	}
	return w.readQueue(ctx)
}

// result sums up a walk that ended with err. Running out of time is no error.
func (w *walk) result(ctx context.Context, err error) (*Result, error) {
	r := &Result{Frontier: w.frontier, Visits: w.visits, Freshness: w.freshness}
	return r, r.End(ctx, err)
}

// End notes how the work on a result ended, and returns err unless that only says that time ran out.
func (r *Result) End(ctx context.Context, err error) error {
	wait, outOfTime := polite.OutOfTime(ctx, err)
	r.Finished, r.Wait = err == nil, wait
	if outOfTime {
		return nil
	}
	return err
}

// readQueue starts nothing more after an error, but lets the visits under way finish.
func (w *walk) readQueue(ctx context.Context) (failure error) {
	type ending struct {
		isSource bool
		err      error
	}
	ended := make(chan ending)
	var now running
	for {
		for failure == nil && now.pages+now.sources < w.Workers {
			n, isSource := w.next(now)
			if n == nil {
				break
			}
			failure = w.readRobots()
			if failure != nil {
				break
			}
			now.add(isSource, 1)
			// Each visit queues behind the token's other calls, which a long crawl would else hold up.
			visiting := budget.Anew(ctx)
			go func() {
				_, err := fault.Contain(func() (any, error) { return nil, w.visit(visiting, n) })
				ended <- ending{isSource, err}
			}()
		}
		if now == (running{}) {
			return failure
		}
		e := <-ended
		now.add(e.isSource, -1)
		if failure == nil {
			failure = e.err
		}
		w.algorithm.report(ctx)
	}
}

// next takes the node to read, or gives nil.
func (w *walk) next(now running) (_ *frontier.Node, isSource bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for n := w.frontier.Peek(); n != nil; n = w.frontier.Peek() {
		isSource := n.Kind == site.Source
		if !isSource && now.sources > 0 { // they may show that the page need not be read
			break
		}
		choice := w.algorithm.choose(n, now)
		if choice == wait {
			break
		}
		w.frontier.Pop()
		if choice == read {
			return n, isSource
		}
	}
	return nil, false
}

// progress is for an algorithm's report, which may wait for a slow client and so holds no lock.
func (w *walk) progress() (_ frontier.Counts, visits int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.frontier.Counts(), w.visits
}

// rankByKind puts sources first, then what the algorithm prefers, and last the kinds that are seldom pages.
func rankByKind(kind site.Kind, isPreferred bool) int {
	switch {
	case kind == site.Source:
		return 0
	case isPreferred:
		return 1
	case kind == site.Page, kind == site.Paged, kind == site.Dated:
		return 2
	}
	return 3
}

// isFarSource is false for the sources that the start leads to. Those are always read: they bring titles and dates.
func isFarSource(n *frontier.Node) bool { return n.Kind == site.Source && n.Depth > 1 }
