// Package kv is the connection to Valkey. Nothing in Valkey is needed for a
// right answer, so a call waits for it only briefly and not at all while it is down.
package kv

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/valkey-io/valkey-go"
)

// Config locates Valkey.
type Config struct {
	URL     string        `env:"VALKEY_URL" secret:"true" help:"Valkey for the cache and rate counters, as valkey://[:password@]host:6379/0. Without it both live in memory."`
	Timeout time.Duration `env:"PORTHOLE_VALKEY_TIMEOUT" default:"10ms" min:"1ms" help:"How long a call waits for Valkey before going on without it."`
}

// ErrDown means that Valkey is not set or does not answer.
var ErrDown = errors.New("valkey is not available")

const (
	probeTimeout = time.Second
	probeEvery   = 250 * time.Millisecond
)

// Client is safe for concurrent use. A nil Client is one that is always down.
type Client struct {
	timeout time.Duration
	client  valkey.Client // set before connected closes
	up      atomic.Bool

	connected chan struct{} // closed after the first attempt
	lost      chan struct{}
	stop      context.CancelFunc
	stopped   chan struct{}
}

// New connects in the background. It returns nil when no address is set.
func New(cfg Config) (*Client, error) {
	if cfg.URL == "" {
		return nil, nil
	}
	options, err := valkey.ParseURL(cfg.URL)
	if err != nil {
		return nil, errors.New("VALKEY_URL: expected valkey://[:password@]host:6379/0, or valkeys:// for TLS")
	}
	options.ForceSingleClient = true // no other client connects later if Valkey is down at the start
	options.DisableRetry = true      // retries block for seconds
	options.DisableCache = true
	options.AlwaysPipelining = true // otherwise a missed deadline closes the connection
	options.PipelineMultiplex = -1
	options.Dialer.Timeout = probeTimeout
	options.ConnWriteTimeout = 3 * probeTimeout

	ctx, stop := context.WithCancel(context.Background())
	c := &Client{timeout: cfg.Timeout, connected: make(chan struct{}), lost: make(chan struct{}, 1), stop: stop, stopped: make(chan struct{})}
	go c.watch(ctx, options)
	// A one-off command should find the connection ready for its first call.
	select {
	case <-c.connected:
	case <-time.After(cfg.Timeout):
	}
	return c, nil
}

// watch brings the client back each time that a call finds Valkey gone.
func (c *Client) watch(ctx context.Context, options valkey.ClientOption) {
	defer close(c.stopped)
	client, err := valkey.NewClient(options)
	c.client = client
	c.up.Store(err == nil)
	close(c.connected)
	if client == nil {
		slog.Error("valkey refused the connection; caching in memory", "cause", err)
		return
	}
	defer client.Close()
	for {
		c.recover(ctx)
		select {
		case <-c.lost:
		case <-ctx.Done():
			return
		}
	}
}

func (c *Client) recover(ctx context.Context) {
	failures := 0
	for ; ; failures++ {
		err := c.Ping(ctx)
		if ctx.Err() != nil {
			return
		}
		if err == nil {
			break
		}
		if failures == 0 {
			slog.Warn("valkey does not answer; caching in memory", "cause", err)
		}
		select {
		case <-time.After(probeEvery):
		case <-ctx.Done():
		}
	}
	if failures > 0 {
		slog.Info("valkey is back")
	}
	c.up.Store(true)
}

// Ping asks Valkey itself, whatever calls have found lately.
func (c *Client) Ping(ctx context.Context) error {
	return c.Try(ctx, func(b valkey.Builder) valkey.Completed { return b.Ping().Build() })
}

// Try runs a command with more patience than a call has, even while Valkey seems down.
func (c *Client) Try(ctx context.Context, build func(valkey.Builder) valkey.Completed) error {
	if c == nil {
		return ErrDown
	}
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	select {
	case <-c.connected:
	case <-ctx.Done():
		return ctx.Err()
	}
	if c.client == nil {
		return ErrDown
	}
	return c.client.Do(ctx, build(c.client.B())).Error()
}

// Up reports whether Valkey answered when it was last needed.
func (c *Client) Up() bool { return c != nil && c.up.Load() }

// Do runs a command within the time limit. A missing key is valkey.Nil. After
// any other error the caller goes on without Valkey.
func (c *Client) Do(ctx context.Context, command func(context.Context, valkey.Client) valkey.ValkeyResult) (valkey.ValkeyMessage, error) {
	if !c.Up() {
		return valkey.ValkeyMessage{}, ErrDown
	}
	// A caller who leaves says nothing about Valkey's health.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.timeout)
	defer cancel()
	result := command(ctx, c.client)
	if result.NonValkeyError() != nil && c.up.CompareAndSwap(true, false) {
		select {
		case c.lost <- struct{}{}:
		default:
		}
	}
	return result.ToMessage()
}

// Send runs a command whose answer nobody needs. It waits as Do would, but the
// command is not given up then: one that frees something should get through.
func (c *Client) Send(build func(valkey.Builder) valkey.Completed) {
	if c == nil {
		return
	}
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		_ = c.Try(context.Background(), build) // what it would have freed expires by itself
	}()
	if c.Up() {
		select {
		case <-sent:
		case <-time.After(c.timeout):
		}
	}
}

// Close ends the connection.
func (c *Client) Close() {
	if c != nil {
		c.stop()
		<-c.stopped
	}
}
