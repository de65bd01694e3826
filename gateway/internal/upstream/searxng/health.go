package searxng

import (
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// historyLength is how many outcomes are kept for each engine.
	historyLength = 60
	// maxEngines is several times what SearXNG ships.
	maxEngines = 2000
)

// Outcome is how an engine fared in one search.
type Outcome struct {
	At        time.Time `json:"at"`
	LatencyMS int       `json:"latency_ms"`      // zero when not known
	Error     string    `json:"error,omitempty"` // empty when it answered

	gaveResults bool // gave results, which those that give only answers never do
}

func (o Outcome) timedOut() bool { return strings.Contains(o.Error, "timeout") }

// Health is how an engine of one instance has fared.
type Health struct {
	Instance string `json:"instance"`
	Engine   string `json:"engine"`
	// Searches and Failures count from the start of the process.
	Searches int64 `json:"searches"`
	Failures int64 `json:"failures"`
	// SuccessRate (0 to 1) and the median LatencyMS of answers sum up History.
	SuccessRate float64 `json:"success_rate"`
	LatencyMS   int     `json:"latency_ms"`
	// Error is that of the latest search, if it failed.
	Error   string    `json:"error,omitempty"`
	History []Outcome `json:"history"` // oldest first
}

// health holds the records of one instance's engines.
type health struct {
	mu      sync.Mutex
	records map[string]*record
}

type record struct {
	history            []Outcome
	searches, failures int64
	counted            int  // how many of the latest outcomes decide its group
	probing            bool // a request that nobody waits for is out
}

// of makes the engine's record if there is none. It is called with the lock held.
func (h *health) of(engine string) *record {
	r := h.records[engine]
	if r == nil {
		if h.records == nil {
			h.records = map[string]*record{}
		}
		r = &record{}
		if len(h.records) < maxEngines {
			h.records[strings.Clone(engine)] = r
		}
	}
	return r
}

func (h *health) add(engine string, o Outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	r := h.of(engine)
	r.searches++
	r.counted = min(r.counted+1, judgedOutcomes)
	if o.Error != "" {
		r.failures++
		o.Error = strings.Clone(o.Error)
	}
	if len(r.history) == historyLength {
		r.history = slices.Delete(r.history, 0, 1)
	}
	r.history = append(r.history, o)
}

// lastError is empty if the engine's latest search worked, or there was none.
func (h *health) lastError(engine string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if r := h.records[engine]; r != nil && len(r.history) > 0 {
		return r.history[len(r.history)-1].Error
	}
	return ""
}

// Health reports on each engine that has been asked, by instance and then by name.
func (c *Client) Health() []Health {
	var all []Health
	for _, in := range c.instances {
		all = append(all, in.snapshot()...)
	}
	return all
}

func (in *instance) snapshot() (all []Health) {
	in.health.mu.Lock()
	defer in.health.mu.Unlock()
	for engine, r := range in.health.records {
		if len(r.history) == 0 {
			continue
		}
		failed := func(o Outcome) bool { return o.Error != "" }
		answers := slices.DeleteFunc(slices.Clone(r.history), failed)
		all = append(all, Health{
			Instance: in.name, Engine: engine, Searches: r.searches, Failures: r.failures,
			SuccessRate: float64(len(answers)) / float64(len(r.history)),
			LatencyMS:   medianLatency(r.history, failed),
			Error:       r.history[len(r.history)-1].Error, History: slices.Clone(r.history),
		})
	}
	slices.SortFunc(all, func(a, b Health) int { return strings.Compare(a.Engine, b.Engine) })
	return all
}

// medianLatency is zero if no outcome that counts has a latency.
func medianLatency(outcomes []Outcome, ignore func(Outcome) bool) int {
	latencies := make([]int, 0, historyLength)
	for _, o := range outcomes {
		if o.LatencyMS > 0 && !ignore(o) {
			latencies = append(latencies, o.LatencyMS)
		}
	}
	return lowerMedian(latencies)
}

func lowerMedian(values []int) int {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}
