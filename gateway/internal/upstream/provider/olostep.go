package provider

import (
	"context"
	"net/http"

	"github.com/tidwall/gjson"

	"porthole/internal/text/content"
)

type olostepRequest struct {
	URL     string   `json:"url_to_scrape"`
	Formats []string `json:"formats"`
}

// olostepVerdict reads statuses as Olostep's own client does.
func olostepVerdict(status int, body []byte) verdict {
	says := func(flag string) bool { return gjson.GetBytes(body, flag).Bool() }
	switch {
	case status == http.StatusUnauthorized && !says("invalid_api_key"): // a barred domain
		return refused
	case status == http.StatusPaymentRequired && !says("usage_limit_reached"):
		return badKey
	case status == http.StatusNotImplemented && says("max_capacity_reached"):
		return tooFast
	}
	return usualVerdict(status, body)
}

func newOlostep(cfg Config, client *http.Client) *scraper {
	e := (&endpoint{
		name: "olostep", address: cfg.OlostepURL.At("/v1/scrapes"), keyName: "OLOSTEP_API_KEY", key: cfg.OlostepKey,
		timeout: cfg.ScrapeTimeout, judge: olostepVerdict, advice: "Use another source.",
	}).init(cfg, client)
	return &scraper{e, func(ctx context.Context, address string) (doc content.Document, status int, err error) {
		var reply struct {
			Result struct {
				Markdown string `json:"markdown_content"`
				TooLarge bool   `json:"size_exceeded"`
				Page     struct {
					Status int `json:"status_code"`
					Title  string
				} `json:"page_metadata"`
			}
		}
		if err := e.post(ctx, olostepRequest{URL: address, Formats: []string{"markdown"}}, &reply); err != nil {
			return doc, 0, err
		}
		if reply.Result.TooLarge {
			return doc, 0, e.failure("found the page too large to return.")
		}
		doc.Title, doc.Markdown = reply.Result.Page.Title, reply.Result.Markdown
		return doc, reply.Result.Page.Status, nil
	}}
}
