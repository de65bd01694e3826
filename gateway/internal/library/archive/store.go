// Package archive stores crawled sites: a folder for each, with a manifest.
// Several gateways may share the folder, so all exclusion is by file locks.
package archive

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"porthole/internal/access"
	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
)

// Config is the operator's policy.
type Config struct {
	Enabled bool         `env:"PORTHOLE_ARCHIVE" default:"true" help:"Whether crawl may save archives. Those already saved can still be listed, downloaded and deleted."`
	Quota   config.Bytes `env:"PORTHOLE_ARCHIVE_QUOTA" default:"10GB" help:"Disk space for all archives together, of which each token keeps a share; 0 for no limit."`
}

// Store is the archives of a data folder.
type Store struct {
	cfg Config
	dir string
}

// New makes a store. It touches no disk until it is used.
func New(cfg Config, dataDir string) *Store {
	return &Store{cfg: cfg, dir: filepath.Join(dataDir, "archives")}
}

// Summary is an archive's line in a list.
type Summary struct {
	Header
	Pages  int   `json:"pages"`
	Assets int   `json:"assets"`
	Failed int   `json:"failed"`
	Bytes  int64 `json:"bytes"`
	// Error is why the archive cannot be read.
	Error *fault.Error `json:"error,omitempty"`
}

// List gives the caller's archives, or everyone's to the administrator, the latest first.
func (s *Store) List(ctx context.Context) ([]Summary, error) {
	ids, err := s.ids()
	summaries := []Summary{}
	for _, id := range ids {
		m, err := s.open(ctx, id)
		if m == nil {
			continue
		}
		summary := Summary{Header: m.Header, Bytes: claimOf(m.root.Name()), Error: fault.From(err)}
		summary.ID = id
		for i, e := range slices.Concat(m.Pages, m.Assets) {
			switch {
			case e.Path != "" && i < len(m.Pages):
				summary.Pages++
			case e.Path != "":
				summary.Assets++
			case e.Error != nil && e.Skipped == "":
				summary.Failed++
			}
		}
		m.Close()
		summaries = append(summaries, summary)
	}
	if ctx.Err() != nil { // those that waited for memory are missing
		return nil, ctx.Err()
	}
	slices.SortStableFunc(summaries, func(a, b Summary) int { return b.Updated.Compare(a.Updated) })
	return summaries, explain(err)
}

func (s *Store) ids() (ids []string, err error) {
	entries, err := os.ReadDir(s.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.IsDir() && validID.MatchString(entry.Name()) {
			ids = append(ids, entry.Name())
		}
	}
	return ids, err
}

// idFor also finds an archive that was saved when its address had another key.
func (s *Store) idFor(owner, address string, keyOf func(string) string) string {
	key := keyOf(address)
	id := idOf(owner, key)
	ids, _ := s.ids() // opening the archive meets the same error
	if slices.Contains(ids, id) {
		return id
	}
	for _, other := range ids {
		h := headerOf(filepath.Join(s.dir, other))
		if h.ID == other && h.Owner == owner && keyOf(h.URL) == key { // a renamed copy has another ID
			return other
		}
	}
	return id
}

// open gives the archive, even with an error, if it exists and is the caller's to see. It waits for memory for the manifest.
func (s *Store) open(ctx context.Context, id string) (*Archive, error) {
	missing := fault.New(fault.NotFound, "You have no such archive. GET /v1/archives lists yours.")
	if !validID.MatchString(id) {
		return nil, missing
	}
	root, err := os.OpenRoot(filepath.Join(s.dir, id))
	if err != nil {
		return nil, missing.Because(err)
	}
	a := &Archive{root: root}
	// One that is larger than the room still opens, alone.
	a.memory, err = budget.Document(ctx, min(entryCopies*sizeOf(root, ManifestFile, journalFile), budget.DocumentRoom(ctx)))
	if err != nil {
		a.Close()
		return nil, err
	}
	a.Manifest, err = load(root)
	if who := access.From(ctx); !who.Admin && (who.Name == "" || who.Name != a.Owner) {
		a.Close()
		return nil, missing
	}
	return a, explain(err)
}

// Delete removes an archive, unless a crawl is writing to it.
func (s *Store) Delete(ctx context.Context, id string) error {
	a, err := s.open(ctx, id)
	if a == nil {
		return err
	}
	a.Close()
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	lock, err := s.lock(brief, id)
	if err != nil {
		return err
	}
	defer lock.Close()
	// The pages go first: a delete that is cut short leaves an archive that its owner still sees.
	for _, name := range []string{pagesDir, filesDir, ""} {
		if err := os.RemoveAll(filepath.Join(s.dir, id, name)); err != nil {
			return explain(err)
		}
	}
	return nil
}

// lock waits for a lock that lies outside the archive, and so outlasts a delete.
func (s *Store) lock(ctx context.Context, name string) (*flock.Flock, error) {
	locks := filepath.Join(s.dir, ".locks")
	if err := os.MkdirAll(locks, 0o700); err != nil {
		return nil, explain(err)
	}
	lock := flock.New(filepath.Join(locks, name))
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Busy, "Another call is writing to this archive. Repeat yours once that has ended.").RetryIn(10 * time.Second)
	}
	return lock, explain(err)
}

// explain sorts the disk's failures into their kinds.
func explain(err error) error {
	switch {
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fault.New(fault.StorageFull, "The gateway's disk is full. What was saved is kept: free some space or delete an archive, then repeat the call.").Because(err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return fault.New(fault.Internal, "The gateway cannot use its data folder. The operator must make PORTHOLE_DATA_DIR a writable folder; mode=map needs none.").Because(err)
	}
	return err
}
