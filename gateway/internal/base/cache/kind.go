package cache

import (
	"context"
	"time"

	"porthole/internal/base/budget"
)

// Kind holds values that a later one under the same key replaces, such as a search's results.
type Kind[T any] struct {
	store[T]
	counts *counts
	loads  Loads[T]
}

// NewKind names a kind of value. Size estimates the bytes that one holds.
func NewKind[T any](c *Cache, name string, size func(T) int) *Kind[T] {
	return &Kind[T]{store: newStore(c, name, size, c.usual), counts: c.countsOf(name)}
}

// Find returns the key's value, if the cache has one.
func (k *Kind[T]) Find(ctx context.Context, key string) (T, bool) {
	e, _ := k.latest(ctx, k.hashed(key))
	value, found := e.value.(T)
	k.counts.Count(found)
	return value, found
}

// Put stores a value.
func (k *Kind[T]) Put(ctx context.Context, key string, value T, terms Terms) {
	k.write(ctx, k.hashed(key), value, terms)
}

// Load makes a value and says how to keep it.
type Load[T any] func(ctx context.Context) (T, Terms, error)

// Get returns the key's value, from the cache unless fresh is set. A token's calls
// that miss at the same time share one load, as Loads describes. Errors are never kept.
func (k *Kind[T]) Get(ctx context.Context, key string, fresh bool, load Load[T]) (value T, hit bool, err error) {
	var notBefore time.Time
	if fresh {
		notBefore = budget.Began(ctx)
		k.counts.Count(false)
	} else {
		value, hit = k.Find(ctx, key)
	}
	if hit {
		return value, true, nil
	}
	value, err = k.loads.Do(ctx, key, notBefore, func(ctx context.Context, _ func(bool)) (T, error) {
		value, terms, err := load(ctx)
		// A load that was cut short may have settled for less than the whole.
		if err == nil && ctx.Err() == nil {
			k.Put(ctx, key, value, terms)
		}
		return value, err
	})
	return value, false, err
}
