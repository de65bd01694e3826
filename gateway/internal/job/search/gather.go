package search

import (
	"context"
	"fmt"
	"slices"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
)

// gathering fills one query's answer from one page after another.
type gathering struct {
	*plan
	*Search
	earlier             map[string]bool // the keys of earlier pages
	offDomain, lowScore int
}

func (s *Service) gather(ctx context.Context, p *plan, found *Search) error {
	deadline := time.Now().Add(s.cfg.Timeout)
	query, q := found.Query, p.upstream
	q.Text = p.withSites(query)
	pg, cached, err := s.page(ctx, q, query, p.Fresh, deadline)
	if err == nil && len(pg.Hits) == 0 && q.Text != query { // not every engine knows "site:"
		q.Text = query
		pg, cached, err = s.page(ctx, q, query, p.Fresh, deadline)
	}
	if err != nil {
		return err
	}
	g := gathering{plan: p, Search: found}
	g.Results = make([]Result, 0, min(p.MaxResults, len(pg.Hits)))
	g.Answers, g.Corrections, g.Suggestions, g.Infoboxes = pg.Answers, pg.Corrections, pg.Suggestions, pg.Infoboxes
	g.Notes, g.cached = slices.Clip(pg.Notes), cached
	for read := 1; ; read++ {
		anyNew := g.take(pg)
		if !anyNew || pg.Last {
			break
		}
		q.Page++
		if read == s.cfg.MaxPages || p.OnePage || !g.wantsMore() {
			g.NextPage = q.Page
			break
		}
		g.remember(pg)
		pg, cached, err = s.page(ctx, q, query, p.Fresh, deadline)
		if err != nil {
			g.Notes = append(g.Notes, fmt.Sprintf("There may be more results, but page %d failed (%s).", q.Page, fault.From(err).Code))
			g.cached = false
			break
		}
		g.cached = g.cached && cached
	}
	g.explainFilters()
	return nil
}

// take adds a page's results, and reports whether it had any that are new.
func (g *gathering) take(pg *page) (anyNew bool) {
	for i, hit := range pg.Hits {
		if pg.Keys[i] != "" && g.earlier[pg.Keys[i]] {
			continue
		}
		anyNew = true
		switch {
		case !g.admits(hit.URL):
			g.offDomain++
		case hit.Score+scoreRounding < g.MinScore:
			g.lowScore++
		case len(g.Results) == g.MaxResults:
			g.More++
		default:
			g.Results = append(g.Results, *hit.Result())
		}
	}
	for _, f := range pg.Unresponsive {
		if !slices.ContainsFunc(g.Unresponsive, func(known Failure) bool { return known.Engine == f.Engine }) {
			g.Unresponsive = append(g.Unresponsive, f)
		}
	}
	return anyNew
}

// scoreRounding lets a score that was copied from an answer serve as min_score.
const scoreRounding = 0.0005

func (g *gathering) remember(pg *page) {
	if g.earlier == nil {
		g.earlier = map[string]bool{}
	}
	for _, key := range pg.Keys {
		g.earlier[key] = true
	}
}

// wantsMore reports whether the next page is worth its time. Engines give ten
// results a page when they have them, so a shorter page means that they have run
// out. Scores start afresh on each page, so reading on would defeat min_score.
func (g *gathering) wantsMore() bool {
	return len(g.Results) < g.MaxResults && g.lowScore == 0 && (g.MaxResults > defaultResults || g.offDomain > 0)
}

func (g *gathering) explainFilters() {
	if len(g.Results) == g.MaxResults {
		return
	}
	if g.offDomain > 0 {
		g.Notes = append(g.Notes, fmt.Sprintf("The domain filters removed %d of the results.", g.offDomain))
	}
	if g.lowScore > 0 {
		g.Notes = append(g.Notes, fmt.Sprintf("min_score removed %d of the results.", g.lowScore))
	}
}

const compactSnippet = 120

// makeCompact keeps what is needed to pick a result and open it.
func (s *Search) makeCompact() {
	s.compact, s.Suggestions, s.Infoboxes = true, nil, nil
	for i, r := range s.Results {
		s.Results[i] = Result{
			Title: r.Title, URL: r.URL, Snippet: untrusted.Clip(r.Snippet, compactSnippet), Score: r.Score, Engines: r.Engines,
			Published: r.Published, ImageURL: r.ImageURL,
		}
		if r.URL == "" { // a database's row has nothing else
			s.Results[i].Attributes = r.Attributes
		}
	}
}
