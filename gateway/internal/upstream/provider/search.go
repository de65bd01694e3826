package provider

import (
	"context"
	"slices"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/date"
	"porthole/internal/upstream"
	"porthole/internal/web/weburl"
)

// Query is one search. Its fields are those of the search tool.
type Query struct {
	Text                           string
	Categories                     []string
	TimeRange                      string // day, week, month or year
	SafeSearch                     string // off, moderate or strict
	MaxResults                     int
	IncludeDomains, ExcludeDomains []string
}

// maxSnippet is in characters.
const maxSnippet = 500

// servable is false where a provider would not give what was asked: they find only text, and do not filter it.
func (q Query) servable() bool {
	other := func(category string) bool {
		return !slices.Contains([]string{"general", "news", "science", "it"}, category)
	}
	return q.SafeSearch != "strict" && !slices.ContainsFunc(q.Categories, other)
}

func (q Query) news() bool { return slices.Equal(q.Categories, []string{"news"}) }

// hit is a result as a provider gave it.
type hit struct{ title, url, snippet, date, author string }

// Searcher is Exa or Tavily.
type Searcher struct {
	*endpoint
	ask func(context.Context, Query) ([]hit, error)
}

// Searchers returns Exa and Tavily, set or not, since a key may come at any time.
func (s *Set) Searchers() []*Searcher { return s.searchers }

// Search returns cleaned results, best first, and the provider's name. With no
// key, or for a query that it cannot serve, it returns nothing and no error.
func (s *Searcher) Search(ctx context.Context, q Query) (results []upstream.Result, provider string, err error) {
	if _, on := s.credentials(); !on || !q.servable() {
		return nil, "", nil
	}
	hits, err := s.ask(ctx, q)
	for _, h := range hits {
		u, err := weburl.Parse(h.url)
		if err != nil {
			continue
		}
		result := upstream.Result{
			Title: untrusted.Clip(untrusted.Line(h.title), maxSnippet), URL: untrusted.Line(weburl.Public(u)),
			Snippet: untrusted.Clip(untrusted.Line(h.snippet), maxSnippet), Author: untrusted.Clip(untrusted.Line(h.author), maxSnippet),
			Published: date.Day(h.date), Engines: []string{s.name}, Score: 1 / float64(len(results)+1),
		}
		if result.Title == "" {
			result.Title = u.Hostname()
		}
		results = append(results, result)
	}
	return results, s.name, err
}

// Search asks each provider in turn until one has results.
func (s *Set) Search(ctx context.Context, q Query) (results []upstream.Result, provider string, err error) {
	for _, searcher := range s.searchers {
		found, name, failure := searcher.Search(ctx, q)
		if len(found) > 0 {
			return found, name, nil
		}
		if err == nil {
			err = failure
		}
	}
	return nil, "", err
}

func atMost[T any](list []T, n int) []T { return list[:min(len(list), n)] }
