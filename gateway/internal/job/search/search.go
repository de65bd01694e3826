// Package search holds the jobs search, suggest and engines.
package search

import (
	"context"
	"fmt"
	"sync"
	"time"

	"porthole/internal/base/cache"
	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/upstream"
	"porthole/internal/upstream/searxng"
)

// Config is the operator's defaults and limits for searches.
type Config struct {
	Language        string        `env:"PORTHOLE_SEARCH_LANGUAGE" help:"Language of a search that names none, such as en or pt-BR; unset, SearXNG's default."`
	SafeSearch      string        `env:"PORTHOLE_SEARCH_SAFESEARCH" enum:"off,moderate,strict" help:"Safe-search level of a search that names none; unset, SearXNG's default."`
	Categories      []string      `env:"PORTHOLE_SEARCH_CATEGORIES" help:"Comma list of categories for a search that names neither categories nor engines."`
	Engines         []string      `env:"PORTHOLE_SEARCH_ENGINES" help:"Comma list of engines for a search that names neither categories nor engines."`
	MaxResults      int           `env:"PORTHOLE_SEARCH_MAX_RESULTS" default:"50" min:"1" max:"50" help:"Ceiling on max_results."`
	MaxPages        int           `env:"PORTHOLE_SEARCH_MAX_PAGES" default:"5" min:"1" help:"Pages that one query may read to fill max_results."`
	Timeout         time.Duration `env:"PORTHOLE_SEARCH_TIMEOUT" default:"25s" min:"10ms" help:"Time for a whole search, with its queueing, failover and further pages."`
	Lifetime        time.Duration `env:"PORTHOLE_SEARCH_CACHE_TTL" default:"15m" help:"How long results and completions are cached."`
	PartialLifetime time.Duration `env:"PORTHOLE_SEARCH_PARTIAL_CACHE_TTL" default:"1m" help:"How long results are cached when they are empty or some engines are missing from them."`
}

// Validate checks the default language.
func (c Config) Validate() error {
	if _, err := searxng.Language(c.Language); err != nil {
		return fmt.Errorf("PORTHOLE_SEARCH_LANGUAGE: expected a code such as en or pt-BR, or all, not %q", c.Language)
	}
	return nil
}

// The parts of an answer that come from the client.
type (
	// Result is one search result.
	Result = upstream.Result
	// Answer is a direct answer to the query.
	Answer = searxng.Answer
	// Infobox is a summary of what the query names.
	Infobox = searxng.Infobox
	// Failure is an engine that added nothing, and why.
	Failure = searxng.Failure
)

// Service runs the jobs.
type Service struct {
	cfg         Config
	client      *searxng.Client
	fallback    Fallback
	pages       *cache.Kind[*page]
	completions *cache.Kind[[]string]
}

// New makes the service. Fallback may be nil.
func New(cfg Config, client *searxng.Client, c *cache.Cache, fallback Fallback) *Service {
	return &Service{
		cfg: cfg, client: client, fallback: fallback,
		pages:       cache.NewKind(c, "search", (*page).size),
		completions: cache.NewKind(c, "suggest", func(list []string) int { return 128 * len(list) }),
	}
}

// Ceiling is the operator's limit on max_results.
func (s *Service) Ceiling() int { return s.cfg.MaxResults }

// Response is the answer of search.
type Response struct {
	// Searches has one entry for each different query, in the order asked.
	Searches []Search `json:"searches"`
	job.Common
}

// Search is the outcome of one query. Its lists, but for Results itself, are
// shared with the cache and must not be changed.
type Search struct {
	Query        string    `json:"query"`
	Results      []Result  `json:"results"`
	Answers      []Answer  `json:"answers,omitempty"`
	Corrections  []string  `json:"corrections,omitempty"`
	Suggestions  []string  `json:"suggestions,omitempty"`
	Infoboxes    []Infobox `json:"infoboxes,omitempty"`
	Unresponsive []Failure `json:"unresponsive_engines,omitempty"`
	// More counts the results in hand that max_results left out.
	More int `json:"more,omitempty"`
	// NextPage is the first page that was not read, unless it is known to be empty.
	NextPage int `json:"next_page,omitempty"`
	// Provider is the hosted provider that stood in for SearXNG, if one did.
	Provider string       `json:"provider,omitempty"`
	Notes    []string     `json:"notes,omitempty"`
	Error    *fault.Error `json:"error,omitempty"`

	cached, compact bool
}

// Failure is the first query's error if all of them failed.
func (r *Response) Failure() *fault.Error {
	for i := range r.Searches {
		if r.Searches[i].Error == nil {
			return nil
		}
	}
	return r.Searches[0].Error
}

// Search runs the queries in parallel. Its error is for a bad request: a query
// that fails is reported in its place.
func (s *Service) Search(ctx context.Context, req Request) (*Response, error) {
	p, err := s.plan(req)
	if err != nil {
		return nil, err
	}
	resp := &Response{Searches: make([]Search, len(p.queries)), Common: job.Common{Notes: p.notes, Cached: true}}
	run := func(i int) {
		found := &resp.Searches[i]
		found.Query, found.Results = p.queries[i], []Result{}
		_, err := fault.Contain(func() (none struct{}, _ error) { return none, s.answer(ctx, p, found) })
		found.Error = fault.From(err)
	}
	var group sync.WaitGroup
	for i := 1; i < len(p.queries); i++ {
		group.Go(func() { run(i) })
	}
	run(0)
	group.Wait()
	for i := range resp.Searches {
		resp.Cached = resp.Cached && resp.Searches[i].cached
	}
	return resp, nil
}

// answer fills in the outcome of one query.
func (s *Service) answer(ctx context.Context, p *plan, found *Search) error {
	err := s.gather(ctx, p, found)
	providersMayAnswer := s.fallback != nil && p.Page == 1 && !p.upstream.NoReserve
	if providersMayAnswer && fault.Is(err, fault.EnginesFailed, fault.SearchUnavailable) {
		err = s.askProviders(ctx, p, found, fault.From(err))
	}
	if err == nil && p.Detail == "compact" {
		found.makeCompact()
	}
	return err
}
