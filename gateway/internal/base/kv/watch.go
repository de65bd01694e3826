package kv

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/valkey-io/valkey-go"
)

const (
	probeEvery = 250 * time.Millisecond
	// probes is how many pings measure the network. The quickest counts, since a busy gateway slows some.
	probes = 2
)

// watch connects, and then brings the client back each time that a call finds Valkey gone.
func (c *Client) watch(ctx context.Context, options valkey.ClientOption) {
	defer close(c.stopped)
	err := c.connect(options)
	if err == nil {
		c.up.Store(c.measure(ctx) == nil)
	}
	close(c.connected)
	if c.short == nil {
		slog.Error("valkey refused the connection; caching in memory", "cause", err)
		return
	}
	defer c.short.Close()
	defer c.large.Close()
	for ctx.Err() == nil {
		if !c.Up() {
			c.awaitAnswer(ctx)
		}
		select {
		case <-c.lost:
		case <-ctx.Done():
		}
	}
}

// connect sets both clients or neither. They are set with an error too, if they can connect later.
func (c *Client) connect(options valkey.ClientOption) error {
	var large valkey.Client
	var other sync.WaitGroup
	other.Go(func() {
		options := options
		// The library pings a connection, and drops one whose answer is this late, as it is behind a long transfer.
		options.ConnWriteTimeout = transferTime(MaxValue)
		large, _ = valkey.NewClient(options) // the first one's error speaks for both
	})
	short, err := valkey.NewClient(options)
	other.Wait()
	if short != nil && large != nil {
		c.short, c.large = short, large
	}
	return err
}

// MaxValue is the largest value in bytes that is worth storing: a few more would push all else out of the stack's Valkey.
const MaxValue = 40_000_000

// suspect has calls skip Valkey until it has answered a probe.
func (c *Client) suspect() {
	wasUp := c.up.Swap(false)
	if !wasUp {
		return
	}
	select {
	case c.lost <- struct{}{}:
	default:
	}
}

func (c *Client) awaitAnswer(ctx context.Context) {
	for failures := 0; ctx.Err() == nil; failures++ {
		err := c.measure(ctx)
		if err == nil {
			if failures > 0 {
				slog.Info("valkey is back")
			}
			c.up.Store(true)
			return
		}
		if failures == 0 && ctx.Err() == nil {
			slog.Warn("valkey does not answer; caching in memory", "cause", err)
		}
		select {
		case <-time.After(probeEvery):
		case <-ctx.Done():
		}
	}
}

// measure times the way to Valkey and back.
func (c *Client) measure(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeTimeout)
	defer cancel()
	quickest := probeTimeout
	for range probes {
		began := time.Now()
		if err := c.short.Do(ctx, c.short.B().Ping().Build()).Error(); err != nil {
			return err
		}
		quickest = min(quickest, time.Since(began))
	}
	c.roundTrip.Store(int64(quickest))
	return nil
}

// Ping asks Valkey itself, whatever calls have found lately.
func (c *Client) Ping(ctx context.Context) error {
	return c.Try(ctx, func(b valkey.Builder) valkey.Completed { return b.Ping().Build() })
}
