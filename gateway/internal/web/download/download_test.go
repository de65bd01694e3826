package download_test

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/web/download"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// web is a set of handlers served both as public sites and as an allowed private one.
type web struct {
	*http.ServeMux
	t       *testing.T
	private string
	client  *download.Client
}

func newWeb(t *testing.T, adjust ...func(*download.Config)) *web {
	w := &web{ServeMux: http.NewServeMux(), t: t}
	w.HandleFunc("/ok", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "ok ", r.TLS != nil) })
	w.HandleFunc("/to", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("u"), http.StatusFound) })
	private := httptest.NewServer(w)
	t.Cleanup(private.Close)
	w.private = private.URL

	var allowed guard.Rule
	if err := allowed.UnmarshalText([]byte(private.Listener.Addr().String())); err != nil {
		t.Fatal(err)
	}
	route, err := egress.New(testkit.Internet(t, w))
	if err != nil {
		t.Fatal(err)
	}
	cfg := config.Defaults[download.Config]()
	for _, f := range adjust {
		f(&cfg)
	}
	w.client = download.New(cfg, guard.New(guard.Config{ProxyResolves: true, AllowPrivate: []guard.Rule{allowed}}, route))
	t.Cleanup(w.client.Close)
	return w
}

func (w *web) get(address string) (string, error) {
	u, err := weburl.Parse(address)
	if err != nil {
		return "", err
	}
	resp, err := w.client.Get(w.t.Context(), download.Request{URL: u, From: guard.Direct})
	if err != nil {
		return "", err
	}
	defer resp.Close()
	return string(resp.Body), resp.Err()
}

func (w *web) want(address, body string) {
	w.t.Helper()
	if got, err := w.get(address); err != nil || got != body {
		w.t.Errorf("%s: got %.80q, %v; want %q", address, got, err, body)
	}
}

func (w *web) refuses(address string, code fault.Code, phrases ...string) {
	w.t.Helper()
	_, err := w.get(address)
	testkit.WantFault(w.t, err, code, phrases...)
}

func TestOnlyTheCallerAndAllowedPagesReachAnAllowedAddress(t *testing.T) {
	w := newWeb(t)
	w.want(w.private+"/to?u=/ok", "ok false") // also leaves an open connection that must not be reused below
	w.refuses("http://public.example/to?u="+w.private+"/ok", fault.PrivateAddress, "A public page")
	w.refuses(w.private+"/to?u=http://public.example/to?u="+w.private+"/ok", fault.PrivateAddress)
	other := httptest.NewServer(w)
	defer other.Close()
	w.refuses(w.private+"/to?u="+other.URL, fault.PrivateAddress)
	w.refuses("http://public.example/to?u=file:///etc/hosts", fault.HTTPError, "Only http and https")
}

func TestRedirectFromHTTPSToHTTP(t *testing.T) {
	w := newWeb(t)
	w.HandleFunc("/stubborn", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://public.example/stubborn", http.StatusMovedPermanently)
	})
	w.want("https://doi.public.example/to?u=http://journal.public.example/ok", "ok true")
	w.refuses("https://doi.public.example/to?u=http://httponly.public.example/ok", fault.InsecureRedirect, "http://httponly.public.example/ok")
	w.refuses("https://public.example/stubborn", fault.InsecureRedirect, "http://public.example/stubborn")
	w.want("http://httponly.public.example/ok", "ok false")
}

func TestRedirectLimit(t *testing.T) {
	w := newWeb(t)
	w.want(w.private+strings.Repeat("/to?u=", 10)+"/ok", "ok false")
	w.refuses(w.private+strings.Repeat("/to?u=", 11)+"/ok", fault.TooManyRedirects, "10 times")
}

func TestCookiesAndCredentialsStayWithTheirSite(t *testing.T) {
	w := newWeb(t)
	w.HandleFunc("/set", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "seen", Value: "1"})
		http.Redirect(w, r, r.FormValue("u"), http.StatusFound)
	})
	w.HandleFunc("/show", func(w http.ResponseWriter, r *http.Request) {
		user, _, _ := r.BasicAuth()
		fmt.Fprint(w, user, "|", r.Header.Get("Cookie"))
	})
	w.want("https://ada:pw@a.public.example/set?u=/show", "ada|seen=1")
	w.want("https://ada:pw@a.public.example/set?u=https://b.public.example/show", "|")
	w.want("https://a.public.example/show", "|")
}

func TestEncodings(t *testing.T) {
	w := newWeb(t)
	for name, compress := range map[string]func(io.Writer) io.WriteCloser{
		"gzip":    func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
		"deflate": func(w io.Writer) io.WriteCloser { return zlib.NewWriter(w) },
		"br":      func(w io.Writer) io.WriteCloser { return brotli.NewWriter(w) },
		"zstd":    func(w io.Writer) io.WriteCloser { z, _ := zstd.NewWriter(w); return z },
	} {
		w.HandleFunc("/"+name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", name)
			z := compress(w)
			defer z.Close()
			io.WriteString(z, "packed")
		})
		w.want(w.private+"/"+name, "packed")
	}
}

