package provider

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

func TestErrorReplies(t *testing.T) {
	const quota, rest = 6 * 3600, 30
	mustNotLeak := watchForLeaks(t)
	for _, c := range []struct {
		provider   string
		status     int
		body       string
		retryAfter string
		// Of five calls, sent reach the provider, and the last is told to wait this many seconds.
		sent, wait int
		says       string
	}{
		{"exa", 400, `{"error":"bad KEY"}`, "", 5, 0, "refused"},
		{"exa", 401, `{"error":{"message":"KEY is wrong"}}`, "", 1, quota, "EXA_API_KEY"},
		{"exa", 402, `{"error":"no credit"}`, "", 1, quota, "quota"},
		{"exa", 429, `{"error":"slow down"}`, "", 1, rest, "limiting"},
		{"exa", 500, `KEY`, "", 3, rest, "rested"},
		{"exa", 200, `<html>KEY`, "", 3, rest, "rested"},
		{"exa", 307, ``, "", 3, rest, "rested"},
		{"tavily", 429, `{"detail":{"error":"slow down"}}`, "77", 1, 77, "limiting"},
		{"tavily", 432, `{"detail":{"error":"plan"}}`, "", 1, quota, "quota"},
		{"tavily", 433, `{"detail":{"error":"budget"}}`, "", 1, quota, "quota"},
		{"firecrawl", 402, `{"success":false,"error":"credits"}`, "", 1, quota, "quota"},
		{"firecrawl", 403, `{"success":false,"error":"This website is not supported"}`, "", 3, rest, "rested"},
		{"firecrawl", 408, `{"success":false,"error":"timeout"}`, "", 5, 0, "refused"},
		{"firecrawl", 429, `{"success":false,"error":"daily cap"}`, "9999999", 1, 86400, "limiting"},
		{"firecrawl", 503, ``, "120", 1, 120, "503"},
		{"firecrawl", 200, `{"success":false,"error":"KEY"}`, "", 5, 0, "could not read"},
		{"firecrawl", 200, `{"success":true,"data":{"markdown":"Access denied","metadata":{"statusCode":403}}}`, "", 5, 0, "403"},
		{"firecrawl", 200, `{"success":true,"data":{"markdown":" "}}`, "", 5, 0, "no text"},
		{"firecrawl", 200, `"` + strings.Repeat("x", 2000) + `"`, "", 5, 0, "more than"},
		{"olostep", 401, `{"invalid_api_key":true}`, "", 1, quota, "OLOSTEP_API_KEY"},
		{"olostep", 401, `{}`, "", 5, 0, "refused"},
		{"olostep", 402, `{"usage_limit_reached":true}`, "", 1, quota, "quota"},
		{"olostep", 402, `{}`, "", 1, quota, "OLOSTEP_API_KEY"},
		{"olostep", 501, `{"max_capacity_reached":true}`, "", 1, rest, "limiting"},
		{"olostep", 504, ``, "", 3, rest, "rested"},
		{"olostep", 200, `{"result":{"size_exceeded":true,"markdown_hosted_url":"/hosted"}}`, "", 5, 0, "too large"},
		{"olostep", 200, `{"result":{"markdown_content":"Gone","page_metadata":{"status_code":404}}}`, "", 5, 0, "404"},
		{"model", 401, `{"error":{"message":"Incorrect API key: KEY"}}`, "", 1, quota, "PORTHOLE_LLM_API_KEY"},
		{"model", 404, `{"error":{"message":"no such model"}}`, "", 3, rest, "PORTHOLE_LLM_MODEL"},
		{"model", 200, `{"choices":[]}`, "", 5, 0, "no reply"},
	} {
		s, cfg := keyed(t)
		cfg.MaxReply = 1000
		set := New(cfg, http.DefaultTransport)
		s.say(c.status, strings.ReplaceAll(c.body, "KEY", secret), "Retry-After: "+c.retryAfter, "Location: /elsewhere")
		var last *fault.Error
		for range 5 {
			if last = fault.From(call(t.Context(), set, c.provider)); last == nil || last.Code != fault.ProviderFailed {
				t.Fatalf("%+v: got %v", c, last)
			}
			mustNotLeak(last)
		}
		if sent := len(s.take()); sent != c.sent || last.RetryAfter > c.wait || last.RetryAfter < c.wait*2/3 || !strings.Contains(last.Message, c.says) {
			t.Errorf("%s %d %.60s: %d sent, wait %d: %v", c.provider, c.status, c.body, sent, last.RetryAfter, last)
		}
	}
}

