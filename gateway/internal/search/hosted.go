package search

import (
	"context"

	"porthole/internal/fault"
)

// Fallback stands in when every engine has failed or no instance answers.
type Fallback interface {
	// Search gets a request with one Query and the defaults filled in. It returns
	// cleaned results, best first, and the name of the provider that found them.
	// No results and no error mean that it does not serve such a request.
	Search(ctx context.Context, req Request) (results []Result, provider string, err error)
}

// Hosted asks a hosted provider for the request's first query, with the
// operator's defaults and the domain filters applied.
func (s *Service) Hosted(ctx context.Context, req Request, from Fallback) (results []Result, provider string, err error) {
	p, err := s.plan(req)
	if err != nil {
		return nil, "", err
	}
	return p.hosted(ctx, p.queries[0], from)
}

func (p *plan) hosted(ctx context.Context, query string, from Fallback) (results []Result, provider string, err error) {
	req := p.Request
	req.Query, req.Queries = query, nil
	found, provider, err := from.Search(ctx, req)
	for _, r := range found {
		if len(results) < p.MaxResults && p.admits(r.URL) {
			results = append(results, r)
		}
	}
	return results, provider, err
}

// standIn gives the providers' results, which are not cached here, so that
// SearXNG is back in use as soon as it works.
func (s *Service) standIn(ctx context.Context, p *plan, query string, cause *fault.Error) (Search, error) {
	results, provider, err := p.hosted(ctx, query, s.fallback)
	if err != nil {
		both := *cause
		both.Message += " The hosted provider failed too: " + fault.From(err).Message
		return Search{}, &both
	}
	if len(results) == 0 {
		return Search{}, cause
	}
	why := "Every search engine failed"
	if cause.Code == fault.SearchUnavailable {
		why = "SearXNG does not answer"
	}
	return Search{Results: results, Provider: provider, Notes: []string{why + ", so these results are from the hosted provider " + provider + "."}}, nil
}
