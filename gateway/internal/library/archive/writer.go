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
	"porthole/internal/base/budget"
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
	// oneOfSeveral holds the owner to a share of the quota.
	oneOfSeveral bool
	// reserve counts memory against the budget.
	reserve func(size int64) error

	mu            sync.Mutex
	pages, assets *list
	stems         map[string]bool // the paths in use, without their endings

	space         sync.Mutex
	used, claimed int64
	others        usage
	// wasOverShare means that a write was refused for the token's share, and hadFiles that the archive is not new.
	wasOverShare, hadFiles bool
	// owners remembers whose the other archives are.
	owners map[string]string
}

// Open locks the caller's archive of an address, and makes it if need be. KeyOf is equal for addresses that
// share an archive. It waits for another writer until ctx ends. The manifest counts against the budget of ctx's call.
func (s *Store) Open(ctx context.Context, address string, keyOf func(string) string) (*Writer, error) {
	who := access.From(ctx)
	switch {
	case !s.cfg.Enabled:
		return nil, fault.New(fault.Disabled, "The operator turned archiving off (PORTHOLE_ARCHIVE). Use mode=map, then fetch the pages that you need.")
	case who.Name == "":
		return nil, fault.New(fault.Unauthorized, "An archive belongs to a token, and this call has none.")
	}
	id := s.idFor(who.Name, address, keyOf)
	lock, err := s.lock(ctx, id)
	if err != nil {
		return nil, err
	}
	w := &Writer{
		store: s, lock: lock, stems: map[string]bool{}, owners: map[string]string{}, oneOfSeveral: who.OneOfSeveral,
		header:  Header{Format: Format, ID: id, URL: address, Owner: who.Name, Created: now()},
		reserve: func(size int64) error { return reserve(ctx, size) },
	}
	if err := w.open(); err != nil {
		w.release()
		return nil, explain(err)
	}
	return w, nil
}

// entryCopies is how many times its stored size an entry takes: in the list, in a copy, and encoded.
const entryCopies = 4

func reserve(ctx context.Context, size int64) error {
	if err := budget.Keep(ctx, size); err != nil {
		return fault.New(fault.Busy, "Porthole has no memory left for this archive's manifest. What was saved is kept. Repeat the call shortly; "+
			"if that gets no further, ask the operator to raise PORTHOLE_MEMORY.").RetryIn(time.Second).Because(err)
	}
	return nil
}

func now() time.Time { return time.Now().UTC().Truncate(time.Second) }

func (w *Writer) open() (err error) {
	if err = os.MkdirAll(w.Dir(), 0o700); err != nil {
		return err
	}
	w.root, err = os.OpenRoot(w.Dir())
	if err != nil {
		return err
	}
	if err := w.reserve(entryCopies * w.SizeOf(ManifestFile, journalFile)); err != nil {
		return err
	}
	m, err := load(w.root)
	switch {
	case err == nil:
		w.header.Created, w.pass, w.Resumed = m.Created, m.Pass, !m.Complete && !w.exists(endedFile)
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
	if err := w.root.RemoveAll(tempDir); err != nil {
		return err
	}
	w.used, w.hadFiles = measure(w.Dir()), m.hasFiles()
	return w.root.MkdirAll(tempDir, 0o700)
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
	if (complete || failed) && w.isEmpty() {
		return 0, explain(os.RemoveAll(w.Dir()))
	}
	err = w.replace(CombinedFile, func(out io.Writer) error { return combine(out, w.root, m) })
	w.header.Complete = complete && err == nil
	err = cmp.Or(err, w.checkpoint())
	if w.wasOverShare {
		err = cmp.Or(err, w.write(endedFile, nil))
	}
	size = measure(w.Dir())
	return size, cmp.Or(err, w.setClaim(size))
}

// Leave is Close for a call that did not Begin. The archive stays as it was.
func (w *Writer) Leave() error {
	defer w.release()
	if w.isEmpty() {
		return explain(os.RemoveAll(w.Dir()))
	}
	return nil
}

func (w *Writer) isEmpty() bool {
	return !w.Manifest().hasFiles() && w.lacks(pagesDir) && w.lacks(filesDir)
}

func (w *Writer) exists(path string) bool {
	_, err := w.root.Stat(path)
	return err == nil
}

// SizeOf sums the sizes of those of the files that exist.
func (w *Writer) SizeOf(paths ...string) int64 { return sizeOf(w.root, paths...) }

func sizeOf(root *os.Root, paths ...string) (size int64) {
	for _, path := range paths {
		if info, err := root.Stat(path); err == nil {
			size += info.Size()
		}
	}
	return size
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
	err = cmp.Or(fill(file), file.Sync(), file.Close(), w.root.MkdirAll(filepath.Dir(path), 0o700))
	if err == nil {
		err = w.root.Rename(temp, path)
	}
	if err != nil {
		_ = w.root.Remove(temp) // or the next writer does
	}
	return explain(err)
}

// append starts on a new line, since the last one may have been cut short.
func (w *Writer) append(path string, text []byte) error {
	if err := w.charge(int64(len(text)), forNotes); err != nil {
		return err
	}
	file, err := w.root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return explain(err)
	}
	_, err = file.Write(append([]byte{'\n'}, text...))
	return explain(cmp.Or(err, file.Close()))
}
