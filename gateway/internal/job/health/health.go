// Package health says how the gateway's parts are: briefly for /readyz and the
// status page, in numbers for /metrics, and by trying each for doctor.
package health

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/base/kv"
	"porthole/internal/base/metrics"
	"porthole/internal/job/search"
	"porthole/internal/reader"
	"porthole/internal/text/embedding"
	"porthole/internal/upstream/provider"
	"porthole/internal/upstream/searxng"
)

// Config holds what doctor reads to try the way out.
type Config struct {
	ProbeURL string `env:"PORTHOLE_DOCTOR_URL" default:"https://example.com/" help:"The page that doctor reads to try the way out. Nothing else contacts it."`
}

// Parts are what a Monitor looks at.
type Parts struct {
	reader.Stages
	SearXNG  *searxng.Client
	Defaults search.Config
	Valkey   *kv.Client // nil when there is none
	Metrics  *metrics.Recorder
	Embedder *embedding.Embedder
	Budget   *budget.Budget
	// MemoryLimit is the budget's total, in bytes.
	MemoryLimit int64
	InFlight    func() int
	DataDir     string
	Hosted      *provider.Set
}

// Monitor is safe for concurrent use.
type Monitor struct {
	cfg     Config
	parts   Parts
	started time.Time

	mu     sync.Mutex
	latest []Part
	probed time.Time

	rankerWorked atomic.Pointer[time.Time]
}

// New makes a monitor.
func New(cfg Config, parts Parts) *Monitor {
	return &Monitor{cfg: cfg, parts: parts, started: time.Now()}
}

// State is how a part is.
type State string

// The states.
const (
	Up   State = "up"
	Down State = "down"
	Off  State = "off" // not set up, which is no fault
)

// Part is a service or the ranker. Advice says what is lost without it, and how to get it.
type Part struct {
	Name   string `json:"name"`
	State  State  `json:"state"`
	Advice string `json:"advice,omitempty"`
}

const (
	probeTimeout = 2 * time.Second
	// probeLifetime keeps /readyz, which needs no token, from loading the parts.
	probeLifetime = time.Second
)

const (
	adviceSearXNG  = "search and research cannot work. Start the stack with make up, or set SEARXNG_URL to a running SearXNG."
	adviceValkey   = "The cache and the rate counters are in this process's memory. To keep and share them, run valkey-server and set VALKEY_URL."
	adviceRenderer = "Pages that JavaScript draws come out thin. Put Chromium or Chrome on PATH (Debian: chromium-headless-shell), or set PORTHOLE_RENDERER to a running one's DevTools address."
)

// Parts probes the gateway and its three services cheaply.
func (m *Monitor) Parts(ctx context.Context) []Part {
	m.mu.Lock()
	defer m.mu.Unlock()
	if time.Since(m.probed) < probeLifetime {
		return m.latest
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
	defer cancel()
	parts := []Part{{Name: "gateway", State: Up}, {"searxng", Off, adviceSearXNG}, {"valkey", Off, adviceValkey}, {"renderer", Off, adviceRenderer}}
	var group sync.WaitGroup
	probe := func(part *Part, enabled bool, ping func(context.Context) error) {
		if enabled {
			group.Go(func() {
				part.State = Down
				if err := ping(ctx); err == nil {
					part.State, part.Advice = Up, ""
				}
			})
		}
	}
	probe(&parts[1], true, m.parts.SearXNG.Ping)
	probe(&parts[2], m.parts.Valkey != nil, m.parts.Valkey.Ping)
	probe(&parts[3], m.parts.Renderer.Enabled(), m.parts.Renderer.Ping)
	group.Wait()
	m.latest, m.probed = parts, time.Now()
	return parts
}

// LogParts says which of the other parts were found, and how to add the others.
func (m *Monitor) LogParts(ctx context.Context) {
	for _, part := range slices.Concat(m.Parts(ctx)[1:], []Part{rankerPart(m.parts.Embedder.Unavailable())}) {
		if part.State == Up {
			slog.Info("found " + part.Name)
		} else {
			slog.Warn("no "+part.Name, "state", part.State, "advice", part.Advice)
		}
	}
}

// Status is what the console's status page shows.
type Status struct {
	Version       string                 `json:"version"`
	UptimeSeconds int                    `json:"uptime_seconds"`
	Parts         []Part                 `json:"parts"`
	Engines       []searxng.Health       `json:"engines"`
	Cache         map[string]cache.Stats `json:"cache"`
	Memory        Memory                 `json:"memory"`
	// RecentErrors counts the failed calls of the last hour by code.
	RecentErrors map[fault.Code]int `json:"recent_errors"`
}

// Status gathers it.
func (m *Monitor) Status(ctx context.Context) Status {
	return Status{
		Version: config.Version, UptimeSeconds: int(time.Since(m.started).Seconds()), Parts: slices.Concat(m.Parts(ctx), []Part{m.probeRanker(ctx)}),
		Engines: append([]searxng.Health{}, m.parts.SearXNG.Health()...), Cache: m.parts.Cache.Stats(),
		Memory: m.memory(), RecentErrors: m.parts.Metrics.RecentErrors(),
	}
}
