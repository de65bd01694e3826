package render

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/render/browser"
	"porthole/internal/testkit"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// prose is enough text for a page to count as drawn.
var prose = strings.Repeat("The harbour light turns once a minute. ", 30)

// web serves the same pages as any public site, and as one allowed private site.
type web struct {
	*http.ServeMux
	private string
	route   egress.Config
}

func newWeb(t *testing.T) *web {
	t.Helper()
	w := &web{ServeMux: http.NewServeMux()}
	private := httptest.NewServer(w)
	t.Cleanup(func() { private.CloseClientConnections(); private.Close() })
	w.private, w.route = private.Listener.Addr().String(), testkit.Internet(t, w)
	w.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	w.HandleFunc("/redirect", func(rw http.ResponseWriter, r *http.Request) {
		http.Redirect(rw, r, r.FormValue("to"), http.StatusFound)
	})
	w.HandleFunc("/text", func(rw http.ResponseWriter, r *http.Request) {
		wait, _ := time.ParseDuration(r.FormValue("after"))
		time.Sleep(wait)
		rw.Header().Set("Access-Control-Allow-Origin", "*")
		io.WriteString(rw, r.FormValue("say")+" "+prose)
	})
	return w
}

// page serves HTML whose scripts can call draw(text) and get(query), and read prose.
func (w *web) page(path, body string) {
	w.HandleFunc(path, func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(rw, `<!doctype html><html lang=en><title>Test</title><script>
const prose = %q, get = (query) => fetch("/text?" + query).then((r) => r.text());
const draw = (text) => document.body.append(Object.assign(document.createElement("p"), {textContent: text}));
</script><body>%s`, prose, body)
	})
}

func (w *web) guard(t *testing.T, alsoAllowed ...string) *guard.Guard {
	t.Helper()
	route, err := egress.New(w.route)
	if err != nil {
		t.Fatal(err)
	}
	cfg := guard.Config{ProxyResolves: true, BlockDomains: []guard.Domain{"blocked.example"}}
	for _, entry := range append(alsoAllowed, w.private) {
		var rule guard.Rule
		if err := rule.UnmarshalText([]byte(entry)); err != nil {
			t.Fatal(err)
		}
		cfg.AllowPrivate = append(cfg.AllowPrivate, rule)
	}
	return guard.New(cfg, route)
}

// settings are the defaults, with time for a busy machine.
func settings(t *testing.T) Config {
	t.Helper()
	cfg := config.Defaults[Config]()
	if cfg.Program = browser.Find(); cfg.Program == "" {
		testkit.Missing(t, "Chromium")
	}
	cfg.Timeout, cfg.Browser.StartTimeout, cfg.Browser.AnswerTimeout, cfg.Page.MaxWait = time.Minute, time.Minute, 30*time.Second, 30*time.Second
	return cfg
}

func start(t *testing.T, cfg Config, g *guard.Guard) *Renderer {
	t.Helper()
	r := New(cfg, g)
	t.Cleanup(r.Close)
	return r
}

func request(t *testing.T, address string, from guard.Origin) Request {
	t.Helper()
	u, err := weburl.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	return Request{URL: u, From: from, UserAgent: "Tester/1"}
}

func mustRender(t *testing.T, r *Renderer, address string, from guard.Origin) *Page {
	t.Helper()
	page, err := r.Render(t.Context(), request(t, address, from))
	if err != nil {
		t.Fatalf("%s: %v (%v)", address, err, fault.From(err).Unwrap())
	}
	return page
}

func mustFail(t *testing.T, r *Renderer, address string, from guard.Origin, code fault.Code) {
	t.Helper()
	if page, err := r.Render(t.Context(), request(t, address, from)); err == nil {
		t.Errorf("%s: want %s, got the page %s", address, code, page.URL)
	} else if !fault.Is(err, code) {
		t.Errorf("%s: want %s, got %v (%v)", address, code, err, fault.From(err).Unwrap())
	}
}

// shown is the page's text outside scripts and hidden elements.
func shown(t *testing.T, page *Page) string {
	t.Helper()
	root, err := html.Parse(strings.NewReader(string(page.HTML)))
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		for _, a := range n.Attr {
			if a.Key == "hidden" {
				return
			}
		}
		if n.Type == html.TextNode && n.Parent.Data != "script" && n.Parent.Data != "iframe" {
			text.WriteString(n.Data + " ")
		}
		for child := range n.ChildNodes() {
			walk(child)
		}
	}
	walk(root)
	return text.String()
}

func mustShow(t *testing.T, page *Page, words ...string) {
	t.Helper()
	for _, word := range words {
		if text := shown(t, page); !strings.Contains(text, word) {
			t.Errorf("%s lacks %q in: %s", page.URL, word, strings.ReplaceAll(text, prose, "…"))
		}
	}
}

// unprepared starts a browser as its owner might, without our flags, and with a process for each site.
func unprepared(t *testing.T, flags ...string) Config {
	t.Helper()
	cfg, address := settings(t), testkit.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	args := []string{
		"--headless", "--site-per-process", "--disable-popup-blocking", "--disable-gpu", "--remote-debugging-port=" + port, "--user-data-dir=" + t.TempDir(),
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--disable-features=WebRtcHideLocalIpsWithMdns", // so that it contacts nobody by itself
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	testkit.Start(t, exec.Command(cfg.Program, append(args, flags...)...), address)
	cfg.Renderer.Addresses = []string{address}
	return cfg
}
