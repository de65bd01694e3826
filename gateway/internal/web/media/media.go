// Package media settles what a downloaded file is, and turns its bytes into text.
package media

import (
	"mime"
	"strings"
)

// The types that have a reader of their own.
const (
	HTML     = "text/html"
	XHTML    = "application/xhtml+xml"
	Plain    = "text/plain"
	Markdown = "text/markdown"
	CSV      = "text/csv"
	TSV      = "text/tab-separated-values"
	JSON     = "application/json"
	XML      = "application/xml"
	RSS      = "application/rss+xml"
	Atom     = "application/atom+xml"
	JSONFeed = "application/feed+json"
	PDF      = "application/pdf"
	DOCX     = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	PPTX     = "application/vnd.openxmlformats-officedocument.presentationml.presentation"
	XLSX     = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
	ODT      = "application/vnd.oasis.opendocument.text"
	ODS      = "application/vnd.oasis.opendocument.spreadsheet"
	ODP      = "application/vnd.oasis.opendocument.presentation"
	EPUB     = "application/epub+zip"
	DOC      = "application/msword"
	XLS      = "application/vnd.ms-excel"
	RTF      = "application/rtf"
	EML      = "message/rfc822"
	MHT      = "multipart/related"
	Zip      = "application/zip"
	Gzip     = "application/gzip"
	Tar      = "application/x-tar"
	Binary   = "application/octet-stream"
)

// Type is a media type, such as "text/html", with the charset that its
// Content-Type header declared, if any.
type Type struct{ Name, Charset string }

func parse(contentType string) Type {
	// A header that is bad past its type still yields the type.
	name, params, _ := mime.ParseMediaType(contentType)
	return Type{name, strings.ToLower(params["charset"])}
}

// IsHTML reports whether the type is a web page.
func (t Type) IsHTML() bool { return t.Name == HTML || t.Name == XHTML }

// IsFeed reports whether the type is RSS, Atom or JSON Feed.
func (t Type) IsFeed() bool { return t.Name == RSS || t.Name == Atom || t.Name == JSONFeed }

// IsText reports whether Text gives something to read.
func (t Type) IsText() bool {
	return strings.HasPrefix(t.Name, "text/") || t.IsFeed() || t.Name == XHTML || t.Name == JSON || t.Name == XML
}

// Language is the name that a code fence gives to the type; prose has none.
func (t Type) Language() string {
	switch t.Name {
	case JSON, JSONFeed:
		return "json"
	case XML, RSS, Atom:
		return "xml"
	}
	if language, ok := strings.CutPrefix(t.Name, source); ok {
		return language
	}
	return ""
}
