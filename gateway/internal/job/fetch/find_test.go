package fetch

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"

	"porthole/internal/testkit"
	"porthole/internal/text/window"
)

func TestFindCountsAllAndListsTheRestInLaterCalls(t *testing.T) {
	f := newFixture(t)
	for arguments, want := range map[string]int{`"find":"LÄNGE"`: 360, `"find":"länge","section":"Topic C"`: 30, `"find":"setting is"`: 12} {
		listed := 0
		for call := `{"url":"SITE/manual.md","max_chars":400,` + arguments + `}`; call != ""; {
			resp := f.run(call)
			p := resp.Pages[0]
			if *p.Matches != want || window.Length(p.Content) > 400 || strings.Contains(resp.Text(), "on record") {
				t.Fatalf("%s gives:\n%s", call, resp.Text())
			}
			for _, place := range p.Places {
				listed += place.Matches
				if !strings.HasPrefix(string([]rune(manual)[place.Offset:]), strings.Trim(place.Text, "…")) {
					t.Errorf("%s: %+v is misplaced", call, place)
				}
			}
			_, call, _ = strings.Cut(resp.Text(), "Next: fetch ")
			call, _, _ = strings.Cut(call, "\n")
		}
		if listed != want {
			t.Errorf("%s lists %d of %d", arguments, listed, want)
		}
	}
}

func TestAPlaceLeadsToItsText(t *testing.T) {
	f := newFixture(t)
	_, call, _ := strings.Cut(f.run(`{"url":"SITE/manual.md","section":"Topic E","find":"valvee"}`).Text(), "from one: fetch ")
	if p := f.run(call).Pages[0]; !strings.HasPrefix(p.Content, "The valvee setting") || len(p.Notes) > 0 {
		t.Errorf("%s gives %+v", call, p)
	}
}

func TestFindSaysWhatItSearched(t *testing.T) {
	for arguments, want := range map[string][]string{
		`"find":"retired pilot"`:                                 {"] History\nA retired pilot", "1 match in the main text"},
		`"find":"north door"`:                                    {"this is from the full page", "1 match in the full page", `"mode":"full"`},
		`"find":"hours"`:                                         {"1 match in the main text", "has 2 matches. Add mode=full"},
		`"find":"hours","mode":"full"`:                           {"2 matches in the full page"},
		`"find":"hours","section":"Visiting"`:                    {"1 match in the section", "outside the section has 1 match"},
		`"find":"nets","section":"History"`:                      {"0 matches in the section", "outside the section has 8 matches"},
		`"find":"zeppelin"`:                                      {"0 matches in the main text or the rest of the page", "query"},
		`"find":"door","selector":"article"`:                     {"0 matches in the parts that selector picks"},
		`"find":"/shop","mode":"links"`:                          {"1 match in the page's links"},
		`"find":"/shop","mode":"full"`:                           {"0 matches", "Add mode=links"},
		`"find":"shop","mode":"full"`:                            {"Home Shop\n"},
		`"find":"shop","mode":"full","links":"inline"`:           {"[Shop](http", "1 match in"},
		`"find":"\"retired pilot\""`:                             {"1 match", "quotation marks around find were left out"},
		`"find":"nets","offset":5000`:                            {"8 matches in the main text, all before offset 5000"},
		`"find":1911,"query":"nets","outline":true,"mode":"llm"`: {"1 match", "query was ignored", "outline was ignored", "mode=llm was ignored"},
	} {
		resp := museumFixture(t, nil).run(`{"url":"SITE/museum",` + arguments + `}`)
		testkit.WantText(t, strings.Join(resp.Notes, " ")+resp.Text(), want...)
	}
	testkit.WantText(t, museumFixture(t, http.NotFound).run(`{"url":"SITE/museum","find":"door"}`).Text(), "0 matches in the main text.", "Only the main text was searched")

	f := museumFixture(t, nil)
	if f.run(`{"url":"SITE/museum","find":"retired pilot"}`); f.requests.Load() != 1 {
		t.Errorf("%d downloads for a text that the rest of the page lacks", f.requests.Load())
	}
}

func TestFindInABatch(t *testing.T) {
	resp := newFixture(t).run(`{"urls":["SITE/note.txt","SITE/manual.md","SITE/paged.txt","SITE/gone"],"find":"n","max_chars":1000}`)
	size := 0
	for _, p := range resp.Pages {
		size += window.Length(p.Content)
	}
	if size > 1000 || size < 600 || !resp.Pages[1].Truncated || resp.Pages[2].Places[0].Page != 2 || resp.Pages[3].Matches != nil {
		t.Errorf("got %d characters:\n%s", size, resp.Text())
	}
	encoded, _ := json.Marshal(newFixture(t).run(`{"url":"SITE/note.txt","find":"otter"}`))
	testkit.WantText(t, string(encoded), `"matches":0`)
}

func TestARowComesUnderItsHeaderAndKeepsItsOffsets(t *testing.T) {
	const table = "| Valve | Bar |\n|---|---|\n| inlet | 3 bar |\n| outlet | 5 bar |\n| drain | 1 bar |\n"
	f := fixtureOf(t, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, table) })
	if p := f.run(`{"url":"SITE/a.md","section":"outlet"}`).Pages[0]; p.Content != "| Valve | Bar |\n|---|---|\n| outlet | 5 bar |\n" {
		t.Errorf("got %+v", p)
	}
	if p := f.run(`{"url":"SITE/a.md","section":"outlet","find":"bar"}`).Pages[0]; *p.Matches != 1 || p.Places[0].Offset != strings.Index(table, "| outlet") {
		t.Errorf("got %+v", p)
	}
}
