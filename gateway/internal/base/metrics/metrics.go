// Package metrics counts calls for Prometheus and for the status page.
package metrics

import (
	"cmp"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"porthole/internal/base/fault"
)

// Call is a finished call.
type Call struct {
	Tool string
	// Token is the name of the caller's token, and Client its IP address.
	Token, Client string
	// Addresses are the pages that the call named. Only the audit log may keep them.
	Addresses []string
	Took      time.Duration
	// Code is empty for a call that succeeded.
	Code   fault.Code
	Cached bool
}

// Recorder is safe for concurrent use.
type Recorder struct {
	registry *prometheus.Registry
	calls    *prometheus.CounterVec
	errors   *prometheus.CounterVec
	latency  *prometheus.HistogramVec

	mu     sync.Mutex
	recent [recentMinutes]minute
}

const recentMinutes = 60

type minute struct {
	number int64 // since 1970
	errors map[fault.Code]int
}

// New makes a recorder.
func New() *Recorder {
	r := &Recorder{
		registry: prometheus.NewRegistry(),
		calls:    prometheus.NewCounterVec(prometheus.CounterOpts{Name: "porthole_calls_total", Help: "Calls by tool and token."}, []string{"tool", "token"}),
		errors:   prometheus.NewCounterVec(prometheus.CounterOpts{Name: "porthole_errors_total", Help: "Calls in which nothing succeeded, by error code."}, []string{"tool", "code"}),
		latency: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "porthole_call_duration_seconds", Help: "Time to answer a call.", Buckets: []float64{.001, .005, .025, .1, .25, .5, 1, 2, 4, 8, 16, 32, 64},
		}, []string{"tool"}),
	}
	r.registry.MustRegister(r.calls, r.errors, r.latency)
	return r
}

// Observe counts a call.
func (r *Recorder) Observe(c Call) {
	r.calls.WithLabelValues(c.Tool, cmp.Or(c.Token, "none")).Inc()
	r.latency.WithLabelValues(c.Tool).Observe(c.Took.Seconds())
	if c.Code == "" {
		return
	}
	r.errors.WithLabelValues(c.Tool, string(c.Code)).Inc()
	now := time.Now().Unix() / 60
	r.mu.Lock()
	defer r.mu.Unlock()
	m := &r.recent[now%recentMinutes]
	if m.number != now {
		*m = minute{now, map[fault.Code]int{}}
	}
	m.errors[c.Code]++
}

// RecentErrors counts the failed calls of the last hour by code.
func (r *Recorder) RecentErrors() map[fault.Code]int {
	now, counts := time.Now().Unix()/60, map[fault.Code]int{}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, m := range r.recent {
		if now-m.number < recentMinutes {
			for code, n := range m.errors {
				counts[code] += n
			}
		}
	}
	return counts
}

// Sample is one value of a part that keeps its own counts. A name that ends in
// "_total" is a counter, any other a gauge. Label may be empty.
type Sample struct {
	Name, Help        string
	Label, LabelValue string
	Value             float64
}

// Handler serves the calls' metrics, the process's, and what read returns at each scrape.
func (r *Recorder) Handler(read func() []Sample) http.Handler {
	rest := prometheus.NewRegistry()
	rest.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), sampler(read))
	return promhttp.HandlerFor(prometheus.Gatherers{r.registry, rest}, promhttp.HandlerOpts{})
}

type sampler func() []Sample

// Describe names nothing, which lets the samples vary between scrapes.
func (sampler) Describe(chan<- *prometheus.Desc) {}

func (read sampler) Collect(out chan<- prometheus.Metric) {
	for _, s := range read() {
		kind := prometheus.GaugeValue
		if strings.HasSuffix(s.Name, "_total") {
			kind = prometheus.CounterValue
		}
		labels := prometheus.Labels{}
		if s.Label != "" {
			labels[s.Label] = s.LabelValue
		}
		if metric, err := prometheus.NewConstMetric(prometheus.NewDesc(s.Name, s.Help, nil, labels), kind, s.Value); err == nil {
			out <- metric
		}
	}
}
