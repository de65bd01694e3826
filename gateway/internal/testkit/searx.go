package testkit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"
)

// StubResult is what a stub engine finds.
type StubResult struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Content string `json:"content"`
}

// StubEngine is a search engine on loopback. Its atomic fields may change while it runs.
type StubEngine struct {
	Name     string        // in lower case, without "_"
	Category string        // general unless set
	Disabled bool          // runs only when named
	Timeout  time.Duration // searx's limit for it; 3 s unless set
	// Results answers a query. Unless set, each page has ten results of this engine's own.
	Results func(query string, page int) []StubResult

	Delay  atomic.Int64 // a time.Duration
	Status atomic.Int64 // sent instead of results, unless zero
	Asked  atomic.Int64
}

func (e *StubEngine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.Asked.Add(1)
	select {
	case <-time.After(time.Duration(e.Delay.Load())):
	case <-r.Context().Done():
		return
	}
	if status := e.Status.Load(); status != 0 {
		w.WriteHeader(int(status))
		return
	}
	find := e.Results
	if find == nil {
		find = e.ownResults
	}
	page, _ := strconv.Atoi(r.FormValue("page"))
	results := append([]StubResult{}, find(r.FormValue("q"), page)...)
	_ = json.NewEncoder(w).Encode(map[string]any{"results": results}) // searx may have stopped waiting
}

func (e *StubEngine) ownResults(query string, page int) (results []StubResult) {
	for n := 10*page - 9; n <= 10*page; n++ {
		results = append(results, StubResult{
			URL: fmt.Sprintf("https://%s.example/%d", e.Name, n), Title: fmt.Sprintf("Result %d of %s", n, e.Name), Content: "About " + query,
		})
	}
	return results
}

// Searx starts Debian's searx with only these engines, and returns its URL.
// It has no outside host to contact.
func Searx(t testing.TB, engines ...*StubEngine) string {
	t.Helper()
	Program(t, "searx-run")
	address := FreeAddress(t)
	cmd, stop, err := SearxCommand(t.TempDir(), address, engines)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	Start(t, cmd, address)
	return "http://" + address
}

// SearxCommand serves the engines until stop is called, and prepares a searx
// that uses them, with its settings in dir.
func SearxCommand(dir, address string, engines []*StubEngine) (cmd *exec.Cmd, stop func(), err error) {
	type object = map[string]any
	mux := http.NewServeMux()
	stubs := httptest.NewServer(mux)
	var entries []object
	for i, e := range engines {
		mux.Handle(fmt.Sprintf("/%d", i), e)
		entries = append(entries, object{
			"name": e.Name, "shortcut": fmt.Sprint("s", i), "categories": cmp.Or(e.Category, "general"), "disabled": e.Disabled,
			"timeout": cmp.Or(e.Timeout, 3*time.Second).Seconds(), "engine": "json_engine", "enable_http": true, "paging": true,
			"search_url":    fmt.Sprintf("%s/%d?q={query}&page={pageno}", stubs.URL, i),
			"results_query": "results", "url_query": "url", "title_query": "title", "content_query": "content",
		})
	}
	host, port, _ := net.SplitHostPort(address)
	const shared = "/usr/share/python3-searx/"
	settings, _ := json.Marshal(object{ // JSON is YAML too, and these values always encode
		"engines":  entries,
		"general":  object{"debug": false, "instance_name": "test"},
		"search":   object{"safe_search": 0, "autocomplete": "", "default_lang": "", "ban_time_on_fail": 0, "max_ban_time_on_fail": 0},
		"server":   object{"port": json.Number(port), "bind_address": host, "secret_key": "test", "base_url": false, "http_protocol_version": "1.1"},
		"ui":       object{"static_path": shared + "static", "templates_path": shared + "templates", "default_theme": "simple", "default_locale": ""},
		"outgoing": object{"request_timeout": 3},
		"locales":  object{"en": "English"},

		"doi_resolvers": object{"none": "https://doi.example.org/"}, "default_doi_resolver": "none",
	})
	path := filepath.Join(dir, "settings.yml")
	if err := os.WriteFile(path, settings, 0o600); err != nil {
		stubs.Close()
		return nil, nil, err
	}
	cmd = exec.Command("searx-run")
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "SEARX_SETTINGS_PATH=" + path}
	return cmd, stubs.Close, nil
}
