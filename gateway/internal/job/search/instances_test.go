package search

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/upstream/searxng"
)

func answering(status int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
	}
}

func TestFailoverAndBreaker(t *testing.T) {
	elsewhere := serve(t, paged(1))
	for phrase, handle := range map[string]http.HandlerFunc{
		"answered 502":               answering(http.StatusBadGateway),
		"server.limiter":             answering(http.StatusTooManyRequests),
		"answered 403":               answering(http.StatusForbidden),
		"user:password@":             answering(http.StatusUnauthorized),
		"redirects are not followed": answering(http.StatusFound, "Location", elsewhere.URL+"/search?q=crab"),
		"other than search results":  replying("<html><body>Sign in</body></html>"),
		"something other":            replying(`{"results": [{"url": "https://example.org/cut`),
		"PORTHOLE_SEARXNG_MAX_REPLY": replying(strings.Repeat(" ", 1<<20)),
		"broke the connection":       func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		bad, good := serve(t, handle), serve(t, paged(1))
		tuned := func(set *settings) {
			set.client.SlowdownGap, set.client.MaxReply, set.client.BreakerRest = 0, 1<<19, time.Hour
		}
		s := newService(t, bad.URL+","+good.URL, tuned)
		var whenOpened int
		for i := range 6 {
			if succeed(t, s, Request{Query: fmt.Sprint(i)}); i == 2 {
				whenOpened = len(bad.requests())
			}
		}
		if n := len(bad.requests()); n != whenOpened || n < 3 {
			t.Errorf("%s: asked %d times, %d before the breaker opened", phrase, n, whenOpened)
		}
		fail(t, newService(t, bad.URL, tuned), Request{Query: "crab"}, fault.SearchUnavailable, phrase)
	}
	if len(elsewhere.requests()) > 0 {
		t.Error("a redirect was followed")
	}
}

func TestHungInstanceIsPassedOverAndTakenBack(t *testing.T) {
	var hung atomic.Bool
	hung.Store(true)
	flaky := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if hung.Load() {
			<-r.Context().Done()
		}
		io.WriteString(w, reply(hit("https://first.example/", 1, "brave", "crab")))
	})
	s := newService(t, flaky.URL+","+serve(t, paged(1)).URL, func(set *settings) {
		set.client.Timeout, set.client.BreakerFailures, set.client.BreakerRest = 200*time.Millisecond, 1, 10*time.Millisecond
	})
	for _, host := range []string{"common.example", "first.example"} {
		testkit.Eventually(t, host+" shows", func() bool {
			_, text := attempt(t, s, Request{Query: "crab", Fresh: true})
			return strings.Contains(text, host)
		})
		hung.Store(false)
	}
}

func TestRestartedInstanceServesAtOnce(t *testing.T) {
	server := httptest.NewUnstartedServer(paged(1))
	address := server.Listener.Addr().String()
	server.Listener.Close()
	s := newService(t, "http://user:secret@"+address)
	for range 5 {
		if err := fail(t, s, Request{Query: "crab"}, fault.SearchUnavailable, "refuses connections").Error; strings.Contains(err.Message, "secret") {
			t.Fatal(err)
		}
	}
	testkit.WantFault(t, s.client.Ping(t.Context()), fault.SearchUnavailable)
	var err error
	if server.Listener, err = net.Listen("tcp", address); err != nil {
		t.Fatal(err)
	}
	server.Start()
	defer server.Close()
	// This one has no /config either.
	_, text := succeed(t, s, Request{Query: "crab", Engines: []string{"Brave"}})
	testkit.WantText(t, text, "common.example/1", "names were not checked")
}

func TestBasicAuthAndPrefix(t *testing.T) {
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ann" || password != "p@ss,word" || r.URL.Path != "/tools/searx/search" || strings.HasPrefix(r.UserAgent(), "Go-") {
			w.WriteHeader(http.StatusUnauthorized)
		}
		paged(1)(w, r)
	})
	for _, path := range []string{"/tools/searx", "/tools/searx/", "/tools/searx/search?q=pasted"} {
		succeed(t, newService(t, strings.Replace(upstream.URL, "//", "//ann:p%40ss%2Cword@", 1)+path), Request{Query: "crab"})
	}
}

