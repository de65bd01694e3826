package provider

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"github.com/tidwall/gjson"

	"porthole/internal/base/config"
	"porthole/internal/text/content"
)

const firecrawlHosted config.Base = "https://api.firecrawl.dev"

// firecrawlRequest overrides three defaults: Firecrawl would accept any
// certificate, keep the page, and answer with a copy up to two days old.
type firecrawlRequest struct {
	URL                 string   `json:"url"`
	Formats             []string `json:"formats"`
	Timeout             int64    `json:"timeout"`
	SkipTLSVerification bool     `json:"skipTlsVerification"`
	StoreInCache        bool     `json:"storeInCache"`
	MaxAge              int      `json:"maxAge"`
}

func firecrawlVerdict(status int, body []byte) verdict {
	if status == http.StatusRequestTimeout { // the site's slowness, not Firecrawl's
		return refused
	}
	return usualVerdict(status, body)
}

func newFirecrawl(cfg Config, client *http.Client) *scraper {
	e := (&endpoint{
		name: "firecrawl", address: cmp.Or(cfg.FirecrawlURL, firecrawlHosted).At("/v2/scrape"),
		keyName: "FIRECRAWL_API_KEY", key: cfg.FirecrawlKey, keyless: cfg.FirecrawlURL != "",
		timeout: cfg.ScrapeTimeout, judge: firecrawlVerdict, advice: "Use another source.",
	}).init(cfg, client)
	// Firecrawl gives up a little before we do, within the range that it accepts.
	timeout := min(max(cfg.ScrapeTimeout.Milliseconds()*9/10, 1000), 300_000)
	return &scraper{e, func(ctx context.Context, address string) (doc content.Document, status int, err error) {
		var reply struct {
			Success bool
			Data    struct {
				Markdown string
				Metadata json.RawMessage
			}
		}
		if err := e.post(ctx, firecrawlRequest{URL: address, Formats: []string{"markdown"}, Timeout: timeout}, &reply); err != nil {
			return doc, 0, err
		}
		if !reply.Success {
			return doc, 0, e.failure("could not read the page.")
		}
		meta := gjson.ParseBytes(reply.Data.Metadata)
		// A tag that the page repeats comes as a list.
		first := func(name string) string { return cmp.Or(meta.Get(name+".0").Str, meta.Get(name).Str) }
		doc.Metadata = content.Metadata{Title: first("title"), Description: first("description"), Language: first("language")}
		doc.Markdown = reply.Data.Markdown
		return doc, int(meta.Get("statusCode").Int()), nil
	}}
}
