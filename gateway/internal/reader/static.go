package reader

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/reader/extract"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// MaxRefreshes is how many meta refreshes in a row are followed.
const MaxRefreshes = 5

// ErrRefreshLoop is the error past MaxRefreshes.
var ErrRefreshLoop = fault.New(fault.TooManyRedirects, "The page refreshes to another more than %d times, probably in a loop. Use another source.", MaxRefreshes)

// AcceptHTML is the Accept header of a read that needs the page's own HTML.
const AcceptHTML = "text/html,application/xhtml+xml,*/*;q=0.8"

const acceptMarkdown = "text/markdown,text/html;q=0.9,application/xhtml+xml;q=0.9,*/*;q=0.8"

// static downloads and converts the address, following meta refreshes.
func (a *attempt) static(ctx context.Context) (*draft, error) {
	req := download.Request{URL: a.src.URL, From: a.src.From, After: a.host}
	freshness := download.Unrestricted
	for range MaxRefreshes + 1 {
		d, err := a.asEachAgent(ctx, req)
		if err != nil {
			return nil, err
		}
		freshness = freshness.And(d.freshness)
		next := d.refreshTarget()
		if next == nil {
			d.freshness = freshness
			return d, nil
		}
		req.URL, req.After, req.From = next, d.final, d.Origin
	}
	return nil, ErrRefreshLoop
}

// asEachAgent moves on to the next User-Agent when a site refuses one. A 429 is an error, so it ends the round.
func (a *attempt) asEachAgent(ctx context.Context, req download.Request) (d *draft, err error) {
	accept := AcceptHTML
	if a.wantsText() && a.src.Render != Always && !a.wantsRoute() {
		accept = acceptMarkdown
	}
	for _, agent := range a.Download.UserAgents() {
		req.Header = http.Header{"User-Agent": {agent}, "Accept": {accept}}
		d, err = a.download(ctx, req)
		if err != nil || !d.blocked() {
			break
		}
	}
	return d, err
}

// wantsText is false when the caller asked for something that only the HTML has.
func (a *attempt) wantsText() bool {
	return a.src.Mode == extract.Main && a.src.Selector == "" && a.src.Pictures.Count == 0
}

// wantsRoute reports whether the address names a page of an application, other than its first.
func (a *attempt) wantsRoute() bool {
	fragment := a.src.URL.Fragment
	return weburl.IsRoute(fragment) && strings.Trim(fragment, "/!") != ""
}

// download converts an answer only if it is not the one that the previous copy was made of.
func (a *attempt) download(ctx context.Context, req download.Request) (*draft, error) {
	a.outlive(false)
	raw := gitHubFile(req.URL)
	// An operator who allows github.com alone gets the file's page.
	isSource := raw != nil && a.wantsText() && a.Guard.Check(raw, req.From) == nil
	if isSource {
		req.URL = raw
	}
	unchanged, resp, err := a.revalidate(ctx, req)
	if resp == nil {
		return unchanged, err
	}
	defer resp.Close()
	kind := resp.Type()
	if isSource && kind.IsHTML() {
		kind.Name = media.Plain
	}
	a.arriveAt(resp)
	a.gone, a.seen = fault.Is(resp.Err(), fault.NotFound), digestsOf(resp, kind, isSource)
	if resp.Status == http.StatusOK && a.seen == a.previous.MadeOf {
		if d := a.reuse(ctx, resp); d != nil {
			return d, nil
		}
	}
	return a.convert(ctx, resp, kind, false)
}

// arriveAt notes the addresses that a download passed.
func (a *attempt) arriveAt(resp *download.Response) {
	a.final = resp.URL
	for _, address := range resp.Route {
		if key := addressKey(address); key != addressKey(a.src.URL) && !slices.Contains(a.via, key) {
			a.via = append(a.via, key)
		}
	}
}

func digestsOf(resp *download.Response, kind media.Type, isSource bool) digests {
	if resp.Status/100 != 2 {
		return digests{}
	}
	sum := digest(resp.Body, addressKey(resp.URL), strconv.Itoa(resp.Status), kind.Name, kind.Charset, resp.FileName())
	if isSource || kind.Name == media.Markdown {
		return digests{Source: sum}
	}
	return digests{Download: sum}
}

// revalidate asks with the previous copy's validators. It gives that copy if the site confirms it, and otherwise a whole answer.
// A fresh read does without them, as some sites' validators miss a change.
func (a *attempt) revalidate(ctx context.Context, req download.Request) (unchanged *draft, _ *download.Response, _ error) {
	if conditions := a.previous.Conditional(); len(conditions) > 0 && !a.src.Fresh {
		conditional := req
		conditional.Header = req.Header.Clone()
		maps.Copy(conditional.Header, conditions)
		resp, err := a.Download.Get(ctx, conditional)
		if err != nil || resp.Status != http.StatusNotModified {
			return nil, resp, err
		}
		resp.Close()
		if addressKey(resp.URL) == a.previous.Final { // or it speaks of another file
			unchanged = a.reuse(ctx, resp)
		}
		if unchanged != nil {
			a.arriveAt(resp)
			a.seen = a.previous.MadeOf
			return unchanged, nil, nil
		}
	}
	resp, err := a.Download.Get(ctx, req)
	return nil, resp, err
}

// gitHubFile gives the raw address of a file's page on GitHub, or nil for any other address.
func gitHubFile(u *url.URL) *url.URL {
	parts := strings.SplitN(u.Path, "/", 5) // "", owner, repository, "blob", revision and path
	isFile := len(parts) == 5 && parts[3] == "blob" && strings.Contains(parts[4], "/")
	if !isFile || strings.TrimPrefix(u.Host, "www.") != "github.com" {
		return nil
	}
	return &url.URL{Scheme: "https", Host: "raw.githubusercontent.com", Path: path.Join("/", parts[1], parts[2], parts[4])}
}
