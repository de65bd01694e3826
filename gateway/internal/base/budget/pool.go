package budget

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"porthole/internal/base/fault"
)

// Pool hands out a fixed amount of something: turns, or bytes of memory.
//
// Of the tokens that wait, the one that holds least goes first. A token's own
// work goes in the order of its calls, so that the oldest finishes first.
// Nothing overtakes work that is next but does not fit yet.
type Pool struct {
	what     string
	size     int64
	maxQueue int

	mu       sync.Mutex
	used     int64
	accounts map[string]*account
	lent     []*Grant
	// clock counts events, to order the tokens that hold as much as each other.
	clock uint64
}

// account is one token's use of a pool.
type account struct {
	token   string
	held    int64
	grants  int
	served  uint64
	waiters []*waiter
}

type waiter struct {
	place
	weight   int64
	admitted chan *Grant
}

// Unbounded is the queue of a pool whose callers are bounded already.
const Unbounded = -1

// NewPool makes a pool in which each token may have maxQueue requests waiting.
// What is a plural noun for the refusal, such as "downloads".
func NewPool[N int | int64](what string, size N, maxQueue int) *Pool {
	return &Pool{what: what, size: int64(size), maxQueue: maxQueue, accounts: map[string]*account{}}
}

// Size is the most that the pool hands out.
func (p *Pool) Size() int64 { return p.size }

// Turn waits for one unit of the pool.
func (p *Pool) Turn(ctx context.Context) (*Grant, error) { return p.Acquire(ctx, 1) }

// Acquire waits until ctx ends for so much of the pool. It refuses at once
// when the token's queue is full, or the pool is smaller than that.
func (p *Pool) Acquire(ctx context.Context, weight int64) (*Grant, error) {
	if weight > p.size {
		return nil, TooLarge(p.size)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	w := &waiter{place: placeOf(ctx), weight: weight, admitted: make(chan *Grant, 1)}
	accepted := p.enqueue(w)
	if !accepted {
		return nil, p.busy()
	}
	select {
	case grant := <-w.admitted:
		return grant, nil
	case <-ctx.Done():
		p.leave(w)
		return nil, ctx.Err()
	}
}

// take is Acquire for work that cannot wait. It returns nil unless there is room now.
// With leaveRoom, the token keeps to its share even if it is the only one or holds nothing.
func (p *Pool) take(ctx context.Context, weight int64, leaveRoom bool) *Grant {
	at := placeOf(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	a := p.account(at.token)
	defer p.forget(a)
	if p.used+weight > p.size || !p.withinShare(a, at, weight) || leaveRoom && !p.leavesRoom(a, weight) {
		return nil
	}
	return p.grant(a, weight)
}

func (p *Pool) busy() error {
	return fault.New(fault.Busy, "Porthole is at its limit of %s. Retry in a second.", p.what).RetryIn(time.Second)
}

// enqueue reports false when the waiter would have to wait and its token's queue is full.
func (p *Pool) enqueue(w *waiter) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	a := p.account(w.token)
	// Among equals, the first to come stays first.
	i := len(a.waiters)
	for i > 0 && w.before(a.waiters[i-1].place) {
		i--
	}
	a.waiters = slices.Insert(a.waiters, i, w)
	p.dispatch()
	overfull := p.maxQueue != Unbounded && len(a.waiters) > p.maxQueue
	return !overfull || !p.remove(w)
}

// leave takes a waiter out of the queue, or gives back what it got as it left.
func (p *Pool) leave(w *waiter) {
	p.mu.Lock()
	removed := p.remove(w)
	p.mu.Unlock()
	if !removed {
		(<-w.admitted).Release()
	}
}

// remove reports false for a waiter that has been admitted.
func (p *Pool) remove(w *waiter) bool {
	a := p.account(w.token)
	defer p.forget(a)
	i := slices.Index(a.waiters, w)
	if i < 0 {
		return false
	}
	a.waiters = slices.Delete(a.waiters, i, i+1)
	p.dispatch()
	return true
}

// dispatch admits waiters for as long as the next one fits.
func (p *Pool) dispatch() {
	for a := p.next(); a != nil; a = p.next() {
		w := a.waiters[0]
		if short := p.used + w.weight - p.size; short > 0 {
			p.recall(short, nil)
			return
		}
		a.waiters = slices.Delete(a.waiters, 0, 1)
		w.admitted <- p.grant(a, w.weight)
	}
}

// next is the token whose turn it is, or nil.
func (p *Pool) next() *account {
	var first *account
	for _, a := range p.accounts {
		if len(a.waiters) == 0 || !p.withinShare(a, a.waiters[0].place, a.waiters[0].weight) {
			continue
		}
		if first == nil || cmp.Or(cmp.Compare(a.held, first.held), cmp.Compare(a.served, first.served)) < 0 {
			first = a
		}
	}
	return first
}

// shareOfFree is how many times what it leaves free a token may hold. One token
// can thus take three quarters of a pool, and a second three quarters of the rest.
const shareOfFree = 3

// withinShare keeps room for tokens that have not come yet, since nothing that is held can be taken back.
func (p *Pool) withinShare(a *account, at place, weight int64) bool {
	return at.sole || a.held == 0 || p.leavesRoom(a, weight)
}

// mostFor is what a token can gather in an idle pool.
func (p *Pool) mostFor(at place) int64 {
	if at.sole {
		return p.size
	}
	return p.size / (shareOfFree + 1) * shareOfFree
}

func (p *Pool) leavesRoom(a *account, weight int64) bool {
	free := p.size - p.used - weight
	for _, g := range p.lent {
		free += g.weight
	}
	return a.held+weight <= shareOfFree*free
}

func (p *Pool) grant(a *account, weight int64) *Grant {
	p.used += weight
	a.held += weight
	a.grants++
	a.served = p.tick()
	return &Grant{pool: p, account: a, weight: weight, holders: 1}
}

func (p *Pool) tick() uint64 {
	p.clock++
	return p.clock
}

func (p *Pool) account(token string) *account {
	if p.accounts[token] == nil {
		p.accounts[token] = &account{token: token, served: p.tick()}
	}
	return p.accounts[token]
}

// forget drops an account that neither holds nor waits.
func (p *Pool) forget(a *account) {
	if a.grants == 0 && len(a.waiters) == 0 && p.accounts[a.token] == a {
		delete(p.accounts, a.token)
	}
}

// Load is how much of a pool is held, and how many requests wait.
func (p *Pool) Load() (held int64, waiting int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, a := range p.accounts {
		waiting += len(a.waiters)
	}
	return p.used, waiting
}
