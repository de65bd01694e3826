package budget

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// place is where work stands in every queue.
type place struct {
	token string
	sole  bool
	// call and part order a token's work.
	call uint64
	part int
}

func (p place) before(other place) bool {
	return p.call < other.call || p.call == other.call && p.part < other.part
}

// calls numbers the calls in their order of arrival.
var calls atomic.Uint64

// call is what the work of one call shares.
type call struct {
	budget *Budget
	began  time.Time

	mu    sync.Mutex
	kept  []*Grant
	ended bool
}

type scope struct {
	place
	of *call
}

type scopeKey struct{}

// unbudgeted serves a program that uses a stage without a gateway around it, such as a benchmark.
var unbudgeted = sync.OnceValue(func() *Budget { return New(Config{}) })

func scopeOf(ctx context.Context) scope {
	if s, ok := ctx.Value(scopeKey{}).(scope); ok {
		return s
	}
	return scope{place{sole: true}, &call{budget: unbudgeted(), began: time.Now(), ended: true}}
}

func placeOf(ctx context.Context) place { return scopeOf(ctx).place }

// Begin returns the context under which a token's call draws on the budget. Sole says that
// the gateway has no other token to keep room for. End frees what the call has kept.
// A call that has begun, as one does at the HTTP door, goes on as it is.
func (b *Budget) Begin(ctx context.Context, token string, sole bool) (_ context.Context, end func()) {
	if ctx.Value(scopeKey{}) != nil {
		return ctx, func() {}
	}
	c := &call{budget: b, began: time.Now()}
	return context.WithValue(ctx, scopeKey{}, scope{place{token: token, sole: sole, call: calls.Add(1)}, c}), c.end
}

// keep holds the grant until the call ends.
func (c *call) keep(g *Grant) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ended {
		g.Release()
		return
	}
	c.kept = append(c.kept, g)
}

func (c *call) keptSize() (size int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, g := range c.kept {
		size += g.Weight()
	}
	return size
}

func (c *call) end() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, g := range c.kept {
		g.Release()
	}
	c.kept, c.ended = nil, true
}

// Part numbers one item of a batch. Items go in that order at every step, so
// that the first is finished, and its memory freed, before the last is begun.
func Part(ctx context.Context, number int) context.Context {
	s := scopeOf(ctx)
	s.part = number
	return context.WithValue(ctx, scopeKey{}, s)
}

// Anew puts work behind the token's other calls. A crawl does so for each page, or it would hold them up for its whole length.
func Anew(ctx context.Context) context.Context {
	s := scopeOf(ctx)
	s.call, s.part = calls.Add(1), 0
	return context.WithValue(ctx, scopeKey{}, s)
}

// Token names whose call this is.
func Token(ctx context.Context) string { return scopeOf(ctx).token }

// Began is when the call arrived.
func Began(ctx context.Context) time.Time { return scopeOf(ctx).of.began }
