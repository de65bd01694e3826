package research

import (
	"fmt"
	"strings"
	"testing"

	"porthole/internal/base/config"
	"porthole/internal/job/search"
	"porthole/internal/reader"
	"porthole/internal/testkit"
	"porthole/internal/text/content"
	"porthole/internal/text/passage"
)

const (
	onSQLite     = "To add a row or change the one that is there, SQLite has the upsert. In SQLite the target of the conflict may be left out. SQLite took the upsert from PostgreSQL, and SQLite has had it for years."
	onPostgreSQL = "In PostgreSQL an upsert is an INSERT with ON CONFLICT, and the target of the conflict must be named for an update."
	onGardens    = "Roses are pruned in early spring, before the buds open."
)

func cited(t *testing.T, ranker passage.Ranker, question string, texts ...string) *Response {
	var found list
	for i := range texts {
		found.Results = append(found.Results, search.Result{URL: fmt.Sprintf("https://site%d.example/", i)})
	}
	leads := fuse([]list{found}, 60)
	for i, l := range leads {
		l.Page = &reader.Page{Document: content.Document{Markdown: texts[i]}}
		l.mentions = passage.CountMentions(question, l.url, l.document())
	}
	resp := &Response{}
	if err := New(config.Defaults[Config](), nil, &scripted{}, ranker).cite(t.Context(), leads, []string{question}, 8000, resp); err != nil {
		t.Fatal(err)
	}
	return resp
}

func TestSourcesGoByWhatTheyHold(t *testing.T) {
	for _, question := range []string{"upsert conflict target in PostgreSQL", "postgres upsert conflict target"} {
		resp := cited(t, passage.Ranker{}, question, onGardens, onSQLite, onPostgreSQL)
		if len(resp.Sources) != 2 || resp.Sources[0].URL != "https://site2.example/" || len(resp.LeftOut) != 1 || resp.WeakMatch {
			t.Errorf("%q: got %+v", question, resp)
		}
		testkit.WantText(t, resp.Text(), "[1]\n", "[2] Seldom or never names ", "Mostly names: SQLite", "nothing to add: 1")
	}
}

func TestAnAnswerAboutSomethingElseSaysSo(t *testing.T) {
	resp := cited(t, passage.Ranker{}, "upsert conflict target in PostgreSQL", onSQLite)
	testkit.WantText(t, resp.Text(), "[1] Seldom or never names PostgreSQL", "No source answers this well")
	resp = cited(t, passage.Ranker{}, "duckdb upsert conflict target", onSQLite, onPostgreSQL)
	testkit.WantText(t, fmt.Sprint(resp.Notes), "None of the pages read has: duckdb.")
}

func TestSnippetsChooseWhatIsRead(t *testing.T) {
	var found list
	for i, snippet := range []string{
		"Roll back the carpet before the birds' migration.", "Our cookies and privacy policy.", "Buy garden tools online.", "Sign in to your account.",
		"A schema change can be reversed by running migrate with the previous migration's name.",
	} {
		found.Results = append(found.Results, search.Result{URL: fmt.Sprintf("https://site%d.example/", i), Snippet: snippet})
	}
	s := New(config.Defaults[Config](), nil, nil, passage.Ranker{Embedder: testkit.PatientEmbedder(t)})
	leads, err := s.byPromise(t.Context(), fuse([]list{found}, 60), []string{"undo a database migration"}, 2)
	if err != nil || !strings.Contains(leads[0].result.Snippet+leads[1].result.Snippet, "reversed") {
		t.Errorf("got %s, %s, %v", leads[0].url, leads[1].url, err)
	}
}
