package research

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job/search"
	"porthole/internal/upstream/searxng"
)

// list is what SearXNG or one hosted provider found for one query.
type list struct {
	search.Search
	hosted, cached bool
}

const (
	// firstPage is how many results a search gives without asking for a second page.
	firstPage = 10
	// hostedGraces is how long, in graces, the hosted providers may take beyond SearXNG.
	hostedGraces = 3
)

// searchAll returns the lists that have results, and notes in resp what went wrong with the rest.
func (s *Service) searchAll(ctx context.Context, req Request, queries []string, resp *Response) ([]list, error) {
	hostedCtx, stopHosted := context.WithCancel(ctx)
	defer stopHosted()
	own, hosted := make([]list, len(queries)), make([]list, len(queries)*len(s.hosted))
	var ownWork, hostedWork sync.WaitGroup
	for i, query := range queries {
		ask := search.Request{
			Query: query, MaxResults: min(max(firstPage, 2*req.MaxSources), s.search.Ceiling()), Categories: req.Categories, Language: req.Language,
			TimeRange: req.TimeRange, IncludeDomains: req.IncludeDomains, ExcludeDomains: req.ExcludeDomains, Fresh: req.Fresh,
		}
		ownWork.Go(func() { own[i] = contained(func() (list, error) { return s.askOwn(ctx, ask) }) })
		for j, provider := range s.hosted {
			hostedWork.Go(func() {
				hosted[i*len(s.hosted)+j] = contained(func() (l list, err error) {
					l.hosted = true
					l.Results, l.Provider, err = s.search.Hosted(hostedCtx, ask, provider)
					return l, err
				})
			})
		}
	}
	ownWork.Wait()
	if slices.ContainsFunc(own, list.hasResults) {
		defer time.AfterFunc(hostedGraces*s.cfg.Grace, stopHosted).Stop()
	}
	hostedWork.Wait()

	all := slices.Concat(own, hosted)
	if i := slices.IndexFunc(own, func(l list) bool { return l.Error != nil && l.Error.Code == fault.InvalidArgument }); i >= 0 {
		return nil, own[i].Error
	}
	if !slices.ContainsFunc(all, list.hasResults) && !slices.ContainsFunc(own, func(l list) bool { return l.Error == nil }) {
		return nil, own[0].Error
	}
	resp.Cached = true
	for _, l := range all {
		resp.note(l.notes()...)
		resp.Cached = resp.Cached && (l.cached || l.hosted && !l.hasResults())
	}
	return slices.DeleteFunc(all, func(l list) bool { return !l.hasResults() }), nil
}

func contained(ask func() (list, error)) list {
	l, err := fault.Contain(ask)
	l.Error = cmp.Or(fault.From(err), l.Error)
	return l
}

func (s *Service) askOwn(ctx context.Context, ask search.Request) (list, error) {
	found, err := s.search.Search(ctx, ask)
	if err != nil {
		return list{}, err
	}
	l := list{Search: found.Searches[0], cached: found.Cached}
	l.Notes = slices.Concat(found.Notes, l.Notes)
	return l, nil
}

func (l list) hasResults() bool { return len(l.Results) > 0 }

func (l list) notes() []string {
	switch {
	case l.Error != nil && l.hosted && l.Error.Code == fault.Cancelled:
		return []string{"A hosted provider was too slow, and its results are left out."}
	case l.Error != nil && l.hosted:
		return []string{"A hosted provider's results are left out. " + l.Error.Message}
	case l.Error != nil:
		return []string{fmt.Sprintf("The search for %q failed. %s", l.Query, l.Error.Message)}
	case len(l.Unresponsive) > 0:
		return append(slices.Clip(l.Notes), "Missing engines: "+searxng.Failures(l.Unresponsive)+".")
	}
	return l.Notes
}
