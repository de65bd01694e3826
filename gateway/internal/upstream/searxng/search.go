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

// grace is how long after the awaited engines the others may still come in.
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
		catalog, err = in.readCatalog(ctx)
		if err == nil {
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
		asked = slices.Concat(asked, r.askReserve(ctx))
	}
	if r.failed(asked) && len(r.page.Answers)+len(r.page.Infoboxes) == 0 {
		return nil, r.page.failure(q.NoReserve)
	}
	r.addNotes(asked)
	return r.page, nil
}

// askReserve asks the operator's reserve engines in place of the chosen ones, and returns them.
func (r *run) askReserve(ctx context.Context) []*Engine {
	reserve := r.catalog.reserve(r.cfg.Reserve, r.query, r.chosen)
	if len(reserve) == 0 {
		return nil
	}
	r.chosen.whole, r.chosen.categories = false, nil
	if err := r.round(ctx, reserve); err != nil {
		r.page.miss(reserve, notAnswered)
	}
	if len(r.page.Hits) > 0 {
		r.page.Notes = append(r.page.Notes, "The usual engines failed, so these results are from the reserve: "+strings.Join(names(reserve), ", ")+".")
	}
	return reserve
}

// addNotes adds to the page what SearXNG left unsaid.
func (r *run) addNotes(asked []*Engine) {
	p, q := r.page, r.query
	for _, e := range asked {
		// Those that run only on some queries, such as translators, cannot page.
		shouldRun := e.Paging || q.NoReserve
		if shouldRun && len(p.answered) > 0 && slices.Contains(p.silent, e.Name) {
			p.Unresponsive = append(p.Unresponsive, Failure{e.Name, notRun})
		}
	}
	if len(r.catalog.Engines) == 0 && len(q.Engines) > 0 {
		p.Notes = append(p.Notes, "This SearXNG does not list its engines, so the names were not checked: see which engines each result names.")
	}
	if skipped := r.chosen.skipped; len(skipped) > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Not asked, as they do not support %s: %s.", q.unsupportedBy(skipped), strings.Join(names(skipped), ", ")))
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

// round asks each of the engines at most once, and waits for those that are usually on time.
func (r *run) round(ctx context.Context, engines []*Engine) error {
	turn, err := r.admit(ctx)
	if err != nil {
		return err
	}
	began := time.Now()
	g := r.health.plan(engines, r.cfg.SlowEngine)
	// The turn is held until SearXNG is done, even if the caller leaves.
	awaited := r.send(ctx, g.awaited, turn.Release)
	var others []*sent
	for _, group := range [][]*Engine{g.lateEarlier, g.lateOnce} {
		if len(group) > 0 {
			others = append(others, r.send(ctx, group, func() {}))
		}
	}
	if len(g.probed) > 0 {
		others = append(others, r.send(ctx, g.probed, func() { r.health.endProbes(g.probed) }))
	}
	if err := awaited.wait(ctx); err != nil {
		return err
	}
	r.page.merge(awaited.page)
	if len(others)+len(g.withheld) == 0 {
		return nil
	}
	r.collect(ctx, others, max(grace, g.usualWait-time.Since(began)))
	if len(r.page.Hits) > 0 || len(g.withheld) == 0 {
		r.page.miss(g.withheld, notAwaited)
		return ctx.Err()
	}
	if err := r.round(ctx, g.withheld); err != nil {
		r.page.miss(g.withheld, notAnswered)
	}
	return ctx.Err()
}

// collect merges the replies that come within the wait, or at any time while the page is empty.
func (r *run) collect(ctx context.Context, requests []*sent, wait time.Duration) {
	soon, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	for _, request := range requests {
		limit := soon
		if len(r.page.Hits) == 0 {
			limit = ctx
		}
		err := request.wait(limit)
		switch {
		case err == nil:
			r.page.merge(request.page)
		case errors.Is(err, limit.Err()):
			r.page.miss(request.engines, notAwaited)
		default:
			r.page.miss(request.engines, notAnswered)
		}
	}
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
		err = in.breakerRefusal()
	}
	if err != nil {
		turn.Release()
		return nil, err
	}
	return turn, nil
}

// sent is a request under way. It runs to its end whoever waits, since its outcome
// is how slow and recovered engines are found.
type sent struct {
	engines []*Engine
	done    chan struct{}
	page    *Page
	err     error
}

func (r *run) send(ctx context.Context, engines []*Engine, after func()) *sent {
	var params string
	switch unlisted := len(r.catalog.Engines) == 0; {
	case unlisted:
		params = r.query.params(r.catalog, r.chosen.categories, names(engines))
	case r.chosen.whole && len(engines) == len(r.chosen.engines): // just what a direct call sends
		params = r.query.params(r.catalog, r.chosen.categories, nil)
	default:
		params = r.query.params(r.catalog, nil, names(engines))
	}
	request := &sent{engines: engines, done: make(chan struct{})}
	ctx, finish := r.detach(ctx)
	go func() {
		defer close(request.done)
		defer finish()
		defer after()
		request.page, request.err = fault.Contain(func() (*Page, error) { return r.ask(ctx, params, engines) })
	}()
	return request
}

func (s *sent) wait(ctx context.Context) error {
	select {
	case <-s.done:
	case <-ctx.Done():
	}
	select {
	case <-s.done:
		return s.err
	default:
		return ctx.Err()
	}
}
