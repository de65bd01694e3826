package browser

import (
	"context"
	"log/slog"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

const (
	// probeEvery is how often a browser with open pages is checked.
	probeEvery = 250 * time.Millisecond
	// reconnectEvery paces the attempts to reach a remote browser that is restarting.
	reconnectEvery = 100 * time.Millisecond
)

// supervise sees one browser through its life.
func (p *Pool) supervise(call context.Context, name string, pl *place) {
	defer p.update(func() { pl.browser, pl.supervised = nil, false })
	var memory *budget.Grant
	defer func() { memory.Release() }()
	b, err := fault.Contain(func() (_ *Browser, err error) {
		if !p.local() {
			return p.reconnect(name, pl)
		}
		memory, err = p.awaitMemory(call)
		if err != nil {
			return nil, err
		}
		ctx, cancel := context.WithTimeout(p.ctx, p.cfg.StartTimeout)
		defer cancel()
		return launch(ctx, name)
	})
	p.update(func() {
		if err != nil && pl.failure == nil && p.ctx.Err() == nil {
			slog.Warn("no browser", "at", name, "cause", err)
		}
		pl.failure = err
		if err != nil {
			pl.failedAt = time.Now()
			return
		}
		pl.browser, pl.served = b, 0
		p.starts++
	})
	if err != nil {
		return
	}
	defer b.stop()
	if p.local() {
		go p.limitMemory(b, pl, memory)
	}
	reason := p.watch(b, pl)
	pl.lostAt = time.Now()
	slog.Debug("browser ended", "at", name, "reason", reason)
}

func (p *Pool) reconnect(name string, pl *place) (*Browser, error) {
	ctx, cancel := context.WithTimeout(p.ctx, p.cfg.AnswerTimeout)
	defer cancel()
	for {
		// One that has only just gone is probably being replaced.
		b, err := connect(ctx, name)
		if err == nil || ctx.Err() != nil || time.Since(pl.lostAt) > p.cfg.AnswerTimeout {
			return b, err
		}
		time.Sleep(reconnectEvery)
	}
}

// watch returns, with the reason, when the browser is to be used no more.
func (p *Pool) watch(b *Browser, pl *place) string {
	ticker := time.NewTicker(probeEvery)
	defer ticker.Stop()
	idle := time.NewTimer(p.cfg.Idle)
	defer idle.Stop()
	var probe <-chan time.Time
	for {
		select {
		case <-p.ctx.Done():
			return "stopping"
		case <-b.LostConnection:
			return "lost"
		case <-b.Context.Done():
			return "abandoned"
		case <-idle.C:
			if p.withdraw(pl) {
				return "idle"
			}
		case <-probe:
			if !b.Answers(p.cfg.AnswerTimeout) {
				return "no answer"
			}
		case <-pl.wake:
			idle.Reset(p.cfg.Idle)
			p.mu.Lock()
			open, due, overdue := pl.open, pl.served >= p.cfg.RecycleAfter, p.overdue(pl)
			p.mu.Unlock()
			probe = nil
			if open > 0 {
				probe = ticker.C
			} else if due && p.recycle(b, pl, overdue) {
				return "recycled"
			}
		}
	}
}

// recycle closes a worn browser, sparing other gateways' pages until it is
// overdue. Those gateways then render their pages again.
func (p *Pool) recycle(b *Browser, pl *place, overdue bool) bool {
	if !overdue && b.inUse(p.cfg.AnswerTimeout) || !p.withdraw(pl) {
		return false
	}
	if b.quit != nil {
		b.quit()
		select {
		case <-b.LostConnection:
		case <-time.After(p.cfg.AnswerTimeout):
		}
	}
	return true
}

// retire has the browser take no more pages, and end with its last.
func (p *Pool) retire(b *Browser, pl *place) {
	p.update(func() {
		if pl.browser == b {
			pl.served = 2 * p.cfg.RecycleAfter
			p.count(pl, 0)
		}
	})
}

// withdraw stops the place from taking pages, unless it has just taken one.
func (p *Pool) withdraw(pl *place) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if pl.open == 0 {
		pl.browser = nil
	}
	return pl.open == 0
}
