package archive

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"porthole/internal/access"
	"porthole/internal/base/fault"
)

// Writer has an archive to itself until Close. It is safe for concurrent use.
type Writer struct {
	store  *Store
	root   *os.Root
	lock   *flock.Flock
	header Header
	pass   int
	// Resumed means that an earlier call began this pass.
	Resumed bool

	mu            sync.Mutex
	pages, assets *list
	stems         map[string]bool // the paths in use, without their endings

	space         sync.Mutex
	used, claimed int64
}

// Open locks the caller's archive of a site, which key names, and makes it if
// need be. It waits for another writer until ctx ends.
func (s *Store) Open(ctx context.Context, key, address string) (*Writer, error) {
	owner := access.From(ctx).Name
	switch {
	case !s.cfg.Enabled:
		return nil, fault.New(fault.Disabled, "The operator turned archiving off (PORTHOLE_ARCHIVE). Use mode=map, then fetch the pages that you need.")
	case owner == "":
		return nil, fault.New(fault.Unauthorized, "An archive belongs to a token, and this call has none.")
	}
	w := &Writer{store: s, stems: map[string]bool{}, header: Header{Format: Format, ID: idOf(owner, key), URL: address, Owner: owner, Created: now()}}
	var err error
	if w.lock, err = s.lock(ctx, w.header.ID); err != nil {
		return nil, err
	}
	if err = w.open(); err != nil {
		w.release()
		return nil, explain(err)
	}
	return w, nil
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func (w *Writer) open() (err error) {
	if err = os.MkdirAll(w.Dir(), 0o700); err != nil {
		return err
	}
	if w.root, err = os.OpenRoot(w.Dir()); err != nil {
		return err
	}
	m, err := load(w.root)
	switch {
	case err == nil:
		w.header.Created, w.pass, w.Resumed = m.Created, m.Pass, !m.Complete
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if !w.Resumed {
		w.pass++
	}
	w.pages, w.assets = newList(m.Pages), newList(m.Assets)
	for _, path := range m.Files() {
		stem, _, _ := strings.Cut(path, ".")
		w.stems[stem] = true
	}
	if err = w.root.RemoveAll(tempDir); err != nil {
		return err
	}
	w.used = measure(w.Dir())
	return w.root.MkdirAll(tempDir, 0o700)
}

// Begin records that the pass is under way, with the trail that it starts from.
func Begin[T any](w *Writer, trailName string, trail []T) error {
	// In this order, a kill between the two begins the pass anew.
	if err := w.write(workDir+"/"+trailName, lines(trail)); err != nil {
		return err
	}
	return w.checkpoint()
}

// Trail reads the crawler's own notes. They are expendable: without them, pages are downloaded again.
func Trail[T any](w *Writer, trailName string) ([]T, error) {
	trail, err := readLines[T](w.root, workDir+"/"+trailName)
	return trail, explain(err)
}

// Log adds to the trail.
func Log[T any](w *Writer, trailName string, more []T) error {
	return w.append(workDir+"/"+trailName, lines(more))
}

// ID is the archive's name in the HTTP routes.
func (w *Writer) ID() string { return w.header.ID }

// Dir is the archive's folder.
func (w *Writer) Dir() string { return filepath.Join(w.store.dir, w.header.ID) }

// Manifest is a copy of the manifest as it stands.
func (w *Writer) Manifest() *Manifest {
	w.mu.Lock()
	defer w.mu.Unlock()
	m := &Manifest{Header: w.header, Pass: w.pass, Pages: slices.Clone(w.pages.entries), Assets: slices.Clone(w.assets.entries)}
	slices.SortStableFunc(m.Pages, func(a, b Entry) int { return a.Order - b.Order })
	return m
}

func (w *Writer) checkpoint() error {
	w.header.Updated = now()
	if err := w.write(ManifestFile, w.Manifest().JSON()); err != nil {
		return err
	}
	return explain(w.root.RemoveAll(journalFile))
}

// Close writes the combined file and the manifest, and gives the archive's
// size. An archive in which nothing was ever saved, nor will be, is removed.
func (w *Writer) Close(complete, failed bool) (size int64, err error) {
	defer w.release()
	m := w.Manifest()
	if (complete || failed) && len(m.Files()) == len((&Manifest{}).Files()) && w.lacks(pagesDir) && w.lacks(filesDir) {
		return 0, explain(os.RemoveAll(w.Dir()))
	}
	err = w.replace(CombinedFile, func(out io.Writer) error { return combine(out, w.root, m) })
	w.header.Complete = complete && err == nil
	err = cmp.Or(err, w.checkpoint())
	size = measure(w.Dir())
	return size, cmp.Or(err, w.setClaim(size))
}

// lacks asks the disk, which may hold files that a lost manifest listed.
func (w *Writer) lacks(folder string) bool {
	entries, err := fs.ReadDir(w.root.FS(), folder)
	return len(entries) == 0 && (err == nil || errors.Is(err, fs.ErrNotExist))
}

func (w *Writer) release() {
	if w.root != nil {
		w.root.Close()
	}
	w.lock.Close()
}

func (w *Writer) write(path string, data []byte) error {
	return w.replace(path, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// replace makes a file appear whole or not at all. The unfinished one lies in
// a folder that the next writer empties, and never among the archive's files.
func (w *Writer) replace(path string, fill func(io.Writer) error) error {
	temp := tempDir + "/" + rand.Text()
	file, err := w.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return explain(err)
	}
	if err = cmp.Or(fill(file), file.Sync(), file.Close(), w.root.MkdirAll(filepath.Dir(path), 0o700)); err == nil {
		err = w.root.Rename(temp, path)
	}
	if err != nil {
		_ = w.root.Remove(temp) // or the next writer does
	}
	return explain(err)
}

// append starts on a new line, since the last one may have been cut short.
func (w *Writer) append(path string, text []byte) error {
	if err := w.charge(int64(len(text))); err != nil {
		return err
	}
	file, err := w.root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return explain(err)
	}
	_, err = file.Write(append([]byte{'\n'}, text...))
	return explain(cmp.Or(err, file.Close()))
}
