package search

import (
	"context"
	"strings"

	"porthole/internal/base/cache"
	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/upstream/searxng"
	"porthole/internal/web/weburl"
)

// SuggestRequest is the arguments of suggest.
type SuggestRequest struct {
	Query string `json:"query" alias:"q,prefix,text" required:"true" max:"200" help:"The start of a query"`
}

// SuggestResponse is the answer of suggest.
type SuggestResponse struct {
	Query       string   `json:"query"`
	Suggestions []string `json:"suggestions"`
	job.Common
}

// Suggest completes a prefix.
func (s *Service) Suggest(ctx context.Context, req SuggestRequest) (*SuggestResponse, error) {
	prefix, err := cleanQuery(req.Query)
	if err != nil {
		return nil, err
	}
	if prefix == "" {
		return nil, fault.New(fault.InvalidArgument, `Give the start of a search in query, as in {"query": "tide po"}.`)
	}
	language, _ := searxng.Language(s.cfg.Language) // checked at start-up
	list, cached, err := s.completions.Get(ctx, language+" "+prefix, false, func(ctx context.Context) ([]string, cache.Terms, error) {
		ctx, cancel := context.WithTimeout(ctx, s.cfg.Timeout)
		defer cancel()
		list, err := s.client.Suggest(ctx, prefix, language)
		if len(list) == 0 { // which is also what a failed back end gives
			return []string{}, cache.Terms{}, err
		}
		return list, cache.Terms{Lifetime: s.cfg.Lifetime, Local: weburl.HoldsSecret(prefix)}, err
	})
	if err != nil {
		return nil, err
	}
	return &SuggestResponse{Query: prefix, Suggestions: list, Common: job.Common{Cached: cached}}, nil
}

// Text is the answer for a model.
func (r *SuggestResponse) Text() string {
	if len(r.Suggestions) == 0 {
		return "No completions. Try a shorter prefix, or search."
	}
	return untrusted.Wrap(strings.Join(r.Suggestions, "\n"))
}

// Failure is nil: a failed call has no response.
func (r *SuggestResponse) Failure() *fault.Error { return nil }
