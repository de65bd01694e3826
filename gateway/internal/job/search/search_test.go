package search

import (
	"context"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/base/kv"
	"porthole/internal/base/untrusted"
	"porthole/internal/job/args"
	"porthole/internal/testkit"
	"porthole/internal/upstream/provider"
)

func decode(t *testing.T, raw string) (req Request) {
	t.Helper()
	if notes, err := args.Of[Request]().Decode([]byte(raw), &req); err != nil || notes != nil {
		t.Fatal(raw, notes, err)
	}
	return req
}

func TestWhatReachesSearXNG(t *testing.T) {
	upstream := serve(t, paged(9))
	s := newService(t, upstream.URL)
	for raw, want := range map[string]string{
		`{"q": " crab\n pots "}`:                                        "categories=general&q=crab+pots",
		`{"query": "x", "category": "Video", "lang": "zh-Hans"}`:        "categories=videos&language=zh-CN&q=x",
		`{"query": "x", "categories": "web, Papers", "safe_search": 2}`: "categories=general%2Cscience&q=x&safesearch=2",
		`{"query": "x", "freshness": "pw", "pageno": "2"}`:              "categories=general&pageno=2&q=x&time_range=week",
		`{"query": "x", "time_range": "any", "language": "en_US"}`:      "categories=general&language=en-US&q=x",
		`{"query": "x", "engines": ["Google_CSE", "Mojeek", "mojeek"]}`: "engines=google+cse%2Cmojeek&q=x",
		`{"query": "x", "categories": ["repos"]}`:                       "engines=github&q=x",
		`{"query": "x", "categories": ["map"], "engines": ["photon"]}`:  "engines=photon%2Copenstreetmap&q=x",
		// youtube is in both, and SearXNG would ask it twice.
		`{"query": "x", "categories": ["videos", "music"], "time_range": "day"}`: "engines=youtube%2Csepiasearch%2Cdailymotion&q=x&time_range=day",
	} {
		before := len(upstream.requests())
		succeed(t, s, decode(t, raw))
		sent := upstream.requests()[before:]
		if len(sent) != 1 || sent[0].Get("format") != "json" || sent[0].Get("locale") != "en" {
			t.Fatalf("%s: sent %v", raw, sent)
		}
		sent[0].Del("format")
		sent[0].Del("locale")
		if got := sent[0].Encode(); got != want {
			t.Errorf("%s: sent %s, want %s", raw, got, want)
		}
	}
	long := strings.Repeat("蟹", maxQueryLength)
	succeed(t, s, Request{Query: long})
	if sent := upstream.requests(); sent[len(sent)-1].Get("q") != long {
		t.Error("the longest query did not arrive")
	}
}

func TestRefusals(t *testing.T) {
	upstream := serve(t, paged(1))
	s := newService(t, upstream.URL)
	for phrase, req := range map[string]Request{
		"Give the words":                        {Query: " \u200b"},
		"up to 5 queries":                       {Query: "a", Queries: []string{"b", "c", "d", "e", "f"}},
		"up to 1000 characters":                 {Queries: []string{strings.Repeat("x", 1001)}},
		`"duckduck". The closest are: duckduck`: {Query: "x", Engines: []string{"brave", "duckduck"}},
		`"sxience". The closest are: science`:   {Query: "x", Categories: []string{"sxience"}},
		"is not a language":                     {Query: "x", Language: "Klingonese"},
		"is not a domain":                       {Query: "x", ExcludeDomains: []string{"not a domain"}},
		"safesearch must be":                    {Query: "x", SafeSearch: "very"},
		"(openstreetmap, photon) supports page": {Query: "x", Categories: []string{"map"}, Page: 2},
	} {
		fail(t, s, req, fault.InvalidArgument, phrase)
	}
	if sent := upstream.requests(); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
}

func TestSkippedEnginesAreReported(t *testing.T) {
	s := newService(t, serve(t, paged(3)).URL)
	_, text := succeed(t, s, Request{Query: "x", Categories: []string{"news"}, TimeRange: "day"})
	testkit.WantText(t, text, "do not support time_range: duckduckgo news, google news.")
	_, text = succeed(t, s, Request{Query: "x", Page: 2})
	testkit.WantText(t, text, "do not support page 2: wikipedia, wikidata.", "The next page is 3.")
}

