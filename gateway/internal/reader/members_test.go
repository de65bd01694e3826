package reader_test

import (
	"net/http"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/reader"
	"porthole/internal/testkit"
)

func TestMembersAreReadAndCachedApart(t *testing.T) {
	w := newWeb(t, noBrowser)
	t.Cleanup(w.Documents.Close)
	w.page("/files", http.StatusOK, string(testkit.Zip(map[string]string{"a.md": "First", "b.html": "<!doctype html><h1>Title</h1><p>Second"})))
	w.mux.Handle("/latest", http.RedirectHandler("/files", http.StatusFound))
	for range 2 {
		w.want(w.private+"/latest", reader.Source{}, "zip", "[a.md]("+w.private+"/files#/a.md)")
		w.want(w.private+"/latest#/a.md", reader.Source{}, "markdown", "First")
		if page := w.want(w.private+"/latest#/b.html", reader.Source{Selector: "p"}, "html", "Second"); page.Markdown != "Second" || len(page.Notes) > 0 {
			t.Errorf("with a selector: got %q, %q", page.Markdown, page.Notes)
		}
	}
	if asked := len(w.requests("/files")); asked != 3 {
		t.Errorf("the file was asked for %d times", asked)
	}
	w.refuses(w.private+"/files#/c.md", reader.Source{}, fault.NotFound, "list")
}
