// Package crawl is the job that lists a site's pages, or saves them with their files.
package crawl

import (
	"context"
	"net/url"
	"time"

	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/polite"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/job/crawl/walk"
	"porthole/internal/library/archive"
	"porthole/internal/reader"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// Config holds the job's limits.
type Config struct {
	Connections   int           `env:"PORTHOLE_CRAWL_CONNECTIONS" default:"4" min:"1" help:"Requests at once to one host, from all crawls together."`
	MaxFound      int           `env:"PORTHOLE_CRAWL_MAX_FOUND" default:"50000" min:"100" help:"Addresses that a crawl remembers of one site; further ones are left out."`
	MapTimeout    time.Duration `env:"PORTHOLE_CRAWL_MAP_TIMEOUT" default:"20s" min:"10ms" help:"How long a map searches before it answers with what it has; the same call goes on from there."`
	MapLifetime   time.Duration `env:"PORTHOLE_CACHE_MAP_TTL" default:"10m" help:"How long what a map found is cached, unless its site allows less; 0s for not at all."`
	MaxAssets     int           `env:"PORTHOLE_ARCHIVE_MAX_ASSETS" default:"5000" help:"Images and documents in one archive."`
	MaxAssetSize  config.Bytes  `env:"PORTHOLE_ARCHIVE_MAX_ASSET_SIZE" default:"50MB" min:"1KB" help:"Largest image or document that is saved."`
	MaxAssetBytes config.Bytes  `env:"PORTHOLE_ARCHIVE_MAX_ASSETS_SIZE" default:"1GB" min:"1KB" help:"Size of all images and documents in one archive."`
}

// The modes.
const (
	ModeMap     = "map"
	ModeArchive = "archive"
)

// maxPages is the max tag of Request.MaxPages.
const maxPages = 10000

// Request is the arguments of crawl.
type Request struct {
	URL      string `json:"url" required:"true" alias:"uri,link,address,site,start_url" help:"A site, or a path on it"`
	Mode     string `json:"mode" default:"map" enum:"map,archive" synonyms:"list=map,sitemap=map,save=archive,download=archive" help:"map lists pages; archive saves them as files"`
	Query    string `json:"query" max:"2000" alias:"search,q" help:"Keywords: map only the pages that match, best first"`
	MaxPages int    `json:"max_pages" default:"200" min:"1" max:"10000" alias:"limit,max_results"`
	Assets   bool   `json:"assets" alias:"include_assets" help:"Archive images and documents too"`
}

// Addresses lists what was asked for.
func (r Request) Addresses() []string { return []string{r.URL} }

// Parts are what a crawl works with.
type Parts struct {
	Guard     *guard.Guard
	Download  *download.Client
	Converter Converter
	Browser   interface{ Enabled() bool }
	// Cache holds what maps found. A crawl neither reads nor writes cached pages.
	Cache    *cache.Cache
	Archives *archive.Store
}

// Converter makes text of what a crawl has downloaded.
type Converter interface {
	visit.Converter
	ConvertFile(ctx context.Context, resp *download.Response, kind media.Type) (*reader.Converted, error)
}

// Service runs the job. Nothing runs between calls: one that runs out of time leaves a trail for the next.
type Service struct {
	cfg   Config
	parts Parts
	hosts *polite.Hosts
	// trails are shared between tokens, and unfinished ones are not.
	trails, unfinished *cache.Kind[mapTrail]
}

// New makes the service.
func New(cfg Config, parts Parts) *Service {
	return &Service{
		cfg: cfg, parts: parts, hosts: polite.NewHosts(parts.Download, cfg.Connections),
		trails: cache.NewKind(parts.Cache, "map", mapTrail.size), unfinished: cache.NewKind(parts.Cache, "unfinished_map", mapTrail.size),
	}
}

// Run answers a request that has its defaults, before ctx's deadline.
func (s *Service) Run(ctx context.Context, req Request) (*Response, error) {
	if req.URL == "" {
		return nil, fault.New(fault.InvalidArgument, `Give url, as in {"url": "https://example.org/docs/"}.`)
	}
	start, err := weburl.Parse(req.URL)
	if err != nil {
		return nil, err
	}
	if err := s.parts.Guard.Check(start, guard.Direct); err != nil {
		return nil, err
	}
	if req.Mode == ModeArchive {
		return s.archive(ctx, req, start)
	}
	return s.mapSite(ctx, req, start)
}

// maxReserve is the most of a call that is kept for putting the answer together.
const maxReserve = 3 * time.Second

// working is ctx, ended after limit or early enough to answer.
func working(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		limit = min(limit, left-min(left/5, maxReserve))
	}
	return context.WithTimeout(ctx, limit)
}

// workers exceed the connections, which so stay busy while pages are converted and saved.
func (s *Service) workers() int { return 2 * s.cfg.Connections }

func (s *Service) walkOptions(ctx context.Context, start *url.URL, pages int, trail []frontier.Record) walk.Options {
	return walk.Options{
		Visitor: &visit.Visitor{Session: s.hosts.Session(ctx, start), Converter: s.parts.Converter}, HasBrowser: s.parts.Browser.Enabled(),
		Start: start, Workers: s.workers(), MaxPages: pages, MaxFound: s.cfg.MaxFound, Trail: trail,
	}
}
