// Package content declares what every converter produces.
package content

// Document is a page or file as Markdown. A cached one is shared between
// calls, so nothing changes it once it has been returned.
type Document struct {
	Metadata
	// Markdown is the body, without the title and the other metadata.
	Markdown string `json:"markdown"`
	// LeftOut is the start of the text that a web page has beside its main content. It is never
	// shown: it tells whether a search of the full page could find more, without a second download.
	LeftOut string `json:"left_out,omitempty"`
	// Extractor names the path that produced the body, such as "html" or "pdf".
	Extractor string `json:"extractor"`
	// Pages counts the pages of a PDF, each marked by a "[Page N]" line.
	Pages int `json:"pages,omitempty"`
	// Anchors maps a fragment of the address to the place that it leads to.
	Anchors map[string]Anchor `json:"anchors,omitempty"`
	// Notes are our own sentences to the caller, such as what was left out.
	Notes []string `json:"notes,omitempty"`
	// Image is set when the file is itself a picture.
	Image *Image `json:"image,omitempty"`
	// Scanned lists in order the pages whose text is a picture, and not in Markdown. An image counts as page 1.
	Scanned []int `json:"scanned,omitempty"`
	// Pictures are those that mode=image asked for, of PictureCount in all.
	Pictures     []Picture `json:"pictures,omitempty"`
	PictureCount int       `json:"picture_count,omitempty"`
}

// MaxLeftOut is the size in bytes at which Document.LeftOut is cut.
const MaxLeftOut = 64_000

// Metadata describes a document. A field that is not known is empty.
type Metadata struct {
	Title       string `json:"title"`
	Author      string `json:"author,omitempty"`
	Date        string `json:"date,omitempty"` // YYYY-MM-DD
	SiteName    string `json:"site_name,omitempty"`
	Language    string `json:"language,omitempty"`
	Canonical   string `json:"canonical_url,omitempty"`
	Description string `json:"description,omitempty"`
}

// Anchor names a heading by its text and, since texts repeat, by how many
// headings of the same text come before it.
type Anchor struct {
	Heading string `json:"heading,omitempty"`
	Repeat  int    `json:"repeat,omitempty"`
	// Term is the line that opens an entry of a reference manual below that
	// heading, and TermRepeat counts the same lines between the two.
	Term       string `json:"term,omitempty"`
	TermRepeat int    `json:"term_repeat,omitempty"`
	// Line, counted from 1, is set alone for any other place, such as a forum's post.
	Line int `json:"line,omitempty"`
}

// Image is a picture in a format that models accept.
type Image struct {
	MIMEType string `json:"mime_type"`
	Data     []byte `json:"data"`
}

// Picture shows a page of a PDF, a part of one, or a screen of a web page.
type Picture struct {
	Image
	// Label is such as "Page 7" or "Screen 2".
	Label  string `json:"label"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
}

// Link is a reference that a page makes, with an absolute address.
type Link struct {
	URL  string   `json:"url"`
	Text string   `json:"text,omitempty"`
	Kind LinkKind `json:"kind,omitempty"`
}

// LinkKind says what a link is for.
type LinkKind string

// The kinds of link.
const (
	LinkPlain LinkKind = ""     // <a href>, <area href> or a frame
	LinkNext  LinkKind = "next" // rel="next"
	LinkFeed  LinkKind = "feed" // an advertised RSS, Atom or JSON feed
)
