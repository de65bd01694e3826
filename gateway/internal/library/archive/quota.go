package archive

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
)

// claimStep is how much is claimed ahead, so that few writes need the shared lock.
const claimStep = 4 << 20

// claimOf is the space that an archive has or, while it is being written, may take.
func claimOf(dir string) int64 {
	text, _ := os.ReadFile(filepath.Join(dir, claimFile)) // without one, as after an unzip, it is measured
	if claim, err := strconv.ParseInt(string(text), 10, 64); err == nil {
		return claim
	}
	return measure(dir)
}

func measure(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error { // what cannot be read is not counted
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}

// purpose is what bytes are written for. Its value is how many sixteenths of the space that
// other tokens leave may be filled for it, by a token that is one of several.
type purpose int64

const (
	// forNewFile follows the budget's rule: a token holds at most three times what remains free.
	forNewFile purpose = 12
	// An archive that is over that share can still be refreshed: its files may grow a little, and its notes are rewritten.
	forNewVersion purpose = 15
	forNotes      purpose = 16
)

func forFileOf(savedSize int64) purpose {
	if savedSize > 0 {
		return forNewVersion
	}
	return forNewFile
}

// usage is the claims of all archives but a writer's own.
type usage struct{ sameToken, otherTokens int64 }

// ceiling is the size to which the archive may grow.
func (w *Writer) ceiling(p purpose) int64 {
	room := int64(w.store.cfg.Quota) - w.others.otherTokens
	if !w.hadFiles {
		p = forNewFile
	}
	if w.oneOfSeveral {
		room = room / int64(forNotes) * int64(p)
	}
	return room - w.others.sameToken
}

// charge counts bytes against the quota before they are written.
func (w *Writer) charge(bytes int64, p purpose) error {
	w.space.Lock()
	defer w.space.Unlock()
	need := w.used + bytes
	if w.store.cfg.Quota > 0 && bytes > 0 && need > min(w.claimed, w.ceiling(p)) {
		if err := w.claim(need, p); err != nil {
			return err
		}
	}
	w.used = need
	return nil
}

func (w *Writer) claim(need int64, p purpose) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	lock, err := w.store.lock(ctx, ".quota")
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := w.measureOthers(); err != nil {
		return explain(err)
	}
	quota, ceiling := w.store.cfg.Quota, w.ceiling(p)
	switch {
	case need <= ceiling:
		return w.setClaim(need + min(claimStep, (ceiling-need)/4))
	case !w.oneOfSeveral:
		return fault.New(fault.StorageFull, "The archives have reached their quota of %s. What was saved is kept: delete an archive, or have the operator raise PORTHOLE_ARCHIVE_QUOTA, then repeat the call.", quota)
	}
	w.wasOverShare = true
	return fault.New(fault.StorageFull, "This token's archives hold %s, and more would pass its share of the quota of %s; the rest is for other tokens. What was saved is kept: "+
		"delete one of yours (GET /v1/archives lists them, DELETE /v1/archives/ID removes one), or have the operator raise PORTHOLE_ARCHIVE_QUOTA, then repeat the call. mode=map needs no space.",
		config.Bytes(w.others.sameToken+w.used), quota)
}

func (w *Writer) measureOthers() error {
	ids, err := w.store.ids()
	if err != nil {
		return err
	}
	w.others = usage{}
	for _, id := range ids {
		dir := filepath.Join(w.store.dir, id)
		if w.owners[id] == "" {
			w.owners[id] = headerOf(dir).Owner
		}
		switch {
		case id == w.header.ID:
		case w.owners[id] == w.header.Owner:
			w.others.sameToken += claimOf(dir)
		default:
			w.others.otherTokens += claimOf(dir)
		}
	}
	return nil
}

func (w *Writer) setClaim(claim int64) error {
	err := w.write(claimFile, []byte(strconv.FormatInt(claim, 10)))
	if err == nil {
		w.claimed = claim
	}
	return err
}
