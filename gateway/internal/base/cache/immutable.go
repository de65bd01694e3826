package cache

import "context"

// Immutable holds values that never change under their key, such as one version of a document.
// A gateway that has one need not ask Valkey for a later. Its user counts the hits.
type Immutable[T any] struct {
	store[T]
	*counts
}

// NewImmutable is like NewKind.
func NewImmutable[T any](c *Cache, name string, size func(T) int) *Immutable[T] {
	return &Immutable[T]{newStore(c, name, size, c.usual), c.countsOf(name)}
}

// Find returns the key's value, if the cache has it.
func (m *Immutable[T]) Find(ctx context.Context, key string) (T, bool) {
	key = m.hashed(key)
	e := m.own(key)
	if e.value == nil {
		e = m.readValkey(ctx, key, m.readStart(ctx, key, false))
	}
	value, found := e.value.(T)
	return value, found
}

// Put stores a value, or lengthens its life.
func (m *Immutable[T]) Put(ctx context.Context, key string, value T, terms Terms) {
	m.write(ctx, m.hashed(key), value, terms)
}
