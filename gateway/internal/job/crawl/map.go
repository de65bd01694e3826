package crawl

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"porthole/internal/base/cache"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/walk"
	"porthole/internal/text/passage"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

func (s *Service) mapSite(ctx context.Context, req Request, start *url.URL) (*Response, error) {
	wanted := req.MaxPages + 1 // one more shows that there are more
	if req.Query != "" {
		wanted = s.cfg.MaxFound
	}
	key := s.parts.Guard.Scope(guard.Direct) + "\n" + start.String()
	trail, _ := s.trails.Find(ctx, key)
	work, cancel := working(ctx, s.cfg.MapTimeout)
	defer cancel()
	result, err := walkFor(work, req.Query, s.walkOptions(work, start, wanted, trail))
	if err != nil {
		return nil, err
	}
	resp := s.newResponse(req, result)
	resp.Cached = result.Requests == 0
	nodes := listed(result.Nodes)
	if resp.Found == 0 && result.Finished {
		return nil, nothingFound(result)
	}
	if trail = result.Nodes; result.Finished {
		trail = walk.WithoutOutages(trail)
	}
	if !resp.Cached {
		s.trails.Put(ctx, key, trail, cache.Terms{Lifetime: s.cfg.MapLifetime, Local: weburl.HoldsSecret(start.String())})
	}
	if req.Assets {
		resp.Notes = append(resp.Notes, "assets was ignored, as a map saves nothing; use mode=archive.")
	}
	if req.Query != "" {
		if matches := rank(req.Query, nodes, result.Scope); len(matches) > 0 {
			nodes, resp.ranked = matches, true
		} else {
			resp.Notes = append(resp.Notes, "No title, link or address has a word of the query, so the list is not ranked. Try other words, or search with include_domains.")
		}
	}
	resp.Truncated = len(nodes) > req.MaxPages
	for _, n := range nodes[:min(len(nodes), req.MaxPages)] {
		resp.Pages = append(resp.Pages, Page{URL: n.URL, Title: n.Title, Date: n.Day(), Error: n.Error})
	}
	return resp, nil
}

// followed is how many of a query's best matches are read for their links.
const followed = 5

// walkFor walks the site, and then on from the pages that best match the query:
// a chapter may be the only page that links to its parts.
func walkFor(ctx context.Context, query string, options walk.Options) (*walk.Result, error) {
	first, err := walk.New(options).Run(ctx)
	if err != nil || query == "" || !first.Finished {
		return first, err
	}
	matches := rank(query, listed(first.Nodes), first.Scope)
	for _, n := range matches[:min(len(matches), followed)] {
		if !n.Done && !n.Listed { // a sitemap would have its parts too
			options.Promising = append(options.Promising, n.URL)
		}
	}
	if len(options.Promising) == 0 {
		return first, nil
	}
	options.Trail = first.Nodes
	second, err := walk.New(options).Run(ctx)
	second.Requests += first.Requests
	return second, err
}

// listed gives the pages, the nearest to the start first, and then those that failed.
func listed(trail []walk.Node) []*walk.Node {
	var pages, failed []*walk.Node
	for i := range trail {
		if n := &trail[i]; n.IsPage() {
			pages = append(pages, n)
		} else if n.Outcome == walk.Failed && n.Kind == site.Page {
			failed = append(failed, n)
		}
	}
	slices.SortStableFunc(pages, func(a, b *walk.Node) int { return a.Depth - b.Depth })
	return append(pages, failed...)
}

const (
	// nameWeight puts a page whose title matches before one that only has such a section.
	nameWeight = 0.85
	// sureMatches are listed however weak; later ones must reach weakMatch of the best score.
	sureMatches, weakMatch = 10, 0.6
)

// rank scores each page by its title and address, or by the best of the links to it.
func rank(query string, nodes []*walk.Node, scope site.Scope) []*walk.Node {
	var texts []string
	var owners []*walk.Node
	for _, n := range nodes {
		address, _ := url.PathUnescape(strings.TrimPrefix(n.URL, scope.String())) // one that does not decode has no words
		texts, owners = append(texts, n.Title+" "+strings.TrimSuffix(address, ".html")), append(owners, n)
	}
	for _, n := range nodes {
		for _, name := range n.Names {
			texts, owners = append(texts, name), append(owners, n)
		}
	}
	scores := map[*walk.Node]float64{}
	for i, score := range passage.Rank(query, texts) {
		if i >= len(nodes) {
			score *= nameWeight
		}
		scores[owners[i]] = max(scores[owners[i]], score)
	}
	matches := slices.DeleteFunc(slices.Clone(nodes), func(n *walk.Node) bool { return scores[n] == 0 || n.Error != nil })
	slices.SortStableFunc(matches, func(a, b *walk.Node) int { return cmp.Compare(scores[b], scores[a]) })
	for i := sureMatches; i < len(matches); i++ {
		if scores[matches[i]] < weakMatch*scores[matches[0]] {
			return matches[:i]
		}
	}
	return matches
}

func trailSize(trail []walk.Node) (size int) {
	const nodeOverhead, nameOverhead = 320, 16
	for i := range trail {
		size += nodeOverhead + len(trail[i].URL) + len(trail[i].Title)
		for _, name := range trail[i].Names {
			size += nameOverhead + len(name)
		}
	}
	return size
}
