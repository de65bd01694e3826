package reader

import (
	"context"
	"net/url"

	"porthole/internal/base/budget"
	"porthole/internal/reader/extract"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
)

// Converted is a page made of an answer that a crawl has downloaded for itself. The cache has no part in it.
type Converted struct {
	*Page
	// Refresh is set, instead of Page, when the answer is a meta refresh to that address.
	// The request for it counts as coming from the answer's Origin.
	Refresh *url.URL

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
	a := &attempt{Reader: r, src: Source{URL: asked, Mode: extract.Main, Render: render, Crawl: &Crawl{}}}
	d, err := a.convert(ctx, resp, resp.Type(), false)
	resp.Close()
	if err != nil {
		return nil, err
	}
	if next := d.refreshTarget(); next != nil {
		return &Converted{Refresh: next}, nil
	}
	page, _, err := a.finish(ctx, d)
	if err != nil {
		return nil, err
	}
	return &Converted{Page: page}, nil
}

// ConvertFile gives the text of a document, and leaves the answer open.
func (r *Reader) ConvertFile(ctx context.Context, resp *download.Response, kind media.Type) (*Converted, error) {
	d, err := (&attempt{Reader: r, src: Source{Mode: extract.Main}}).convert(ctx, resp, kind, false)
	if err == nil {
		err = d.refusal
	}
	if err != nil {
		return nil, err
	}
	return &Converted{Page: &d.Page}, nil
}