func TestJSONOff(t *testing.T) {
	page := recording(t, "html-general.html")
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("format") == "json" {
			w.WriteHeader(http.StatusForbidden)
		}
		io.WriteString(w, page)
	})
	s := newService(t, upstream.URL)
	for _, query := range []string{"tide pools", "rock pools"} {
		_, text := succeed(t, s, Request{Query: query})
		testkit.WantText(t, text, "Tide pools: a field guide")
	}
	if n := len(upstream.requests()); n != 3 {
		t.Errorf("%d requests: the refusal should be remembered", n)
	}
	d := s.client.Diagnose(t.Context(), searxng.Query{Text: "crab"})[0]
	if d.JSON || d.Error != nil {
		t.Errorf("got %+v", d)
	}
	testkit.WantText(t, strings.Join(d.Advice, " "), "search.formats")
}

func TestRetryAfter(t *testing.T) {
	limited := serve(t, answering(http.StatusTooManyRequests, "Retry-After", "120"))
	s := newService(t, limited.URL)
	for range 3 {
		if err := fail(t, s, Request{Query: "crab"}, fault.SearchUnavailable).Error; err.RetryAfter < 60 {
			t.Errorf("retry after %d s", err.RetryAfter)
		}
	}
	if n := len(limited.requests()); n != 1 {
		t.Errorf("asked %d times during the pause", n)
	}
}

func TestSuggest(t *testing.T) {
	for _, name := range []string{"autocomplete-opensearch.json", "autocomplete-xhr.json"} {
		s := newService(t, serve(t, answering(http.StatusInternalServerError)).URL+","+serve(t, replying(recording(t, name))).URL)
		resp, err := s.Suggest(t.Context(), SuggestRequest{Query: "tide poo"})
		if err != nil {
			t.Fatal(err)
		}
		testkit.WantText(t, resp.Text(), ">\ntide pools\ntide pool ecology\ntide pools for kids\n</")
	}
	resp, err := newService(t, serve(t, replying(recording(t, "autocomplete-none.json"))).URL).Suggest(t.Context(), SuggestRequest{Query: "x"})
	if err != nil {
		t.Fatal(err)
	}
	testkit.WantText(t, resp.Text(), "No completions")
}

func TestEngines(t *testing.T) {
	small := httptest.NewServer(replying(`{"engines": [{"name": "brave", "categories": ["general"], "enabled": true}, {"name": "own", "categories": ["lab"], "enabled": true}]}`))
	defer small.Close()
	full := serve(t, replying(recording(t, "partial-failure.json")))
	down := "http://" + testkit.FreeAddress(t)
	s := newService(t, full.URL+","+small.URL+","+down)
	succeed(t, s, Request{Query: "crab"})
	list := func(category string) *EnginesResponse {
		resp, err := s.Engines(t.Context(), EnginesRequest{Category: category})
		if err != nil {
			t.Fatal(err)
		}
		return resp
	}
	testkit.WantText(t, list("").Text(),
		"general: google cse [TP], duckduckgo [TP], brave [TP], wikipedia, wikidata; 1 more\n", "Other categories: web, radio,", "\nlab: own\n",
		"brave: answered 0 of 1, last failed: too many requests", "duckduckgo: answered 1 of 1, ", down+" refuses connections", "On every instance: brave")
	testkit.WantText(t, list("Web").Text(), "Only when named in engines: mojeek [TP]")
	testkit.WantFault(t, list("imgaes").Failure(), fault.InvalidArgument, "The closest are: images")
	// Only the second instance has this engine.
	fail(t, s, Request{Query: "crab", Engines: []string{"own"}}, fault.InvalidArgument, "Another instance may differ, but "+small.URL)
}