func TestOperatorDefaults(t *testing.T) {
	upstream := serve(t, paged(1))
	s := newService(t, upstream.URL, func(set *settings) {
		set.Language, set.SafeSearch, set.Engines, set.MaxResults = "DE", "strict", []string{"mojeek"}, 3
	})
	resp, _ := s.Search(t.Context(), Request{Query: "x", MaxResults: 20})
	testkit.WantText(t, strings.Join(resp.Notes, " "), "lowered to 3")
	if n := len(resp.Searches[0].Results); n != 3 {
		t.Errorf("got %d results", n)
	}
	succeed(t, s, Request{Query: "x", Categories: []string{"news"}, Language: "all", SafeSearch: "off"})
	_, _ = s.Suggest(t.Context(), SuggestRequest{Query: "x"})
	sent := upstream.requests()
	testkit.WantText(t, sent[2].Encode(), "language=de&q=x")
	testkit.WantText(t, sent[0].Encode(), "engines=mojeek&", "language=de&", "safesearch=2")
	testkit.WantText(t, sent[1].Encode(), "categories=news&format", "language=all&", "safesearch=0")
	if (Config{Language: "nonsense words"}).Validate() == nil {
		t.Error("a bad default language passes")
	}
}

func TestFilling(t *testing.T) {
	for name, c := range map[string]struct {
		req                      Request
		pages, results, requests int
	}{
		"one page is enough":      {Request{}, 9, 10, 1},
		"more than a page":        {Request{MaxResults: 25}, 9, 25, 3},
		"only one page":           {Request{MaxResults: 25, OnePage: true}, 9, 10, 1},
		"the pages run out":       {Request{MaxResults: 50}, 2, 20, 3},
		"included":                {Request{MaxResults: 5, IncludeDomains: []string{"https://WWW.Rare.example/"}}, 9, 5, 3},
		"excluded":                {Request{ExcludeDomains: []string{"rare.example"}}, 9, 10, 2},
		"nothing passes":          {Request{IncludeDomains: []string{"are.example"}}, 9, 0, 5},
		"min_score":               {Request{MaxResults: 30, MinScore: 0.143}, 9, 7, 1},
		"engines that can't page": {Request{MaxResults: 30, Categories: []string{"map"}}, 9, 10, 1},
	} {
		upstream := serve(t, paged(c.pages))
		c.req.Query = "crab"
		found, text := succeed(t, newService(t, upstream.URL), c.req)
		if len(found.Results) != c.results || len(upstream.requests()) != c.requests {
			t.Errorf("%s: %d results from %d requests:\n%s", name, len(found.Results), len(upstream.requests()), text)
		}
	}
}

func TestIncludedDomainsReachTheEngines(t *testing.T) {
	upstream := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.FormValue("q"), "site:") {
			io.WriteString(w, reply())
		} else {
			paged(1)(w, r)
		}
	})
	resp, _ := newService(t, upstream.URL).Search(t.Context(), Request{Query: "crab", MaxResults: 2, IncludeDomains: []string{"rare.example/docs", "b.example"}})
	if sent := upstream.requests(); sent[0].Get("q") != "crab site:rare.example OR site:b.example" || len(resp.Searches[0].Results) != 2 {
		t.Errorf("sent %v, got %s", sent, resp.Text())
	}
	testkit.WantText(t, strings.Join(resp.Notes, " "), "applies to all of rare.example")
}

func TestBatchRunsInParallelAndKeepsOrder(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(3)
	failed := recording(t, "all-failed.json")
	s := newService(t, serve(t, func(w http.ResponseWriter, r *http.Request) {
		arrived.Done()
		arrived.Wait()
		if q := r.FormValue("q"); q == "b" {
			io.WriteString(w, failed)
		} else {
			io.WriteString(w, reply(hit("https://example.org/"+q, 1, "brave", q)))
		}
	}).URL)
	resp, err := s.Search(t.Context(), Request{Query: "a", Queries: []string{"b", "a", "c"}, Detail: "compact"})
	if err != nil || resp.Failure() != nil {
		t.Fatal(err, resp)
	}
	testkit.WantText(t, resp.Text(), "## a\n"+untrusted.Wrap("1. a\nhttps://example.org/a")+"\n\n## b\nError engines_failed", "## c\n"+untrusted.Wrap("1. c\nhttps://example.org/c"))
}

