package reader_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader"
	"porthole/internal/reader/document"
	"porthole/internal/reader/render"
	"porthole/internal/testkit"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

const (
	prose   = "The keepers wrote down the wind, the tide and every ship that passed, and sent the book ashore each spring. "
	shell   = `<!doctype html><title>App</title><div id="root"></div><script src="/app.js"></script>`
	botWall = `<!doctype html><title>Just a moment...</title><h1>Checking your browser</h1><p>Enable JavaScript and cookies to continue. Verify you are human.</p>`
)

var article = "<!doctype html><title>Log</title><article>" + strings.Repeat("<p>"+prose+"</p>", 10) + "</article>"

// web serves one set of pages as public sites and as an allowed private one.
type web struct {
	*reader.Reader
	t       *testing.T
	mux     *http.ServeMux
	private string

	mu      sync.Mutex
	asked   map[string][]http.Header // by path
	scraped []string
}

func newWeb(t *testing.T, browser render.Where, agents ...string) *web {
	w := &web{t: t, mux: http.NewServeMux(), asked: map[string][]http.Header{}}
	sites := http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.mu.Lock()
		w.asked[r.URL.Path] = append(w.asked[r.URL.Path], r.Header)
		w.mu.Unlock()
		w.mux.ServeHTTP(out, r)
	})
	private := httptest.NewServer(sites)
	t.Cleanup(private.Close)
	w.private = private.URL
	var allowed guard.Rule
	route, err := egress.New(testkit.Internet(t, sites))
	if err := errors.Join(err, allowed.UnmarshalText([]byte(private.Listener.Addr().String()))); err != nil {
		t.Fatal(err)
	}
	g := guard.New(guard.Config{ProxyResolves: true, AllowPrivate: []guard.Rule{allowed}}, route)
	downloads, renders := config.Defaults[download.Config](), config.Defaults[render.Config]()
	downloads.MaxPage, renders.Renderer = 100_000, browser
	if agents != nil {
		downloads.UserAgents = agents
	}
	w.Reader = reader.New(config.Defaults[reader.Config](), reader.Stages{
		Guard: g, Cache: cache.New(config.Defaults[cache.Config](), budget.New(budget.Config{}).CacheRoom(), nil), Download: download.New(downloads, g),
		Documents: document.New(config.Defaults[document.Config]()), Renderer: render.New(renders, g),
		Scrapers: func() []reader.Scraper { return nil },
	})
	t.Cleanup(w.Renderer.Close)
	t.Cleanup(w.Download.Close)
	w.page("/article", http.StatusOK, article)
	return w
}

var noBrowser = render.Where{Off: true}

func (w *web) page(path string, status int, html string) {
	w.mux.HandleFunc(path, func(out http.ResponseWriter, _ *http.Request) {
		out.Header().Set("Content-Type", "text/html")
		out.WriteHeader(status)
		io.WriteString(out, html)
	})
}

func (w *web) requests(path string) []http.Header {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.asked[path]
}

func (w *web) read(address string, src reader.Source) (*reader.Page, error) {
	src.URL, _ = weburl.Parse(address)
	src.From = guard.Direct
	reading, err := w.Read(w.t.Context(), src)
	reading.Release()
	return reading.Page, err
}

func (w *web) want(address string, src reader.Source, extractor, phrase string) *reader.Page {
	w.t.Helper()
	page, err := w.read(address, src)
	if err != nil || page.Extractor != extractor {
		w.t.Fatalf("%s: got %+v, %v; want extractor %s", address, page, err, extractor)
	}
	testkit.WantText(w.t, page.Markdown, phrase)
	return page
}

func (w *web) refuses(address string, src reader.Source, code fault.Code, phrases ...string) {
	w.t.Helper()
	_, err := w.read(address, src)
	testkit.WantFault(w.t, err, code, phrases...)
}

func TestMarkdownIsAskedForFirstAndTakenAsItIs(t *testing.T) {
	w := newWeb(t, noBrowser)
	const markdown = "<!-- generated -->\n# Guide\n\n* one\n"
	w.mux.HandleFunc("/guide", func(out http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.Header.Get("Accept"), "text/markdown") {
			out.Header().Set("Content-Type", "text/markdown")
			io.WriteString(out, markdown)
		} else {
			io.WriteString(out, article)
		}
	})
	w.want(w.private+"/guide", reader.Source{}, "markdown", markdown)
	w.want(w.private+"/guide", reader.Source{Selector: "p"}, "html", "The keepers")
}

