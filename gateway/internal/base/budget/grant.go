package budget

import "slices"

// Grant is an amount held of a pool. Its methods may be called on a nil Grant, which holds nothing.
type Grant struct {
	pool *Pool
	// The pool's lock guards the rest.
	account *account // nil once lent
	weight  int64
	holders int
	// recall asks the holder of a lent grant to give it back, and is nil once it has been called.
	recall func()
	// then is released with the grant.
	then func()
}

// Release gives the grant back, unless it is still shared. Further calls do nothing.
func (g *Grant) Release() {
	if g == nil {
		return
	}
	p := g.pool
	p.mu.Lock()
	g.holders--
	last := g.holders == 0
	if last {
		p.used -= g.weight
		g.leaveAccount()
		p.lent = slices.DeleteFunc(p.lent, func(other *Grant) bool { return other == g })
		p.dispatch()
	}
	p.mu.Unlock()
	if last && g.then != nil {
		g.then()
	}
}

func (g *Grant) leaveAccount() {
	if a := g.account; a != nil {
		a.held -= g.weight
		a.grants--
		a.served = g.pool.tick()
		g.pool.forget(a)
		g.account = nil
	}
}

// Weight is the amount held.
func (g *Grant) Weight() int64 {
	if g == nil {
		return 0
	}
	g.pool.mu.Lock()
	defer g.pool.mu.Unlock()
	return g.weight
}

// Share adds a holder, who also calls Release, exactly once.
func (g *Grant) Share() {
	if g != nil {
		g.pool.mu.Lock()
		defer g.pool.mu.Unlock()
		g.holders++
	}
}

// Resize changes the amount held. It reports false, and changes nothing, when the pool has no room now;
// what others have lent is then recalled, for the next try.
func (g *Grant) Resize(weight int64) bool {
	if g == nil {
		return false
	}
	p := g.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	change := weight - g.weight
	if g.holders <= 0 {
		return false
	}
	if short := p.used + change - p.size; short > 0 {
		p.recall(short, g)
		return false
	}
	g.weight = weight
	p.used += change
	if g.account != nil {
		g.account.held += change
	}
	p.dispatch()
	return true
}

// Lend marks the grant as held for no token, by something that can make way, such as an idle
// process. When other work needs the room, recall is called, once, and should lead to Release.
func (g *Grant) Lend(recall func()) {
	p := g.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	if g.holders > 0 {
		g.leaveAccount()
		g.recall = recall
		p.lent = append(p.lent, g)
		p.dispatch()
	}
}

// recall asks for lent grants until they make up what is short, the lightest first. Spared may be nil.
func (p *Pool) recall(short int64, spared *Grant) {
	lent := slices.DeleteFunc(slices.Clone(p.lent), func(g *Grant) bool { return g == spared })
	slices.SortFunc(lent, func(a, b *Grant) int { return int(a.weight - b.weight) })
	var total int64
	for _, g := range lent {
		total += g.weight
	}
	if total < short {
		return // other work must end first, and that may free enough
	}
	for _, g := range lent {
		if short <= 0 {
			return
		}
		short -= g.weight
		if g.recall != nil {
			go g.recall()
			g.recall = nil
		}
	}
}
