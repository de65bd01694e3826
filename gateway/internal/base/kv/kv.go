// Package kv is the connection to Valkey. Nothing in Valkey is needed for a
// right answer, so a call waits for it only briefly and not at all while it is down.
package kv

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/valkey-io/valkey-go"
)

// Config locates Valkey.
type Config struct {
	URL     string        `env:"VALKEY_URL" secret:"true" help:"Valkey for the cache and rate counters, as valkey://[:password@]host:6379/0. Without it both live in memory."`
	Timeout time.Duration `env:"PORTHOLE_VALKEY_TIMEOUT" default:"10ms" min:"1ms" help:"How long a call waits for a short answer from Valkey, beyond the time that the network takes, before going on without it."`
}

// ErrDown means that Valkey is not set or does not answer.
var ErrDown = errors.New("valkey is not available")

const (
	// probeTimeout is the wait for a command that no call is held up by.
	probeTimeout = time.Second
	// roundTrips is how many of them a short command may take, for a network whose speed varies.
	roundTrips = 3
	// slowestTransfer is in bytes a second.
	slowestTransfer = 2_000_000
	// optionalWait is the longest that a call waits for the first connection, or for a large value to be stored.
	optionalWait = 250 * time.Millisecond
)

// Command makes one request.
type Command func(context.Context, valkey.Client) valkey.ValkeyResult

// Client is safe for concurrent use. A nil Client is one that is always down.
type Client struct {
	timeout time.Duration
	// Large values have a connection of their own, where no short command waits behind them.
	short, large valkey.Client // set before connected closes
	up           atomic.Bool
	roundTrip    atomic.Int64 // of the last probe, as a time.Duration
	// sending is read-locked by each command in the background, so that Close can wait for them.
	sending sync.RWMutex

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
	case <-time.After(max(cfg.Timeout, optionalWait)):
	}
	return c, nil
}

// Up reports whether Valkey answered when it was last needed.
func (c *Client) Up() bool { return c != nil && c.up.Load() }

// patience is how long a call waits for a short command.
func (c *Client) patience() time.Duration {
	return c.timeout + roundTrips*time.Duration(c.roundTrip.Load())
}

// transferTime is how long a command may take to move size bytes.
func transferTime(size int) time.Duration {
	return probeTimeout + time.Duration(size)*time.Second/slowestTransfer
}

// Do runs a command that moves a few kilobytes at most. A missing key is valkey.Nil.
// After any other error the caller goes on without Valkey.
func (c *Client) Do(ctx context.Context, command Command) (valkey.ValkeyMessage, error) {
	if !c.Up() {
		return valkey.ValkeyMessage{}, ErrDown
	}
	// A caller who leaves says nothing about Valkey's health.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.patience())
	defer cancel()
	result := command(ctx, c.short)
	if result.NonValkeyError() != nil {
		c.suspect()
	}
	return result.ToMessage()
}

// Transfer runs a command that moves size bytes, for as long as that may take and ctx lasts.
// Its failure says nothing of whether Valkey is up.
func (c *Client) Transfer(ctx context.Context, size int, command Command) (valkey.ValkeyMessage, error) {
	if !c.Up() {
		return valkey.ValkeyMessage{}, ErrDown
	}
	ctx, cancel := context.WithTimeout(ctx, transferTime(size))
	defer cancel()
	return command(ctx, c.large).ToMessage()
}

// Upload is Transfer for a value that is stored. The caller waits only briefly, and done is called at the end.
func (c *Client) Upload(size int, command Command, done func()) {
	c.inBackground(optionalWait, func() {
		defer done()
		_, _ = c.Transfer(context.Background(), size, command) // what is not stored is a miss
	})
}

// Send runs a command whose answer nobody needs. It waits as Do would, but the
// command is not given up then: one that frees or replaces something should get through.
func (c *Client) Send(build func(valkey.Builder) valkey.Completed) {
	if c != nil {
		c.inBackground(c.patience(), func() {
			_ = c.Try(context.Background(), build) // what it would have freed expires by itself
		})
	}
}

func (c *Client) inBackground(wait time.Duration, work func()) {
	finished := make(chan struct{})
	c.sending.RLock()
	go func() {
		defer c.sending.RUnlock()
		defer close(finished)
		work()
	}()
	if c.Up() {
		select {
		case <-finished:
		case <-time.After(wait):
		}
	}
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
	if c.short == nil {
		return ErrDown
	}
	return c.short.Do(ctx, build(c.short.B())).Error()
}

// Close ends the connection, once what is being sent has arrived.
func (c *Client) Close() {
	if c == nil {
		return
	}
	if c.Up() {
		c.sending.Lock()
		defer c.sending.Unlock()
	}
	c.stop()
	<-c.stopped
}
