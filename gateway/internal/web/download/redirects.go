package download

import (
	"context"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"net/url"
	"time"

	"golang.org/x/net/publicsuffix"

	"porthole/internal/base/fault"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// redirects follows one request's redirects. net/http could, but each hop here
// has its own origin, its own turn and its own scheme check.
type redirects struct {
	client *Client
	req    Request
	// jar lasts for these redirects only; publishers bounce readers through a cookie check.
	jar *cookiejar.Jar
}

func (r *redirects) run(ctx context.Context) (*Response, error) {
	target, from := r.req.URL, r.req.From
	asked, upgraded := weburl.KeptSecure(r.req.After, target)
	freshness := Unrestricted
	var route []*url.URL
	for range r.client.cfg.MaxRedirects + 1 {
		resp, err := r.ask(ctx, asked, target, upgraded, from)
		if err != nil {
			return nil, err
		}
		freshness = freshness.And(FreshnessOf(resp.Header, time.Now()))
		route = append(route, resp.URL)
		resp.Freshness, resp.Route = freshness, route
		if !isRedirect(resp.Status, resp.Header) {
			return resp, nil
		}
		next, err := resp.location()
		if err != nil {
			return nil, fault.New(fault.HTTPError, "%s redirects to an address that cannot be read. %s", target.Hostname(), fault.From(err).Message)
		}
		if upgraded && next.String() == target.String() {
			return nil, weburl.InsecureRedirect(target) // its https twin sends us back
		}
		target, from = next, resp.Origin
		asked, upgraded = weburl.KeptSecure(resp.URL, target)
		if r.req.Follow == nil {
			continue
		}
		asked, err = r.req.Follow(asked)
		if err != nil {
			return nil, err
		}
		if asked == nil {
			return resp, nil
		}
	}
	return nil, fault.New(fault.TooManyRedirects, "The address redirects more than %d times, probably in a loop. Use another source.", r.client.cfg.MaxRedirects)
}

// Redirect is the target that Request.Follow declined, or nil for any other answer.
func (r *Response) Redirect() *url.URL {
	if !isRedirect(r.Status, r.Header) {
		return nil
	}
	target, _ := r.location() // Get returns no redirect that it could not read
	return target
}

func (r *Response) location() (*url.URL, error) {
	return weburl.Resolve(r.URL, r.Header.Get("Location"))
}

// ask requests asked, which is target or, if upgraded, its https twin.
func (r *redirects) ask(ctx context.Context, asked, target *url.URL, upgraded bool, from guard.Origin) (*Response, error) {
	resp, err := r.hop(ctx, asked, from)
	switch {
	case !upgraded:
		return resp, err
	case err == nil && resp.Status == http.StatusNotFound:
		resp.Close()
		return nil, weburl.InsecureRedirect(target)
	case fault.Is(err, fault.Unreachable, fault.TLSFailed, fault.Timeout):
		return nil, weburl.InsecureRedirect(target)
	}
	return resp, err
}

func isRedirect(status int, header http.Header) bool {
	return status/100 == 3 && status != http.StatusNotModified && header.Get("Location") != ""
}

// hop makes one request.
func (r *redirects) hop(ctx context.Context, target *url.URL, from guard.Origin) (*Response, error) {
	c := r.client
	if err := c.guard.Check(target, from); err != nil {
		return nil, err
	}
	atHost, overall, err := c.awaitTurn(ctx, target)
	if err != nil {
		return nil, explain(target, err)
	}
	defer atHost.Release()
	defer overall.Release()
	resp := &Response{URL: target}
	if err := r.exchange(ctx, resp, from); err != nil {
		resp.Close()
		return nil, explain(target, err)
	}
	if isRedirect(resp.Status, resp.Header) {
		resp.Close()
	}
	return resp, nil
}

func (r *redirects) exchange(ctx context.Context, resp *Response, from guard.Origin) error {
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { resp.Origin = r.client.guard.OriginOf(info.Conn) },
	})
	answer, err := r.client.transports[from].RoundTrip(r.request(resp.URL).WithContext(traced))
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	resp.Status, resp.Header = answer.StatusCode, answer.Header
	if !isRedirect(resp.Status, resp.Header) {
		return r.client.readBody(ctx, answer, resp, r.req.MaxBytes)
	}
	if r.jar == nil {
		r.jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	}
	r.jar.SetCookies(resp.URL, answer.Cookies())
	return nil
}

func (r *redirects) request(target *url.URL) *http.Request {
	request := &http.Request{Method: http.MethodGet, URL: target, Header: http.Header{
		"User-Agent":      {r.client.cfg.UserAgents[0]},
		"Accept":          {"*/*"},
		"Accept-Encoding": {acceptEncoding},
	}}
	maps.Copy(request.Header, r.req.Header)
	if target.User != nil {
		password, _ := target.User.Password()
		request.SetBasicAuth(target.User.Username(), password)
	}
	if r.jar != nil {
		for _, cookie := range r.jar.Cookies(target) {
			request.AddCookie(cookie)
		}
	}
	return request
}
