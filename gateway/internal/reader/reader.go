// Package reader turns one address into a whole document. A read flows one way:
// guard, cache, download, convert, then the browser and the hosted scrapers
// if the page needs them, and back into the cache.
package reader

import (
	"cmp"
	"context"
	"net/url"
	"time"

	"porthole/internal/base/cache"
	"porthole/internal/reader/document"
	"porthole/internal/reader/extract"
	"porthole/internal/reader/render"
	"porthole/internal/reader/scan"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// Config holds the lifetimes and the thin-page threshold.
type Config struct {
	PageLifetime time.Duration `env:"PORTHOLE_CACHE_PAGE_TTL" default:"30m" help:"How long a converted page, feed or text file is cached, unless its site allows less; 0s for not at all."`
	FileLifetime time.Duration `env:"PORTHOLE_CACHE_DOCUMENT_TTL" default:"6h" help:"The same for a PDF, Office file or book."`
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
	cfg Config
	// pages holds every version that is still in use. Addresses say which is
	// the present one, and bookmarks which ones a token is reading.
	pages     *cache.Immutable[*Page]
	addresses *cache.Records[record]
	bookmarks *cache.Records[bookmark]
	loads     cache.Loads[Reading]
	scans     *scan.Recogniser
}

// New makes a reader.
func New(cfg Config, stages Stages) *Reader {
	return &Reader{
		Stages: stages, cfg: cfg, scans: scan.New(stages.Documents, stages.Cache),
		pages:     cache.NewImmutable(stages.Cache, "page", (*Page).size),
		addresses: cache.NewRecords(stages.Cache, "address", record.size, max(cfg.PageLifetime, cfg.FileLifetime, time.Minute)),
		bookmarks: cache.NewRecords(stages.Cache, "bookmark", bookmark.size, bookmarkLifetime),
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
	// Fresh asks the site, and renews the address for every way of reading it.
	Fresh bool
	// Offset is not zero for a caller who goes on from an earlier answer, and so wants that answer's text.
	Offset int
	// Need says which of a scan's pages the caller waits for.
	Need Need
	// Pictures, if it asks for any, takes the place of the text.
	Pictures Pictures

	// forFile asks the site for a scan whose text is cached, but whose pages are not all recognised.
	forFile bool
}

func (s Source) withDefaults() Source {
	s.Mode, s.Render, s.URL = cmp.Or(s.Mode, extract.Main), cmp.Or(s.Render, Auto), weburl.WithoutAnchor(s.URL)
	return s
}

// Read returns the page. After a nil error the caller releases it.
func (r *Reader) Read(ctx context.Context, src Source) (Reading, error) {
	if err := r.Guard.Check(src.URL, src.From); err != nil {
		return Reading{}, err
	}
	read := r.readPresent
	if src.Offset > 0 {
		read = r.readOn
	}
	src = src.withDefaults()
	reading, err := read(ctx, src)
	if err == nil && len(reading.Scanned) > 0 {
		reading, err = r.recognise(ctx, src, reading)
	}
	r.pages.Count(reading.Cached)
	return reading, err
}
