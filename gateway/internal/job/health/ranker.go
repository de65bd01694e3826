package health

import (
	"context"
	"time"

	"porthole/internal/base/fault"
)

const (
	// trialTimeout lets the model load on a busy machine, or a server load its own.
	trialTimeout = 10 * time.Second
	// trialLifetime keeps an open status page from calling the operator's server every few seconds.
	trialLifetime = time.Minute
)

const withoutRanker = "Passages are ranked by their words alone. "

func rankerPart(err error) Part {
	switch {
	case err == nil:
		return Part{Name: "ranker", State: Up}
	case fault.Is(err, fault.Disabled):
		return Part{"ranker", Off, withoutRanker + fault.From(err).Message}
	}
	return Part{"ranker", Down, withoutRanker + fault.From(err).Message}
}

// probeRanker is not among Parts, since a caller without a token must not be able to have the model loaded.
func (m *Monitor) probeRanker(ctx context.Context) Part {
	if worked := m.rankerWorked.Load(); worked != nil && time.Since(*worked) < trialLifetime {
		return rankerPart(m.parts.Embedder.Unavailable())
	}
	_, err := m.trial(ctx, probeTimeout)
	return rankerPart(err)
}

// tryRanker never fails: the words answer without it.
func (m *Monitor) tryRanker(ctx context.Context) []Check {
	what, err := m.trial(ctx, trialTimeout)
	if err != nil {
		return []Check{{"ranker", Warn, "passages are ranked by their words alone", fault.From(err).Message}}
	}
	return []Check{{Name: "ranker", Verdict: Pass, Detail: what}}
}

func (m *Monitor) trial(ctx context.Context, timeout time.Duration) (what string, err error) {
	ctx, end := m.parts.Budget.Begin(ctx, "", true)
	defer end()
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	if what, err = m.parts.Embedder.Try(ctx); err == nil {
		m.rankerWorked.Store(new(time.Now()))
	}
	return what, err
}
