package dom

import "sync"

const (
	slabSize = 512
	// maxPooledSlabs is how many slabs one page may leave in a pool, so that a
	// huge page's memory is freed with it.
	maxPooledSlabs = 64
)

var nodePool, attributePool sync.Pool

// slabs allocates values slabSize at a time.
type slabs[T any] struct {
	pool  *sync.Pool
	taken []*[slabSize]T
	count int
}

func (s *slabs[T]) next() *T {
	at := s.count % slabSize
	if at == 0 {
		slab, ok := s.pool.Get().(*[slabSize]T)
		if !ok {
			slab = new([slabSize]T)
		}
		s.taken = append(s.taken, slab)
	}
	s.count++
	return &s.taken[len(s.taken)-1][at]
}

// release clears what it pools, which would otherwise keep the page in memory.
func (s *slabs[T]) release() {
	for i, slab := range s.taken[:min(len(s.taken), maxPooledSlabs)] {
		clear(slab[:min(slabSize, s.count-i*slabSize)])
		s.pool.Put(slab)
	}
}