func TestWhatIsCached(t *testing.T) {
	someFailed := `{"results": [], "unresponsive_engines": [["brave", "timeout"]]}`
	for name, c := range map[string]struct {
		body     string
		second   Request
		requests int
	}{
		"results":           {recording(t, "general.json"), Request{}, 1},
		"other filters":     {recording(t, "general.json"), Request{MaxResults: 3, MinScore: 1, Detail: "compact"}, 1},
		"fresh":             {recording(t, "general.json"), Request{Fresh: true}, 2},
		"another language":  {recording(t, "general.json"), Request{Language: "de"}, 2},
		"partial":           {recording(t, "partial-failure.json"), Request{}, 2},
		"failure":           {recording(t, "all-failed.json"), Request{}, 2},
		"empty and partial": {someFailed, Request{}, 2},
	} {
		upstream := serve(t, replying(c.body))
		s := newService(t, upstream.URL, func(set *settings) { set.PartialLifetime, set.client.SlowdownGap = 0, 0 })
		attempt(t, s, Request{Query: "crab"})
		before := len(upstream.requests())
		c.second.Query = "crab"
		resp, _ := s.Search(t.Context(), c.second)
		if asked := len(upstream.requests()) > before; asked != (c.requests == 2) || resp.Cached == asked {
			t.Errorf("%s: asked again %t, cached %t", name, asked, resp.Cached)
		}
	}
}

func TestPagesSurviveValkey(t *testing.T) {
	cfg := config.Defaults[kv.Config]()
	cfg.URL = "valkey://" + testkit.Valkey(t, testkit.FreeAddress(t)).Address
	valkey, err := kv.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	defer valkey.Close()
	for _, name := range []string{"general.json", "images.json", "it.json"} {
		client := newService(t, serve(t, replying(recording(t, name))).URL).client
		var texts []string
		testkit.Eventually(t, "a second gateway finds the page", func() bool {
			s := New(config.Defaults[Config](), client, cache.New(config.Defaults[cache.Config](), budget.New(budget.Config{}).CacheRoom(), valkey), nil)
			found, text := succeed(t, s, Request{Query: name})
			texts = append(texts, text)
			return found.cached
		})
		if diff := cmp.Diff(texts[0], texts[len(texts)-1]); diff != "" {
			t.Error(diff)
		}
	}
}

func TestEncyclopaediasDoNotProveThatNothingExists(t *testing.T) {
	failures := `{"results": [], "unresponsive_engines": [["brave", "CAPTCHA"], ["duckduckgo", "CAPTCHA"]`
	s := newService(t, serve(t, replying(failures+`, ["google cse", "CAPTCHA"]]}`)).URL)
	fail(t, s, Request{Query: "x"}, fault.EnginesFailed, "Nothing came from wikipedia, wikidata", "google cse (CAPTCHA)")
	_, text := succeed(t, newService(t, serve(t, replying(failures+"]}")).URL), Request{Query: "x"})
	testkit.WantText(t, text, "No results from the engines that answered", "Missing engines: brave (CAPTCHA), duckduckgo (CAPTCHA).")
}

type standBy func(provider.Query) ([]Result, error)

func (p standBy) Search(_ context.Context, q provider.Query) ([]Result, string, error) {
	results, err := p(q)
	return results, "exa", err
}

func TestFallback(t *testing.T) {
	with := func(set *settings) {
		set.client.SlowdownGap = 0
		set.fallback = standBy(func(q provider.Query) ([]Result, error) {
			if q.Text == "broken" {
				return nil, fault.New(fault.ProviderFailed, "exa is out of credit.")
			}
			return []Result{{Title: q.Text, URL: "https://a.example/"}, {URL: "https://b.example/"}}, nil
		})
	}
	s := newService(t, serve(t, replying(recording(t, "all-failed.json"))).URL, with)
	found, text := succeed(t, s, Request{Queries: []string{"crab"}, ExcludeDomains: []string{"b.example"}})
	testkit.WantText(t, text, "1. crab", "Every search engine failed, so these results are from the hosted provider exa.")
	if len(found.Results) != 1 || found.Provider != "exa" {
		t.Errorf("got %+v", found)
	}
	fail(t, s, Request{Query: "broken"}, fault.EnginesFailed, "brave", "out of credit")
	fail(t, s, Request{Query: "crab", Engines: []string{"brave"}}, fault.EnginesFailed)
	_, text = succeed(t, newService(t, testkit.FreeAddress(t), with), Request{Query: "crab"})
	testkit.WantText(t, text, "SearXNG does not answer, so")
}

func TestSchemasAreSmall(t *testing.T) {
	size := len(args.Of[Request]().Schema()) + len(args.Of[SuggestRequest]().Schema()) + len(args.Of[EnginesRequest]().Schema())
	if size >= 1500 {
		t.Errorf("the three schemas take %d bytes", size)
	}
}

func TestOnlyASiteTermOfTheCallersReplacesOurs(t *testing.T) {
	p := &plan{Request: Request{IncludeDomains: []string{"a.example"}}}
	for query, added := range map[string]bool{"crab site:b.example": false, "(site:b.example OR x)": false, "parasite: crab": true, "crab -site:old.a.example": true} {
		if got := p.withSites(query); (got == query+" site:a.example") != added {
			t.Errorf("%q became %q", query, got)
		}
	}
}
