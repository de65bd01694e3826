package minilm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"porthole/internal/base/config"
)

const (
	repository = "Xenova/" + Name
	revision   = "751bff37182d3f1213fa05d7196b954e230abad9"
	// patience is how long the hub may send nothing.
	patience = 15 * time.Second
)

// Hub is Hugging Face's hub, or a mirror of it.
type Hub struct {
	Address   config.Base
	Transport http.RoundTripper
	// Progress is called as a file's download begins, and is written its bytes.
	Progress func(name string, size int64) io.Writer
}

// Pull downloads the files that are missing or damaged, and contacts nobody if there are none.
// A file appears whole or not at all.
func (h Hub) Pull(ctx context.Context, dir string) error {
	for _, f := range files {
		if f.verify(dir) == nil {
			continue
		}
		if err := h.save(ctx, f, f.In(dir)); err != nil {
			return err
		}
	}
	return nil
}

func (h Hub) save(ctx context.Context, f File, path string) error {
	unwritable := func(err error) error {
		return fmt.Errorf("the model cannot be saved: %w. Free some space, or set PORTHOLE_MODEL_DIR to a folder that this user may write", err)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return unwritable(err)
	}
	part, err := os.CreateTemp(filepath.Dir(path), ".part")
	if err != nil {
		return unwritable(err)
	}
	defer os.Remove(part.Name())
	defer part.Close()
	err = h.download(ctx, f, part)
	if _, onDisk := errors.AsType[*os.PathError](err); onDisk {
		return unwritable(err)
	} else if err != nil {
		return fmt.Errorf("%s was not downloaded: %w. Behind a proxy, set HTTPS_PROXY and PORTHOLE_CA_FILE; for a mirror, HF_ENDPOINT. "+
			"With no way out, pull on another machine and copy the folder %s into PORTHOLE_MODEL_DIR", f.name, err, Name)
	}
	if err = errors.Join(part.Chmod(0o644), part.Sync(), part.Close()); err == nil {
		err = os.Rename(part.Name(), path)
	}
	if err != nil {
		return unwritable(err)
	}
	return nil
}

func (h Hub) download(ctx context.Context, f File, to io.Writer) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("nothing came for %v", patience)) })
	defer silence.Stop()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, fmt.Sprintf("%s/%s/resolve/%s/%s", h.Address, repository, revision, f.name), nil)
	if err != nil {
		return err
	}
	resp, err := (&http.Client{Transport: h.Transport}).Do(req)
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("%s cannot be reached (%w)", req.URL.Host, withAddress.Err) // the whole address may hold a secret
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered with status %d", req.URL.Host, resp.StatusCode)
	}
	pinned, err := f.matches(io.TeeReader(resp.Body, io.MultiWriter(to, h.Progress(f.name, f.size), postponer{silence})))
	if err == nil && !pinned {
		return fmt.Errorf("%s sent something whose SHA-256 is not the pinned one", req.URL.Host)
	}
	return err
}

// postponer starts its timer again at each write.
type postponer struct{ *time.Timer }

func (p postponer) Write(b []byte) (int, error) {
	p.Reset(patience)
	return len(b), nil
}
