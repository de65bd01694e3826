package search

import (
	"cmp"
	"context"

	"porthole/internal/base/fault"
	"porthole/internal/upstream/provider"
	"porthole/internal/upstream/searxng"
)

// Fallback stands in when every engine has failed or no instance answers.
type Fallback interface {
	// Search returns cleaned results, best first, and who found them. No results
	// and no error mean that it does not serve such a query.
	Search(ctx context.Context, q provider.Query) (results []Result, name string, err error)
}

// Hosted asks a hosted provider for the request's first query, with the
// operator's defaults and the domain filters applied.
func (s *Service) Hosted(ctx context.Context, req Request, from Fallback) (results []Result, name string, err error) {
	p, err := s.plan(req)
	if err != nil {
		return nil, "", err
	}
	return p.hosted(ctx, p.queries[0], from)
}

func (p *plan) hosted(ctx context.Context, query string, from Fallback) (results []Result, name string, err error) {
	q := provider.Query{
		Text: query, TimeRange: p.TimeRange, SafeSearch: p.SafeSearch, MaxResults: p.MaxResults,
		IncludeDomains: p.IncludeDomains, ExcludeDomains: p.ExcludeDomains,
	}
	for _, word := range p.Categories {
		q.Categories = append(q.Categories, cmp.Or(searxng.Tab(word), word))
	}
	found, name, err := from.Search(ctx, q)
	for _, r := range found {
		if len(results) < p.MaxResults && p.admits(r.URL) {
			results = append(results, r)
		}
	}
	return results, name, err
}

// askProviders gives the providers' results, which are not cached here, so that
// SearXNG is back in use as soon as it works.
func (s *Service) askProviders(ctx context.Context, p *plan, found *Search, cause *fault.Error) error {
	results, name, err := p.hosted(ctx, found.Query, s.fallback)
	if err != nil {
		both := *cause
		both.Message += " The hosted provider failed too: " + fault.From(err).Message
		return &both
	}
	if len(results) == 0 {
		return cause
	}
	why := "Every search engine failed"
	if cause.Code == fault.SearchUnavailable {
		why = "SearXNG does not answer"
	}
	found.Results, found.Provider = results, name
	found.Notes = []string{why + ", so these results are from the hosted provider " + name + "."}
	return nil
}
