package searxng

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

const (
	ms    = time.Millisecond
	hangs = time.Hour
)

// model is a SearXNG in fake time: it answers when its slowest engine has, or at the longest of their timeouts.
type model struct {
	mu         sync.Mutex
	delays     map[string]time.Duration
	timeouts   map[string]time.Duration // 3 s unless set
	limited    string                   // the engine that answers 429
	pauseUntil time.Time
	asked      map[string]int // by query and engine
	starts     []time.Time
	busy, peak int
}

func (m *model) set(engine string, delay time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.delays[engine] = delay
}

func (m *model) timeout(engine string) time.Duration { return cmp.Or(m.timeouts[engine], usualTimeout) }

func (m *model) RoundTrip(r *http.Request) (*http.Response, error) {
	resp := &http.Response{StatusCode: http.StatusOK, Header: http.Header{}}
	m.mu.Lock()
	body, wait := m.reply(r, resp)
	m.busy++
	m.peak = max(m.peak, m.busy)
	m.mu.Unlock()
	select {
	case <-time.After(wait):
	case <-r.Context().Done():
	}
	m.mu.Lock()
	m.busy--
	m.mu.Unlock()
	encoded, _ := json.Marshal(body)
	resp.Body = io.NopCloser(strings.NewReader(string(encoded)))
	return resp, r.Context().Err()
}

func (m *model) reply(r *http.Request, resp *http.Response) (body map[string][]any, wait time.Duration) {
	body = map[string][]any{"results": {}}
	if r.URL.Path == "/config" {
		for name := range m.delays {
			body["engines"] = append(body["engines"], object{"name": name, "categories": []string{"general"}, "enabled": true, "paging": true, "timeout": m.timeout(name).Seconds()})
		}
		return body, 0
	}
	m.starts = append(m.starts, time.Now())
	if pause := time.Until(m.pauseUntil); pause > 0 {
		resp.StatusCode = http.StatusServiceUnavailable
		resp.Header.Set("Retry-After", fmt.Sprint(pause.Seconds()))
		return nil, 0
	}
	names := slices.Collect(maps.Keys(m.delays))
	if named := r.FormValue("engines"); named != "" {
		names = strings.Split(named, ",")
	}
	var limit time.Duration
	for _, name := range names {
		limit = max(limit, m.timeout(name))
	}
	for _, name := range names {
		delay := m.delays[name]
		m.asked[r.FormValue("q")+" "+name]++
		wait = max(wait, min(delay, limit))
		switch {
		case delay > limit:
			body["unresponsive_engines"] = append(body["unresponsive_engines"], []string{name, "timeout"})
		case name == m.limited:
			body["unresponsive_engines"] = append(body["unresponsive_engines"], []string{name, "too many requests"})
		default:
			body["results"] = append(body["results"], object{"url": "https://example.org/" + name, "engines": []string{name}})
			resp.Header.Add("Server-Timing", fmt.Sprintf("total_0_%s;dur=%d", name, delay.Milliseconds()))
		}
	}
	return body, wait
}

type scene struct {
	*testing.T
	*model
	client   *Client
	searches int
}

func inFakeTime(t *testing.T, delays map[string]time.Duration, play func(*scene)) {
	synctest.Test(t, func(t *testing.T) {
		m := &model{delays: delays, asked: map[string]int{}}
		cfg := config.Defaults[Config]()
		cfg.URLs = []string{"http://searxng.test"}
		client, err := New(cfg, m)
		if err != nil {
			t.Fatal(err)
		}
		play(&scene{T: t, model: m, client: client})
		client.Close()
		synctest.Wait()
		for what, n := range m.asked {
			if n > 1 {
				t.Errorf("%s: asked %d times", what, n)
			}
		}
	})
}

// search gives the time of the next search and the engines in its results.
func (s *scene) search() (time.Duration, string) {
	s.Helper()
	s.searches++
	began := time.Now()
	page, err := s.client.Search(s.Context(), Query{Text: fmt.Sprint("query ", s.searches)})
	if err != nil {
		return time.Since(began), err.Error()
	}
	var engines []string
	for _, hit := range page.Hits {
		engines = append(engines, hit.Engines...)
	}
	if len(engines)+len(page.Unresponsive) != len(s.delays) {
		s.Errorf("search %d does not account for every engine: %v, %v", s.searches, engines, page.Unresponsive)
	}
	slices.Sort(engines)
	return time.Since(began), strings.Join(engines, " ")
}

func (s *scene) expect(times int, within time.Duration, engines string) {
	s.Helper()
	for range times {
		if took, got := s.search(); took > within || got != engines {
			s.Fatalf("search %d took %s and has %q; want %s and %q", s.searches, took, got, within, engines)
		}
	}
}

func (s *scene) skip(times int) {
	for range times {
		s.search()
	}
}

func TestHealthyEnginesShareOneRequest(t *testing.T) {
	for _, delays := range []map[string]time.Duration{
		{"a": 150 * ms, "b": 450 * ms, "c": 1100 * ms},
		{"a": 1500 * ms, "b": 2000 * ms, "c": 2500 * ms}, // a slow line
	} {
		inFakeTime(t, delays, func(s *scene) {
			s.expect(20, delays["c"], "a b c")
			if len(s.starts) != 20 {
				s.Errorf("%d requests", len(s.starts))
			}
		})
	}
}

