package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"reflect"
	"time"

	"resenje.org/singleflight"

	"porthole/internal/base/fault"
)

// Kind is the cache as one kind of value sees it. Values are shared between
// calls and must not be changed. In Valkey they are stored as JSON.
type Kind[T any] struct {
	cache   *Cache
	prefix  string
	size    func(T) int
	counts  *counts
	flights singleflight.Group[string, T]
}

// NewKind names a kind of value. Size estimates the bytes that one holds.
func NewKind[T any](c *Cache, name string, size func(T) int) *Kind[T] {
	n, _ := c.counts.LoadOrStore(name, &counts{})
	return &Kind[T]{cache: c, prefix: "porthole:" + name + ":" + versionOf(reflect.TypeFor[T]()) + ":", size: size, counts: n.(*counts)}
}

// Load makes a value and says how long to keep it; zero is not at all.
type Load[T any] func(ctx context.Context) (value T, lifetime time.Duration, err error)

// Get returns the key's value, from the cache unless fresh is set. Calls that
// miss at the same time share one load. That load has no deadline but its own,
// and is cancelled when all of its callers have left. Errors are never kept.
func (k *Kind[T]) Get(ctx context.Context, key string, fresh bool, load Load[T]) (value T, hit bool, err error) {
	key = k.hashed(key)
	if !fresh {
		if value, ok := k.read(ctx, key); ok {
			k.counts.hits.Add(1)
			return value, true, nil
		}
	}
	k.counts.misses.Add(1)
	value, _, err = k.flights.Do(ctx, key, func(ctx context.Context) (T, error) {
		return fault.Contain(func() (T, error) {
			value, lifetime, err := load(ctx)
			// A load that was cut short may have settled for less than the whole.
			if err == nil && lifetime > 0 && ctx.Err() == nil {
				k.write(ctx, key, value, Terms{Lifetime: lifetime})
			}
			return value, err
		})
	})
	return value, false, err
}

// Terms say how a value is kept.
type Terms struct {
	// Lifetime is zero for not at all.
	Lifetime time.Duration
	// Local keeps the value out of Valkey, as one that holds a secret must be.
	Local bool
}

// Find returns the key's value, if the cache has one.
func (k *Kind[T]) Find(ctx context.Context, key string) (T, bool) { return k.read(ctx, k.hashed(key)) }

// Put stores a value that was made some other way.
func (k *Kind[T]) Put(ctx context.Context, key string, value T, terms Terms) {
	if terms.Lifetime > 0 {
		k.write(ctx, k.hashed(key), value, terms)
	}
}

// hashed keeps queries and addresses out of the keys.
func (k *Kind[T]) hashed(key string) string {
	sum := sha256.Sum256([]byte(key))
	return k.prefix + hex.EncodeToString(sum[:20])
}