func TestRestEnds(t *testing.T) {
	for _, status := range []int{429, 500} {
		s, cfg := keyed(t)
		cfg.Failures, cfg.Rest = 1, 50*time.Millisecond
		set := New(cfg, http.DefaultTransport)
		s.say(status, "")
		if call(t.Context(), set, "exa") == nil {
			t.Fatal("no error")
		}
		s.say(200, `{"results":[]}`)
		testkit.Eventually(t, "the provider is used again", func() bool { return call(t.Context(), set, "exa") == nil })
	}
}

func TestSilenceCountsButACallerLeavingDoesNot(t *testing.T) {
	mustNotLeak := watchForLeaks(t)
	s, cfg := keyed(t)
	cfg.Failures, cfg.SearchTimeout = 1, 20*time.Millisecond
	cfg.ModelURL = config.Base("http://" + testkit.FreeAddress(t) + "/" + secret)
	set := New(cfg, http.DefaultTransport)
	ctx, leave := context.WithCancel(t.Context())
	s.handle(func(_ http.ResponseWriter, r *http.Request) { leave(); <-r.Context().Done() })
	if err := call(ctx, set, "firecrawl"); !fault.Is(err, fault.Cancelled) {
		t.Errorf("got %v", err)
	}
	for name, want := range map[string]string{"exa": "within 20ms", "model": "cannot be reached"} {
		err := call(t.Context(), set, name)
		if mustNotLeak(err); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	for _, status := range set.Status() {
		if (status.Err != nil) != (status.Name == "exa" || status.Name == "the language model") {
			t.Errorf("got %+v", status)
		}
	}
}

func TestKeysRotateWithoutARestart(t *testing.T) {
	s, cfg := newService(t)
	cfg.VaultDir, cfg.TavilyKey = t.TempDir(), "from-the-environment"
	set := New(cfg, http.DefaultTransport)
	store := func(name, text string) {
		if err := os.WriteFile(filepath.Join(cfg.VaultDir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	s.say(432, "") // each key is spent by its first use, which must not hold the next one back
	for _, c := range [][2]string{
		{"", "from-the-environment"}, {"one\n", "one"}, {"\ufefftwo\r\n", "two"}, {"\xff\xfet\x00r\x00i\x00\r\x00\n\x00", "tri"},
		{`TAVILY_API_KEY="four"`, "four"}, {"\n", "from-the-environment"},
	} {
		store("TAVILY_API_KEY", c[0])
		if err := call(t.Context(), set, "tavily"); !fault.Is(err, fault.ProviderFailed) {
			t.Errorf("got %v", err)
		}
		s.wantRequest(t, "/tavily/search", "Bearer "+c[1], nil)
	}
	if store("olostep_api_key", "new"); len(set.Scrapers()) != 1 {
		t.Error("a new key does not turn its provider on")
	}
}

func TestNothingIsSetByDefault(t *testing.T) {
	s, cfg := newService(t)
	set := New(cfg, http.DefaultTransport)
	results, _, err := set.Search(t.Context(), Query{Text: "tides"})
	if results != nil || err != nil || set.Scrapers() != nil || set.Model() != nil || set.Status() != nil || s.take() != nil {
		t.Errorf("got %v, %v, %v", results, err, set.Status())
	}
}

func TestALargeReplyNeedsRoomAndTheLackOfItIsNotTheProvidersFault(t *testing.T) {
	s, cfg := keyed(t)
	set := New(cfg, &http.Transport{})
	b := budget.New(budget.Config{Memory: 256_000_000})
	s.say(http.StatusOK, `{"success": true, "data": {"markdown": "`+strings.Repeat("word ", 800_000)+`"}}`)
	first, end := b.Begin(t.Context(), "ada", true)
	if err := call(first, set, "firecrawl"); err != nil {
		t.Fatal(err)
	}
	for range cfg.Failures + 1 {
		ctx, end := b.Begin(t.Context(), "ada", true)
		testkit.WantFault(t, call(ctx, set, "firecrawl"), fault.Busy)
		end()
	}
	end()
	ctx, end := b.Begin(t.Context(), "ada", true)
	defer end()
	if err := call(ctx, set, "firecrawl"); err != nil {
		t.Fatal(err)
	}
}
