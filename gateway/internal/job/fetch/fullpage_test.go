package fetch

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

var museum = `<html><title>The Harbour Museum</title><nav><a href="/">Home</a> <a href="/shop">Shop</a></nav><main><article><h1>The Harbour Museum</h1>` +
	strings.Repeat(`<p>The museum shows how the town lived from the sea, with nets, charts and the tools of its shipwrights, in four rooms.`, 8) +
	`<h2>History</h2><p>A retired pilot founded the collection in 1911, and it took him many hours to label.</article></main>` +
	`<footer><h2>Visiting</h2><p>Opening hours are nine to five.<p>Wheelchair access is by the north door.<p>轮椅通道在北门。</footer>`

// museumFixture answers each read after the first with later, if that is set.
func museumFixture(t *testing.T, later http.HandlerFunc) *fixture {
	var reads atomic.Int64
	return fixtureOf(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case reads.Add(1) > 1 && later != nil:
			later(w, r)
		case r.URL.Path == "/note.txt":
			io.WriteString(w, "A short note.")
		default:
			io.WriteString(w, museum)
		}
	})
}

func TestTheFullPageAnswersWhatTheMainTextLacks(t *testing.T) {
	for arguments, want := range map[string]string{
		`"query":"wheelchair"`:                               "north door",
		`"query":"wheelchair","fresh":true`:                  "north door",
		`"query":"wheelchair","mode":"llm"`:                  "north door",
		`"query":"museum opening hours"`:                     "nine to five",
		`"query":"does the harbour museum take wheelchairs"`: "north door",
		`"query":"轮椅通道在哪里"`:                                  "北门",
		`"section":"Visiting","max_chars":50`:                "nine to five",
	} {
		f := museumFixture(t, nil)
		resp := f.run(`{"url":"SITE/museum",` + arguments + `}`)
		testkit.WantText(t, resp.Text(), want, "this is from the full page", `"mode":"full"`)
		next := nextPattern.FindStringSubmatch(resp.Text())
		if next == nil {
			continue
		}
		// A note would mean that the offset was not on record.
		if on := f.run(next[1]).Pages[0]; resp.Pages[0].Mode != "full" || len(on.Notes) > 0 || !strings.Contains(on.Content, "北门") {
			t.Errorf("%s goes on with %+v", arguments, on)
		}
		if f.run(`{"url":"SITE/museum"}`); f.requests.Load() != 2 {
			t.Errorf("%s: %d downloads", arguments, f.requests.Load())
		}
	}
}

func TestEachPageOfABatchMayUseItsFullPage(t *testing.T) {
	pages := museumFixture(t, nil).run(`{"urls":["SITE/note.txt","SITE/museum"],"query":"wheelchair"}`).Pages
	if testkit.WantText(t, pages[1].Content, "north door"); pages[0].Mode != "" || pages[1].Mode != "full" {
		t.Errorf("got %+v", pages)
	}
}

func TestTheMainTextStandsUnlessTheFullPageIsBetter(t *testing.T) {
	for arguments, downloads := range map[string]int64{
		`museum","query":"who founded the collection"`:      1,
		`museum","section":"History"`:                       1,
		`museum","section":"History","query":"wheelchair"`:  1,
		`museum","query":"wheelchair","selector":"article"`: 1,
		`museum","query":"zeppelin","mode":"full"`:          1,
		`note.txt","query":"wheelchair"`:                    1,
		`museum","query":"zeppelin"`:                        1,
		`museum","query":"zeppelin pilot licence"`:          1,
		`museum","section":"Parking"`:                       1,
	} {
		f := museumFixture(t, nil)
		if resp := f.run(`{"url":"SITE/` + arguments + `}`); resp.Pages[0].Mode != "" || f.requests.Load() != downloads {
			t.Errorf("%s: after %d downloads:\n%s", arguments, f.requests.Load(), resp.Text())
		}
	}
}

func TestAFailedSecondReadLeavesTheFirstAnswer(t *testing.T) {
	hang := func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }
	resp := museumFixture(t, hang).run(`{"url":"SITE/museum","query":"museum opening hours","timeout_ms":1000}`)
	testkit.WantText(t, resp.Text(), "A retired pilot", "reading the full page failed (timeout)")
	failure := museumFixture(t, http.NotFound).run(`{"url":"SITE/museum","section":"Visiting"}`).Failure()
	testkit.WantFault(t, failure, fault.NoMatch, "History", "reading the full page failed (not_found)")
}
