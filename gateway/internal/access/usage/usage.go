// Package usage records who called what: counts by token, and the opt-in audit log.
package usage

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/valkey-io/valkey-go"

	"porthole/internal/base/fault"
	"porthole/internal/base/kv"
	"porthole/internal/base/metrics"
)

const (
	key        = "porthole:usage"
	flushDelay = time.Second
)

// Counter counts calls by token and tool. Valkey, when there is one, sums them
// across replicas and restarts; what has not reached it stays in memory.
type Counter struct {
	valkey *kv.Client

	mu       sync.Mutex
	pending  map[string]int64 // by "token tool outcome"
	flushing bool
}

// NewCounter makes a counter. Valkey may be nil.
func NewCounter(valkey *kv.Client) *Counter {
	return &Counter{valkey: valkey, pending: map[string]int64{}}
}

// Observe counts a call.
func (c *Counter) Observe(call metrics.Call) {
	outcome := "failed"
	switch call.Code {
	case "":
		outcome = "ok"
	case fault.RateLimited:
		outcome = "limited"
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pending[call.Token+" "+call.Tool+" "+outcome]++
	if c.valkey.Up() && !c.flushing {
		c.flushing = true
		time.AfterFunc(flushDelay, c.Flush)
	}
}

// Flush hands the pending counts to Valkey.
func (c *Counter) Flush() {
	c.mu.Lock()
	counts := maps.Clone(c.pending)
	c.mu.Unlock()
	for field, n := range counts {
		_, err := c.valkey.Do(context.Background(), func(ctx context.Context, client valkey.Client) valkey.ValkeyResult {
			return client.Do(ctx, client.B().Hincrby().Key(key).Field(field).Increment(n).Build())
		})
		if errors.Is(err, kv.ErrDown) { // after any other error the command has probably arrived
			delete(counts, field)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for field, n := range counts {
		c.pending[field] -= n
		if c.pending[field] == 0 {
			delete(c.pending, field)
		}
	}
	c.flushing = false
}

// Token is one token's use.
type Token struct {
	Name string `json:"name"`
	// Calls includes those that Failed and those that were Limited.
	Calls   int64            `json:"calls"`
	Failed  int64            `json:"failed"`
	Limited int64            `json:"limited"`
	ByTool  map[string]int64 `json:"by_tool"`
}

// Report lists each token's use, the busiest first.
func (c *Counter) Report(ctx context.Context) []Token {
	reply, _ := c.valkey.Do(ctx, func(ctx context.Context, client valkey.Client) valkey.ValkeyResult {
		return client.Do(ctx, client.B().Hgetall().Key(key).Build())
	})
	stored := map[string]int64{}
	if reply.IsMap() {
		stored, _ = reply.AsIntMap()
	}
	c.mu.Lock()
	pending := maps.Clone(c.pending)
	c.mu.Unlock()

	byName := map[string]Token{}
	for _, counts := range []map[string]int64{stored, pending} {
		for field, n := range counts {
			name, rest, _ := strings.Cut(field, " ")
			tool, outcome, _ := strings.Cut(rest, " ")
			t, ok := byName[name]
			if !ok {
				t = Token{Name: name, ByTool: map[string]int64{}}
			}
			t.Calls += n
			t.ByTool[tool] += n
			switch outcome {
			case "failed":
				t.Failed += n
			case "limited":
				t.Limited += n
			}
			byName[name] = t
		}
	}
	tokens := slices.AppendSeq([]Token{}, maps.Values(byName))
	slices.SortFunc(tokens, func(a, b Token) int { return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Name, b.Name)) })
	return tokens
}
