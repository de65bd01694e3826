package searxng

import (
	"context"
	"io"
	"net/http"
	"os"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

// fixed is a SearXNG that gives one reply to everything, without its length.
type fixed struct{ body string }

func (f *fixed) RoundTrip(r *http.Request) (*http.Response, error) {
	body := f.body
	if r.URL.Path == "/config" {
		body = "{}"
	}
	return &http.Response{StatusCode: http.StatusOK, ContentLength: -1, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func replyOf(size int) string {
	return `{"results": [{"url": "https://example.org/", "engines": ["a"], "content": "` + strings.Repeat("a", size) + `"}]}`
}

func TestALargeReplyNeedsRoomAndTheLackOfItIsNoOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		instance := &fixed{replyOf(6_000_000)}
		cfg := config.Defaults[Config]()
		cfg.URLs = []string{"http://searxng.test"}
		client, _ := New(cfg, instance)
		defer client.Close()
		b := budget.New(budget.Config{Memory: 256_000_000})
		search := func(ctx context.Context) error {
			_, err := client.Search(ctx, Query{Text: "tides"})
			return err
		}

		ctx, end := b.Begin(t.Context(), "ada", true)
		if err := search(ctx); err != nil || testkit.Held(b) != int64(len(instance.body)) {
			t.Fatalf("got %v, with %d bytes held", err, testkit.Held(b))
		}
		end()

		ctx, end = b.Begin(t.Context(), "ada", true)
		downloads, err := budget.Buffer(ctx, 14_000_000, 14_000_000)
		if err != nil {
			t.Fatal(err)
		}
		for range cfg.BreakerFailures + 1 {
			testkit.WantFault(t, search(ctx), fault.Busy, "SearXNG's reply")
		}
		instance.body = replyOf(1000)
		if err := search(ctx); err != nil {
			t.Errorf("an ordinary reply needs no room: %v", err)
		}
		downloads.Release()

		instance.body = replyOf(int(cfg.MaxReply))
		testkit.WantFault(t, search(ctx), fault.SearchUnavailable, "PORTHOLE_SEARXNG_MAX_REPLY")
		if end(); testkit.Held(b) != 0 {
			t.Errorf("%d bytes are still held", testkit.Held(b))
		}
	})
}

func TestTheDeclaredWeightCoversDecoding(t *testing.T) {
	page, err := os.ReadFile("../../job/search/testdata/searxng/html-images.html")
	if err != nil {
		t.Fatal(err)
	}
	for name, body := range map[string]string{
		"a results page": string(page),
		"many tags":      `<div id="results"><div id="urls">` + strings.Repeat(`<br class="a">x`, 100_000),
		"a long answer":  `{"results": [], "answers": ["` + strings.Repeat(`<b>a</b>\n`, 700_000) + `"]}`,
		"many forecasts": `{"results": [], "answers": [{"current": {}, "forecasts": [` + strings.Repeat("0,", 2_000_000) + `0]}]}`,
		"many results":   `{"results": [` + strings.Repeat(`{"url": "https://example.org/"},`, 200_000) + `0]}`,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := response{body: body}.decode(t.Context())
		runtime.ReadMemStats(&after)
		if taken := int64(after.TotalAlloc - before.TotalAlloc); err != nil || taken > decodingWeight(body) {
			t.Errorf("%s: %v; took %d bytes and declared %d", name, err, taken, decodingWeight(body))
		}
	}
}
