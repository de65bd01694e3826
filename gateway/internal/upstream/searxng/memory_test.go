package searxng

import (
	"context"
	"io"
	"net/http"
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
	body := "{}"
	if r.URL.Path != "/config" {
		body = f.body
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
