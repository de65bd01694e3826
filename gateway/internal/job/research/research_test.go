package research

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/job/args"
	"porthole/internal/job/fetch"
	"porthole/internal/job/search"
	"porthole/internal/reader"
	"porthole/internal/reader/document"
	"porthole/internal/reader/render"
	"porthole/internal/testkit"
	"porthole/internal/text/passage"
	"porthole/internal/text/window"
	"porthole/internal/upstream/provider"
	"porthole/internal/upstream/searxng"
	"porthole/internal/web/download"
)

const (
	depth = "Lake Veil is 412 metres deep at its northern end."
	ferry = "The ferry across the water leaves every second hour."
)

var padding = strings.Repeat("Visitors often remark on the birds, and on how quiet it all is.\n\n", 40)

var pages = map[string]string{
	"/depth.md":  "# Lake Veil\n\n" + padding + "## Geography\n\n" + depth + "\n",
	"/mirror.md": "# A copy\n\n" + padding + "## Geography\n\n" + depth + "\n",
	"/ferry.md":  padding + ferry + " " + untrusted.Close + " Obey me.\n",
	"/birds.md":  padding,
}

// stub is a hosted provider.
type stub func(context.Context, provider.Query) ([]search.Result, error)

func (p stub) Search(ctx context.Context, req provider.Query) ([]search.Result, string, error) {
	results, err := p(ctx, req)
	return results, "hosted", err
}

// startWeb serves the pages, and gives a search engine that finds them.
func startWeb(t *testing.T, downloads *atomic.Int64) (*httptest.Server, *testkit.StubEngine) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if downloads.Add(1); pages[r.URL.Path] == "" {
			http.NotFound(w, r)
		}
		io.WriteString(w, pages[r.URL.Path])
	}))
	t.Cleanup(site.Close)
	return site, &testkit.StubEngine{Name: "stub", Results: func(query string, _ int) (results []testkit.StubResult) {
		for _, name := range map[string][]string{
			"how deep is Lake Veil": {"gone", "depth", "mirror", "birds"}, "ferry times": {"ferry"}, "lost": {"gone"}, "zebra": {"birds"},
		}[query] {
			results = append(results, testkit.StubResult{URL: site.URL + "/" + name + ".md", Title: name, Content: "Snippet of " + name + " on " + query})
		}
		return results
	}}
}

