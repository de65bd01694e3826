// Package download gets one address through the guard, within limits of size,
// time, redirects and concurrency.
package download

import (
	"cmp"
	"context"
	"mime"
	"net/http"
	"net/url"
	"path"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/web/guard"
	"porthole/internal/web/media"
)

// Config holds the limits.
type Config struct {
	Timeout       time.Duration `env:"PORTHOLE_DOWNLOAD_TIMEOUT" default:"45s" min:"10ms" help:"Time for one download, with its redirects and its wait for a turn."`
	AnswerTimeout time.Duration `env:"PORTHOLE_DOWNLOAD_ANSWER_TIMEOUT" default:"15s" min:"10ms" help:"Time for a site to begin its answer."`
	MaxPage       config.Bytes  `env:"PORTHOLE_MAX_PAGE_SIZE" default:"16MB" min:"1KB" help:"Largest HTML page, after decompression."`
	MaxFile       config.Bytes  `env:"PORTHOLE_MAX_FILE_SIZE" default:"64MB" min:"1KB" help:"Largest file of any other type, after decompression."`
	MaxRedirects  int           `env:"PORTHOLE_MAX_REDIRECTS" default:"10" help:"Redirects followed for one address."`
	Concurrent    int           `env:"PORTHOLE_DOWNLOADS" default:"64" min:"1" help:"Downloads at once, in all."`
	PerHost       int           `env:"PORTHOLE_DOWNLOADS_PER_HOST" default:"8" min:"1" help:"Downloads at once from one host and port."`
	Large         int           `env:"PORTHOLE_LARGE_DOWNLOADS" min:"1" help:"Bodies over 4 MB held in memory at once; the others wait. Unset, PORTHOLE_MEMORY alone limits them."`
	Queue         int           `env:"PORTHOLE_DOWNLOAD_QUEUE" default:"1024" help:"Downloads of one token that may wait for a turn; more are refused as busy."`
	UserAgents    UserAgents    `env:"PORTHOLE_USER_AGENT" default:"Mozilla/5.0 (compatible; Porthole/1.0)" help:"The User-Agent. With several, parted by |, the next is tried when a site refuses one; never after a 429 and never in a crawl."`
}

// Client is safe for concurrent use.
type Client struct {
	cfg        Config
	guard      *guard.Guard
	transports map[guard.Origin]*http.Transport
	all        *budget.Pool
	hosts      *budget.Keyed
	// large is nil unless the operator counts large bodies.
	large *budget.Pool
}

// New makes a client.
func New(cfg Config, g *guard.Guard) *Client {
	c := &Client{
		cfg: cfg, guard: g, transports: map[guard.Origin]*http.Transport{},
		all:   budget.NewPool("downloads", cfg.Concurrent, cfg.Queue),
		hosts: budget.NewKeyed("downloads from one site", cfg.PerHost, cfg.Queue),
	}
	if cfg.Large > 0 {
		c.large = budget.NewPool("large downloads", cfg.Large, cfg.Queue)
	}
	for _, from := range []guard.Origin{guard.Public, guard.Direct} {
		t := g.Transport(from)
		t.DisableCompression = true // we also take brotli and zstd, and count what they unpack to
		t.ResponseHeaderTimeout = cfg.AnswerTimeout
		t.MaxIdleConnsPerHost = cfg.PerHost
		c.transports[from] = t
	}
	return c
}

// Request is one address to get.
type Request struct {
	URL  *url.URL
	From guard.Origin
	// Header adds to or replaces the usual headers, on every hop.
	Header http.Header
	// MaxBytes lowers the size limit when it is not zero.
	MaxBytes int64
	// After is the page whose meta refresh led here, which makes this request a redirect.
	After *url.URL
	// Follow, when set, gives the address to ask for when an answer redirects to target.
	// If it gives none, that answer is the final one: see Response.Redirect.
	Follow func(target *url.URL) (*url.URL, error)
}

// Response is a site's final answer, of any status. Close it once the body
// has been dealt with: until then it counts against the limits on memory.
type Response struct {
	URL    *url.URL
	Status int
	Header http.Header
	Body   []byte
	// Route is every address that was asked, URL last.
	Route []*url.URL
	// Origin is what the page's own links and scripts count as.
	Origin guard.Origin
	// Freshness is what the answer and the redirects before it allow a cache.
	Freshness Freshness

	large, buffer *budget.Grant
}

// Close drops the body, and gives back its memory. A second call does nothing.
func (r *Response) Close() {
	r.Body = nil
	r.buffer.Release()
	r.large.Release()
}

// Type is what the body is, by its bytes, its header and its name.
func (r *Response) Type() media.Type {
	return media.Detect(r.Body, r.Header.Get("Content-Type"), r.FileName())
}

// FileName is what the site calls the file: a hint to its type, and no name to save it under.
func (r *Response) FileName() string {
	if _, params, err := mime.ParseMediaType(r.Header.Get("Content-Disposition")); err == nil && params["filename"] != "" {
		return params["filename"]
	}
	return path.Base(r.URL.Path)
}

// UserAgents lists the configured User-Agents; Get sends the first.
func (c *Client) UserAgents() []string { return c.cfg.UserAgents }

// Get downloads an address. An error status is not an error here: see Response.Err.
func (c *Client) Get(ctx context.Context, req Request) (*Response, error) {
	ctx, cancel := context.WithTimeout(ctx, c.cfg.Timeout)
	defer cancel()
	req.MaxBytes = cmp.Or(req.MaxBytes, int64(max(c.cfg.MaxFile, c.cfg.MaxPage)))
	return (&redirects{client: c, req: req}).run(ctx)
}

// Close drops the idle connections.
func (c *Client) Close() {
	for _, t := range c.transports {
		t.CloseIdleConnections()
	}
}
