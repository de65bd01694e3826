package budget

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// LimitHeap has the collector keep this process out of its children's share. A lower GOMEMLIMIT, and any GOGC, stands.
func (b *Budget) LimitHeap() {
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), b.share(32-childrenShare-marginShare)))
	if os.Getenv("GOGC") == "" {
		startPacing()
	}
}

const (
	// largeHeap is in bytes. Go lets garbage grow to the size of what is live, which is much for such
	// a heap; and since it is mostly downloads and texts, with no pointers, collecting it is cheap.
	largeHeap = 100_000_000
	// The garbage that is allowed, in percent of what is live.
	usualGarbage, largeHeapGarbage = 100, 25
)

var startPacing = sync.OnceFunc(func() { pace(usualGarbage) })

// pace runs after each collection, and sets the garbage that the next one waits for.
func pace(garbage int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	wanted := usualGarbage
	if live[0].Value.Uint64() > largeHeap {
		wanted = largeHeapGarbage
	}
	if wanted != garbage {
		debug.SetGCPercent(wanted)
	}
	runtime.AddCleanup(new([32]byte), pace, wanted)
}
