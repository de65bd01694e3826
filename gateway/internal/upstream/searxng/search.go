package searxng

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sony/gobreaker/v2"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

// grace is how long after the steady engines the others may still come in.
const grace = 30 * time.Millisecond

// Search gets one page of results. If the engines have all failed, the error
// is fault.EnginesFailed; if no instance answers, fault.SearchUnavailable.
func (c *Client) Search(ctx context.Context, q Query) (*Page, error) {
	return first(ctx, c, func(in *instance) (*Page, error) { return in.search(ctx, &q) })
}

// run is one search at one instance.
type run struct {
	*instance
	query   *Query
	catalog *Catalog
	chosen  choice
	page    *Page
}

func (in *instance) prepare(ctx context.Context, q *Query) (*run, error) {
	catalog, err := in.catalog(ctx)
	if err != nil {
		return nil, err
	}
	chosen, err := catalog.choose(q)
	if err != nil && time.Since(catalog.read) > recheckAfter { // the operator may have just added the engine
		if catalog, err = in.readCatalog(ctx); err == nil {
			chosen, err = catalog.choose(q)
		}
	}
	return &run{instance: in, query: q, catalog: catalog, chosen: chosen, page: &Page{}}, err
}

func (in *instance) search(ctx context.Context, q *Query) (*Page, error) {
	r, err := in.prepare(ctx, q)
	if err != nil {
		return nil, err
	}
	if err := r.round(ctx, r.chosen.engines); err != nil {
		return nil, err
	}
	asked := r.chosen.engines
	if r.failed(asked) && !q.NoReserve {
		if reserve := r.catalog.reserve(in.cfg.Reserve, q, r.chosen); len(reserve) > 0 {
			r.chosen.whole, r.chosen.categories = false, nil
			if err := r.round(ctx, reserve); err != nil {
				r.page.miss(reserve, notAnswered)
			}
			if asked = slices.Concat(asked, reserve); len(r.page.Hits) > 0 {
				r.page.Notes = append(r.page.Notes, "The usual engines failed, so these results are from the reserve: "+strings.Join(names(reserve), ", ")+".")
			}
		}
	}
	if r.failed(asked) && len(r.page.Answers)+len(r.page.Infoboxes) == 0 {
		return nil, r.page.failure(q.NoReserve)
	}
	r.account(asked)
	return r.page, nil
}

// account adds to the page what SearXNG left unsaid.
func (r *run) account(asked []*Engine) {
	p, q := r.page, r.query
	for _, e := range asked {
		// Those that run only on some queries, such as translators, cannot page.
		if (e.Paging || q.NoReserve) && len(p.answered) > 0 && slices.Contains(p.silent, e.Name) {
			p.Unresponsive = append(p.Unresponsive, Failure{e.Name, notRun})
		}
	}
	if len(r.catalog.Engines) == 0 && len(q.Engines) > 0 {
		p.Notes = append(p.Notes, "This SearXNG does not list its engines, so the names were not checked: see which engines each result names.")
	}
	if skipped := r.chosen.skipped; len(skipped) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Not asked, as they do not support %s: %s.", q.demands(skipped), strings.Join(names(skipped), ", ")))
	}
	p.Last = len(asked) > 0 && !slices.ContainsFunc(asked, func(e *Engine) bool { return e.Paging })
}

// failed reports whether the page is empty for want of working engines. Those
// that cannot page, such as wikipedia, are no proof that there is nothing to
// find when all those that can have failed.
func (r *run) failed(asked []*Engine) bool {
	p := r.page
	if len(p.Hits) > 0 {
		return false
	}
	if len(p.answered) == 0 {
		return len(p.Unresponsive)+len(p.silent) > 0
	}
	pagerFailed := false
	for _, e := range asked {
		if e.Paging && slices.Contains(p.answered, e.Name) {
			return false
		}
		pagerFailed = pagerFailed || e.Paging && p.missed(e.Name)
	}
	return pagerFailed
}

// round asks each of the engines at most once, and waits for the steady ones.
func (r *run) round(ctx context.Context, engines []*Engine) error {
	turn, err := r.admit(ctx)
	if err != nil {
		return err
	}
	began := time.Now()
	l := r.health.plan(engines, r.cfg.SlowEngine)
	// The turn is held until SearXNG is done, even if the caller leaves.
	steady := r.launch(l.steady, turn.Release)
	var others []*flight
	for _, lane := range [][]*Engine{l.mending, l.slipping} {
		if len(lane) > 0 {
			others = append(others, r.launch(lane, func() {}))
		}
	}
	if len(l.probed) > 0 {
		others = append(others, r.launch(l.probed, func() { r.health.probed(l.probed) }))
	}
	if err := steady.wait(ctx); err != nil {
		return err
	}
	r.page.merge(steady.page)
	if len(others)+len(l.resting) == 0 {
		return nil
	}

	soon, cancel := context.WithTimeout(ctx, max(grace, l.patience-time.Since(began)))
	defer cancel()
	for _, f := range others {
		limit := soon
		if len(r.page.Hits) == 0 { // an empty answer is not worth hurrying
			limit = ctx
		}
		switch err := f.wait(limit); {
		case err == nil:
			r.page.merge(f.page)
		case errors.Is(err, limit.Err()):
			r.page.miss(f.engines, notAwaited)
		default:
			r.page.miss(f.engines, notAnswered)
		}
	}
	if len(r.page.Hits) > 0 || len(l.resting) == 0 {
		r.page.miss(l.resting, notAwaited)
	} else if r.round(ctx, l.resting) != nil {
		r.page.miss(l.resting, notAnswered)
	}
	return ctx.Err()
}

// admit takes a turn, and only then waits for the pace, so that queued searches see a slowdown
// that began while they waited.
func (in *instance) admit(ctx context.Context) (*budget.Grant, error) {
	turn, err := in.turns.Turn(ctx)
	if err != nil {
		return nil, err
	}
	err = in.pace.turn(ctx)
	if err == nil && in.breaker.State() == gobreaker.StateOpen { // it opened while this search was queued
		err = in.rested()
	}
	if err != nil {
		turn.Release()
		return nil, err
	}
	return turn, nil
}

// flight is one request. It runs to its end whoever waits, since its outcome
// is how slow and recovered engines are found.
type flight struct {
	engines []*Engine
	landed  chan struct{}
	page    *Page
	err     error
}

func (r *run) launch(engines []*Engine, after func()) *flight {
	var params string
	switch unlisted := len(r.catalog.Engines) == 0; {
	case unlisted:
		params = r.query.params(r.catalog, r.chosen.categories, names(engines))
	case r.chosen.whole && len(engines) == len(r.chosen.engines): // just what a direct call sends
		params = r.query.params(r.catalog, r.chosen.categories, nil)
	default:
		params = r.query.params(r.catalog, nil, names(engines))
	}
	f := &flight{engines: engines, landed: make(chan struct{})}
	go func() {
		defer close(f.landed)
		defer after()
		f.page, f.err = fault.Contain(func() (*Page, error) { return r.ask(params, engines) })
	}()
	return f
}

func (f *flight) wait(ctx context.Context) error {
	select {
	case <-f.landed:
	case <-ctx.Done():
	}
	select {
	case <-f.landed:
		return f.err
	default:
		return ctx.Err()
	}
}
