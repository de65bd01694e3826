package budget

import (
	"context"
	"sync"
)

// Keyed keeps a pool of turns for each key that is in use, such as a host.
type Keyed struct {
	what           string
	size, maxQueue int

	mu    sync.Mutex
	pools map[string]*keyedPool
}

type keyedPool struct {
	*Pool
	users int
}

// NewKeyed makes pools like NewPool's, one for each key.
func NewKeyed(what string, size, maxQueue int) *Keyed {
	return &Keyed{what: what, size: size, maxQueue: maxQueue, pools: map[string]*keyedPool{}}
}

// Turn waits for a turn in the key's pool.
func (k *Keyed) Turn(ctx context.Context, key string) (*Grant, error) {
	k.mu.Lock()
	pool := k.pools[key]
	if pool == nil {
		pool = &keyedPool{Pool: NewPool(k.what, k.size, k.maxQueue)}
		k.pools[key] = pool
	}
	pool.users++
	k.mu.Unlock()

	leave := func() {
		k.mu.Lock()
		defer k.mu.Unlock()
		pool.users--
		if pool.users == 0 {
			delete(k.pools, key)
		}
	}
	grant, err := pool.Turn(ctx)
	if err != nil {
		leave()
		return nil, err
	}
	grant.then = leave
	return grant, nil
}
