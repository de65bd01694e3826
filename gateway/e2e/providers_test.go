package e2e

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"porthole/internal/testkit"
)

// outside is all that a gateway can reach but its SearXNG, behind a proxy that notes each host asked for.
type outside struct {
	mu    sync.Mutex
	hosts []string
}

// outside serves each host's one answer, and refuses the gateway everywhere else.
func (w *world) outside(answers map[string]string) *outside {
	o := new(outside)
	internet := testkit.Internet(w.t, http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if answers[r.Host] == "" {
			rw.WriteHeader(http.StatusForbidden)
		}
		io.WriteString(rw, answers[r.Host])
	}))
	proxy := httptest.NewServer(http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		o.mu.Lock()
		o.hosts = append(o.hosts, r.URL.Hostname())
		o.mu.Unlock()
		far, err := net.Dial("tcp", strings.TrimPrefix(internet.Proxy, "http://"))
		if err != nil {
			return
		}
		defer far.Close()
		near, _, _ := http.NewResponseController(rw).Hijack()
		defer near.Close()
		go func() { r.Body = http.NoBody; _ = r.Write(far); io.Copy(far, near); far.Close() }()
		io.Copy(near, far)
	}))
	w.t.Cleanup(proxy.Close)
	w.env = append(w.env, "HTTPS_PROXY="+proxy.URL, "PORTHOLE_PROXY_RESOLVES=true", "PORTHOLE_CA_FILE="+internet.CAFile)
	return o
}

func (o *outside) wantHosts(t *testing.T, want ...string) {
	t.Helper()
	o.mu.Lock()
	defer o.mu.Unlock()
	if got := slices.Compact(slices.Sorted(slices.Values(o.hosts))); !slices.Equal(got, want) {
		t.Errorf("the gateway contacted %v, want %v", got, want)
	}
}

func TestNoThirdPartyByDefault(t *testing.T) {
	w := newWorld(t)
	o := w.outside(map[string]string{"thin.public.example": `<!doctype html><title>App</title><p>Loading</p><div id="root"></div><script src="/app.js"></script>`})
	g := w.serve()
	g.call("POST", "/v1/search", `{"query": "lighthouse"}`).want(t, 200, "Gullrock")
	g.call("POST", "/v1/search", `{"query": "outage"}`).want(t, 502, "engines_failed")
	g.call("POST", "/v1/research", `{"query": "when was the lamp first lit"}`).want(t, 200, "1874")
	g.call("POST", "/v1/fetch", `{"urls": ["https://walled.public.example/", "https://thin.public.example/", "`+w.site.URL+`/article"], "query": "lamp", "mode": "llm"}`).want(t, 200, "blocked", "1874")
	g.call("GET", "/readyz", "").want(t, 200)
	o.wantHosts(t, "thin.public.example", "walled.public.example")
}

func TestHostedProviders(t *testing.T) {
	const key = "k3y-that-must-not-leak"
	w := newWorld(t, "PORTHOLE_LOG_LEVEL=debug", "PORTHOLE_LLM_URL=https://llm.public.example", "PORTHOLE_LLM_MODEL=small")
	for _, name := range []string{"EXA", "TAVILY", "FIRECRAWL", "OLOSTEP"} {
		w.env = append(w.env, name+"_API_KEY="+key, name+"_BASE_URL=https://"+strings.ToLower(name)+".public.example")
	}
	// Exa and Firecrawl refuse, so each one's successor answers.
	o := w.outside(map[string]string{
		"tavily.public.example":  `{"results": [{"title": "Tide tables", "url": "https://tides.public.example/", "content": "Tides"}]}`,
		"olostep.public.example": `{"result": {"markdown_content": "Behind the wall, the ferry leaves at nine.", "page_metadata": {"status_code": 200}}}`,
		"llm.public.example":     `{"choices": [{"message": {"content": "In the year 1874."}}]}`,
		"tides.public.example":   article("Tide tables", "The lamp on the tide gauge was first lit in 1901."),
	})
	g := w.serve()

	w.site.HandleFunc("/walled", func(rw http.ResponseWriter, _ *http.Request) { rw.WriteHeader(http.StatusForbidden) })
	for _, address := range []string{w.site.URL + "/walled", "https://ann:pw@walled.public.example/", "https://walled.public.example/?token=1"} {
		g.call("POST", "/v1/fetch", `{"url": "`+address+`"}`).want(t, 502, "blocked")
	}
	o.wantHosts(t, "walled.public.example")

	g.call("POST", "/v1/fetch", `{"url": "https://walled.public.example/"}`).want(t, 200, "the ferry leaves at nine", `"extractor":"olostep"`)
	g.call("POST", "/v1/search", `{"query": "outage"}`).want(t, 200, "Tide tables", "tavily")
	g.call("POST", "/v1/research", `{"query": "when was the lamp first lit"}`).want(t, 200, "1874", "1901")
	g.call("POST", "/v1/fetch", `{"url": "`+w.site.URL+`/article", "query": "lamp first lit", "mode": "llm"}`).want(t, 200, "In the year 1874.", "small")
	if strings.Contains(g.log.String(), key) {
		t.Errorf("the key is in the log:\n%s", g.log)
	}
}
