package searxng

import (
	"context"
	"sync"
	"time"
)

const (
	maxGapFactor = 4
	// maxHold bounds the harm of a mistaken Retry-After.
	maxHold = time.Hour
)

// pacer spaces searches out after a 429. At other times it adds no delay.
type pacer struct {
	cfg *Config

	mu        sync.Mutex
	gap       time.Duration
	slowUntil time.Time
	next      time.Time // the earliest start of the next search
	heldUntil time.Time // by Retry-After
}

func (p *pacer) slowDown() {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.After(p.slowUntil) {
		p.gap, p.next = p.cfg.SlowdownGap, now.Add(p.cfg.SlowdownGap)
	} else {
		p.gap = min(2*p.gap, maxGapFactor*p.cfg.SlowdownGap)
	}
	p.slowUntil = now.Add(p.cfg.SlowdownTime)
}

func (p *pacer) hold(wait time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if until := time.Now().Add(min(wait, maxHold)); until.After(p.heldUntil) {
		p.heldUntil = until
	}
}

// held is what remains of the pause that the instance asked for.
func (p *pacer) held() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return max(time.Until(p.heldUntil), 0)
}

func (p *pacer) refusal() error {
	if wait := p.held(); wait > 0 {
		return &outage{what: "asked for a pause with Retry-After", retry: wait, harmless: true}
	}
	return nil
}

// turn waits until a search may start.
func (p *pacer) turn(ctx context.Context) error {
	wait := p.reserve()
	if wait > 0 {
		if err := sleep(ctx, wait); err != nil {
			return err
		}
	}
	return p.refusal() // the pause may have begun while this search was queued
}

func (p *pacer) reserve() time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.After(p.slowUntil) {
		return 0
	}
	// Only searches that have a turn wait here, so starts booked beyond theirs were given up.
	wait := min(max(p.next.Sub(now), 0), time.Duration(p.cfg.Concurrency)*p.gap)
	p.next = now.Add(wait + p.gap)
	return wait
}
