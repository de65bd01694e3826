package reader

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"path"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/reader/extract"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
)

// MaxRefreshes is how many meta refreshes in a row are followed.
const MaxRefreshes = 5

// ErrRefreshLoop is the error past MaxRefreshes.
var ErrRefreshLoop = fault.New(fault.TooManyRedirects, "The page refreshes to another more than %d times, probably in a loop. Use another source.", MaxRefreshes)

// AcceptHTML is the Accept header of a read that needs the page's own HTML.
const AcceptHTML = "text/html,application/xhtml+xml,*/*;q=0.8"

// static downloads and converts the address, following meta refreshes.
func (a *attempt) static(ctx context.Context) (*draft, error) {
	req := download.Request{URL: a.src.URL, From: a.src.From}
	for range MaxRefreshes + 1 {
		d, err := a.asEachAgent(ctx, req)
		if err != nil {
			return nil, err
		}
		next := d.refreshTarget()
		if next == nil {
			return d, nil
		}
		req.URL, req.After, req.From = next, d.final, d.Origin
	}
	return nil, ErrRefreshLoop
}

// asEachAgent moves on to the next User-Agent when a site refuses one. A 429 is an error, so it ends the round.
func (a *attempt) asEachAgent(ctx context.Context, req download.Request) (d *draft, err error) {
	for _, agent := range a.Download.UserAgents() {
		req.Header = a.header(agent, req.After == nil)
		if d, err = a.download(ctx, req); err != nil || !d.blocked() || a.src.Crawl != nil {
			break
		}
	}
	return d, err
}

func (a *attempt) header(agent string, first bool) http.Header {
	accept := AcceptHTML
	if a.wantsText() && a.src.Crawl == nil && a.src.Render != Always {
		accept = "text/markdown,text/html;q=0.9,application/xhtml+xml;q=0.9,*/*;q=0.8"
	}
	header := http.Header{"User-Agent": {agent}, "Accept": {accept}}
	if a.src.Crawl != nil && first {
		maps.Copy(header, a.src.Crawl.Conditional())
	}
	return header
}

// wantsText is false when the caller asked for something that only the HTML has.
func (a *attempt) wantsText() bool { return a.src.Mode == extract.Main && a.src.Selector == "" }

func (a *attempt) download(ctx context.Context, req download.Request) (*draft, error) {
	raw, isSource := gitHubFile(req.URL)
	// An operator who allows github.com alone gets the file's page.
	if isSource = isSource && a.wantsText() && a.src.Crawl == nil && a.Guard.Check(raw, req.From) == nil; isSource {
		req.URL = raw
	}
	get := a.Download.Get
	if a.src.Crawl != nil {
		get = a.src.Crawl.Get
	}
	resp, err := get(ctx, req)
	if err != nil {
		return nil, err
	}
	defer resp.Close()
	if resp.Status == http.StatusNotModified {
		if a.src.Crawl != nil {
			return nil, ErrNotModified
		}
		return nil, fault.New(fault.HTTPError, "%s answered 304 to a request that was not conditional. Use another source.", resp.URL.Hostname())
	}
	kind := media.Detect(resp.Body, resp.Header.Get("Content-Type"), resp.FileName())
	if isSource && kind.IsHTML() {
		kind.Name = "text/plain"
	}
	return a.convert(ctx, resp, kind, false)
}

// gitHubFile gives the raw address of a file's page on GitHub.
func gitHubFile(u *url.URL) (*url.URL, bool) {
	parts := strings.SplitN(u.Path, "/", 5) // "", owner, repository, "blob", revision and path
	if strings.TrimPrefix(u.Host, "www.") != "github.com" || len(parts) < 5 || parts[3] != "blob" || !strings.Contains(parts[4], "/") {
		return nil, false
	}
	return &url.URL{Scheme: "https", Host: "raw.githubusercontent.com", Path: path.Join("/", parts[1], parts[2], parts[4])}, true
}
