package rest

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"porthole/internal/access"
	"porthole/internal/base/config"
	"porthole/internal/library/archive"
	"porthole/internal/testkit"
)

func TestArchivesOverHTTP(t *testing.T) {
	store, mux := archive.New(config.Defaults[archive.Config](), t.TempDir()), http.NewServeMux()
	for _, route := range ArchiveRoutes(store) {
		mux.Handle(route.Pattern, route.Handler)
	}
	ann, bob := access.Identity{Name: "ann"}, access.Identity{Name: "bob"}
	ask := func(who access.Identity, method, path string, status int) *httptest.ResponseRecorder {
		t.Helper()
		answer := httptest.NewRecorder()
		if mux.ServeHTTP(answer, httptest.NewRequestWithContext(access.With(t.Context(), who), method, "/v1/archives"+path, nil)); answer.Code != status {
			t.Fatalf("%s %s as %s: %d %s", method, path, who.Name, answer.Code, answer.Body)
		}
		return answer
	}
	w, err := store.Open(access.With(t.Context(), ann), "https://example.org/", strings.ToLower)
	if err != nil {
		t.Fatal(err)
	}
	const picture = "https://example.org/a.svg"
	pageErr := w.SavePage(w.Page("https://example.org/"), "Home.")
	assetErr := w.SaveAsset(archive.Entry{URL: picture, Type: "image/svg+xml"}, []byte("<svg><script/></svg>"), "")
	if _, err := w.Close(true, false); err != nil || pageErr != nil || assetErr != nil {
		t.Fatal(err, pageErr, assetErr)
	}
	id := "/" + w.ID()

	for _, who := range []access.Identity{ann, access.Admin} {
		testkit.WantText(t, ask(who, "GET", "", 200).Body.String(), w.ID(), `"pages":1`, `"assets":1`)
		testkit.WantText(t, ask(who, "GET", id, 200).Body.String(), `"format":1`, `"files":["manifest.json","all.md","pages/`)
	}
	if list := ask(bob, "GET", "", 200).Body.String(); strings.Contains(list, w.ID()) {
		t.Errorf("another token sees %s", list)
	}
	for _, path := range []string{id, id + "/zip", id + "/files/all.md"} {
		ask(bob, "GET", path, 404)
	}
	ask(bob, "DELETE", id, 404)
	for _, path := range []string{id + "/files/.work/claim", id + "/files/%2E%2E%2Fx", "/%2E%2E", "/.locks"} {
		ask(access.Admin, "GET", path, 404)
	}

	header := ask(ann, "GET", id+"/files/"+w.Asset(picture).Path, 200).Header()
	testkit.WantText(t, header.Get("Content-Type")+header.Get("Content-Disposition")+header.Get("Content-Security-Policy"), "application/octet-stream", "attachment", "sandbox")
	packed := ask(ann, "GET", id+"/zip", 200).Body.Bytes()
	unpacked, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil || len(unpacked.File) != 4 {
		t.Fatal(unpacked, err)
	}
	combined, _ := fs.ReadFile(unpacked, w.ID()+"/all.md")
	testkit.WantText(t, string(combined), "Home.")
	ask(ann, "DELETE", id, 204)
	ask(ann, "GET", id, 404)
}
