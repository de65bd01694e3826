package archive

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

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

// charge counts bytes against the quota before they are written.
func (w *Writer) charge(bytes int64) error {
	w.space.Lock()
	defer w.space.Unlock()
	if w.store.cfg.Quota > 0 && bytes > 0 && w.used+bytes > w.claimed {
		if err := w.claim(w.used + bytes); err != nil {
			return err
		}
	}
	w.used += bytes
	return nil
}

func (w *Writer) claim(need int64) error {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	lock, err := w.store.lock(ctx, ".quota")
	if err != nil {
		return err
	}
	defer lock.Close()
	ids, err := w.store.ids()
	if err != nil {
		return explain(err)
	}
	free := int64(w.store.cfg.Quota)
	for _, id := range ids {
		if id != w.header.ID {
			free -= claimOf(filepath.Join(w.store.dir, id))
		}
	}
	if need > free {
		return fault.New(fault.StorageFull, "The archives have reached their quota of %s. What was saved is kept: delete an archive, or have the operator raise PORTHOLE_ARCHIVE_QUOTA, then repeat the call.", w.store.cfg.Quota)
	}
	return w.setClaim(need + min(claimStep, (free-need)/4))
}

func (w *Writer) setClaim(claim int64) error {
	err := w.write(claimFile, []byte(strconv.FormatInt(claim, 10)))
	if err == nil {
		w.claimed = claim
	}
	return err
}
