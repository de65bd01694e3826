package search

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/upstream/searxng"
)

const recordings = "testdata/searxng/"

func recording(t testing.TB, name string) string {
	t.Helper()
	body, err := os.ReadFile(recordings + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(body)
}

// settings is everything that a test may change before its service is made.
type settings struct {
	Config
	client    searxng.Config
	fallback  Fallback
	transport http.RoundTripper
}

func newService(t testing.TB, urls string, changes ...func(*settings)) *Service {
	t.Helper()
	set := settings{Config: config.Defaults[Config](), client: config.Defaults[searxng.Config](), transport: &http.Transport{}}
	set.client.URLs = strings.Split(urls, ",")
	for _, change := range changes {
		change(&set)
	}
	client, err := searxng.New(set.client, set.transport)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return New(set.Config, client, cache.New(config.Defaults[cache.Config](), budget.New(budget.Config{}).CacheRoom(), nil), set.fallback)
}

// standIn is a SearXNG with the recorded /config, which notes the searches that reach it.
type standIn struct {
	URL   string
	mu    sync.Mutex
	asked []url.Values
}

func serve(t testing.TB, handle http.HandlerFunc) *standIn {
	s := &standIn{}
	catalog := recording(t, "config.json")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/config") {
			io.WriteString(w, catalog)
			return
		}
		r.FormValue("q")
		s.mu.Lock()
		s.asked = append(s.asked, r.Form)
		s.mu.Unlock()
		handle(w, r)
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *standIn) requests() []url.Values {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.asked)
}

// canned is a transport that never connects.
type canned func(*http.Request) string

func (c canned) RoundTrip(r *http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(strings.NewReader(c(r)))}, nil
}

func replying(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, body) }
}

type object = map[string]any

func reply(results ...object) string {
	body, _ := json.Marshal(object{"results": append([]object{}, results...)})
	return string(body)
}

func hit(address string, score float64, engine, words string) object {
	return object{"url": address, "title": words, "score": score, "engines": []string{engine}}
}

// paged gives ten results on each of the first pages, each fifth of them on rare.example.
func paged(pages int) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		page := 1
		_, _ = fmt.Sscan(r.FormValue("pageno"), &page)
		var results []object
		for i := 1; i <= 10 && page <= pages; i++ {
			host := "common.example"
			if i%5 == 0 {
				host = "docs.rare.example"
			}
			results = append(results, hit(fmt.Sprintf("https://%s/%d", host, 10*page+i-10), 1/float64(i), "brave", "crab"))
		}
		io.WriteString(w, reply(results...))
	}
}

// attempt runs one query, and gives its outcome and text.
func attempt(t testing.TB, s *Service, req Request) (Search, string) {
	t.Helper()
	resp, err := s.Search(t.Context(), req)
	if err != nil {
		return Search{Error: fault.From(err)}, err.Error()
	}
	return resp.Searches[0], resp.Text()
}

func succeed(t testing.TB, s *Service, req Request) (Search, string) {
	t.Helper()
	found, text := attempt(t, s, req)
	if found.Error != nil {
		t.Fatal(found.Error)
	}
	return found, text
}

func fail(t testing.TB, s *Service, req Request, code fault.Code, phrases ...string) Search {
	t.Helper()
	found, text := attempt(t, s, req)
	if found.Error == nil {
		t.Fatalf("want %s, got:\n%s", code, text)
	}
	testkit.WantFault(t, found.Error, code, phrases...)
	return found
}

func urlsOf(found Search) (urls []string) {
	for _, r := range found.Results {
		urls = append(urls, r.URL)
	}
	return urls
}
