// Package cache keeps searches and converted pages in bounded memory and, when
// there is one, in Valkey, where they outlive the process and serve its replicas.
package cache

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/jellydator/ttlcache/v3"

	"porthole/internal/base/config"
	"porthole/internal/base/kv"
)

// Config sizes the cache. Each kind of entry has its lifetime in its own package.
type Config struct {
	Memory config.Bytes `env:"PORTHOLE_CACHE_MEMORY" default:"32MB" min:"1MB" help:"Size of the cache in the gateway's own memory. One document that is larger is kept all the same."`
}

// Cache is the space that all kinds of entry share.
type Cache struct {
	// memory drops the least recently used. A cache that admits by frequency would
	// turn away a new document, which is the one about to be paged through.
	memory *ttlcache.Cache[string, entry]
	valkey *kv.Client
	counts sync.Map // kind's name to *counts
}

type entry struct {
	value any
	stamp stamp
	size  int
}

type counts struct{ hits, misses atomic.Int64 }

// entryOverhead stands for the key and the bookkeeping of an entry.
const entryOverhead = 256

// New makes a cache. Valkey may be nil.
func New(cfg Config, valkey *kv.Client) *Cache {
	// The cap leaves room for one huge document, which is the dearest to read again, and no second.
	cost := func(item ttlcache.CostItem[string, entry]) uint64 {
		return min(uint64(item.Value.size+entryOverhead), uint64(cfg.Memory)/4*3)
	}
	return &Cache{valkey: valkey, memory: ttlcache.New(ttlcache.WithMaxCost(uint64(cfg.Memory), cost), ttlcache.WithDisableTouchOnHit[string, entry]())}
}

func (c *Cache) keep(key string, e entry) {
	c.memory.DeleteExpired()
	if lifetime := time.Until(e.stamp.expiry()); lifetime > 0 {
		c.memory.Set(key, e, lifetime)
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
