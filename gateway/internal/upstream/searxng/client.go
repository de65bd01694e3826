// Package searxng is the client of SearXNG and of its ancestor searx. It makes
// up for what they leave unsaid (unknown names, skipped and suspended engines),
// keeps slow engines from holding an answer, and fails over between instances.
package searxng

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
)

// Config says where SearXNG is and how hard it may be worked.
type Config struct {
	URLs            []string      `env:"SEARXNG_URL" default:"http://127.0.0.1:8888" secret:"true" help:"SearXNG's address, with an optional path prefix and user:password@ for basic auth. A comma list fails over in order."`
	Reserve         []string      `env:"PORTHOLE_SEARCH_RESERVE_ENGINES" help:"Comma list of engines to try when the usual ones of their category have all failed."`
	Timeout         time.Duration `env:"PORTHOLE_SEARXNG_TIMEOUT" default:"8s" min:"10ms" help:"Time for an instance to answer, lengthened by as much as an engine's own timeout exceeds 3 s."`
	MaxReply        config.Bytes  `env:"PORTHOLE_SEARXNG_MAX_REPLY" default:"8MB" min:"64KB" help:"Largest reply read from an instance."`
	CatalogLifetime time.Duration `env:"PORTHOLE_SEARXNG_CONFIG_TTL" default:"5m" min:"1ms" help:"How long an instance's list of engines is used before it is read again."`
	BreakerFailures int           `env:"PORTHOLE_SEARXNG_BREAKER_FAILURES" default:"3" min:"1" help:"Failures in a row after which an instance is passed over."`
	BreakerRest     time.Duration `env:"PORTHOLE_SEARXNG_BREAKER_REST" default:"5s" min:"1ms" help:"How long a failing instance is passed over."`
	MaxRetryWait    time.Duration `env:"PORTHOLE_SEARXNG_MAX_RETRY_WAIT" default:"5s" help:"Longest Retry-After that a search waits out when no other instance answers."`
	Concurrency     int           `env:"PORTHOLE_SEARCH_CONCURRENCY" default:"6" min:"1" help:"Searches in flight at each instance."`
	Queue           int           `env:"PORTHOLE_SEARCH_QUEUE" default:"256" min:"0" help:"Searches of one token that may wait for their turn at each instance."`
	SlowEngine      time.Duration `env:"PORTHOLE_SEARCH_SLOW_ENGINE" default:"1200ms" min:"1ms" help:"An engine that takes longer than this, and over twice as long as its peers, is not waited for."`
	SlowdownGap     time.Duration `env:"PORTHOLE_SEARCH_SLOWDOWN_GAP" default:"250ms" help:"Gap between searches after a 429; further ones raise it up to fourfold."`
	SlowdownTime    time.Duration `env:"PORTHOLE_SEARCH_SLOWDOWN_TIME" default:"1m" help:"How long after the last 429 searches stay spaced out."`
}

// Client asks the first instance that answers.
type Client struct {
	cfg       Config
	instances []*instance
	stop      context.CancelFunc
}

// New makes a client without touching the network.
func New(cfg Config, transport http.RoundTripper) (*Client, error) {
	if len(cfg.URLs) == 0 {
		return nil, errors.New("SEARXNG_URL: expected at least one address")
	}
	open, stop := context.WithCancel(context.Background())
	c := &Client{cfg: cfg, stop: stop}
	for i, address := range cfg.URLs {
		in, err := newInstance(open, &c.cfg, address, transport)
		if err != nil {
			stop()
			return nil, fmt.Errorf("SEARXNG_URL, entry %d: %w", i+1, err)
		}
		if !slices.ContainsFunc(c.instances, func(other *instance) bool { return other.name == in.name && other.auth == in.auth }) {
			c.instances = append(c.instances, in)
		}
	}
	c.instances[len(c.instances)-1].final = true
	return c, nil
}

// Close ends the requests that have outlived their callers.
func (c *Client) Close() { c.stop() }

// first gives the answer of the first instance that has one. If none has, it
// waits out one short Retry-After.
func first[T any](ctx context.Context, c *Client, work func(*instance) (T, error)) (T, error) {
	value, err := inOrder(ctx, c, work)
	if !fault.Is(err, fault.SearchUnavailable) {
		return value, err
	}
	var soonest time.Duration
	for _, in := range c.instances {
		if wait := in.pace.held(); wait > 0 && (soonest == 0 || wait < soonest) {
			soonest = wait
		}
	}
	if soonest == 0 || soonest > c.cfg.MaxRetryWait || sleep(ctx, soonest) != nil {
		return value, err
	}
	return inOrder(ctx, c, work)
}

func inOrder[T any](ctx context.Context, c *Client, work func(*instance) (T, error)) (value T, err error) {
	var (
		reasons []string
		retry   time.Duration
		refusal *fault.Error
	)
	for _, in := range c.instances {
		err = in.guarded(ctx, func() (err error) {
			value, err = work(in)
			return err
		})
		down, isDown := errors.AsType[*outage](err)
		switch {
		case err == nil:
			return value, nil
		case ctx.Err() != nil:
			return value, fault.From(ctx.Err())
		case isDown:
			reasons = append(reasons, in.name+" "+down.what)
			if down.retry > 0 && (retry == 0 || down.retry < retry) {
				retry = down.retry
			}
		case !fault.Is(err, fault.InvalidArgument, fault.Disabled):
			return value, err
		case refusal == nil: // the next instance may have what this one lacks
			refusal = fault.From(err)
		}
	}
	if refusal != nil && len(reasons) > 0 {
		return value, fault.New(refusal.Code, "%s Another instance may differ, but %s.", refusal.Message, reasons[0])
	} else if refusal != nil {
		return value, refusal
	}
	return value, fault.New(fault.SearchUnavailable,
		"No SearXNG instance answers: %s. Try again shortly; if it lasts, the operator should check SEARXNG_URL with `porthole doctor`. Known addresses can still be fetched.",
		strings.Join(reasons, "; ")).RetryIn(retry).Because(err)
}

// sleep waits, or fails at once if the wait would outlast the call.
func sleep(ctx context.Context, wait time.Duration) error {
	if end, ok := ctx.Deadline(); ok && time.Until(end) < wait {
		return fault.New(fault.Busy, "Searches are being slowed down because engines answered \"too many requests\". Try again shortly, with fewer at once.").RetryIn(wait)
	}
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
