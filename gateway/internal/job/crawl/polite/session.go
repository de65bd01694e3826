package polite

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"porthole/internal/web/download"
	"porthole/internal/web/weburl"
)

const (
	// maxTries is how often a request is made that the site answers with "not now".
	maxTries = 4
	// firstWait follows a 429 that names no time, and doubles with each further one.
	firstWait = time.Second
	// maxPause bounds a Retry-After, so that one answer cannot shut a site out for good.
	maxPause = time.Hour
)

// Session is one call's requests. It is safe for concurrent use.
type Session struct {
	hosts *Hosts
	// ctx is the call's. A robots.txt is read under it, since many requests wait for that one read.
	ctx      context.Context
	deadline time.Time
	start    *url.URL
	// login matches the start's credentials in an address, or any before its host. It is nil without credentials.
	login  *regexp.Regexp
	robots sync.Map // an origin to its func() (*Robots, error)
}

// Session serves until ctx, which must have a deadline, ends. Credentials in
// start go with every request to its origin, and with no other.
func (h *Hosts) Session(ctx context.Context, start *url.URL) *Session {
	deadline, _ := ctx.Deadline()
	s := &Session{hosts: h, ctx: ctx, deadline: deadline, start: start}
	if start.User != nil {
		s.login = regexp.MustCompile(`(?i)://(?:` + regexp.QuoteMeta(start.User.String()) + `@|[^/?#\s]*@(` + regexp.QuoteMeta(start.Hostname()) + `))`)
	}
	return s
}

// Signed returns the address with the credentials that belong to it.
func (s *Session) Signed(u *url.URL) *url.URL {
	signed := weburl.WithoutLogin(u)
	if u.Scheme == s.start.Scheme && u.Host == s.start.Host {
		signed.User = s.start.User
	}
	return signed
}

// WithoutLogin drops the credentials from the addresses in a site's text that could spell them.
func (s *Session) WithoutLogin(text string) string {
	if s.login == nil || !strings.Contains(text, "@") {
		return text
	}
	return s.login.ReplaceAllString(text, "://$1")
}

// Get is download.Client.Get with robots.txt and the pauses obeyed, under the first User-Agent. Its error may be a *Later.
func (s *Session) Get(ctx context.Context, req download.Request) (*download.Response, error) {
	req.URL = s.Signed(req.URL)
	asked, _ := weburl.KeptSecure(req.After, req.URL)
	first, err := s.Admit(asked, req.From)
	if err != nil {
		return nil, err
	}
	turn, err := s.hosts.connections.Turn(ctx, weburl.HostPort(asked))
	if err != nil {
		return nil, err
	}
	defer turn.Release()
	// Once a redirect has passed a public host, not even a robots.txt is read from a private one.
	follow, from := req.Follow, min(req.From, first.Origin)
	req.Follow = func(target *url.URL) (*url.URL, error) {
		if follow != nil {
			if wanted, err := follow(target); wanted == nil {
				return nil, err
			}
		}
		next, err := s.Admit(target, from)
		if err != nil {
			return nil, err
		}
		from = min(from, next.Origin)
		return s.Signed(target), s.hosts.await(ctx, target, next.Delay, s.deadline)
	}
	return s.getWithRetries(ctx, req, first.Delay)
}

// getWithRetries repeats a request for as long as the site says to come back shortly.
func (s *Session) getWithRetries(ctx context.Context, req download.Request, delay time.Duration) (*download.Response, error) {
	for try := 0; ; try++ {
		if err := s.hosts.await(ctx, req.URL, delay, s.deadline); err != nil {
			if later, ok := errors.AsType[*Later](err); ok {
				later.Refused = try > 0
			}
			return nil, err
		}
		resp, err := s.hosts.client.Get(ctx, req)
		if err != nil {
			return nil, err
		}
		wait := download.RetryAfter(resp.Header)
		saysNotNow := resp.Status == http.StatusTooManyRequests || resp.Status == http.StatusServiceUnavailable && wait > 0
		if !saysNotNow {
			return resp, nil
		}
		wait = min(cmp.Or(wait, firstWait<<try), maxPause)
		s.hosts.hold(s.hosts.paused, resp.URL, wait)
		if try == maxTries-1 {
			return resp, nil
		}
		resp.Close()
	}
}
