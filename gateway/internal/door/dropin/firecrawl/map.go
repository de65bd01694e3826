package firecrawl

import (
	"context"
	"strings"

	"porthole/internal/door/dropin"
	"porthole/internal/job/crawl"
)

type mapRequest struct {
	URL         string `json:"url" required:"true"`
	Search      string `json:"search"`
	Limit       int    `json:"limit" default:"5000" min:"1"`
	IgnoreQuery bool   `json:"ignoreQueryParameters" default:"true"`
	Timeout     int    `json:"timeout" min:"0"`
}

// The SDK drops a map's warning, so what cannot be honoured is refused.
var mapContract = dropin.NewContract[mapRequest]("origin", "integration", "sitemap=include")

type link struct {
	URL   string `json:"url"`
	Title string `json:"title,omitempty"`
}

type mapReply struct {
	Success bool   `json:"success"`
	Warning string `json:"warning,omitempty"`
	Links   []link `json:"links"`
}

func (a api) mapSite(ctx context.Context, options dropin.Options) (any, error) {
	req, err := mapContract.Strict(options)
	if err != nil {
		return nil, err
	}
	ctx, cancel := within(ctx, req.Timeout)
	defer cancel()
	site, failure := a.tools.Crawl.Run(ctx, crawl.Request{URL: req.URL, Query: req.Search, MaxPages: req.Limit})
	if failure == nil {
		failure = site.Failure()
	}
	if failure != nil {
		return nil, failure
	}
	reply := mapReply{Success: true, Links: []link{}}
	if !site.Complete || site.Truncated && len(site.Pages) < req.Limit {
		reply.Warning = "The site has more pages than these: the map ran out of time, or reached Porthole's limit."
	}
	seen := map[string]bool{}
	for _, page := range site.Pages {
		if req.IgnoreQuery {
			page.URL, _, _ = strings.Cut(page.URL, "?")
		}
		if page.Error == nil && !seen[page.URL] {
			seen[page.URL] = true
			reply.Links = append(reply.Links, link{page.URL, page.Title})
		}
	}
	return reply, nil
}