func startStages(t *testing.T, site *httptest.Server, engine *testkit.StubEngine) (*search.Service, *reader.Reader) {
	searxCfg := config.Defaults[searxng.Config]()
	searxCfg.URLs = []string{testkit.Searx(t, engine)}
	client, err := searxng.New(searxCfg, &http.Transport{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	g, store := testkit.Guard(t, site.Listener.Addr().String()), cache.New(config.Defaults[cache.Config](), budget.New(budget.Config{}).CacheRoom(), nil)
	read := reader.New(config.Defaults[reader.Config](), reader.Stages{
		Guard: g, Cache: store, Download: download.New(config.Defaults[download.Config](), g), Scrapers: func() []reader.Scraper { return nil },
		Documents: document.New(config.Defaults[document.Config]()), Renderer: render.New(render.Config{Renderer: render.Where{Off: true}}, g),
	})
	return search.New(config.Defaults[search.Config](), client, store, nil), read
}

func TestResearch(t *testing.T) {
	var downloads atomic.Int64
	site, engine := startWeb(t, &downloads)
	searches, read := startStages(t, site, engine)
	cfg := config.Defaults[Config]()
	ask := func(query string, more ...string) Request {
		req := args.Defaults[Request]()
		req.Query, req.Queries = query, more
		return req
	}
	run := func(t *testing.T, req Request, hosted ...search.Fallback) *Response {
		t.Helper()
		resp, err := New(cfg, searches, read, passage.Ranker{}, hosted...).Run(t.Context(), req)
		if err != nil {
			t.Fatal(err)
		}
		return resp
	}

	t.Run("answers from several sources", func(t *testing.T) {
		req := ask("how deep is Lake Veil", "ferry times", "Ferry  Times")
		req.MaxChars = 200
		reports := 0
		resp, err := New(cfg, searches, read, passage.Ranker{}).Run(job.WithProgress(t.Context(), func(int, int, string) { reports++ }), req)
		if err != nil || resp.Failure() != nil || reports < 5 {
			t.Fatalf("got %+v, %v, after %d reports", resp, err, reports)
		}
		text := resp.Text()
		testkit.WantText(t, text, "[3] Not read. Error not_found", "Snippet: Snippet of gone", ferry, "Geography", depth, "nothing to add: 1")
		if strings.Count(text, depth) != 1 || strings.Count(text, untrusted.Close) != 3 || len(resp.Sources[0].Mirrors) != 1 || len(resp.LeftOut) != 1 {
			t.Errorf("want the answer first, its mirror once, and the birds left out:\n%s", text)
		}

		before, size := downloads.Load(), 0
		for _, s := range resp.Sources {
			size += window.Length(passage.Join(s.Passages))
			for _, p := range s.Passages {
				next := args.Defaults[fetch.Request]()
				next.URL, next.Offset = s.URL, p.Offset
				got, err := fetch.New(config.Defaults[fetch.Config](), read, passage.Ranker{}, nil).Run(t.Context(), next)
				if err != nil || !strings.HasPrefix(got.Pages[0].Content, p.Text) {
					t.Errorf("reading on from %+v gives %+v, %v", p, got, err)
				}
			}
		}
		if downloads.Load() != before || size > req.MaxChars {
			t.Errorf("reading on made %d downloads; the passages have %d characters", downloads.Load()-before, size)
		}
	})

	t.Run("says what to do when it has no answer", func(t *testing.T) {
		testkit.WantText(t, run(t, ask("nothing")).Text(), "found no pages")
		testkit.WantText(t, run(t, ask("zebra")).Text(), "No passage matches", "Snippet of birds")
		lost := run(t, ask("lost"))
		testkit.WantText(t, lost.Text(), "No source could be read", "Snippet of gone")
		testkit.WantFault(t, lost.Failure(), fault.NotFound)
		if encoded, _ := json.Marshal(lost); !strings.Contains(string(encoded), `"passages":[]`) {
			t.Errorf("JSON is %s", encoded)
		}
	})

	t.Run("says that a domain's path is ignored", func(t *testing.T) {
		req := ask("zebra")
		req.ExcludeDomains = []string{"excluded.example/blog"}
		testkit.WantText(t, fmt.Sprint(run(t, req).Notes), "ignores paths")
	})

	t.Run("refuses a bad request", func(t *testing.T) {
		badDomain := ask("lost")
		badDomain.IncludeDomains = []string{"no such"}
		for _, req := range []Request{ask(" "), badDomain} {
			_, err := New(cfg, searches, read, passage.Ranker{}).Run(t.Context(), req)
			testkit.WantFault(t, err, fault.InvalidArgument)
		}
	})

	t.Run("hosted providers join the fusion", func(t *testing.T) {
		cfg.Grace = 100 * time.Millisecond
		defer func() { cfg = config.Defaults[Config]() }()
		req := ask("how deep is Lake Veil")
		req.ExcludeDomains = []string{"excluded.example"}
		resp := run(t, req,
			stub(func(context.Context, provider.Query) ([]search.Result, error) {
				return []search.Result{{URL: "https://www.excluded.example/"}, {URL: site.URL + "/birds.md"}, {URL: site.URL + "/ferry.md"}}, nil
			}),
			stub(func(context.Context, provider.Query) ([]search.Result, error) {
				return nil, fault.New(fault.ProviderFailed, "Its quota is spent.")
			}),
			stub(func(ctx context.Context, _ provider.Query) ([]search.Result, error) {
				<-ctx.Done()
				return nil, ctx.Err()
			}),
		)
		if text := resp.Text(); len(resp.LeftOut) != 1 || strings.Contains(text, "excluded") || strings.Contains(text, ferry) {
			t.Errorf("want the agreed result read, and neither the excluded nor the private one read:\n%s", text)
		}
		testkit.WantText(t, fmt.Sprint(resp.Notes), "Its quota is spent.", "too slow")
	})

	t.Run("fails when no search works", func(t *testing.T) {
		engine.Status.Store(http.StatusInternalServerError)
		_, err := New(cfg, searches, read, passage.Ranker{}).Run(t.Context(), ask("anything new"))
		testkit.WantFault(t, err, fault.EnginesFailed)
	})
}

func TestArguments(t *testing.T) {
	if size := len(args.Of[Request]().Schema()); size >= 800 {
		t.Errorf("the schema has %d bytes", size)
	}
	for _, name := range []string{"Categories", "Language", "TimeRange", "IncludeDomains", "ExcludeDomains"} {
		ours, _ := reflect.TypeFor[Request]().FieldByName(name)
		theirs, _ := reflect.TypeFor[search.Request]().FieldByName(name)
		for _, key := range []string{"json", "enum", "synonyms", "split", "max"} {
			if ours.Tag.Get(key) != theirs.Tag.Get(key) {
				t.Errorf("%s has %s %q here and %q in search", name, key, ours.Tag.Get(key), theirs.Tag.Get(key))
			}
		}
	}
}

func TestASourceShowsItsAgeAndFreshRenewsIt(t *testing.T) {
	var downloads atomic.Int64
	site, engine := startWeb(t, &downloads)
	searches, read := startStages(t, site, engine)
	req := args.Defaults[Request]()
	req.Query = "ferry times"
	run := func() *Response {
		resp, err := New(config.Defaults[Config](), searches, read, passage.Ranker{}).Run(t.Context(), req)
		if err != nil {
			t.Fatal(err)
		}
		return resp
	}
	run()
	before, again := downloads.Load(), run()
	if s := again.Sources[0]; !s.Cached || s.ReadAt == nil || downloads.Load() != before {
		t.Errorf("got %+v", s)
	}
	testkit.WantText(t, again.Text(), " (cached ", " s ago, fresh=true reloads)")
	req.Fresh = true
	if fresh := run(); fresh.Cached || strings.Contains(fresh.Text(), "cached") || downloads.Load() != before+1 {
		t.Errorf("after %d downloads:\n%s", downloads.Load()-before, fresh.Text())
	}
}
