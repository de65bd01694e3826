package cache

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/valkey-io/valkey-go"
)

// stamp begins each value in Valkey: when it was made, then when it expires.
// By reading it alone, a gateway learns whether its own copy is the latest.
type stamp [16]byte

func newStamp(lifetime time.Duration) (s stamp) {
	now := time.Now()
	binary.BigEndian.PutUint64(s[:8], uint64(now.UnixNano()))
	binary.BigEndian.PutUint64(s[8:], uint64(now.Add(lifetime).UnixMilli()))
	return s
}

func (s stamp) expiry() time.Time { return time.UnixMilli(int64(binary.BigEndian.Uint64(s[8:]))) }

func (k *Kind[T]) read(ctx context.Context, key string) (value T, ok bool) {
	if own := k.cache.memory.Get(key); own != nil && !k.superseded(ctx, key, own.Value().stamp) {
		return own.Value().value.(T), true
	}
	shared, ok := k.readValkey(ctx, key)
	if !ok {
		return value, false
	}
	k.cache.keep(key, shared)
	return shared.value.(T), true
}

// superseded reports whether another gateway has stored a later value.
func (k *Kind[T]) superseded(ctx context.Context, key string, own stamp) bool {
	reply, err := k.cache.valkey.Do(ctx, func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
		return c.Do(ctx, c.B().Getrange().Key(key).Start(0).End(int64(len(own)-1)).Build())
	})
	if err != nil {
		return false
	}
	stored, _ := reply.ToString()
	return stored > string(own[:])
}

func (k *Kind[T]) readValkey(ctx context.Context, key string) (e entry, ok bool) {
	reply, err := k.cache.valkey.Do(ctx, func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
		return c.Do(ctx, c.B().Get().Key(key).Build())
	})
	if err != nil {
		return e, false
	}
	stored, _ := reply.AsBytes()
	var value T
	if copy(e.stamp[:], stored) < len(e.stamp) || time.Now().After(e.stamp.expiry()) || json.Unmarshal(stored[len(e.stamp):], &value) != nil {
		return e, false
	}
	e.value, e.size = value, k.size(value)
	return e, true
}

func (k *Kind[T]) write(ctx context.Context, key string, value T, terms Terms) {
	lifetime := terms.Lifetime
	e := entry{value: value, stamp: newStamp(lifetime), size: k.size(value)}
	k.cache.keep(key, e)
	if terms.Local || !k.cache.valkey.Up() {
		return
	}
	encoded, err := json.Marshal(value)
	stored := append(e.stamp[:], encoded...)
	if err != nil {
		return
	}
	// Memory has the value, so a write that fails costs this gateway nothing.
	_, _ = k.cache.valkey.Do(ctx, func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
		return c.Do(ctx, c.B().Set().Key(key).Value(valkey.BinaryString(stored)).Px(max(lifetime, time.Millisecond)).Build())
	})
}
