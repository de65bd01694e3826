package provider

import (
	"context"
	"net/http"

	"porthole/internal/base/untrusted"
)

type tavilyRequest struct {
	Query          string   `json:"query"`
	MaxResults     int      `json:"max_results,omitempty"`
	Topic          string   `json:"topic,omitempty"`
	TimeRange      string   `json:"time_range,omitempty"`
	IncludeDomains []string `json:"include_domains,omitempty"`
	ExcludeDomains []string `json:"exclude_domains,omitempty"`
}

// Tavily's own statuses for a spent plan and a spent pay-as-you-go limit.
const statusPlanSpent, statusBudgetSpent = 432, 433

func tavilyVerdict(status int, body []byte) verdict {
	if status == http.StatusForbidden || status == statusPlanSpent || status == statusBudgetSpent {
		return quotaSpent
	}
	return usualVerdict(status, body)
}

func newTavily(cfg Config, client *http.Client) *Searcher {
	e := (&endpoint{
		name: "tavily", address: cfg.TavilyURL.At("/search"), keyName: "TAVILY_API_KEY", key: cfg.TavilyKey,
		timeout: cfg.SearchTimeout, judge: tavilyVerdict, advice: "Search again later.",
	}).init(cfg, client)
	return &Searcher{e, func(ctx context.Context, q Query) ([]hit, error) {
		// These are Tavily's limits. The caller applies the whole domain lists to the results.
		request := tavilyRequest{
			Query: untrusted.Clip(q.Text, 400), MaxResults: min(q.MaxResults, 20), TimeRange: q.TimeRange,
			IncludeDomains: atMost(q.IncludeDomains, 300), ExcludeDomains: atMost(q.ExcludeDomains, 150),
		}
		if q.news() {
			request.Topic = "news"
		}
		var reply struct {
			Results []struct {
				URL, Title, Content string
				Date                string `json:"published_date"`
			}
		}
		if err := e.post(ctx, request, &reply); err != nil {
			return nil, err
		}
		var hits []hit
		for _, r := range reply.Results {
			hits = append(hits, hit{title: r.Title, url: r.URL, snippet: r.Content, date: r.Date})
		}
		return hits, nil
	}}
}
