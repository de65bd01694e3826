// Package cache keeps searches and converted pages in bounded memory and, when
// there is one, in Valkey, where they outlive the process and serve its replicas.
//
// Values are shared between calls and must not be changed. In Valkey they are JSON, under hashed keys.
package cache

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jellydator/ttlcache/v3"

	"porthole/internal/base/config"
	"porthole/internal/base/kv"
)

// Config sizes the cache. Each kind of entry has its lifetime in its own package.
type Config struct {
	Memory config.Bytes `env:"PORTHOLE_CACHE_MEMORY" default:"32MB" min:"1MB" help:"Size of the cache of searches and pages in the gateway's own memory, up to a twentieth of PORTHOLE_MEMORY. Documents over 1 MB have room of their own."`
}

const (
	// largeValue is the size in bytes from which a value is kept apart, so that a few books do not push out every page.
	largeValue = 1_000_000
	// maxLargeRoom and maxRecordRoom are as much as is of use, however much memory there is.
	maxLargeRoom, maxRecordRoom = 160_000_000, 8_000_000
	// entryOverhead stands for the key and the bookkeeping of an entry.
	entryOverhead = 256
)

// Cache is the space that all kinds of entry share.
type Cache struct {
	usual, large, records *memory
	valkey                *kv.Client
	counts                sync.Map // kind's name to *counts
}

// New makes a cache that takes at most room bytes of memory. Valkey may be nil.
func New(cfg Config, room int64, valkey *kv.Client) *Cache {
	usual, records := min(int64(cfg.Memory), room/35*16), min(maxRecordRoom, room/16)
	if usual < int64(cfg.Memory) && cfg != config.Defaults[Config]() {
		slog.Warn("PORTHOLE_CACHE_MEMORY is more than PORTHOLE_MEMORY leaves for it", "used", config.Bytes(usual).String())
	}
	return &Cache{valkey: valkey, usual: newMemory(usual), records: newMemory(records), large: newMemory(min(maxLargeRoom, room-usual-records))}
}

// memory drops the least recently used. A cache that admits by frequency would
// turn away a new document, which is the one about to be paged through.
type memory struct {
	entries *ttlcache.Cache[string, entry]
	room    int64
}

type entry struct {
	value any
	stamp stamp
	size  int
}

func newMemory(room int64) *memory {
	cost := func(item ttlcache.CostItem[string, entry]) uint64 { return uint64(item.Value.size + entryOverhead) }
	return &memory{ttlcache.New(ttlcache.WithMaxCost(uint64(room), cost), ttlcache.WithDisableTouchOnHit[string, entry]()), room}
}

// keep leaves out an entry that would push out all others and then itself.
func (m *memory) keep(key string, e entry) {
	m.entries.DeleteExpired()
	lifetime := time.Until(e.stamp.expiry())
	if lifetime > 0 && int64(e.size+entryOverhead) <= m.room {
		m.entries.Set(key, e, lifetime)
	}
}

type counts struct{ hits, misses atomic.Int64 }

func (c *Cache) countsOf(kind string) *counts {
	n, _ := c.counts.LoadOrStore(kind, &counts{})
	return n.(*counts)
}

// Count notes whether the cache spared a call its work.
func (n *counts) Count(hit bool) {
	if hit {
		n.hits.Add(1)
	} else {
		n.misses.Add(1)
	}
}

// Stats counts the look-ups of one kind since the start.
type Stats struct {
	Hits   int64 `json:"hits"`
	Misses int64 `json:"misses"`
}

// Stats returns the counts by kind.
func (c *Cache) Stats() map[string]Stats {
	stats := map[string]Stats{}
	for name, value := range c.counts.Range {
		n := value.(*counts)
		stats[name.(string)] = Stats{n.hits.Load(), n.misses.Load()}
	}
	return stats
}
