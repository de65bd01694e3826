package cache

import (
	"context"
	"sync"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

// Loads lets a token's calls that want the same value at the same time share the work. Other
// tokens do their own, so that none waits in another's queue or gets what a site meant for another.
//
// If T has the methods Share and Release of a budget.Grant, each caller gets a share to release.
type Loads[T any] struct {
	mu      sync.Mutex
	running map[loadKey]*load[T]
}

type loadKey struct{ token, key string }

type load[T any] struct {
	began  time.Time
	cancel context.CancelFunc
	done   chan struct{}

	// The lock of Loads guards the rest.
	callers         int
	outlives, ended bool
	value           T
	err             error
}

type shareable interface {
	Share()
	Release()
}

// Do joins the key's load if it began at or after notBefore, and otherwise starts one. A load has no
// deadline but those of its steps. It is cancelled when all its callers have left, but not between outlive(true) and outlive(false).
func (l *Loads[T]) Do(ctx context.Context, key string, notBefore time.Time, work func(ctx context.Context, outlive func(bool)) (T, error)) (T, error) {
	id := loadKey{budget.Token(ctx), key}
	l.mu.Lock()
	shared := l.running[id]
	if shared == nil || shared.began.Before(notBefore) {
		shared = l.start(ctx, id, work)
	}
	shared.callers++
	l.mu.Unlock()

	select {
	case <-shared.done:
	case <-ctx.Done():
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if shared.ended {
		return shared.value, shared.err
	}
	shared.callers--
	l.cancelIfUnwanted(id, shared)
	var none T
	return none, ctx.Err()
}

func (l *Loads[T]) start(ctx context.Context, id loadKey, work func(context.Context, func(bool)) (T, error)) *load[T] {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	shared := &load[T]{began: time.Now(), cancel: cancel, done: make(chan struct{})}
	if l.running == nil {
		l.running = map[loadKey]*load[T]{}
	}
	l.running[id] = shared
	outlive := func(outlives bool) {
		l.mu.Lock()
		defer l.mu.Unlock()
		shared.outlives = outlives
		l.cancelIfUnwanted(id, shared)
	}
	go func() {
		defer cancel()
		value, err := fault.Contain(func() (T, error) { return work(ctx, outlive) })
		l.end(id, shared, value, err)
	}()
	return shared
}

func (l *Loads[T]) cancelIfUnwanted(id loadKey, shared *load[T]) {
	if shared.callers == 0 && !shared.outlives {
		shared.cancel()
		l.forget(id, shared)
	}
}

func (l *Loads[T]) end(id loadKey, shared *load[T], value T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.forget(id, shared)
	shared.value, shared.err, shared.ended = value, err, true
	if held, ok := any(value).(shareable); ok && err == nil {
		for range shared.callers {
			held.Share()
		}
		held.Release()
	}
	close(shared.done)
}

func (l *Loads[T]) forget(id loadKey, shared *load[T]) {
	if l.running[id] == shared {
		delete(l.running, id)
	}
}