func TestCacheHoldsOneCopyOfAPageAndNoCredentials(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.page("/locked", http.StatusOK, strings.Replace(article, "keepers", `<a href="/k">keepers</a>`, 1))
	for _, suffix := range []string{"", "#top", ""} {
		w.want(w.private+"/article"+suffix, reader.Source{}, "html", "The keepers")
	}
	w.want(w.private+"/article", reader.Source{Fresh: true}, "html", "The keepers")
	if n := len(w.requests("/article")); n != 2 {
		t.Errorf("%d requests", n)
	}
	if page := w.want("https://ada:hunter2@public.example/locked", reader.Source{}, "html", "(https://public.example/k)"); strings.Contains(page.URL, "hunter2") {
		t.Error(page.URL)
	}
	u, _ := url.Parse(w.private + "/article")
	_, err := w.Read(t.Context(), reader.Source{URL: u, From: guard.Public})
	testkit.WantFault(t, err, fault.PrivateAddress)
}

func TestMetaRefreshIsARedirect(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.mux.HandleFunc("/refresh", func(out http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(out, `<!doctype html><meta http-equiv="refresh" content="0; url=%s">`, r.FormValue("to"))
	})
	if page := w.want("https://public.example/refresh?to=http://public.example/article", reader.Source{}, "html", "The keepers"); page.URL != "https://public.example/article" {
		t.Errorf("ended at %s", page.URL)
	}
	w.refuses("https://public.example/refresh?to="+w.private+"/article", reader.Source{}, fault.PrivateAddress)
	w.refuses(w.private+strings.Repeat("/refresh?to=", 7)+"/article", reader.Source{}, fault.TooManyRedirects)
}

func TestWallsAreBlockedAtAnyStatusAndNeverCached(t *testing.T) {
	w := newWeb(t, noBrowser)
	for _, status := range []int{http.StatusOK, http.StatusForbidden, http.StatusServiceUnavailable} {
		path := fmt.Sprint("/wall", status)
		w.page(path, status, botWall)
		w.refuses(w.private+path, reader.Source{}, fault.Blocked, "another source")
		w.refuses(w.private+path, reader.Source{}, fault.Blocked)
		if n := len(w.requests(path)); n != 2 {
			t.Errorf("status %d: %d requests", status, n)
		}
	}
	w.page("/down", http.StatusServiceUnavailable, article)
	w.refuses(w.private+"/down", reader.Source{}, fault.HTTPError, "503")
}

func TestUserAgentsRotateOnARefusalOnly(t *testing.T) {
	w := newWeb(t, noBrowser, "first", "second", "third")
	w.mux.HandleFunc("/picky", func(out http.ResponseWriter, r *http.Request) {
		if r.UserAgent() != "second" {
			out.WriteHeader(http.StatusForbidden)
		}
		io.WriteString(out, article)
	})
	w.page("/limited", http.StatusTooManyRequests, botWall)
	w.want(w.private+"/picky", reader.Source{}, "html", "The keepers")
	w.refuses(w.private+"/limited", reader.Source{}, fault.SiteRateLimited)
	if picky, limited := len(w.requests("/picky")), len(w.requests("/limited")); picky != 2 || limited != 1 {
		t.Errorf("%d and %d requests", picky, limited)
	}
}

func TestWithoutABrowserAThinAnswerSaysSo(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.page("/empty", http.StatusOK, shell)
	w.page("/teaser", http.StatusOK, strings.Replace(shell, "<div", "<p>Tide tables for Gullrock.</p><div", 1))
	w.page("/blank", http.StatusOK, "<!doctype html><title>Blank</title>")
	w.refuses(w.private+"/empty", reader.Source{}, fault.NoText, "thin", "no browser")
	w.refuses(w.private+"/blank", reader.Source{}, fault.NoText)
	w.refuses(w.private+"/article", reader.Source{Render: reader.Always}, fault.RendererUnavailable)
	if page := w.want(w.private+"/teaser", reader.Source{}, "html", "Tide tables"); !page.Thin || !strings.Contains(page.Notes[0], "thin") {
		t.Errorf("got %+v", page)
	}
}

func TestABrowserOutageIsNotCached(t *testing.T) {
	w := newWeb(t, render.Where{Addresses: []string{testkit.FreeAddress(t)}})
	w.page("/teaser", http.StatusOK, strings.Replace(shell, "<div", "<p>Tide tables for Gullrock.</p><div", 1))
	w.page("/empty", http.StatusOK, shell)
	w.want(w.private+"/teaser", reader.Source{}, "html", "Tide tables")
	w.want(w.private+"/teaser", reader.Source{}, "html", "Tide tables")
	w.refuses(w.private+"/empty", reader.Source{}, fault.RendererUnavailable)
	if n := len(w.requests("/teaser")); n != 2 {
		t.Errorf("%d requests", n)
	}
}

