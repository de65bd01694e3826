package members

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"porthole/internal/base/fault"
)

// Zip reads a zip file's directory.
func Zip(body []byte) (*Set, error) {
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		return nil, fmt.Errorf("reading the zip directory: %w", err)
	}
	const encrypted = 1
	set := &Set{}
	for _, f := range archive.File {
		if !f.Mode().IsRegular() || strings.HasSuffix(f.Name, `\`) {
			continue
		}
		name := f.Name
		if !utf8.ValidString(name) {
			name, _ = charmap.CodePage437.NewDecoder().String(name) // zip's own encoding, in which every byte is a character
		}
		open := func() (io.Reader, error) {
			r, err := f.Open()
			if errors.Is(err, zip.ErrAlgorithm) {
				return nil, fault.New(fault.UnsupportedType, "The member is packed by zip's method %d, and Porthole unpacks only Deflate. Look for another copy.", f.Method)
			}
			return r, err
		}
		if err := set.Add(Member{Name: name, Size: int64(f.UncompressedSize64), Modified: f.Modified, Locked: f.Flags&encrypted != 0, Open: open}); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// Tar reads a tar file's headers.
func Tar(body []byte) (*Set, error) {
	source := bytes.NewReader(body)
	set := &Set{}
	for archive := tar.NewReader(source); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return set, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading a tar header: %w", err)
		}
		if header.Typeflag != tar.TypeReg {
			continue
		}
		start := len(body) - source.Len()
		open := func() (io.Reader, error) { return tarMember(body, start) }
		if err := set.Add(Member{Name: strings.ToValidUTF8(header.Name, "\uFFFD"), Size: header.Size, Modified: header.ModTime.UTC(), Open: open}); err != nil {
			return nil, err
		}
	}
}

// tarMember reads on to the member whose data is at start, since only the library can fill a sparse file's holes.
func tarMember(body []byte, start int) (io.Reader, error) {
	source := bytes.NewReader(body)
	archive := tar.NewReader(source)
	for len(body)-source.Len() < start {
		if _, err := archive.Next(); err != nil {
			return nil, fmt.Errorf("reading a tar header: %w", err)
		}
	}
	return archive, nil
}
