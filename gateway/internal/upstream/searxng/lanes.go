package searxng

import (
	"cmp"
	"slices"
	"time"
)

const (
	// memory is how many of an engine's latest outcomes decide its lane.
	memory = 10
	// jitterMS is what a request may take beyond its engine's time on a busy machine.
	jitterMS = 200
)

// lanes splits a search's engines into requests. SearXNG answers a request
// only when its slowest engine has, so one that may be late must not share a
// request with the rest. Each engine is in one lane, and so is asked once.
type lanes struct {
	// steady engines have not been late lately. The answer waits for them.
	steady []*Engine
	// Mending engines were late lately, and slipping ones just now, but neither
	// twice running. The answer waits for them as long as they usually take.
	mending, slipping []*Engine
	patience          time.Duration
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
		switch last := len(recent) - 1; {
		case !slices.ContainsFunc(recent, late):
			l.steady = append(l.steady, e)
			continue
		case !late(recent[last]):
			l.mending = append(l.mending, e)
		case last > 0 && !late(recent[last-1]):
			l.slipping = append(l.slipping, e)
		default:
			stragglers = append(stragglers, e)
			continue
		}
		usual := cmp.Or(medianLatency(recent, late), limit)
		l.patience = max(l.patience, time.Duration(min(2*usual+jitterMS, limit))*time.Millisecond)
	}
	// The answer has to wait for some lane.
	for _, next := range []*[]*Engine{&l.mending, &l.slipping, &stragglers} {
		if len(l.steady) == 0 {
			l.steady, *next = *next, nil
		}
	}
	for _, lane := range [][]*Engine{l.steady, l.mending, l.slipping, stragglers} {
		if deadline(lane) < deadline(engines) && h.outlasts(lane) {
			return lanes{steady: engines}
		}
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

// deadline is the time that SearXNG gives all engines of a request: the longest of their own.
func deadline(engines []*Engine) (longest time.Duration) {
	for _, e := range engines {
		longest = max(longest, e.timeout)
	}
	return longest
}

// outlasts reports whether an engine of the lane has lately needed more than
// the lane's deadline. Parted from the others, it would time out and be suspended.
func (h *health) outlasts(lane []*Engine) bool {
	limit := int(deadline(lane).Milliseconds())
	return slices.ContainsFunc(lane, func(e *Engine) bool {
		return slices.ContainsFunc(h.of(e.Name).recent(), func(o Outcome) bool { return o.Error == "" && o.LatencyMS > limit })
	})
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

// forgive makes an engine steady. One that runs on few queries, as that for
// currencies does, would otherwise keep a lane of its own for ever.
func (h *health) forgive(engine string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.of(engine).counted = 0
}

func (r *record) recent() []Outcome { return r.history[len(r.history)-r.counted:] }
