package crawl

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/access"
	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/job/args"
	"porthole/internal/library/archive"
	"porthole/internal/reader"
	"porthole/internal/reader/document"
	"porthole/internal/reader/render"
	"porthole/internal/testkit"
	"porthole/internal/web/download"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
)

func TestMain(m *testing.M) {
	document.ServeIfWorker()
	m.Run()
}

// fixture is a site on loopback and a service that may crawl it. In all its texts, SITE stands for its address.
type fixture struct {
	t       *testing.T
	site    *httptest.Server
	data    string
	cfg     Config
	store   archive.Config
	browser bool
	// public serves the names under public.example.
	public  http.Handler
	timeout time.Duration
	service *Service
	// budget is the smallest that an operator may set.
	budget *budget.Budget

	mu    sync.Mutex
	files map[string]string
	// hook may answer a request before the files do.
	hook             func(http.ResponseWriter, *http.Request) bool
	asked, sent      []string
	active, mostOpen int
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{t: t, data: t.TempDir(), files: map[string]string{}, cfg: config.Defaults[Config](), store: config.Defaults[archive.Config](), timeout: time.Minute}
	f.site, f.budget = httptest.NewServer(f), budget.New(budget.Config{Memory: 256_000_000})
	t.Cleanup(f.site.Close)
	return f
}

func (f *fixture) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	body, known := f.files[r.RequestURI]
	hook := f.hook
	f.asked, f.active = append(f.asked, r.RequestURI), f.active+1
	f.mostOpen = max(f.mostOpen, f.active)
	f.mu.Unlock()
	answered := hook != nil && hook(w, r)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.active--
	tag := fmt.Sprintf(`"%x"`, crc32.ChecksumIEEE([]byte(body)))
	target, redirects := strings.CutPrefix(body, "-> ")
	switch {
	case answered:
	case !known:
		http.NotFound(w, r)
	case redirects:
		http.Redirect(w, r, target, http.StatusMovedPermanently)
	case r.Header.Get("If-None-Match") == tag:
		w.WriteHeader(http.StatusNotModified)
	default:
		f.sent = append(f.sent, r.RequestURI)
		w.Header().Set("ETag", tag)
		io.WriteString(w, strings.ReplaceAll(body, "SITE", f.site.URL))
	}
}

func (f *fixture) set(path, body string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.files[path] = body
}

func html(title, body string) string {
	return fmt.Sprintf("<!doctype html><html><head><title>%s</title></head><body><main><h1>%[1]s</h1>%s</main></body></html>", title, body)
}

func prose(subject string) string {
	return "<p>" + strings.Repeat("This paragraph explains "+subject+" at some length, so that the page has text of its own. ", 8) + "</p>"
}

func links(targets ...string) (list string) {
	for _, target := range targets {
		list += fmt.Sprintf(`<li><a href="%s">On %s</a>`, target, filepath.Base(target))
	}
	return "<ul>" + list + "</ul>"
}

func (f *fixture) page(path, title string, targets ...string) {
	f.set(path, html(title, prose(title)+links(targets...)))
}

// posts makes pages /post/1 to /post/n.
func (f *fixture) posts(n int) (paths []string) {
	for i := 1; i <= n; i++ {
		paths = append(paths, fmt.Sprint("/post/", i))
		f.page(paths[i-1], fmt.Sprint("Post ", i), "/")
	}
	return paths
}

func (f *fixture) withBrowser() {
	testkit.Program(f.t, "chromium-headless-shell", "chromium")
	f.browser, f.budget = true, budget.New(budget.Config{Memory: 3_000_000_000})
}

