package provider

import (
	"context"
	"net/http"
	"strings"
	"time"
)

type exaRequest struct {
	Query              string   `json:"query"`
	NumResults         int      `json:"numResults,omitempty"`
	Category           string   `json:"category,omitempty"`
	IncludeDomains     []string `json:"includeDomains,omitempty"`
	ExcludeDomains     []string `json:"excludeDomains,omitempty"`
	StartPublishedDate string   `json:"startPublishedDate,omitempty"`
	Contents           struct {
		Highlights struct {
			MaxCharacters int `json:"maxCharacters"`
		} `json:"highlights"`
	} `json:"contents"`
}

func newExa(cfg Config, client *http.Client) *Searcher {
	e := (&endpoint{
		name: "exa", address: cfg.ExaURL.At("/search"), keyName: "EXA_API_KEY", key: cfg.ExaKey,
		timeout: cfg.SearchTimeout, judge: usualVerdict, advice: "Search again later.",
	}).init(cfg, client)
	return &Searcher{e, func(ctx context.Context, q Query) ([]hit, error) {
		request := exaRequest{Query: q.Text, NumResults: min(q.MaxResults, 100), IncludeDomains: q.IncludeDomains, ExcludeDomains: q.ExcludeDomains}
		request.Contents.Highlights.MaxCharacters = maxSnippet
		if q.news() {
			request.Category = "news"
		}
		if days := map[string]int{"day": 1, "week": 7, "month": 31, "year": 366}[q.TimeRange]; days > 0 {
			request.StartPublishedDate = time.Now().UTC().AddDate(0, 0, -days).Format(time.RFC3339)
		}
		var reply struct {
			Results []struct {
				URL, Title, PublishedDate, Author, Text string
				Highlights                              []string
			}
		}
		if err := e.post(ctx, request, &reply); err != nil {
			return nil, err
		}
		var hits []hit
		for _, r := range reply.Results {
			if len(r.Highlights) > 0 {
				r.Text = strings.Join(r.Highlights, " … ")
			}
			hits = append(hits, hit{r.Title, r.URL, r.Text, r.PublishedDate, r.Author})
		}
		return hits, nil
	}}
}
