package searxng

import (
	"cmp"
	"slices"
	"time"
)

const (
	// judgedOutcomes is how many of an engine's latest outcomes decide its group.
	judgedOutcomes = 10
	// jitterMS is what a request may take beyond its engine's time on a busy machine.
	jitterMS = 200
)

// groups splits a search's engines into requests. SearXNG answers a request
// only when its slowest engine has, so one that may be late must not share a
// request with the rest. Each engine is in one group, and so is asked once.
type groups struct {
	// awaited engines have not been late lately, unless all have. The answer waits for them.
	awaited []*Engine
	// lateEarlier engines were on time in their latest search, and lateOnce ones in
	// the search before that. The answer waits for them for their usualWait.
	lateEarlier, lateOnce []*Engine
	usualWait             time.Duration
	// probed engines keep being late. They are asked in order to see them recover.
	probed []*Engine
	// withheld engines are still busy with an earlier probe. A hung request takes
	// up one of SearXNG's few threads, so they are not asked.
	withheld []*Engine
}

// plan sorts engines into groups. The caller ends the probes with endProbes.
func (h *health) plan(engines []*Engine, slow time.Duration) (g groups) {
	h.mu.Lock()
	defer h.mu.Unlock()
	limit := max(int(slow.Milliseconds()), 2*h.typicalLatency(engines))
	late := func(o Outcome) bool { return o.timedOut() || o.LatencyMS > limit }
	var keptLate []*Engine
	for _, e := range engines {
		recent := h.recent(e.Name)
		switch last := len(recent) - 1; {
		case !slices.ContainsFunc(recent, late):
			g.awaited = append(g.awaited, e)
			continue
		case !late(recent[last]):
			g.lateEarlier = append(g.lateEarlier, e)
		case last > 0 && !late(recent[last-1]):
			g.lateOnce = append(g.lateOnce, e)
		default:
			keptLate = append(keptLate, e)
			continue
		}
		usual := cmp.Or(medianLatency(recent, late), limit)
		g.usualWait = max(g.usualWait, time.Duration(min(2*usual+jitterMS, limit))*time.Millisecond)
	}
	// The answer has to wait for some group.
	for _, next := range []*[]*Engine{&g.lateEarlier, &g.lateOnce, &keptLate} {
		if len(g.awaited) == 0 {
			g.awaited, *next = *next, nil
		}
	}
	for _, group := range [][]*Engine{g.awaited, g.lateEarlier, g.lateOnce, keptLate} {
		if deadline(group) < deadline(engines) && h.needsLongerDeadline(group) {
			return groups{awaited: engines}
		}
	}
	for _, e := range keptLate {
		r := h.of(e.Name)
		if r.probing {
			g.withheld = append(g.withheld, e)
		} else {
			r.probing = true
			g.probed = append(g.probed, e)
		}
	}
	return g
}

// deadline is the time that SearXNG gives all engines of a request: the longest of their own.
func deadline(engines []*Engine) (longest time.Duration) {
	for _, e := range engines {
		longest = max(longest, e.timeout)
	}
	return longest
}

// needsLongerDeadline reports whether an engine of the group has lately needed more than
// the group's deadline. Parted from the others, it would time out and be suspended.
func (h *health) needsLongerDeadline(group []*Engine) bool {
	limit := int(deadline(group).Milliseconds())
	return slices.ContainsFunc(group, func(e *Engine) bool {
		return slices.ContainsFunc(h.recent(e.Name), func(o Outcome) bool { return o.Error == "" && o.LatencyMS > limit })
	})
}

func (h *health) endProbes(engines []*Engine) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, e := range engines {
		h.of(e.Name).probing = false
	}
}

// typicalLatency is that of the engines that give results, so that on a
// slow line they do not all count as late.
func (h *health) typicalLatency(engines []*Engine) int {
	usual := make([]int, 0, 16)
	for _, e := range engines {
		if latency := medianLatency(h.recent(e.Name), func(o Outcome) bool { return !o.gaveResults }); latency > 0 {
			usual = append(usual, latency)
		}
	}
	return lowerMedian(usual)
}

// forgetLateness has an engine awaited again. One that runs on few queries, as that for
// currencies does, would otherwise keep a group of its own for ever.
func (h *health) forgetLateness(engine string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.of(engine).counted = 0
}

// recent gives the outcomes that decide an engine's group. It is called with the lock held.
func (h *health) recent(engine string) []Outcome {
	r := h.records[engine]
	if r == nil {
		return nil
	}
	return r.history[len(r.history)-r.counted:]
}
