package cache

import (
	"context"
	"hash/maphash"
	"strconv"
	"sync"
	"time"

	"github.com/valkey-io/valkey-go"
)

// Records holds small values that calls change bit by bit, such as which version of a page is the
// present one. They have room of their own in memory, so that no document pushes them out.
type Records[T any] struct {
	store[T]
	lifetime time.Duration
	seed     maphash.Seed
	locks    [64]sync.Mutex
}

// NewRecords is like NewKind. A record lasts for lifetime from its last change.
func NewRecords[T any](c *Cache, name string, size func(T) int, lifetime time.Duration) *Records[T] {
	return &Records[T]{store: newStore(c, name, size, c.records), lifetime: lifetime, seed: maphash.MakeSeed()}
}

// Find returns the key's record, or the zero value.
func (r *Records[T]) Find(ctx context.Context, key string) T {
	e, _ := r.latest(ctx, r.hashed(key))
	record, _ := e.value.(T)
	return record
}

// swapScript stores ARGV[2] for ARGV[3] milliseconds, if the key is free or still has the stamp ARGV[1].
var swapScript = valkey.NewLuaScript(`
local stamp = redis.call('GETRANGE', KEYS[1], 0, #ARGV[1] - 1)
if stamp ~= '' and stamp ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
return 1`)

// maxSwaps is how often a change is tried while other gateways make theirs. After that it is stored over them.
const maxSwaps = 4

// Change replaces the key's record by what change makes of it, and loses no other call's change.
// Change may be called more than once, and must not alter the record that it is given.
func (r *Records[T]) Change(ctx context.Context, key string, change func(T) T) {
	key = r.hashed(key)
	lock := &r.locks[maphash.String(r.seed, key)%uint64(len(r.locks))]
	lock.Lock()
	defer lock.Unlock()
	for try := 1; ; try++ {
		old, shared := r.latest(ctx, key)
		record, _ := old.value.(T)
		e := r.newEntry(change(record), r.lifetime)
		e.stamp = e.stamp.following(old.stamp)
		swapped, err := r.swap(ctx, key, shared, e)
		if err == nil && !swapped && try < maxSwaps {
			continue
		}
		r.keep(key, e)
		if !swapped && r.cache.valkey != nil { // even a Valkey that was slow just now must learn that a page has changed
			r.cache.valkey.Send(set(key, encode(e), e))
		}
		return
	}
}

func (r *Records[T]) swap(ctx context.Context, key string, from stamp, to entry) (bool, error) {
	reply, err := r.cache.valkey.Do(ctx, func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
		return swapScript.Exec(ctx, c, []string{key}, []string{string(from[:]), encode(to), strconv.FormatInt(r.lifetime.Milliseconds(), 10)})
	})
	if err != nil {
		return false, err
	}
	return reply.AsBool()
}
