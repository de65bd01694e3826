package health

import (
	"context"

	"porthole/internal/base/metrics"
)

// Samples are the parts' own counts, for /metrics.
func (m *Monitor) Samples() []metrics.Sample {
	var samples []metrics.Sample
	add := func(name, help, label, labelValue string, value float64) {
		samples = append(samples, metrics.Sample{Name: "porthole_" + name, Help: help, Label: label, LabelValue: labelValue, Value: value})
	}
	add("calls_in_flight", "Calls under way.", "", "", float64(m.parts.InFlight()))
	memory := m.memory()
	add("memory_limit_bytes", "The ceiling for the gateway and its child processes.", "", "", float64(memory.LimitBytes))
	for _, pool := range memory.Pools {
		add("memory_pool_size_bytes", "A pool's part of that ceiling.", "pool", pool.Name, float64(pool.SizeBytes))
		add("memory_pool_held_bytes", "What work under way has declared of it.", "pool", pool.Name, float64(pool.HeldBytes))
		add("memory_pool_waiting", "Requests that wait for room in it.", "pool", pool.Name, float64(pool.Waiting))
	}
	for _, part := range m.Parts(context.Background()) {
		if part.State != Off {
			add("part_up", "Whether a part that is set up answers.", "part", part.Name, map[State]float64{Up: 1}[part.State])
		}
	}
	for kind, stats := range m.parts.Cache.Stats() {
		add("cache_hits_total", "Look-ups that the cache answered.", "kind", kind, float64(stats.Hits))
		add("cache_misses_total", "Look-ups that it did not.", "kind", kind, float64(stats.Misses))
	}
	for name, e := range m.engines() {
		add("engine_searches_total", "Searches in which an engine was asked.", "engine", name, e.searches)
		add("engine_failures_total", "Searches in which it failed.", "engine", name, e.failures)
		add("engine_latency_seconds", "Its median time lately, at the slowest instance.", "engine", name, e.latency)
	}
	browser := m.parts.Renderer.Stats()
	add("renders_total", "Pages sent to the browser.", "outcome", "ok", float64(browser.Rendered))
	add("renders_total", "Pages sent to the browser.", "outcome", "failed", float64(browser.Failed))
	add("renderer_starts_total", "Starts of a browser, or connections to one.", "", "", float64(browser.Starts))
	add("renderer_pages", "Pages in or waiting for the browser.", "state", "open", float64(browser.Open))
	add("renderer_pages", "Pages in or waiting for the browser.", "state", "waiting", float64(browser.Waiting))
	return samples
}

type engineTotals struct{ searches, failures, latency float64 }

// engines joins each engine's figures across instances.
func (m *Monitor) engines() map[string]engineTotals {
	totals := map[string]engineTotals{}
	for _, h := range m.parts.SearXNG.Health() {
		t := totals[h.Engine]
		totals[h.Engine] = engineTotals{t.searches + float64(h.Searches), t.failures + float64(h.Failures), max(t.latency, float64(h.LatencyMS)/1000)}
	}
	return totals
}
