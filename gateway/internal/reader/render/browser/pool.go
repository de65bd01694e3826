package browser

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"porthole/internal/base/config"
)

// Config is how browsers are supervised.
type Config struct {
	StartTimeout  time.Duration `env:"PORTHOLE_BROWSER_START_TIMEOUT" default:"20s" min:"10ms" help:"Time for a local browser to start."`
	AnswerTimeout time.Duration `env:"PORTHOLE_BROWSER_ANSWER_TIMEOUT" default:"5s" min:"10ms" help:"Time for a browser to answer a health probe or a connection before it is given up."`
	RecycleAfter  int           `env:"PORTHOLE_BROWSER_RECYCLE_AFTER" default:"100" min:"1" help:"Pages after which a browser is replaced when next idle; at twice as many, new pages wait for the replacement."`
	Idle          time.Duration `env:"PORTHOLE_BROWSER_IDLE" default:"10m" min:"10ms" help:"Time without a page after which a local browser is stopped and a remote one is let go."`
	PageMemory    config.Bytes  `env:"PORTHOLE_BROWSER_PAGE_MEMORY" default:"1GB" min:"50MB" help:"Memory that one page may take in a local browser on Linux, within PORTHOLE_MEMORY. In the stack the container's limit applies."`
}

// retryAfter is how long a browser that could not be had is left alone.
const retryAfter = time.Second

var errClosed = errors.New("the gateway is stopping")

// Pool hands out browsers: one local one, or the replicas behind some addresses.
type Pool struct {
	cfg       Config
	program   string
	addresses []string

	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	places  map[string]*place
	changed chan struct{} // closed and replaced when a place changes
	starts  int64
}

// place is where a browser may be: a replica's address, or the local program.
type place struct {
	browser    *Browser // nil unless it takes pages
	supervised bool     // a goroutine is starting, watching or closing its browser
	open       int
	served     int
	lostAt     time.Time
	failedAt   time.Time
	failure    error
	wake       chan struct{} // tells the supervisor that open has changed
}

// NewPool makes a pool of the browsers at addresses, each a host and port, or
// without any, of the local program. It starts nothing.
func NewPool(cfg Config, program string, addresses []string) *Pool {
	p := &Pool{cfg: cfg, program: program, addresses: addresses, places: map[string]*place{}, changed: make(chan struct{})}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

func (p *Pool) local() bool { return len(p.addresses) == 0 }

// Acquire returns the least busy browser, for one page. The caller calls release when the page is closed.
func (p *Pool) Acquire(ctx context.Context) (b *Browser, release func(), err error) {
	names, err := p.names(ctx)
	if len(names) == 0 {
		return nil, nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for began := time.Now(); p.ctx.Err() == nil; {
		best, coming, failure := p.choose(ctx, names, began)
		if best != nil {
			p.count(best, +1)
			best.served++
			return best.browser, func() { p.update(func() { p.count(best, -1) }) }, nil
		}
		if !coming {
			return nil, nil, failure
		}
		changed := p.changed
		p.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
		}
		p.mu.Lock()
		if ctx.Err() != nil {
			return nil, nil, cmp.Or(failure, ctx.Err())
		}
	}
	return nil, nil, errClosed
}

// names lists the places as they are now, in random order so that gateways spread their pages.
func (p *Pool) names(ctx context.Context) ([]string, error) {
	if p.local() {
		return []string{p.program}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, p.cfg.AnswerTimeout)
	defer cancel()
	names, err := resolve(ctx, p.addresses)
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.places, func(name string, pl *place) bool { return !pl.supervised && !slices.Contains(names, name) })
	for name, pl := range p.places {
		if err != nil && pl.browser != nil { // a failed look-up does not end a good connection
			names = append(names, name)
		}
	}
	rand.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	return names, err
}

// choose finds the best place that takes pages, and starts a browser in those that have none.
func (p *Pool) choose(call context.Context, names []string, began time.Time) (best *place, coming bool, failure error) {
	for _, name := range names {
		pl := p.places[name]
		if pl == nil {
			pl = &place{wake: make(chan struct{}, 1)}
			p.places[name] = pl
		}
		if !pl.supervised && pl.failedAt.Add(retryAfter).Before(began) {
			pl.supervised = true
			p.running.Go(func() { p.supervise(call, name, pl) })
		}
		takesPages := pl.browser != nil && !pl.browser.Lost() && !p.overdue(pl)
		if takesPages && (best == nil || pl.open < best.open) {
			best = pl
		}
		coming, failure = coming || pl.supervised, cmp.Or(failure, pl.failure)
	}
	return best, coming, failure
}

// overdue reports whether the browser takes no more pages until it has been replaced.
func (p *Pool) overdue(pl *place) bool { return pl.served >= 2*p.cfg.RecycleAfter }

func (p *Pool) count(pl *place, pages int) {
	pl.open += pages
	select {
	case pl.wake <- struct{}{}:
	default:
	}
}

// update makes a change under the lock, and has those who wait look again.
func (p *Pool) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	close(p.changed)
	p.changed = make(chan struct{})
}

// Ping checks, without starting a browser, that one could be had.
func (p *Pool) Ping(ctx context.Context) error {
	if p.local() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if pl := p.places[p.program]; pl != nil {
			return pl.failure
		}
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, p.cfg.AnswerTimeout)
	defer cancel()
	names, err := p.names(ctx)
	results := make(chan error, len(names))
	for _, name := range names {
		go func() {
			_, _, err := discover(ctx, name)
			results <- err
		}()
	}
	for range names {
		err = <-results
		if err == nil {
			break
		}
	}
	return err
}

// Load counts the browsers that take pages now, and all that were ever started or connected to.
func (p *Pool) Load() (browsers int, starts int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, pl := range p.places {
		if pl.browser != nil {
			browsers++
		}
	}
	return browsers, p.starts
}

// Close stops the local browser and lets the remote ones go.
func (p *Pool) Close() {
	p.update(p.cancel)
	p.running.Wait()
}
