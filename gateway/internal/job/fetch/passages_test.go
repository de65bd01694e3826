package fetch

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"porthole/internal/testkit"
	"porthole/internal/text/passage"
)

const teapots = `# Teapots

## Brewing

Pour boiling water on the leaves and leave them for four minutes. A longer wait makes the drink bitter.

## Cleaning

Stains come off with baking soda and a soft cloth. Never put an iron pot in the dishwasher.

Pot.rinse(warm=True)
: Fills the pot with water and empties it. It is safe to call twice. Nothing is heated. The leaves stay in by default.
`

func teapotFixture(t *testing.T) *fixture {
	return fixtureOf(t, func(w http.ResponseWriter, r *http.Request) {
		io.WriteString(w, teapots)
		for i := 0; r.URL.Path == "/long.md" && i < 400; i++ {
			fmt.Fprintf(w, "\n## Kind %d\n\nA pot of this kind is glazed, and holds %d cups.\n", i, i)
		}
	})
}

func TestTheModelRanksAndWarns(t *testing.T) {
	f := teapotFixture(t)
	f.ranker = passage.Ranker{Embedder: testkit.PatientEmbedder(t)}
	for _, addresses := range []string{`"SITE/a.md"`, `"SITE/a.md", "SITE/b.md"`} {
		resp := f.run(`{"urls": [` + addresses + `], "query": "get stains out of a teapot", "max_chars": 300}`)
		encoded, _ := json.Marshal(resp.Pages[0])
		testkit.WantText(t, string(encoded), "baking soda", `"weak_match":false,"ranker":"model"`)
	}
	resp := f.run(`{"url": "SITE/a.md", "query": "connect to a water meter over bluetooth"}`)
	if text := resp.Text(); !*resp.Pages[0].WeakMatch || !strings.Contains(text, "Weak match") || !strings.Contains(text, "## Cleaning (") {
		t.Errorf("want a warning and the outline:\n%s", text)
	}
}

func TestAnAbsentNameIsReported(t *testing.T) {
	f := teapotFixture(t)
	resp := f.run(`{"url": "SITE/long.md", "query": "what does Pot.rinse_with do"}`)
	if p := resp.Pages[0]; !*p.WeakMatch || p.Ranker != "words" || len(p.Content) > 1000 {
		t.Errorf("got %+v", p)
	}
	testkit.WantText(t, resp.Text(), "ranker: words", "Not in this page: Pot.rinse_with.")
	testkit.WantText(t, f.run(`{"url": "SITE/a.md", "section": "Brewing", "query": "Pot.rinse"}`).Text(), "Not in this section: Pot.rinse.")
}

func TestAPassageHasItsTerm(t *testing.T) {
	p := teapotFixture(t).run(`{"url": "SITE/a.md", "query": "leaves stay by default", "max_chars": 60}`).Pages[0]
	if p.Content != "Pot.rinse(warm=True)\n\nThe leaves stay in by default." || p.Passages[0].Term != "Pot.rinse(warm=True)" {
		t.Errorf("got %+v", p)
	}
}

func TestABriefAnswerSaysHowToGetMore(t *testing.T) {
	f := teapotFixture(t)
	brief := f.run(`{"url": "SITE/long.md", "query": "glazed pot that holds 77 cups"}`)
	more := regexp.MustCompile(`For more, repeat with max_chars=(\d+)`).FindStringSubmatch(brief.Text())
	if more == nil || len(brief.Pages[0].Content) > 3000 || !strings.Contains(brief.Pages[0].Content, "holds 77 cups") {
		t.Fatalf("got:\n%s", brief.Text())
	}
	if longer := f.run(`{"url": "SITE/long.md", "query": "glazed pot that holds 77 cups", "max_chars": ` + more[1] + `}`); len(longer.Pages[0].Content) <= len(brief.Pages[0].Content) {
		t.Errorf("max_chars=%s gives no more", more[1])
	}
}
