package testkit

import (
	"runtime"
	"runtime/metrics"
)

// PeakMemory is about the most that work holds at once. It collects garbage without pause meanwhile, so it is for tests that run alone.
func PeakMemory(work func()) (peak int64) {
	live := func() int64 {
		runtime.GC()
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		return int64(sample[0].Value.Uint64())
	}
	live() // what a sync.Pool holds lasts for two collections
	before := live()
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for last := int64(0); ; {
		select {
		case <-done:
			return peak
		default:
			// All that is made during a collection counts as live, so on a busy machine one reading can be far too high.
			now := live() - before
			peak, last = max(peak, min(last, now)), now
		}
	}
}
