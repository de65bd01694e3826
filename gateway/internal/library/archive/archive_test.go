package archive

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"porthole/internal/access"
	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func begin(t *testing.T, s *Store, key string) (context.Context, *Writer) {
	t.Helper()
	ctx := access.With(t.Context(), access.Admin)
	w, err := s.Open(ctx, key, strings.ToLower)
	must(t, err)
	must(t, Begin(w, "trail", slices.Values([]int{})))
	must(t, w.SavePage(w.Page("https://"+key+"/a"), "First."))
	return ctx, w
}

func TestAnUnreadableManifestIsLeftAlone(t *testing.T) {
	for manifest, code := range map[string]fault.Code{`{"format": 2, "pages": 7}`: fault.UnsupportedType, `{"format": 1, "pa`: fault.Malformed} {
		s := New(config.Defaults[Config](), t.TempDir())
		ctx, w := begin(t, s, "example.org")
		w.release()
		path := filepath.Join(w.Dir(), ManifestFile)
		must(t, os.WriteFile(path, []byte(manifest), 0o600))
		_, err := s.Open(ctx, "example.org", strings.ToLower)
		testkit.WantFault(t, err, code)
		list, _ := s.List(ctx)
		testkit.WantFault(t, list[0].Error, code)
		if kept, _ := os.ReadFile(path); string(kept) != manifest {
			t.Errorf("the manifest became %s", kept)
		}
		must(t, s.Delete(ctx, w.ID()))
	}
}

func TestAFullDiskAndAKillLeaveWholeFiles(t *testing.T) {
	s := New(config.Defaults[Config](), t.TempDir())
	ctx, w := begin(t, s, "example.org")
	page := w.Page("https://example.org/a")
	testkit.WantFault(t, w.replace(page.Path, func(out io.Writer) error {
		io.WriteString(out, "half")
		return &os.PathError{Op: "write", Err: syscall.ENOSPC}
	}), fault.StorageFull, "disk is full")
	must(t, w.append(journalFile, []byte(`{"page": {"url": "cut`)))
	must(t, w.SavePage(w.Page("https://example.org/b"), "Second."))
	testkit.WantFault(t, s.Delete(ctx, w.ID()), fault.Busy)
	w.release()

	w, err := s.Open(ctx, "example.org", strings.ToLower)
	must(t, err)
	defer w.release()
	if m := w.Manifest(); !w.Resumed || len(m.Pages) != 2 || !w.Has(m.Pages[0]) || !w.Has(m.Pages[1]) {
		t.Errorf("got %+v", m)
	}
}

func TestWritersShareTheQuota(t *testing.T) {
	s := New(Config{Enabled: true, Quota: 100_000}, t.TempDir())
	ctx, a := begin(t, s, "a.example")
	_, b := begin(t, s, "b.example")
	defer b.release()
	large := strings.Repeat("x", 30_000)
	must(t, a.SavePage(a.Page("https://a.example/large"), large))
	testkit.WantFault(t, b.SavePage(b.Page("https://b.example/large"), large), fault.StorageFull)
	a.release()
	must(t, s.Delete(ctx, a.ID()))
	must(t, b.SavePage(b.Page("https://b.example/large"), large))
}

func TestANameIsGivenOnce(t *testing.T) {
	w := &Writer{stems: map[string]bool{}}
	if first := w.name(pagesDir, "https://example.org/a", ".md"); first == w.name(pagesDir, "https://example.org/a", ".md") {
		t.Errorf("%s was given twice", first)
	}
}

func TestAFailedPassKeepsThePagesOfALostManifest(t *testing.T) {
	s := New(config.Defaults[Config](), t.TempDir())
	ctx, w := begin(t, s, "example.org")
	page := w.Page("https://example.org/a")
	_, err := w.Close(true, false)
	must(t, err)
	must(t, os.Remove(filepath.Join(w.Dir(), ManifestFile)))

	w, err = s.Open(ctx, "example.org", strings.ToLower)
	must(t, err)
	_, err = w.Close(false, true)
	must(t, err)
	_, err = os.Stat(filepath.Join(w.Dir(), page.Path))
	must(t, err)
}

func TestAnOpenArchiveCountsInTheBudgetAndItsIDHasNoSecret(t *testing.T) {
	s, b := New(config.Defaults[Config](), t.TempDir()), budget.New(budget.Config{})
	ctx, w := begin(t, s, "example.org/?access_token=sesame")
	w.release()
	ctx, end := b.Begin(ctx, "admin", true)
	defer end()
	a, err := s.Get(ctx, w.ID())
	must(t, err)
	held := testkit.Held(b)
	a.Close()
	_, err = s.List(ctx)
	must(t, err)
	if held == 0 || testkit.Held(b) != 0 || strings.Contains(w.ID(), "sesame") {
		t.Errorf("%s held %d bytes, and %d once closed", w.ID(), held, testkit.Held(b))
	}
}
