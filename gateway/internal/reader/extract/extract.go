// Package extract turns a web page into Markdown and says what kind of page it is.
package extract

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"porthole/internal/reader/extract/choose"
	"porthole/internal/text/content"
)

// Mode says how much of a page is wanted. The zero value is Main.
type Mode string

// The modes.
const (
	Main  Mode = "main"  // the main content
	Full  Mode = "full"  // all that is visible
	Links Mode = "links" // a list of the links with their text
)

// Options say what to take from a page.
type Options struct {
	// URL is the page's final address. Without it, relative links stay relative.
	URL  *url.URL
	Mode Mode
	// Selector, in CSS, restricts the result to the elements that it matches.
	Selector string
	// WithLinks fills Result.Links and keeps images that have no alt text.
	WithLinks bool
	// Rendered says that the HTML came from the browser.
	Rendered bool
	// Model replaces the trained model, for cross-validation.
	Model *choose.Model
}

// Result is a page as Markdown, with the verdicts on it.
type Result struct {
	content.Document
	Elsewhere
	// Links are those of the whole page, navigation included.
	Links []content.Link
	// Scripted says that the page looks drawn by scripts.
	Scripted bool
	// Wall is empty, or what stands in the way, such as "a bot check".
	Wall string
	// Refresh is the absolute target of a meta refresh on a page with no text of its own.
	Refresh string
}

// HTML converts a page in UTF-8. A page without text is not an error.
func HTML(ctx context.Context, source []byte, opt Options) (*Result, error) {
	opt.Selector = strings.TrimSpace(opt.Selector)
	p, err := open(ctx, source, opt)
	if err != nil {
		return nil, err
	}
	defer p.doc.Release()
	if err := ctx.Err(); err != nil {
		return nil, fmt.Errorf("parsing the page: %w", err)
	}
	res := &Result{Wall: p.wall(), Refresh: p.refresh(), Scripted: p.scripted()}
	res.Metadata, res.Extractor = p.metadata(), "html"
	all, shown := p.links(p.references)
	if opt.WithLinks {
		res.Links = all
	}
	switch {
	case opt.Mode == Links:
		res.Markdown = linkList(shown)
	case opt.Selector != "":
		p.writeSelected(res)
	case opt.Mode == Full:
		err = p.writeBody(res)
	default:
		err = p.writeBody(res)
		p.addFacts(res)
	}
	if err != nil {
		return nil, err
	}
	p.noteParts(res)
	return res, nil
}

// Blocks splits a page as HTML does before it chooses the main content. It is
// for training, and keeps the page's memory.
func Blocks(ctx context.Context, source []byte, address *url.URL) (*choose.Page, error) {
	p, err := open(ctx, source, Options{URL: address})
	if err != nil {
		return nil, err
	}
	hints := p.hints(p.metadata().Title)
	if p.doc.Body.Size < minCrawlerText {
		p, err = open(ctx, []byte(p.noscript()), p.opt)
		if err != nil {
			return nil, err
		}
	}
	return choose.Split(p.doc.Body, hints), nil
}
