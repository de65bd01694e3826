package searxng

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"porthole/internal/base/budget"
)

// usualTimeout is the time that SearXNG gives an engine unless told otherwise.
const usualTimeout = 3 * time.Second

// ask makes one search request and learns from its reply.
func (r *run) ask(ctx context.Context, params string, engines []*Engine) (*Page, error) {
	began := time.Now()
	resp, err := r.results(ctx, params, r.cfg.Timeout+max(deadline(engines)-usualTimeout, 0))
	if err != nil {
		return nil, err
	}
	defer resp.room.Release()
	took := time.Since(began)
	page, err := resp.decode(ctx)
	if err != nil {
		return nil, err
	}
	r.learn(page, engines, parseTimings(resp.timing), took)
	if page.Size > ordinaryReply { // its hits hold the reply for as long as the call holds them
		err = budget.Keep(ctx, int64(page.Size))
	}
	return page, err
}

// decode reads a reply's results. A large one waits for a turn and the memory to do so.
func (resp response) decode(ctx context.Context) (*Page, error) {
	if resp.room != nil {
		work, err := budget.Work(ctx, decodingWeight(resp.body))
		if err != nil {
			return nil, err
		}
		defer work.Release()
	}
	if !isJSON(resp.body) {
		resp.body = htmlToJSON(resp.body)
	}
	page, ok := parsePage(resp.body)
	if !ok {
		return nil, &outage{what: "sent something other than search results", status: http.StatusOK}
	}
	return page, nil
}

// results asks for JSON, or for HTML where that is refused. The refusal comes
// before any engine is asked.
func (in *instance) results(ctx context.Context, params string, limit time.Duration) (response, error) {
	if in.jsonOff() {
		return in.get(ctx, "/search", params, limit)
	}
	resp, err := in.get(ctx, "/search", params+"&format=json", limit)
	if !hasStatus(err, http.StatusForbidden) {
		return resp, err
	}
	resp, err = in.get(ctx, "/search", params, limit)
	if err == nil {
		in.jsonOffAt.Store(new(time.Now()))
	}
	return resp, err
}

func (in *instance) jsonOff() bool {
	at := in.jsonOffAt.Load()
	return at != nil && time.Since(*at) < in.cfg.CatalogLifetime
}

// timings are the milliseconds of each engine that ran, by name in SearXNG and
// by shortcut in searx. They are nil if the reply does not tell.
type timings map[string]int

// parseTimings reads "total;dur=27.9, total_0_google cse;dur=9.02, load_0_…".
func parseTimings(header string) (t timings) {
	for metric := range strings.SplitSeq(header, ",") {
		name, duration, _ := strings.Cut(strings.TrimSpace(metric), ";dur=")
		rest, ok := strings.CutPrefix(name, "total")
		if !ok {
			continue
		}
		if t == nil {
			t = timings{}
		}
		if _, engine, ok := strings.Cut(strings.TrimPrefix(rest, "_"), "_"); ok && len(t) < maxEngines {
			ms, _ := strconv.ParseFloat(duration, 32)
			t[engine] = max(int(ms), 1)
		}
	}
	return t
}

// learn records how each engine fared, and completes the page's account of them.
func (r *run) learn(p *Page, engines []*Engine, timed timings, took time.Duration) {
	if len(engines) == 0 {
		engines = p.evidentEngines(timed)
	}
	// The whole time is that of an untimed engine only if nothing else explains it.
	untimed := max(int(took.Milliseconds()), 1)
	for _, ms := range timed {
		if 2*ms > untimed {
			untimed = 0
		}
	}
	anyTimeout := slices.ContainsFunc(p.Unresponsive, func(f Failure) bool { return Outcome{Error: f.Reason}.timedOut() })
	now := time.Now()
	for _, e := range engines {
		o := Outcome{At: now, Error: p.reason(e.Name), LatencyMS: max(timed[e.Name], timed[e.shortcut])}
		o.gaveResults = slices.ContainsFunc(p.Hits, func(h *Hit) bool { return slices.Contains(h.Engines, e.Name) })
		mentioned := o.Error != "" || o.LatencyMS > 0 || o.gaveResults
		if !mentioned && timed != nil {
			// It did not run. SearXNG would say if it were suspended, but searx does not.
			last := r.health.lastError(e.Name)
			if last == "" || !r.catalog.isSearx() {
				r.health.forgetLateness(e.Name)
				p.silent = append(p.silent, e.Name)
				continue
			}
			o.Error = suspended + strings.TrimPrefix(last, suspended)
			p.Unresponsive = append(p.Unresponsive, Failure{e.Name, o.Error})
		}
		mayBeSlowest := o.timedOut() || !anyTimeout
		if o.LatencyMS == 0 && !strings.HasPrefix(o.Error, suspended) && mayBeSlowest {
			o.LatencyMS = untimed
		}
		switch o.Error {
		case "":
			p.answered = append(p.answered, e.Name)
		case "too many requests":
			r.pace.slowDown()
		}
		r.health.add(e.Name, o)
	}
}

// evidentEngines are those that a reply mentions, for an instance that lists none.
func (p *Page) evidentEngines(timed timings) (engines []*Engine) {
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] && len(seen) < maxListed {
			seen[name] = true
			engines = append(engines, &Engine{Name: line(name, maxName)})
		}
	}
	for _, f := range p.Unresponsive {
		add(f.Engine)
	}
	for _, h := range p.Hits {
		for _, name := range h.Engines {
			add(name)
		}
	}
	for name := range timed {
		add(name)
	}
	return engines
}
