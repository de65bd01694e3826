package archive

import (
	"archive/zip"
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

// Archive is one that is open for reading. A crawl may be writing to it, but each file is whole.
type Archive struct {
	*Manifest
	root   *os.Root
	memory *budget.Grant
}

// Get opens one of the caller's archives, or anyone's for the administrator.
func (s *Store) Get(ctx context.Context, id string) (*Archive, error) {
	a, err := s.open(ctx, id)
	if err != nil {
		if a != nil {
			a.Close()
		}
		return nil, err
	}
	a.ID = id // the folder may be a renamed copy
	return a, nil
}

// Close releases the archive.
func (a *Archive) Close() {
	a.root.Close()
	a.memory.Release()
}

// Open opens one of Files.
func (a *Archive) Open(path string) (*os.File, error) {
	missing := fault.New(fault.NotFound, "The archive has no such file. GET /v1/archives/%s lists its files.", a.ID)
	if !slices.Contains(a.Files(), path) {
		return nil, missing
	}
	file, err := a.root.Open(path)
	if err != nil {
		return nil, missing.Because(err)
	}
	return file, nil
}

// Zip writes the archive as a zip of one folder.
func (a *Archive) Zip(to io.Writer) error {
	out := zip.NewWriter(to)
	packer, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	out.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		packer.Reset(w)
		return packer, nil
	})
	for _, path := range a.Files() {
		if err := a.zipFile(out, path); err != nil && !os.IsNotExist(err) {
			return err
		}
	}
	return out.Close()
}

func (a *Archive) zipFile(out *zip.Writer, path string) error {
	file, err := a.root.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	header := &zip.FileHeader{Name: a.ID + "/" + path, Modified: a.Updated}
	if path == ManifestFile || strings.HasSuffix(path, ".md") { // images and documents are packed already
		header.Method = zip.Deflate
	}
	entry, err := out.CreateHeader(header)
	switch {
	case err != nil:
	case path == ManifestFile: // with what the journal adds
		_, err = entry.Write(a.JSON())
	default:
		_, err = io.Copy(entry, file)
	}
	return err
}