func TestSlowEngineHoldsOneSearch(t *testing.T) {
	for _, delay := range []time.Duration{hangs, 2500 * ms} {
		inFakeTime(t, map[string]time.Duration{"a": 150 * ms, "b": 450 * ms, "c": delay}, func(s *scene) {
			s.skip(1)
			s.expect(30, 450*ms+grace, "a b")
			if s.peak > 2 {
				s.Errorf("%d requests at once: probes pile up", s.peak)
			}
			// Recovered, it is still the slowest, and must be waited for again.
			s.set("c", 700*ms)
			s.skip(9)
			s.expect(judgedOutcomes, 700*ms, "a b c")
			before := len(s.starts)
			if s.expect(1, 700*ms, "a b c"); len(s.starts) != before+1 {
				s.Error("it has not rejoined the others")
			}
		})
	}
}

func TestEngineThatStartsToHang(t *testing.T) {
	inFakeTime(t, map[string]time.Duration{"a": 150 * ms, "b": 450 * ms, "c": 300 * ms}, func(s *scene) {
		s.skip(5)
		s.set("c", hangs)
		s.expect(1, usualTimeout, "a b")
		s.expect(5, 2*300*ms+jitterMS*ms, "a b")
		s.expect(5, 450*ms+grace, "a b")
	})
}

func TestFlappingEngineHoldsOneSearchAndLosesNoResult(t *testing.T) {
	inFakeTime(t, map[string]time.Duration{"a": 150 * ms, "b": 400 * ms}, func(s *scene) {
		s.skip(2)
		for within := usualTimeout; s.searches < 30; within = time.Second {
			s.set("b", hangs)
			s.expect(1, within, "a")
			s.set("b", 400*ms)
			s.expect(3, 400*ms, "a b")
		}
	})
}

func TestSlowEngineIsAwaitedWhenNothingElseAnswers(t *testing.T) {
	inFakeTime(t, map[string]time.Duration{"a": 150 * ms, "b": 2500 * ms}, func(s *scene) {
		s.skip(2) // leaves a probe in flight
		s.limited = "a"
		s.expect(3, usualTimeout, "b")
	})
}

func TestEngineKeepsTheDeadlineThatItNeeds(t *testing.T) {
	inFakeTime(t, map[string]time.Duration{"a": 150 * ms, "b": 10 * time.Second}, func(s *scene) {
		s.timeouts = map[string]time.Duration{"a": 30 * time.Second}
		s.expect(5, 10*time.Second, "a b")
	})
}

func TestOutageOfAllEnginesEndsAtOnce(t *testing.T) {
	inFakeTime(t, map[string]time.Duration{"a": hangs, "b": hangs}, func(s *scene) {
		for range 3 {
			_, got := s.search()
			testkit.WantText(s, got, "engines_failed", "a (timeout), b (timeout)")
		}
		s.set("a", 150*ms)
		s.set("b", 450*ms)
		s.expect(15, 450*ms, "a b")
	})
}

func (s *scene) burst(ctx context.Context, n int) (errs []error) {
	errs = make([]error, n)
	var group sync.WaitGroup
	for i := range n {
		s.searches++
		query := Query{Text: fmt.Sprint("query ", s.searches)}
		group.Go(func() { _, errs[i] = s.client.Search(ctx, query) })
	}
	group.Wait()
	return slices.DeleteFunc(errs, func(err error) bool { return err == nil })
}

func TestBurstIsCappedAndSlowsDownAfter429(t *testing.T) {
	inFakeTime(t, map[string]time.Duration{"a": 100 * ms, "b": 100 * ms}, func(s *scene) {
		cfg := s.client.cfg
		s.limited = "b"
		if errs := s.burst(s.Context(), 20); len(errs) > 0 || s.peak != cfg.Concurrency {
			s.Fatalf("%d at once; %v", s.peak, errs)
		}
		for i := cfg.Concurrency; i < len(s.starts); i++ {
			if gap := s.starts[i].Sub(s.starts[i-1]); gap < cfg.SlowdownGap {
				s.Errorf("search %d came after %s", i, gap)
			}
		}
		s.limited = ""
		time.Sleep(cfg.SlowdownTime + time.Second)
		s.expect(5, 100*ms, "a b")
	})
}

func TestOverloadIsRefusedAndLeavesNothingHeld(t *testing.T) {
	inFakeTime(t, map[string]time.Duration{"a": time.Second}, func(s *scene) {
		s.skip(1)
		ctx, cancel := context.WithTimeout(s.Context(), 500*ms)
		defer cancel()
		cfg := s.client.cfg
		busy := slices.DeleteFunc(s.burst(ctx, cfg.Concurrency+cfg.Queue+7), func(err error) bool { return fault.Is(err, fault.Timeout) })
		if len(busy) != 7 {
			s.Fatalf("got %v", busy)
		}
		testkit.WantFault(s, busy[0], fault.Busy)
		time.Sleep(500 * ms)
		s.expect(1, time.Second, "a")
	})
}

func TestShortRetryAfterIsWaitedOut(t *testing.T) {
	inFakeTime(t, map[string]time.Duration{"a": 100 * ms}, func(s *scene) {
		s.pauseUntil = time.Now().Add(2 * time.Second)
		// Several at once must not open the breaker for longer than the pause.
		if errs := s.burst(s.Context(), 20); len(errs) > 0 {
			s.Fatal(errs)
		}
	})
}
