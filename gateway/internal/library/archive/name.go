package archive

import (
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/gabriel-vasile/mimetype"

	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// maxSlug keeps a whole path short enough for any disk.
const maxSlug = 60

var (
	validID  = regexp.MustCompile(`^[a-z0-9][a-z0-9-]{0,99}$`)
	notPlain = regexp.MustCompile(`[^a-z0-9]+`)
)

// slug keeps the end of a text, in letters that mean the same on every disk.
func slug(text, otherwise string) string {
	text = notPlain.ReplaceAllString(strings.ToLower(text), "-")
	if text = strings.Trim(text[max(0, len(text)-maxSlug):], "-"); text == "" {
		return otherwise
	}
	return text
}

func sum(data []byte) string {
	digest := sha256.Sum256(data)
	return hex.EncodeToString(digest[:])
}

// idOf shows none of an address's secrets, since an id is part of the addresses that serve the archive.
func idOf(owner, key string) string {
	shown := weburl.Redact(key)
	return slug(shown[:min(len(shown), maxSlug)], "site") + "-" + sum([]byte(owner + "\n" + key))[:16]
}

// name gives an address a path that no other has: words from it, then as much of its hash as that takes.
func (w *Writer) name(folder, address, ending string) string {
	var words string
	if u, err := url.Parse(address); err == nil {
		words = strings.TrimSuffix(u.Path, path.Ext(u.Path)) + " " + u.Fragment
	}
	stem, hash := folder+"/"+slug(words, "index")+"-", sum([]byte(address))
	w.mu.Lock()
	defer w.mu.Unlock()
	length := 8
	for length < len(hash) && w.stems[stem+hash[:length]] {
		length += 8
	}
	w.stems[stem+hash[:length]] = true
	return stem + hash[:length] + ending
}

// endingOf goes by the detected type, and gives none that a computer would run.
func endingOf(kind string) string {
	known := mimetype.Lookup(kind)
	switch {
	case known != nil && known.Extension() != "" && (IsDocument(kind) || strings.HasPrefix(kind, "image/")):
		return known.Extension()
	case media.Type{Name: kind}.IsText():
		return ".txt"
	}
	return ".bin"
}

// IsDocument reports whether a media type is that of a document, whose text is wanted.
func IsDocument(kind string) bool {
	switch kind {
	case media.PDF, media.DOCX, media.PPTX, media.XLSX, media.ODT, media.ODS, media.ODP, media.EPUB, media.CSV, media.TSV, media.Plain, media.JSON,
		"application/msword", "application/vnd.ms-excel", "application/vnd.ms-powerpoint":
		return true
	}
	return false
}
