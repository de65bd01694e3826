package searxng

import (
	"slices"
	"time"
)

// memory is how many of an engine's latest outcomes decide its lane.
const memory = 10

// lanes splits a search's engines into requests. SearXNG answers a request
// only when its slowest engine has, so one that may be late must not share a
// request with the rest. Each engine is in one lane, and so is asked once.
type lanes struct {
	// steady engines have not been late lately. The answer waits for them.
	steady []*Engine
	// doubtful ones were late lately, but not twice running. They get their usual time.
	doubtful []*Engine
	patience time.Duration
	// probed ones keep being late. They are asked in order to see them recover.
	probed []*Engine
	// resting ones are still busy with an earlier probe. A hung request takes
	// up one of SearXNG's few threads, so they are not asked.
	resting []*Engine
}

// plan sorts engines into lanes. The caller ends the probes with probed.
func (h *health) plan(engines []*Engine, slow time.Duration) (l lanes) {
	h.mu.Lock()
	defer h.mu.Unlock()
	limit := max(int(slow.Milliseconds()), 2*h.pace(engines))
	late := func(o Outcome) bool { return o.timedOut() || o.LatencyMS > limit }
	var stragglers []*Engine
	for _, e := range engines {
		recent := h.of(e.Name).recent()
		switch {
		case !slices.ContainsFunc(recent, late):
			l.steady = append(l.steady, e)
		case !slices.ContainsFunc(recent[max(len(recent)-2, 0):], func(o Outcome) bool { return !late(o) }):
			stragglers = append(stragglers, e)
		default:
			usual := medianLatency(recent, late)
			if usual == 0 {
				usual = limit
			}
			l.doubtful = append(l.doubtful, e)
			l.patience = max(l.patience, time.Duration(min(2*usual+100, limit))*time.Millisecond)
		}
	}
	if len(l.steady) == 0 {
		l.steady, l.doubtful = l.doubtful, nil
	}
	if len(l.steady) == 0 {
		return lanes{steady: stragglers}
	}
	for _, e := range stragglers {
		if r := h.of(e.Name); r.probing {
			l.resting = append(l.resting, e)
		} else {
			r.probing = true
			l.probed = append(l.probed, e)
		}
	}
	return l
}

func (h *health) probed(engines []*Engine) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range engines {
		h.of(e.Name).probing = false
	}
}

// pace is the typical latency of the engines that give results, so that on a
// slow line they do not all count as late.
func (h *health) pace(engines []*Engine) int {
	usual := make([]int, 0, 16)
	for _, e := range engines {
		if latency := medianLatency(h.of(e.Name).recent(), func(o Outcome) bool { return !o.yielded }); latency > 0 {
			usual = append(usual, latency)
		}
	}
	return lowerMedian(usual)
}

func (r *record) recent() []Outcome { return r.history[max(len(r.history)-memory, 0):] }
