package firecrawl

import (
	"context"
	"fmt"
	"strings"

	"porthole/internal/door/dropin"
	"porthole/internal/job/search"
)

type searchRequest struct {
	Query          string   `json:"query" required:"true"`
	Limit          int      `json:"limit" default:"10" min:"1" max:"50"`
	Sources        []string `json:"sources" default:"web" enum:"web,news,images" max:"3"`
	IncludeDomains []string `json:"includeDomains"`
	ExcludeDomains []string `json:"excludeDomains"`
	TimeRange      string   `json:"tbs" enum:"qdr:d,qdr:w,qdr:m,qdr:y"`
	Timeout        int      `json:"timeout" min:"0"`
}

var searchContract = dropin.NewContract[searchRequest]("origin", "integration", "ignoreInvalidURLs", "scrapeOptions")

type hit struct {
	URL         string `json:"url"`
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Snippet     string `json:"snippet,omitempty"`
	Date        string `json:"date,omitempty"`
	ImageURL    string `json:"imageUrl,omitempty"`
	ImageWidth  int    `json:"imageWidth,omitempty"`
	ImageHeight int    `json:"imageHeight,omitempty"`
	Position    int    `json:"position"`
	// document is empty unless the result was scraped.
	document
}

type searchReply struct {
	Success bool             `json:"success"`
	Warning string           `json:"warning,omitempty"`
	Data    map[string][]hit `json:"data"`
}

func (a api) search(ctx context.Context, options dropin.Options) (any, error) {
	byType(options, "sources")
	req, warnings, err := searchContract.Read(options)
	if err != nil {
		return nil, err
	}
	var scrape *scrapeRequest
	if nested, ok := options["scrapeOptions"].(map[string]any); ok && len(nested) > 0 {
		read, warning, err := readScrape(nested)
		if err != nil {
			return nil, err
		}
		scrape, warnings = &read, append(warnings, warning)
	}
	ctx, cancel := within(ctx, req.Timeout)
	defer cancel()
	reply := searchReply{Success: true, Warning: strings.TrimSpace(strings.Join(warnings, " ")), Data: map[string][]hit{}}
	for _, source := range req.Sources {
		reply.Data[source], err = a.hits(ctx, req, source, scrape)
		if err != nil {
			return nil, err
		}
	}
	return reply, nil
}

func (a api) hits(ctx context.Context, req searchRequest, source string, scrape *scrapeRequest) ([]hit, error) {
	query := search.Request{
		Query: req.Query, MaxResults: req.Limit, TimeRange: strings.TrimPrefix(req.TimeRange, "qdr:"),
		IncludeDomains: req.IncludeDomains, ExcludeDomains: req.ExcludeDomains,
	}
	if source != "web" {
		query.Categories = []string{source}
	}
	found, err := dropin.Search(ctx, a.tools, query)
	if err != nil {
		return nil, err
	}
	hits := make([]hit, len(found.Results))
	for i, r := range found.Results {
		hits[i] = newHit(source, r, i+1)
	}
	if scrape == nil || source == "images" {
		return hits, nil
	}
	documents, err := a.documents(ctx, *scrape, dropin.Addresses(found.Results))
	for i := range documents {
		hits[i].document = documents[i]
	}
	return hits, err
}

func newHit(source string, r search.Result, position int) hit {
	h := hit{URL: r.URL, Title: r.Title, Position: position}
	switch source {
	case "news":
		h.Snippet, h.Date, h.ImageURL = r.Snippet, r.Published, r.Thumbnail
	case "images":
		h.ImageURL = r.ImageURL
		_, _ = fmt.Sscanf(r.Resolution, "%dx%d", &h.ImageWidth, &h.ImageHeight) // it may be unknown
	default:
		h.Description = r.Snippet
	}
	return h
}
