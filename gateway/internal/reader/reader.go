// Package reader turns one address into a whole document. A read flows one way:
// guard, cache, download, convert, then the browser and the hosted scrapers
// if the page needs them, and back into the cache.
package reader

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"

	"porthole/internal/base/cache"
	"porthole/internal/reader/document"
	"porthole/internal/reader/extract"
	"porthole/internal/reader/render"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// Config holds the lifetimes and the thin-page threshold.
type Config struct {
	PageLifetime time.Duration `env:"PORTHOLE_CACHE_PAGE_TTL" default:"30m" help:"How long a converted page, feed or text file is cached; 0s for not at all."`
	FileLifetime time.Duration `env:"PORTHOLE_CACHE_DOCUMENT_TTL" default:"6h" help:"How long a converted PDF, Office file or book is cached; 0s for not at all."`
	ThinChars    int           `env:"PORTHOLE_THIN_CHARS" default:"500" help:"A page with fewer characters than this that looks drawn by scripts is thin, and goes to the browser."`
}

// Stages are the parts that a read passes through.
type Stages struct {
	Guard     *guard.Guard
	Cache     *cache.Cache
	Download  *download.Client
	Documents *document.Converter
	Renderer  *render.Renderer
	// Scrapers lists the hosted scrapers that are set up now, in the order to try them.
	Scrapers func() []Scraper
}

// Scraper is a hosted service that reads a page for us.
type Scraper interface {
	Name() string
	Scrape(context.Context, *url.URL) (*content.Document, error)
}

// Reader is safe for concurrent use.
type Reader struct {
	Stages
	cfg   Config
	pages *cache.Kind[*Page]
}

// New makes a reader.
func New(cfg Config, stages Stages) *Reader {
	return &Reader{
		Stages: stages, cfg: cfg,
		pages: cache.NewKind(stages.Cache, "page", (*Page).size),
	}
}

// Render says when the browser is used. The zero value is Auto.
type Render string

// The choices.
const (
	Auto   Render = "auto" // for a thin page or a wall
	Always Render = "always"
	Never  Render = "never"
)

// Source is an address and how to read it.
type Source struct {
	URL      *url.URL
	From     guard.Origin
	Mode     extract.Mode
	Selector string
	Render   Render
	Fresh    bool
	// Crawl is set by a crawler: the page comes with its links, under one
	// User-Agent, and never from a hosted scraper.
	Crawl *Crawl
}

// Crawl is what a crawler adds to a read.
type Crawl struct {
	// Validators are those of the copy that the crawler has. If it is still
	// current, Read returns ErrNotModified.
	Validators
	// Get downloads with the crawler's manners. A cache hit does not call it.
	Get func(context.Context, download.Request) (*download.Response, error)
}

// ErrNotModified is the answer to a read with Validators that still hold.
var ErrNotModified = errors.New("not modified")

// Validators let a site say that a page has not changed.
type Validators = download.Validators

// Page is a converted address. Its text has been through package untrusted.
// It is shared between calls and must not be changed.
type Page struct {
	content.Document
	Validators
	// URL is the final address, without credentials.
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	// Origin is what the page's links count as.
	Origin guard.Origin   `json:"origin"`
	Links  []content.Link `json:"links,omitempty"`
	// HasScripts tells a crawler whether a browser could find more links.
	HasScripts bool `json:"has_scripts,omitempty"`
	// Thin means that scripts draw most of the page and no browser read it.
	Thin bool      `json:"thin,omitempty"`
	Read time.Time `json:"read"`
}

// Read returns the page, and whether it came from the cache.
func (r *Reader) Read(ctx context.Context, src Source) (page *Page, cached bool, err error) {
	if err := r.Guard.Check(src.URL, src.From); err != nil {
		return nil, false, err
	}
	src.Mode, src.Render, src.URL = cmp.Or(src.Mode, extract.Main), cmp.Or(src.Render, Auto), weburl.WithoutAnchor(src.URL)
	page, cached, err = r.pages.Get(ctx, r.key(src), src.Fresh, func(ctx context.Context) (*Page, time.Duration, error) {
		return (&attempt{Reader: r, src: src}).run(ctx)
	})
	if err == nil && !cached && src.Crawl != nil && !page.Thin && page.Markdown != "" {
		// What a crawl has just read, a fetch need not download again.
		plain := *page
		plain.Links, src.Crawl, src.From = nil, nil, guard.Direct
		r.pages.Put(ctx, r.key(src), &plain, cache.Terms{Lifetime: r.cfg.PageLifetime})
	}
	return page, cached, err
}

func (r *Reader) key(src Source) string {
	parts := []string{r.Guard.Scope(src.From), src.URL.String(), string(src.Mode), string(src.Render), strconv.Quote(src.Selector)}
	if src.Crawl != nil {
		parts = append(parts, "crawl", src.Crawl.ETag, src.Crawl.LastModified)
	}
	return strings.Join(parts, "\n")
}

// stringOverhead stands for the headers of the few strings in a link or anchor.
const stringOverhead = 64

func (p *Page) size() int {
	size := len(p.Markdown) + len(p.Title) + len(p.Description) + len(p.URL)
	if p.Image != nil {
		size += len(p.Image.Data)
	}
	for _, link := range p.Links {
		size += len(link.URL) + len(link.Text) + stringOverhead
	}
	for fragment, anchor := range p.Anchors {
		size += len(fragment) + len(anchor.Heading) + len(anchor.Term) + stringOverhead
	}
	return size
}
