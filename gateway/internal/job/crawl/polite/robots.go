package polite

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/robots"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
)

const (
	// maxRobotsBytes bounds the download, of which only the start is read.
	maxRobotsBytes = 16 << 20
	// maxFirstDelay bounds the Crawl-delay after robots.txt itself. Each call
	// reads that file, and a longer wait could use up every one of them.
	maxFirstDelay = 5 * time.Second
)

// Robots is an origin's robots.txt.
type Robots struct {
	*robots.Rules
	// Origin is what the addresses in it count as.
	Origin guard.Origin
	// Freshness is what the site allows a cache.
	Freshness download.Freshness
}

// Robots reads the robots.txt that governs an address, once in a session. An
// error forbids all crawling, as RFC 9309 has it for an unreachable file.
func (s *Session) Robots(u *url.URL, from guard.Origin) (*Robots, error) {
	file := robotsOf(u)
	read, known := s.robots.Load(file)
	if !known {
		read, _ = s.robots.LoadOrStore(file, sync.OnceValues(func() (*Robots, error) { return s.readRobots(s.Signed(&file), from) }))
	}
	return read.(func() (*Robots, error))()
}

func robotsOf(u *url.URL) url.URL {
	return url.URL{Scheme: u.Scheme, Host: u.Host, Path: "/robots.txt"}
}

// HasRobots reports whether Robots needs no further download for the address.
func (s *Session) HasRobots(u *url.URL) bool {
	_, known := s.robots.Load(robotsOf(u))
	return known
}

// Admit is Robots, with an error for an address that the file forbids.
func (s *Session) Admit(u *url.URL, from guard.Origin) (*Robots, error) {
	file, err := s.Robots(u, from)
	if err == nil && !file.Allows(u) {
		return nil, fault.New(fault.RobotsDisallowed, "The robots.txt of %s forbids crawling this address. Do not retry; fetch can still read single pages.", u.Hostname())
	}
	return file, err
}

func (s *Session) readRobots(file *url.URL, from guard.Origin) (*Robots, error) {
	ctx := budget.Anew(s.ctx)
	resp, err := s.getWithRetries(ctx, download.Request{URL: file, From: from, MaxBytes: maxRobotsBytes}, 0)
	if fault.Is(err, fault.TooManyRedirects) {
		return &Robots{Rules: &robots.Rules{}, Freshness: download.Unrestricted}, nil
	}
	if err != nil {
		return nil, err
	}
	defer resp.Close()
	switch {
	case resp.Status == http.StatusTooManyRequests:
		return nil, resp.Err()
	case resp.Status >= http.StatusInternalServerError:
		return nil, fault.New(fault.RobotsDisallowed, "The robots.txt of %s answers with status %d, which forbids all crawling for now. Retry later; fetch can still read single pages.", file.Hostname(), resp.Status)
	case resp.Status >= http.StatusMultipleChoices:
		return &Robots{&robots.Rules{}, resp.Origin, download.Unrestricted}, nil
	}
	rules, err := s.parseRobots(ctx, resp.Body)
	if err != nil {
		return nil, err
	}
	if rules.Delay > 0 {
		s.hosts.hold(s.hosts.paced, file, min(rules.Delay, maxFirstDelay))
	}
	return &Robots{rules, resp.Origin, resp.Freshness}, nil
}

// parseRobots counts the rules against the budget until the call ends.
func (s *Session) parseRobots(ctx context.Context, body []byte) (*robots.Rules, error) {
	work, err := budget.Work(ctx, robots.Weight(body))
	if err != nil {
		return nil, err
	}
	defer work.Release()
	rules := robots.Parse(body, productTokens(s.hosts.client.UserAgents()[0])...)
	return rules, budget.Keep(ctx, rules.Size())
}

var ownName = regexp.MustCompile(`^(?:Mozilla/.*compatible; *)?([A-Za-z_-]+)`)

// productTokens are the names that a robots.txt may call us by: ours, and the operator's.
func productTokens(userAgent string) []string {
	if match := ownName.FindStringSubmatch(userAgent); match != nil && match[1] != "Mozilla" {
		return []string{"porthole", match[1]}
	}
	return []string{"porthole"}
}
