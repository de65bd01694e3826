// Package polite makes a crawl's requests: it obeys robots.txt, Crawl-delay
// and Retry-After, and keeps to a few connections for each host.
package polite

import (
	"context"
	"maps"
	"net/url"
	"sync"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/web/download"
	"porthole/internal/web/weburl"
)

// Hosts is what all crawls of one gateway share, so that two of them are no harder on a site than one.
type Hosts struct {
	client      *download.Client
	connections *budget.Keyed

	mu sync.Mutex
	// paused and paced hold the time before which a host gets no request:
	// after a Retry-After, and under a Crawl-delay.
	paused, paced map[string]time.Time
}

// NewHosts allows that many requests at once to each host.
func NewHosts(client *download.Client, connections int) *Hosts {
	return &Hosts{
		client: client, connections: budget.NewKeyed("requests to one site", connections, budget.Unbounded),
		paused: map[string]time.Time{}, paced: map[string]time.Time{},
	}
}

// await returns when the host may get a request, and keeps the next one delay away.
func (h *Hosts) await(ctx context.Context, u *url.URL, delay time.Duration, deadline time.Time) error {
	for {
		until := h.take(weburl.HostPort(u), delay)
		switch {
		case until.IsZero():
			return nil
		case until.After(deadline):
			return &Later{Until: until}
		}
		select {
		case <-time.After(time.Until(until)):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// take takes the host's turn, or says when to try again.
func (h *Hosts) take(host string, delay time.Duration) (until time.Time) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	until = h.paused[host]
	if delay > 0 && h.paced[host].After(until) {
		until = h.paced[host]
	}
	if until.After(now) {
		return until
	}
	if delay > 0 {
		h.paced[host] = now.Add(delay)
	}
	return time.Time{}
}

// hold puts off the host's next request in one of the two tables.
func (h *Hosts) hold(table map[string]time.Time, u *url.URL, wait time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(table, func(_ string, until time.Time) bool { return until.Before(now) })
	if host := weburl.HostPort(u); now.Add(wait).After(table[host]) {
		table[host] = now.Add(wait)
	}
}
