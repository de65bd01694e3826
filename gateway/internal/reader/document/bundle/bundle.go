// Package bundle opens the zip files that Office and EPUB documents are.
package bundle

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"math"
	"net/url"
	"path"
	"strings"

	"porthole/internal/reader/document/blocks"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/xmltree"
	"porthole/internal/text/content"
	"porthole/internal/text/date"
)

// Bundle reads parts within the limit on unpacked size. After a failure every
// read gives nothing, so a converter checks only once, in Document.
type Bundle struct {
	format string
	limits limits.Limits
	parts  map[string]*zip.File
	left   uint64
	err    error
}

// Open reads the directory. Format names the file's kind in messages.
func Open(body []byte, format string, l limits.Limits) *Bundle {
	b := &Bundle{format: format, limits: l, parts: map[string]*zip.File{}, left: uint64(l.Unpacked)}
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err != nil {
		b.Fail(fmt.Errorf("reading the zip directory: %w", err))
		return b
	}
	for _, f := range archive.File {
		b.parts[key(f.Name)] = f
	}
	return b
}

// key forgives the letter case and separators of programs on Windows.
func key(name string) string {
	return strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(name, `\`, "/"), "/"))
}

// Fail records that the file is damaged, unless err is a refusal of ours.
func (b *Bundle) Fail(err error) { b.err = cmp.Or(b.err, limits.OrDamaged(b.format, err)) }

// Failed reports whether reading on is pointless.
func (b *Bundle) Failed() bool { return b.err != nil }

// Has reports whether a part exists.
func (b *Bundle) Has(name string) bool { return b.parts[key(name)] != nil }

// Read unpacks a part that must exist.
func (b *Bundle) Read(name string) []byte {
	const encrypted = 1
	switch f := b.parts[key(name)]; {
	case b.err != nil:
	case f == nil:
		b.Fail(&fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist})
	case f.Flags&encrypted != 0:
		b.Fail(limits.Locked(b.format))
	case f.UncompressedSize64 > b.left: // the zip reader stops a part that outgrows this claim
		b.Fail(b.limits.UnpacksTooFar())
	default:
		b.left -= f.UncompressedSize64
		data, err := unpack(f)
		if err == nil {
			return data
		}
		b.Fail(err)
	}
	return nil
}

func unpack(f *zip.File) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", f.Name, err)
	}
	defer r.Close()
	data := bytes.NewBuffer(make([]byte, 0, f.UncompressedSize64+bytes.MinRead))
	if _, err := data.ReadFrom(r); err != nil {
		return nil, fmt.Errorf("unpacking %s: %w", f.Name, err)
	}
	return data.Bytes(), nil
}

// XML parses a part that must exist. The worker's memory cap bounds the tree.
func (b *Bundle) XML(name string) *xmltree.Node {
	data := b.Read(name)
	if b.err != nil {
		return nil
	}
	root, err := xmltree.Parse(data, math.MaxInt)
	if err != nil {
		b.Fail(fmt.Errorf("parsing %s: %w", name, err))
		return nil
	}
	return root
}

// StreamXML is XML by way of xmltree.Stream, for the part that holds a whole document's text.
func (b *Bundle) StreamXML(name string, read func(root *xmltree.Node)) {
	data := b.Read(name)
	if b.err != nil {
		return
	}
	if err := xmltree.Stream(data, math.MaxInt, read); err != nil {
		b.Fail(fmt.Errorf("parsing %s: %w", name, err))
	}
}

// OptionalXML is XML for a part that may be missing.
func (b *Bundle) OptionalXML(name string) *xmltree.Node {
	if !b.Has(name) {
		return nil
	}
	return b.XML(name)
}

// Document gives what was written, or the first failure.
func (b *Bundle) Document(w *blocks.Writer, m content.Metadata) (*content.Document, error) {
	text, err := w.Markdown()
	err = cmp.Or(b.err, err)
	if err != nil {
		return nil, err
	}
	return &content.Document{Metadata: m, Markdown: text, Extractor: strings.ToLower(b.format)}, nil
}

// Resolve gives the name of the part that another refers to.
func Resolve(from, reference string) string {
	reference, _, _ = strings.Cut(reference, "#")
	if plain, err := url.PathUnescape(reference); err == nil {
		reference = plain
	}
	if strings.HasPrefix(reference, "/") {
		return path.Clean(reference[1:])
	}
	return path.Join(path.Dir(from), reference)
}

// Metadata reads the Dublin Core fields, which all of these formats use.
func Metadata(n *xmltree.Node) content.Metadata {
	get := func(name string) string { return blocks.OneLine(n.First(name).Text()) }
	return content.Metadata{
		Title: get("title"), Author: cmp.Or(get("initial-creator"), get("creator")), Language: get("language"),
		Date: date.Day(cmp.Or(get("created"), get("creation-date"), get("date"))),
	}
}

// CheckSize applies the limit to the whole file, for a library that unpacks all of it.
func (b *Bundle) CheckSize() {
	left := uint64(b.limits.Unpacked)
	for _, f := range b.parts {
		if f.UncompressedSize64 > left {
			b.Fail(b.limits.UnpacksTooFar())
			return
		}
		left -= f.UncompressedSize64
	}
}