func TestTheBrowserIsUsedOnlyWhereItHelps(t *testing.T) {
	testkit.Program(t, "chromium-headless-shell", "chromium")
	w := newWeb(t, render.Where{})
	w.page("/app", http.StatusOK, shell)
	w.mux.HandleFunc("/app.js", func(out http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(out, `root.innerHTML = "<p class=drawn>" + location.hash + %q + "</p>"`, strings.Repeat(prose, 6))
	})
	w.page("/short", http.StatusOK, `<!doctype html><title>Hours</title><h1>Hours</h1><p>The lighthouse is open from nine to five.</p>`)
	w.page("/huge", http.StatusOK, shell+strings.Repeat(" ", 100_000))
	w.page("/wall", http.StatusForbidden, botWall)
	w.mux.HandleFunc("/challenge", func(out http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("passed"); err == nil {
			io.WriteString(out, article)
			return
		}
		out.WriteHeader(http.StatusForbidden)
		io.WriteString(out, botWall+`<script>document.cookie = "passed=1"; location.reload()</script>`)
	})

	w.want(w.private+"/short", reader.Source{}, "html", "nine to five")
	w.refuses(w.private+"/huge", reader.Source{}, fault.TooLarge)
	w.refuses(w.private+"/app", reader.Source{Render: reader.Never}, fault.NoText, "render=auto")
	w.refuses(w.private+"/article", reader.Source{Selector: ".drawn"}, fault.NoMatch)
	if stats := w.Renderer.Stats(); stats.Starts != 0 {
		t.Errorf("the browser was started: %+v", stats)
	}
	w.want(w.private+"/app", reader.Source{}, "browser", "The keepers")
	w.want(w.private+"/app#/tides", reader.Source{Selector: ".drawn"}, "browser", "/tides")
	w.want(w.private+"/short", reader.Source{Render: reader.Always}, "browser", "nine to five")
	w.want(w.private+"/challenge", reader.Source{}, "browser", "The keepers")
	w.refuses(w.private+"/wall", reader.Source{}, fault.Blocked)
}

func (w *web) Name() string { return "hosted" }

func (w *web) Scrape(_ context.Context, u *url.URL) (*content.Document, error) {
	w.scraped = append(w.scraped, u.String())
	return &content.Document{Markdown: "Scraped\u200B text."}, nil
}

func TestOnlyPublicAddressesWithoutSecretsGoToAScraper(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.Scrapers = func() []reader.Scraper { return []reader.Scraper{w} }
	w.page("/wall", http.StatusForbidden, botWall)
	w.page("/huge", http.StatusOK, shell+strings.Repeat(" ", 100_000))
	for _, address := range []string{w.private + "/wall", "https://ada:pw@public.example/wall", "https://public.example/wall?access_token=x"} {
		w.refuses(address, reader.Source{}, fault.Blocked)
	}
	w.refuses("https://public.example/huge", reader.Source{}, fault.TooLarge)
	w.want("https://public.example/article", reader.Source{}, "html", "The keepers")
	w.want("https://public.example/wall?page=2", reader.Source{}, "hosted", "Scraped text.")
	if len(w.scraped) != 1 {
		t.Errorf("sent %q", w.scraped)
	}
}

func TestACrawlsPageHasItsLinksAndLeavesTheCacheAlone(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.page("/linked", http.StatusOK, article+`<nav><a href="/next">Next</a></nav>`)
	u, _ := url.Parse(w.private + "/linked")
	resp, err := w.Download.Get(t.Context(), download.Request{URL: u, From: guard.Direct})
	if err != nil {
		t.Fatal(err)
	}
	page, err := w.ConvertPage(t.Context(), resp, u, reader.Auto)
	defer page.Release()
	w.want(u.String(), reader.Source{}, "html", "The keepers")
	if err != nil || len(page.Links) != 1 || len(w.requests("/linked")) != 2 {
		t.Errorf("got %+v, %v, after %d requests", page, err, len(w.requests("/linked")))
	}
}

func TestAGitHubFileIsReadFromItsPageWhenOnlyThatIsAllowed(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.Guard = guard.New(guard.Config{AllowDomains: []guard.AllowedDomain{"github.com"}}, nil)
	w.page("/o/r/blob/main/log.md", http.StatusOK, article)
	w.want("http://github.com/o/r/blob/main/log.md", reader.Source{}, "html", "The keepers")
}
