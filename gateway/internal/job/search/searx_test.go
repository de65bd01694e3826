package search

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/tidwall/gjson"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/upstream/searxng"
)

// TestRealSearx shares one searx, in which each case has a category of its own.
func TestRealSearx(t *testing.T) {
	const patient = 30 * time.Second // a busy machine must not cause a timeout
	stub := func(name, category string) *testkit.StubEngine {
		return &testkit.StubEngine{Name: name, Category: category, Timeout: patient}
	}
	alpha, beta := stub("alpha", "general"), stub("beta", "general")
	quick, hung := stub("quick", "news"), stub("hung", "news")
	quick.Timeout, hung.Timeout = time.Second, time.Second
	limited, spare := stub("limited", "science"), stub("spare", "science")
	spare.Disabled = true
	address := testkit.Searx(t, alpha, beta, quick, hung, limited, spare)
	// Only a timeout counts as late, whatever the load on the machine.
	lenient := func(set *settings) { set.client.SlowEngine = patient }

	t.Run("commands stay text", func(t *testing.T) {
		s := newService(t, address, lenient)
		for query, sent := range map[string]string{
			"css :not selector": `css ":not" selector`, "size <100": `size "<100"`, "!!g crab": `"!!g" crab`, "!news crab": `"!news" crab`,
			"?spare crab": `"?spare" crab`, "sum 41": `"sum" 41`, "random forest": "random forest", `"a :not b" c`: `"a (:not) b" c`,
		} {
			found, _ := succeed(t, s, Request{Query: query})
			if len(found.Results) == 0 || found.Results[0].Snippet != "About "+sent {
				t.Errorf("%s: got %+v", query, found.Results)
			}
		}
	})

	t.Run("healthy engines give what a direct call gives", func(t *testing.T) {
		resp, err := http.Get(address + "/search?q=crab&format=json")
		if err != nil {
			t.Fatal(err)
		}
		defer resp.Body.Close()
		body, _ := io.ReadAll(resp.Body)
		want, got := map[string]string{}, map[string]string{}
		for _, r := range gjson.GetBytes(body, "results").Array() {
			want[r.Get("url").Str] = fmt.Sprintf("%.3f", r.Get("score").Num)
		}
		before := alpha.Asked.Load()
		found, _ := succeed(t, newService(t, address, lenient), Request{Query: "crab", MaxResults: len(want), Language: "auto"})
		for _, r := range found.Results {
			got[r.URL] = fmt.Sprintf("%.3f", r.Score)
		}
		if diff := cmp.Diff(want, got); diff != "" || alpha.Asked.Load() != before+1 {
			t.Errorf("asked %d times; %s", alpha.Asked.Load()-before, diff)
		}
	})

	t.Run("a hung engine is left behind, and comes back", func(t *testing.T) {
		s := newService(t, address, lenient)
		searches := int64(0)
		search := func() (Search, string) {
			searches++
			return attempt(t, s, Request{Query: fmt.Sprint("crab ", searches), Categories: []string{"news"}})
		}
		hung.Delay.Store(int64(time.Hour))
		testkit.Eventually(t, "it times out", func() bool {
			_, text := search()
			return strings.Contains(text, "hung (timeout)") || strings.Contains(text, "hung (HTTP timeout)")
		})
		testkit.Eventually(t, "an answer comes without it", func() bool {
			_, text := search()
			return strings.Contains(text, "hung (slow lately, not waited for)") && strings.Contains(text, "quick.example")
		})
		hung.Delay.Store(0)
		testkit.Eventually(t, "its results show again", func() bool {
			found, _ := search()
			return len(found.Unresponsive) == 0 && slices.Contains(urlsOf(found), "https://hung.example/1")
		})
		if quick.Asked.Load() > searches || hung.Asked.Load() > searches {
			t.Errorf("%d searches asked the engines %d and %d times", searches, quick.Asked.Load(), hung.Asked.Load())
		}
	})

	t.Run("a suspension that searx hides is not taken for no results", func(t *testing.T) {
		limited.Status.Store(http.StatusTooManyRequests)
		unpaced := func(set *settings) { set.client.SlowdownGap = 0 }
		s := newService(t, address, unpaced, func(set *settings) { set.client.Reserve = []string{"absent", "Spare", "alpha"} })
		named := Request{Query: "crab", Engines: []string{"limited"}}
		fail(t, s, named, fault.EnginesFailed, "limited (too many requests)")
		fail(t, s, named, fault.EnginesFailed, "limited (Suspended: too many requests)")
		fail(t, newService(t, address), named, fault.EnginesFailed, "limited (did not run")
		if spare.Asked.Load() != 0 {
			t.Error("the reserve stood in for a named engine")
		}
		_, text := succeed(t, s, Request{Query: "crab", Categories: []string{"papers"}})
		testkit.WantText(t, text, "https://spare.example/1", "from the reserve: spare.", "Missing engines: limited (Suspended")
		_, text = succeed(t, newService(t, address), Request{Query: "crab", Engines: []string{"limited", "beta"}})
		testkit.WantText(t, text, "https://beta.example/1", "Missing engines: limited (did not run")
	})

	t.Run("diagnosis", func(t *testing.T) {
		client := newService(t, address+",http://"+testkit.FreeAddress(t), func(set *settings) { set.client.Reserve = []string{"absent"} }).client
		if err := client.Ping(t.Context()); err != nil {
			t.Error(err)
		}
		all := client.Diagnose(t.Context(), searxng.Query{Text: "crab"})
		up := all[0]
		if up.Error != nil || !up.JSON || len(up.Engines) != 2 || up.Engines[1].Engine != "beta" || up.Engines[1].Results != 10 || up.Engines[1].LatencyMS == 0 {
			t.Errorf("got %+v", up)
		}
		testkit.WantText(t, strings.Join(up.Advice, " "), "PORTHOLE_SEARCH_RESERVE_ENGINES names absent")
		testkit.WantFault(t, all[1].Error, fault.SearchUnavailable, "refuses connections")
	})

	t.Run("completion is off", func(t *testing.T) {
		_, err := newService(t, address).Suggest(t.Context(), SuggestRequest{Query: "!al"})
		testkit.WantFault(t, err, fault.Disabled, "search.autocomplete")
	})
}
