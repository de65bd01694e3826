// Package slots bounds how much work runs at once, and how much may wait.
package slots

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"porthole/internal/base/fault"
)

// Pool admits a fixed number of holders, in order of arrival.
type Pool struct {
	what     string
	held     chan struct{}
	waiting  atomic.Int64
	maxQueue int64
}

// New makes a pool. What is a plural noun for the refusal, such as "downloads".
func New(what string, size, maxQueue int) *Pool {
	return &Pool{what: what, held: make(chan struct{}, size), maxQueue: int64(maxQueue)}
}

// Acquire waits for a slot, or refuses at once when the queue is full.
// The caller calls Release after a nil error.
func (p *Pool) Acquire(ctx context.Context) error {
	select {
	case p.held <- struct{}{}:
		return nil
	default:
	}
	defer p.waiting.Add(-1)
	if p.waiting.Add(1) > p.maxQueue {
		return fault.New(fault.Busy, "Porthole is at its limit of %s. Retry in a second.", p.what).RetryIn(time.Second)
	}
	select {
	case p.held <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Release frees a slot.
func (p *Pool) Release() { <-p.held }

// Load counts the holders and those who wait.
func (p *Pool) Load() (held, waiting int) { return len(p.held), int(p.waiting.Load()) }

// Keyed keeps a Pool for each key that is in use.
type Keyed struct {
	what           string
	size, maxQueue int

	mu    sync.Mutex
	pools map[string]*shared
}

type shared struct {
	*Pool
	users int
}

// NewKeyed makes pools like New's, one for each key.
func NewKeyed(what string, size, maxQueue int) *Keyed {
	return &Keyed{what: what, size: size, maxQueue: maxQueue, pools: map[string]*shared{}}
}

// Acquire takes a slot in the key's pool.
func (k *Keyed) Acquire(ctx context.Context, key string) (release func(), err error) {
	k.mu.Lock()
	pool := k.pools[key]
	if pool == nil {
		pool = &shared{Pool: New(k.what, k.size, k.maxQueue)}
		k.pools[key] = pool
	}
	pool.users++
	k.mu.Unlock()

	leave := func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		if pool.users--; pool.users == 0 {
			delete(k.pools, key)
		}
	}
	if err := pool.Acquire(ctx); err != nil {
		leave()
		return nil, err
	}
	return func() { pool.Release(); leave() }, nil
}
