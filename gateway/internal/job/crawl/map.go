package crawl

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/walk"
	"porthole/internal/text/passage"
)

func (s *Service) mapSite(ctx context.Context, req Request, start *url.URL) (*Response, error) {
	wanted := req.MaxPages + 1 // one more shows that there are more
	if req.Query != "" {
		wanted = s.cfg.MaxFound
	}
	kept := s.findTrail(ctx, req, start)
	work, cancel := working(ctx, s.cfg.MapTimeout)
	defer cancel()
	result, err := walk.Map(work, s.walkOptions(work, start, wanted, kept.Records), func(f *frontier.Frontier) ([]*frontier.Node, error) {
		return worthFollowing(work, req.Query, f)
	})
	if result != nil && fault.Is(err, fault.Busy) { // a repeat goes on from here
		s.keepTrail(ctx, kept, result)
	}
	if err != nil {
		return nil, err
	}
	if result.Counts().Pages == 0 && result.Finished {
		s.endTrail(ctx, kept)
		return nil, nothingFound(result)
	}
	s.keepTrail(ctx, kept, result)
	return describeMap(ctx, req, result)
}

func describeMap(ctx context.Context, req Request, result *walk.Result) (*Response, error) {
	resp := newResponse(req, result)
	resp.Cached = result.Visits == 0 && result.Finished
	if req.Assets {
		resp.Notes = append(resp.Notes, "assets was ignored, as a map saves nothing; use mode=archive.")
	}
	nodes := listed(result.Nodes())
	matches, err := rank(ctx, req.Query, nodes, result.Scope)
	switch {
	case err != nil:
		return nil, err
	case len(matches) > 0:
		nodes, resp.ranked = matches, true
	case req.Query != "":
		resp.Notes = append(resp.Notes, "No title, link or address has a word of the query, so the list is not ranked. Try other words, or search with include_domains.")
	}
	resp.Truncated = len(nodes) > req.MaxPages
	for _, n := range nodes[:min(len(nodes), req.MaxPages)] {
		resp.Pages = append(resp.Pages, Page{URL: n.URL, Title: n.Title, Date: n.Day(), Error: n.Error})
	}
	if err := job.KeepAnswer(ctx, resp.size()); err != nil {
		return nil, err
	}
	return resp, nil
}

// followed is how many of a query's best matches are read for their links.
const followed = 5

// worthFollowing gives the unread pages among the best matches: a chapter may be the only page that links to its parts.
func worthFollowing(ctx context.Context, query string, f *frontier.Frontier) ([]*frontier.Node, error) {
	matches, err := rank(ctx, query, listed(f.Nodes()), f.Scope)
	return slices.DeleteFunc(matches[:min(len(matches), followed)], func(n *frontier.Node) bool {
		return n.Done || n.Listed // a sitemap would have its parts too
	}), err
}

// listed gives the pages, the nearest to the start first, and then those that failed.
func listed(nodes []*frontier.Node) []*frontier.Node {
	var pages, failed []*frontier.Node
	for _, n := range nodes {
		if n.IsPage() {
			pages = append(pages, n)
		} else if n.Outcome == frontier.Failed && n.Kind == site.Page {
			failed = append(failed, n)
		}
	}
	slices.SortStableFunc(pages, func(a, b *frontier.Node) int { return a.Depth - b.Depth })
	return append(pages, failed...)
}

const (
	// nameWeight puts a page whose title matches before one that only has such a section.
	nameWeight = 0.85
	// sureMatches are listed however weak; later ones must reach weakMatch of the best score.
	sureMatches, weakMatch = 10, 0.6
)

// rank scores each page by its title and address, or by the best of the links to it.
func rank(ctx context.Context, query string, nodes []*frontier.Node, scope site.Scope) ([]*frontier.Node, error) {
	if query == "" {
		return nil, nil
	}
	work, err := budget.Work(ctx, min(rankingWeight(nodes), budget.WorkRoom(ctx)))
	if err != nil {
		return nil, err
	}
	defer work.Release()
	var texts []string
	var owners []*frontier.Node
	for _, n := range nodes {
		address, _ := url.PathUnescape(strings.TrimPrefix(n.URL, scope.String())) // one that does not decode has no words
		texts, owners = append(texts, n.Title+" "+strings.TrimSuffix(address, ".html")), append(owners, n)
	}
	for _, n := range nodes {
		for _, name := range n.Names {
			texts, owners = append(texts, name), append(owners, n)
		}
	}
	scores := map[*frontier.Node]float64{}
	for i, score := range passage.Rank(query, texts) {
		if i >= len(nodes) {
			score *= nameWeight
		}
		scores[owners[i]] = max(scores[owners[i]], score)
	}
	matches := slices.DeleteFunc(slices.Clone(nodes), func(n *frontier.Node) bool { return scores[n] == 0 || n.Error != nil })
	slices.SortStableFunc(matches, func(a, b *frontier.Node) int { return cmp.Compare(scores[b], scores[a]) })
	for i := sureMatches; i < len(matches); i++ {
		if scores[matches[i]] < weakMatch*scores[matches[0]] {
			return matches[:i], nil
		}
	}
	return matches, nil
}

// rankingWeight is the memory that rank takes.
func rankingWeight(nodes []*frontier.Node) (weight int64) {
	const perText = 200
	for _, n := range nodes {
		weight += int64(perText*(1+len(n.Names)) + len(n.Title) + len(n.URL))
	}
	return weight
}