func TestGzipEndsWithItsLastMember(t *testing.T) {
	w := newWeb(t)
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	io.WriteString(z, "packed")
	z.Close()
	member := packed.String()
	w.HandleFunc("/sent", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		io.WriteString(w, r.FormValue("body"))
	})
	sent := func(body string) string { return w.private + "/sent?body=" + url.QueryEscape(body) }
	w.want(sent(""), "")
	w.want(sent(member+"\n"), "packed")
	w.want(sent(member+member+"<!-- served from the cache -->"), "packedpacked")
	for _, broken := range []string{"not packed at all", member[:5], member[:14], member[:len(member)-8], member[:len(member)-1], member + member[:5]} {
		w.refuses(sent(broken), fault.Unreachable, "garbled")
	}
}

func TestThePageLimitHoldsHoweverAPageBegins(t *testing.T) {
	w := newWeb(t, func(c *download.Config) { c.MaxPage = 1000 })
	w.HandleFunc("/page", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		io.WriteString(w, r.FormValue("start")+strings.Repeat("<p>Words.</p>", 100))
	})
	for _, start := range []string{"\uFEFF<html>", `<?xml version="1.0"?><html>`, "<meta charset=utf-8>", "Warning: x"} {
		w.refuses(w.private+"/page?start="+url.QueryEscape(start), fault.TooLarge, "1.0 kB")
	}
}

func TestSizeLimits(t *testing.T) {
	w := newWeb(t, func(c *download.Config) { c.MaxPage, c.MaxFile, c.Large = 1000, 5_000_000, 2 })
	w.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		var out io.Writer = w
		if r.FormValue("gzip") != "" {
			w.Header().Set("Content-Encoding", "gzip")
			out = gzip.NewWriter(w)
		}
		for zeros := make([]byte, 1<<16); r.Context().Err() == nil; {
			_, _ = out.Write(zeros)
		}
	})
	bodies := map[string]string{"page": "<html>" + strings.Repeat("a", 994), "file": strings.Repeat("b", 5_000_000)}
	w.HandleFunc("/sized", func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader([]byte(bodies[r.FormValue("kind")]+r.FormValue("more"))))
	})
	w.want(w.private+"/sized?kind=page", bodies["page"])
	w.refuses(w.private+"/sized?kind=page&more=x", fault.TooLarge, "1.0 kB")
	w.refuses(w.private+"/sized?kind=file&more=x", fault.TooLarge, "text/plain, 5.0 MB")
	for range 3 { // more than the turns for large bodies, so each must have been given back
		w.want(w.private+"/sized?kind=file", bodies["file"])
		w.refuses(w.private+"/endless", fault.TooLarge)
		w.refuses(w.private+"/endless?gzip=1", fault.TooLarge)
	}
}

func TestFailuresAreToldApart(t *testing.T) {
	w := newWeb(t, func(c *download.Config) { c.Timeout = time.Second })
	w.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	w.HandleFunc("/cut", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		io.WriteString(w, "half")
	})
	w.HandleFunc("/slow-down", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "90")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	w.refuses(w.private+"/hang", fault.Timeout)
	w.refuses(w.private+"/cut", fault.Unreachable, "broke off")
	w.refuses(w.private+"/missing", fault.NotFound)
	w.refuses(w.private+"/slow-down", fault.SiteRateLimited, "1m30s")
	w.refuses("https://wrong.name.public.example/ok", fault.TLSFailed, "certificate")
	w.refuses(strings.Replace(w.private, "http", "https", 1), fault.TLSFailed, "http://")
}

func TestOneTokenCannotTakeEveryDownload(t *testing.T) {
	w := newWeb(t, func(c *download.Config) { c.Concurrent, c.Queue = 2, 0 })
	held := make(chan struct{})
	w.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { close(held); <-r.Context().Done() })
	get := func(token, path string) error {
		u, _ := weburl.Parse("https://public.example" + path)
		ctx, end := budget.New(budget.Config{}).Begin(t.Context(), token, false)
		defer end()
		resp, err := w.client.Get(ctx, download.Request{URL: u})
		if err == nil {
			resp.Close()
		}
		return err
	}
	go func() { _ = get("runaway", "/hang") }() // it ends with the test
	<-held
	testkit.WantFault(t, get("runaway", "/ok"), fault.Busy, "downloads")
	if err := get("ada", "/ok"); err != nil {
		t.Error(err)
	}
}

func TestDownloadsFromOneHostAreBounded(t *testing.T) {
	w := newWeb(t, func(c *download.Config) { c.PerHost, c.Queue = 2, 3 })
	var open atomic.Int64
	release := make(chan struct{})
	w.HandleFunc("/held", func(http.ResponseWriter, *http.Request) {
		open.Add(1)
		<-release
	})
	results := make(chan error, 6)
	var group sync.WaitGroup
	for range 6 {
		group.Go(func() { _, err := w.get(w.private + "/held"); results <- err })
	}
	testkit.WantFault(t, <-results, fault.Busy)
	testkit.Eventually(t, "two are open", func() bool { return open.Load() == 2 })
	w.want("https://public.example/ok", "ok true")
	if open.Load() != 2 {
		t.Errorf("%d downloads were open", open.Load())
	}
	close(release)
	group.Wait()
	for range 5 {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
}