// restart is a new process on the same data folder.
func (f *fixture) restart() *Service {
	g := testkit.Guard(f.t, f.site.Listener.Addr().String())
	if f.public != nil {
		policy := guard.Config{AllowPrivate: make([]guard.Rule, 1), ProxyResolves: true}
		route, err := egress.New(testkit.Internet(f.t, f.public))
		if err := errors.Join(err, policy.AllowPrivate[0].UnmarshalText([]byte(f.site.Listener.Addr().String()))); err != nil {
			f.t.Fatal(err)
		}
		g = guard.New(policy, route)
	}
	renders := config.Defaults[render.Config]()
	renders.Renderer.Off = !f.browser
	stages := reader.Stages{
		Guard: g, Cache: cache.New(config.Defaults[cache.Config](), f.budget.CacheRoom(), nil), Download: download.New(config.Defaults[download.Config](), g),
		Documents: document.New(config.Defaults[document.Config]()), Renderer: render.New(renders, g),
	}
	f.t.Cleanup(stages.Renderer.Close)
	f.t.Cleanup(stages.Documents.Close)
	f.service = New(f.cfg, Parts{
		Guard: g, Download: stages.Download, Converter: reader.New(config.Defaults[reader.Config](), stages),
		Browser: stages.Renderer, Cache: stages.Cache, Archives: archive.New(f.store, f.data),
	})
	return f.service
}

func (f *fixture) call(ctx context.Context, service *Service, arguments string) (*Response, error) {
	var req Request
	if _, err := args.Of[Request]().Decode([]byte(strings.ReplaceAll(arguments, "SITE", f.site.URL)), &req); err != nil {
		return nil, err
	}
	who := access.From(ctx)
	if who.Name == "" {
		who = access.Admin
	}
	ctx, end := f.budget.Begin(access.With(ctx, who), who.Name, !who.OneOfSeveral)
	defer end()
	ctx, cancel := context.WithTimeout(ctx, f.timeout)
	defer cancel()
	return service.Run(ctx, req)
}

// as is the context of one of several tokens.
func (f *fixture) as(name string) context.Context {
	return access.With(f.t.Context(), access.Identity{Name: name, OneOfSeveral: true})
}

// wantNothingHeld leaves out child processes, which stay for the next call.
func (f *fixture) wantNothingHeld() {
	f.t.Helper()
	for _, use := range f.budget.Uses() {
		if use.Name != "children" && (use.Held != 0 || use.Waiting != 0) {
			f.t.Errorf("after the call: %+v", use)
		}
	}
}

func (f *fixture) try(arguments string) (*Response, error) { return f.tryAs(f.t.Context(), arguments) }

func (f *fixture) tryAs(ctx context.Context, arguments string) (*Response, error) {
	defer f.wantNothingHeld()
	if f.service == nil {
		f.restart()
	}
	f.mu.Lock()
	f.asked, f.sent = nil, nil
	f.mu.Unlock()
	return f.call(ctx, f.service, arguments)
}

func (f *fixture) run(arguments string) *Response {
	f.t.Helper()
	return f.runAs(f.t.Context(), arguments)
}

func (f *fixture) runAs(ctx context.Context, arguments string) *Response {
	f.t.Helper()
	resp, err := f.tryAs(ctx, arguments)
	if err != nil {
		f.t.Fatal(err)
	}
	return resp
}

// count is how many of the last call's requests began with prefix.
func (f *fixture) count(prefix string) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(f.asked), func(path string) bool { return !strings.HasPrefix(path, prefix) }))
}

func (f *fixture) wantPages(resp *Response, want ...string) {
	f.t.Helper()
	var got []string
	for _, p := range resp.Pages {
		if p.Error == nil {
			got = append(got, strings.TrimPrefix(p.URL, f.site.URL))
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		f.t.Errorf("pages (-want +got):\n%s", diff)
	}
}

func (f *fixture) find(resp *Response, path string) Page {
	f.t.Helper()
	i := slices.IndexFunc(resp.Pages, func(p Page) bool { return p.URL == f.site.URL+path })
	if i < 0 {
		f.t.Fatalf("%s is missing from %v", path, resp.Pages)
	}
	return resp.Pages[i]
}

func (f *fixture) read(resp *Response, path string) string {
	f.t.Helper()
	text, err := os.ReadFile(filepath.Join(resp.Archive.Path, path))
	if err != nil {
		f.t.Fatal(err)
	}
	return string(text)
}
