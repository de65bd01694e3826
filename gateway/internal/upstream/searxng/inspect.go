package searxng

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"porthole/internal/base/fault"
)

const pingTimeout = time.Second

// Ping reports whether any instance is up. It asks no engine.
func (c *Client) Ping(ctx context.Context) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	errs := make(chan error, len(c.instances))
	for _, in := range c.instances {
		go func() { errs <- in.explain(in.ping(ctx)) }()
	}
	var err error
	for range c.instances {
		err = <-errs
		if err == nil {
			break
		}
	}
	return err
}

func (in *instance) ping(ctx context.Context) error {
	resp, err := in.get(ctx, "/healthz", "", min(pingTimeout, in.cfg.Timeout))
	if hasStatus(err, http.StatusNotFound) { // a reverse proxy may pass on only some paths
		resp, err = in.get(ctx, "/config", "", min(pingTimeout, in.cfg.Timeout))
	}
	resp.room.Release()
	return err
}

// explain gives an outage its public form.
func (in *instance) explain(err error) error {
	if down, ok := errors.AsType[*outage](err); ok {
		return fault.New(fault.SearchUnavailable, "SearXNG at %s %s.", in.name, down.what).RetryIn(down.retry).Because(down.cause)
	}
	return err
}

// everyInstance runs work on all instances at once and keeps their order.
func everyInstance[T any](c *Client, work func(*instance) T) []T {
	all := make([]T, len(c.instances))
	var group sync.WaitGroup
	for i, in := range c.instances {
		group.Go(func() { all[i], _ = fault.Contain(func() (T, error) { return work(in), nil }) })
	}
	group.Wait()
	return all
}

// Listing is the engines of one instance.
type Listing struct {
	Instance string
	Catalog  *Catalog // nil if Error is set
	Health   []Health
	Error    *fault.Error
}

// Listings gives each instance's engines, in the order of SEARXNG_URL.
func (c *Client) Listings(ctx context.Context) []Listing {
	return everyInstance(c, func(in *instance) Listing {
		l := Listing{Instance: in.name, Health: in.snapshot()}
		err := in.pace.refusal()
		if err == nil || in.catalogs.latest.Load() != nil {
			l.Catalog, err = in.catalog(ctx)
		}
		if err == nil && len(l.Catalog.Engines) == 0 {
			l.Catalog, err = nil, &outage{what: "does not list its engines at /config"}
		}
		l.Error = fault.From(in.explain(err))
		return l
	})
}

// Diagnosis is the state of one instance.
type Diagnosis struct {
	Instance string `json:"instance"`
	Version  string `json:"version,omitempty"`
	// Error is set if the instance cannot be searched at all.
	Error *fault.Error `json:"error,omitempty"`
	JSON  bool         `json:"json"`
	// Advice is a sentence for each thing that the operator should change.
	Advice  []string `json:"advice,omitempty"`
	Engines []Trial  `json:"engines,omitempty"`
}

// Trial is how an engine fared in a real search.
type Trial struct {
	Engine    string `json:"engine"`
	Results   int    `json:"results"`
	LatencyMS int    `json:"latency_ms"`
	Error     string `json:"error,omitempty"`
	// Idle engines did not run, as those for currencies do not on most queries.
	Idle bool `json:"idle,omitempty"`
}

// Diagnose runs the query once at each instance, and waits for all of its engines.
func (c *Client) Diagnose(ctx context.Context, q Query) []Diagnosis {
	return everyInstance(c, func(in *instance) Diagnosis {
		d := Diagnosis{Instance: in.name}
		d.Error = fault.From(in.explain(in.diagnose(ctx, &q, &d)))
		return d
	})
}

func (in *instance) diagnose(ctx context.Context, q *Query, d *Diagnosis) error {
	in.jsonOffAt.Store(nil)
	if _, err := in.readCatalog(ctx); err != nil {
		return err
	}
	r, err := in.prepare(ctx, q)
	if err != nil {
		return err
	}
	request := r.send(ctx, r.chosen.engines, func() {})
	if err := request.wait(ctx); err != nil {
		return err
	}
	d.Version, d.JSON = r.catalog.Version, !in.jsonOff()
	if !d.JSON {
		d.Advice = append(d.Advice, "JSON is off, so the poorer HTML results are read. In SearXNG's settings.yml, set search.formats to [html, json] and restart it.")
	}
	if len(r.catalog.Engines) == 0 {
		d.Advice = append(d.Advice, "/config cannot be read, so engine names go unchecked and slow engines are waited for. Let the reverse proxy pass it.")
	}
	for _, word := range in.cfg.Reserve {
		if _, err := r.catalog.engine(word); err != nil && len(r.catalog.Engines) > 0 {
			d.Advice = append(d.Advice, "PORTHOLE_SEARCH_RESERVE_ENGINES names "+word+", which this instance does not have.")
		}
	}
	for _, h := range in.snapshot() {
		reason := request.page.reason(h.Engine)
		if reason == "" && !slices.Contains(request.page.answered, h.Engine) {
			continue
		}
		trial := Trial{Engine: h.Engine, Error: reason, LatencyMS: h.History[len(h.History)-1].LatencyMS}
		for _, hit := range request.page.Hits {
			if slices.Contains(hit.Engines, h.Engine) {
				trial.Results++
			}
		}
		d.Engines = append(d.Engines, trial)
	}
	for _, engine := range request.page.silent {
		d.Engines = append(d.Engines, Trial{Engine: engine, Idle: true})
	}
	return nil
}
