package app

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"porthole/internal/access"
	"porthole/internal/access/token"
	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/door/mcp"
	"porthole/internal/job/search"
	"porthole/internal/testkit"
	"porthole/internal/tool"
	"porthole/internal/upstream/searxng"
)

// recorder is a SearXNG that notes in whose name each search stands in the budget's queues.
type recorder struct{ tokens chan string }

func (w recorder) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Path == "/search" {
		w.tokens <- budget.Token(r.Context())
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"results": []}`))}, nil
}

// recordingGateway is a gateway whose only job is search, with the administrator's token and ada's.
func recordingGateway(t *testing.T) (a *App, w recorder, secrets map[string]string) {
	s := config.Defaults[Settings]()
	s.DataDir, s.Token.Admin, s.Render.Renderer.Off, s.Budget.Memory = t.TempDir(), "sesame", true, 1_000_000_000
	s.SearXNG.URLs, s.Search.Lifetime = []string{"http://" + testkit.FreeAddress(t)}, 0
	a, err := New(&s)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	ada, err := token.NewStore(s.Token, s.DataDir).Add(token.Record{Name: "ada"})
	if err != nil {
		t.Fatal(err)
	}
	w = recorder{make(chan string, 1)}
	client, _ := searxng.New(s.SearXNG, w)
	t.Cleanup(client.Close)
	a.Tools = tool.NewBox(tool.NewGate(s.Calls, a.budget, a.limiter), tool.Jobs{Search: search.New(s.Search, client, a.stages.Cache, nil)})
	return a, w, map[string]string{"ada": ada, "admin": s.Token.Admin}
}

func (w recorder) want(t *testing.T, name, door, answer string) {
	t.Helper()
	select {
	case got := <-w.tokens:
		if got != name {
			t.Errorf("%s: %s searched as %q", door, name, got)
		}
	default:
		t.Errorf("%s: no search: %s", door, answer)
	}
}

func request(method, path, body, secret string) *http.Request {
	r := httptest.NewRequest(method, "http://localhost"+path, strings.NewReader(strings.Replace(body, "SECRET", secret, 1)))
	r.Header.Set("Content-Type", "application/json")
	if !strings.Contains(body, "SECRET") {
		r.Header.Set("Authorization", "Bearer "+secret)
	}
	return r
}

const callSearch = `{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "tides"}, "_meta": {"progressToken": 1}}}`

func TestEveryHTTPDoorCallsInItsTokensName(t *testing.T) {
	a, w, secrets := recordingGateway(t)
	handler := a.Server().Handler()
	const query = `{"query": "tides"}`
	for _, c := range []struct{ path, body, accept string }{
		{"/mcp", callSearch, "application/json"},
		{"/mcp", callSearch, "text/event-stream"},
		{"/v1/search", query, ""},
		{"/v1/search", query, "application/x-ndjson"},
		{"/tavily/search", query, ""},
		{"/tavily/search", `{"query": "tides", "api_key": "SECRET"}`, ""},
		{"/firecrawl/v2/search", query, ""},
		{"/openwebui/search", query, ""},
		{"/searxng/search?q=tides&format=json", "", ""},
	} {
		for name, secret := range secrets {
			r, answer := request(http.MethodPost, c.path, c.body, secret), httptest.NewRecorder()
			r.Header.Set("Accept", c.accept)
			handler.ServeHTTP(answer, r)
			w.want(t, name, c.path, answer.Body.String())
		}
	}
}

func TestStdioCallsInItsUsersName(t *testing.T) {
	a, w, _ := recordingGateway(t)
	const initialize = `{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}`
	var out bytes.Buffer
	err := mcp.New(mcp.Config{}, a.Tools.All()).ServeStdio(access.With(t.Context(), access.Admin), strings.NewReader(initialize+"\n"+callSearch+"\n"), &out, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	w.want(t, "admin", "stdio", out.String())
}

// watched notes what the budget holds while a request is read, or its answer written.
type watched struct {
	*httptest.ResponseRecorder
	body io.Reader
	note func()
}

func (w watched) Read(data []byte) (int, error) {
	w.note()
	return w.body.Read(data)
}

func (w watched) Write(data []byte) (int, error) {
	w.note()
	return w.ResponseRecorder.Write(data)
}

func TestEveryDoorCountsALargeBodyUntilItHasAnswered(t *testing.T) {
	a, _, secrets := recordingGateway(t)
	handler := a.Server().Handler()
	held := func() int64 { return testkit.Held(a.budget) }
	body := `{"texts": ["` + strings.Repeat("a", 500_000) + `"]}`
	for _, path := range []string{"/mcp", "/v1/search", "/tavily/search", "/firecrawl/v2/search", "/openwebui/search", "/searxng/search", "/console/api/markdown"} {
		var last int64
		handler.ServeHTTP(watched{ResponseRecorder: httptest.NewRecorder(), note: func() { last = held() }}, request(http.MethodPost, path, body, secrets["ada"]))
		if last < int64(len(body)) || held() != 0 {
			t.Errorf("%s: %d bytes were held while it answered, and %d after", path, last, held())
		}
	}

	var most int64
	unsigned := watched{httptest.NewRecorder(), strings.NewReader(body), func() { most = max(most, held()) }}
	handler.ServeHTTP(unsigned, httptest.NewRequest(http.MethodPost, "http://localhost/tavily/search", unsigned))
	if unsigned.Code != http.StatusUnauthorized || most < int64(len(body)) || held() != 0 {
		t.Errorf("a body searched for its token: status %d, %d bytes held, and %d after", unsigned.Code, most, held())
	}
}

func TestTheOperatorSeesTheBudget(t *testing.T) {
	a, _, secrets := recordingGateway(t)
	for path, phrases := range map[string][]string{
		"/metrics":   {"porthole_memory_limit_bytes 1e+09", `porthole_memory_pool_size_bytes{pool="work"} `, `porthole_memory_pool_held_bytes{pool="work"} 0`, `porthole_memory_pool_waiting{pool="work"} 0`},
		"/v1/status": {`"memory":{"limit_bytes":1000000000,"pools":[{"name":"answers","size_bytes":`},
	} {
		answer := httptest.NewRecorder()
		a.Server().Handler().ServeHTTP(answer, request(http.MethodGet, path, "", secrets["admin"]))
		testkit.WantText(t, answer.Body.String(), phrases...)
	}
}
