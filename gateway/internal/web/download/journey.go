package download

import (
	"context"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptrace"
	"net/url"

	"golang.org/x/net/publicsuffix"

	"porthole/internal/base/fault"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// journey follows one request's redirects. net/http could, but each hop here
// has its own origin, its own place in the limits and its own scheme check.
type journey struct {
	client *Client
	req    Request
	// jar lasts for these redirects only; publishers bounce readers through a cookie check.
	jar *cookiejar.Jar
}

func (j *journey) run(ctx context.Context) (*Response, error) {
	previous, target, from := j.req.After, j.req.URL, j.req.From
	for range j.client.cfg.MaxRedirects + 1 {
		resp, err := j.follow(ctx, previous, target, from)
		if err != nil || !isRedirect(resp.Status, resp.Header) {
			return resp, err
		}
		next, err := weburl.Resolve(resp.URL, resp.Header.Get("Location"))
		if err != nil {
			return nil, fault.New(fault.HTTPError, "%s redirects to an address that cannot be read. %s", target.Hostname(), fault.From(err).Message)
		}
		if isDowngrade(previous, target) && next.String() == target.String() {
			return nil, insecureRedirect(target) // its https twin sends us back
		}
		previous, target, from = resp.URL, next, resp.Origin
	}
	return nil, fault.New(fault.TooManyRedirects, "The address redirects more than %d times, probably in a loop. Use another source.", j.client.cfg.MaxRedirects)
}

// follow makes the request that previous, which may be nil, led to. A step from
// https down to http is tried over https instead, as DOI links often need.
func (j *journey) follow(ctx context.Context, previous, target *url.URL, from guard.Origin) (*Response, error) {
	asked := *target
	if isDowngrade(previous, target) {
		asked.Scheme = "https"
	}
	if previous != nil && j.req.Follow != nil {
		if err := j.req.Follow(&asked); err != nil {
			return nil, err
		}
	}
	resp, err := j.hop(ctx, &asked, from)
	switch {
	case !isDowngrade(previous, target):
		return resp, err
	case err == nil && resp.Status == http.StatusNotFound:
		resp.Close()
		return nil, insecureRedirect(target)
	case fault.Is(err, fault.Unreachable, fault.TLSFailed, fault.Timeout):
		return nil, insecureRedirect(target)
	}
	return resp, err
}

func isDowngrade(previous, target *url.URL) bool {
	return previous != nil && previous.Scheme == "https" && target.Scheme == "http"
}

func insecureRedirect(target *url.URL) error {
	return fault.New(fault.InsecureRedirect, "The page redirects from https to %s, which is not served over https. If unencrypted text will do, fetch that address.", weburl.Public(target))
}

func isRedirect(status int, header http.Header) bool {
	return status/100 == 3 && status != http.StatusNotModified && header.Get("Location") != ""
}

// hop makes one request. Only a final response holds a place when it returns.
func (j *journey) hop(ctx context.Context, target *url.URL, from guard.Origin) (*Response, error) {
	c := j.client
	if err := c.guard.Check(target, from); err != nil {
		return nil, err
	}
	release, err := c.awaitTurn(ctx, target)
	if err != nil {
		return nil, explain(target, err)
	}
	defer release()
	resp := &Response{URL: target, release: []func(){c.all.Release}}
	if err = j.exchange(ctx, resp, from); err != nil {
		resp.Close()
		return nil, explain(target, err)
	}
	if isRedirect(resp.Status, resp.Header) {
		resp.Close()
	}
	return resp, nil
}

func (j *journey) exchange(ctx context.Context, resp *Response, from guard.Origin) error {
	traced := httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) { resp.Origin = j.client.guard.OriginOf(info.Conn) },
	})
	answer, err := j.client.transports[from].RoundTrip(j.request(resp.URL).WithContext(traced))
	if err != nil {
		return err
	}
	defer answer.Body.Close()
	resp.Status, resp.Header = answer.StatusCode, answer.Header
	if !isRedirect(resp.Status, resp.Header) {
		return j.client.readBody(ctx, answer, resp, j.req.MaxBytes)
	}
	if j.jar == nil {
		j.jar, _ = cookiejar.New(&cookiejar.Options{PublicSuffixList: publicsuffix.List}) // never fails
	}
	j.jar.SetCookies(resp.URL, answer.Cookies())
	return nil
}

func (j *journey) request(target *url.URL) *http.Request {
	request := &http.Request{Method: http.MethodGet, URL: target, Header: http.Header{
		"User-Agent":      {j.client.cfg.UserAgents[0]},
		"Accept":          {"*/*"},
		"Accept-Encoding": {acceptEncoding},
	}}
	maps.Copy(request.Header, j.req.Header)
	if target.User != nil {
		password, _ := target.User.Password()
		request.SetBasicAuth(target.User.Username(), password)
	}
	if j.jar != nil {
		for _, cookie := range j.jar.Cookies(target) {
			request.AddCookie(cookie)
		}
	}
	return request
}
