package reader

import (
	"context"
	"net/url"

	"porthole/internal/base/budget"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
)

// Edition rises when pages come out so much better that an archive should read them again, even if their site has not changed them.
const Edition = 1

// Converted is a page made of an answer that a crawl has downloaded for itself. The cache has no part in it.
type Converted struct {
	*Page
	// Refresh is set, instead of Page, when the answer is a meta refresh to that address.
	// The request for it counts as coming from the answer's Origin.
	Refresh *url.URL
	// Freshness is what the site allows a cache, also for the data that the browser loaded.
	Freshness download.Freshness

	memory *budget.Grant
}

// Release gives the page's memory back to the budget. It may be called on nil.
func (c *Converted) Release() {
	if c != nil {
		c.memory.Release()
	}
}

// ConvertPage makes a page, with its links, of the answer to a request for asked, and closes the answer.
// It may use the browser, as render says, but never a hosted scraper. An error status is an error.
func (r *Reader) ConvertPage(ctx context.Context, resp *download.Response, asked *url.URL, render Render) (*Converted, error) {
	a := r.crawlAttempt(asked, render)
	defer a.release()
	d, err := a.convert(ctx, resp, resp.Type(), false)
	resp.Close()
	if err != nil {
		return nil, err
	}
	if next := d.refreshTarget(); next != nil {
		return &Converted{Refresh: next, Freshness: d.freshness}, nil
	}
	return handOver(a.complete(ctx, d))
}

// ConvertFile gives the text of a document, and leaves the answer open.
func (r *Reader) ConvertFile(ctx context.Context, resp *download.Response, kind media.Type) (*Converted, error) {
	a := r.crawlAttempt(resp.URL, Never)
	defer a.release()
	return handOver(a.convert(ctx, resp, kind, false))
}

func (r *Reader) crawlAttempt(asked *url.URL, render Render) *attempt {
	return &attempt{Reader: r, src: Source{URL: asked, Render: render}.withDefaults(), forCrawl: true, outlive: func(bool) {}}
}

func handOver(d *draft, err error) (*Converted, error) {
	if err != nil {
		return nil, err
	}
	if d.refusal != nil {
		return nil, d.refusal
	}
	d.memory.Share()
	return &Converted{Page: d.Page, Freshness: d.freshness, memory: d.memory}, nil
}
