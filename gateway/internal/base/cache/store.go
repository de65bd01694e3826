package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"reflect"
	"time"
)

// Terms say how a value is kept.
type Terms struct {
	// Lifetime is zero for not at all.
	Lifetime time.Duration
	// Local keeps the value out of Valkey, as one that holds a secret must be.
	Local bool
}

// store is the values of one type, in memory and in Valkey.
type store[T any] struct {
	cache  *Cache
	prefix string
	size   func(T) int
	// small is where the values go that are not large.
	small *memory
}

func newStore[T any](c *Cache, name string, size func(T) int, small *memory) store[T] {
	return store[T]{c, "porthole:" + name + ":" + versionOf(reflect.TypeFor[T]()) + ":", size, small}
}

// hashed keeps queries and addresses out of the keys.
func (s *store[T]) hashed(key string) string {
	sum := sha256.Sum256([]byte(key))
	return s.prefix + hex.EncodeToString(sum[:20])
}

// own is this gateway's entry, or one with no value.
func (s *store[T]) own(key string) entry {
	for _, m := range []*memory{s.small, s.cache.large} {
		if item := m.entries.Get(key); item != nil {
			return item.Value()
		}
	}
	return entry{}
}

func (s *store[T]) keep(key string, e entry) {
	in, other := s.small, s.cache.large
	if e.size >= largeValue {
		in, other = other, in
	}
	in.keep(key, e)
	other.entries.Delete(key)
}

func (s *store[T]) newEntry(value T, lifetime time.Duration) entry {
	return entry{value: value, stamp: newStamp(lifetime), size: s.size(value)}
}

// latest gives this gateway's entry, unless another gateway has stored a later one. Shared is the stamp that Valkey has.
func (s *store[T]) latest(ctx context.Context, key string) (e entry, shared stamp) {
	own := s.own(key)
	start := s.readStart(ctx, key, own.value != nil)
	if !start.stamp.after(own.stamp) {
		return own, start.stamp
	}
	return s.readValkey(ctx, key, start), start.stamp
}

func (s *store[T]) write(ctx context.Context, key string, value T, terms Terms) {
	if terms.Lifetime <= 0 {
		return
	}
	e := s.newEntry(value, terms.Lifetime)
	s.keep(key, e)
	if !terms.Local {
		s.writeValkey(ctx, key, e)
	}
}
