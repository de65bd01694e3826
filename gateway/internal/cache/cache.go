// Package cache keeps searches and converted pages in bounded memory and, when
// there is one, in Valkey, where they outlive the process and serve its replicas.
package cache

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/maypok86/otter/v2"

	"porthole/internal/config"
	"porthole/internal/kv"
)

// Config sizes the cache. Each kind of entry has its lifetime in its own package.
type Config struct {
	Memory config.Bytes `env:"PORTHOLE_CACHE_MEMORY" default:"64MB" min:"1MB" help:"Size of the cache in the gateway's own memory."`
}

// Cache is the space that all kinds of entry share.
type Cache struct {
	memory *otter.Cache[string, entry]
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
	return &Cache{valkey: valkey, memory: otter.Must(&otter.Options[string, entry]{
		MaximumWeight:    uint64(cfg.Memory),
		Weigher:          func(_ string, e entry) uint32 { return uint32(min(e.size+entryOverhead, math.MaxInt32)) },
		ExpiryCalculator: otter.ExpiryWritingFunc(func(e otter.Entry[string, entry]) time.Duration { return time.Until(e.Value.stamp.expiry()) }),
	})}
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
