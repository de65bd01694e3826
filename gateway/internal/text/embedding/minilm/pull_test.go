package minilm_test

import (
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"porthole/internal/base/config"
	"porthole/internal/testkit"
	"porthole/internal/text/embedding/minilm"
)

// pull returns the names of the files that it began to download.
func pull(t *testing.T, address, dir string) (begun []string, err error) {
	err = minilm.Hub{Address: config.Base(address), Progress: func(name string, _ int64) io.Writer {
		begun = append(begun, name)
		return io.Discard
	}}.Pull(t.Context(), dir)
	return begun, err
}

func TestPullGetsWhatIsMissingOrDamagedAndNoMore(t *testing.T) {
	// Like the hub, it sends a caller on to where the bytes are.
	mux := http.NewServeMux()
	mux.Handle("/store/", http.StripPrefix("/store", http.FileServer(http.Dir(filepath.Join(testkit.Model(t).ModelDir, minilm.Name)))))
	mux.HandleFunc("/Xenova/all-MiniLM-L6-v2/resolve/751bff37182d3f1213fa05d7196b954e230abad9/{file...}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/store/"+r.PathValue("file"), http.StatusFound)
	})
	hub := httptest.NewServer(mux)
	defer hub.Close()
	dir := t.TempDir()
	want := func(names ...string) {
		t.Helper()
		if begun, err := pull(t, hub.URL, dir); err != nil || !slices.Equal(begun, names) || minilm.Verify(dir) != nil {
			t.Fatalf("got %v, %v", begun, err)
		}
	}
	want("vocab.txt", "onnx/model_quantized.onnx")
	if err := os.WriteFile(minilm.Vocabulary.In(dir), []byte("damaged"), 0o644); err != nil {
		t.Fatal(err)
	}
	want("vocab.txt")
	hub.Close()
	want()
}

func TestAFailedPullSaysWhyAndLeavesNoFile(t *testing.T) {
	for why, handler := range map[string]http.HandlerFunc{
		"status 404": http.NotFound,
		"SHA-256": func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				io.WriteString(w, strings.Repeat("without end ", 1000))
			}
		},
		"unexpected EOF":    func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "231508") },
		"cannot be reached": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		hub, dir := httptest.NewServer(handler), t.TempDir()
		_, err := pull(t, hub.URL, dir)
		hub.Close()
		testkit.WantText(t, fmt.Sprint(err), why, "copy the folder")
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
			if !entry.IsDir() {
				t.Errorf("%s is left", path)
			}
			return nil
		})
	}
}
