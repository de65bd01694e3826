package reader

import (
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/reader/scan"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
)

// Page is a converted address. Its text has been through package untrusted.
// It is shared between calls and must not be changed.
type Page struct {
	content.Document
	download.Validators
	// URL is the final address, without credentials.
	URL         string `json:"url"`
	ContentType string `json:"content_type"`
	// Origin is what the page's links count as.
	Origin guard.Origin   `json:"origin"`
	Links  []content.Link `json:"links,omitempty"`
	// HasScripts tells a crawler whether a browser could find more links.
	HasScripts bool `json:"has_scripts,omitempty"`
	// Status is the site's, which for 202 and 206 means that this is not the whole page.
	Status int `json:"status"`
	// Thin means that scripts draw most of the page and no browser read it.
	Thin bool `json:"thin,omitempty"`
	// Scan finds the recognised text of the Scanned pages.
	Scan scan.Key `json:"scan,omitzero"`
	// Read is when this text was downloaded.
	Read time.Time `json:"read"`
}

func (p *Page) size() int { return p.Size() + content.SizeOfLinks(p.Links) + len(p.URL) }

// sum tells one text from another, and one scan from another of as many pages.
func (p *Page) sum() string { return digest(p.Markdown, p.Scan.File) }

// Gap is a scanned page without its text.
type Gap = scan.Gap

// Version names a page's text without holding it.
type Version struct {
	// Confirmed is when the site last gave this text, or said that it had not changed.
	Confirmed time.Time

	text     text
	finalURL string
	// partial is set for a scan with pages still to come.
	partial *partialText
}

// Reading is a page in a caller's hands, where it counts against the budget until it is released.
type Reading struct {
	*Page
	Version
	// Cached means that the site was not asked.
	Cached bool
	// Continuity concerns a Source with an Offset.
	Continuity Continuity
	// Pending are the scanned pages whose text is still to come.
	Pending []Gap

	memory *budget.Grant
}

// Share and Release are those of the page's grant.
func (r Reading) Share() { r.memory.Share() }

// Release may be called on the zero Reading.
func (r Reading) Release() { r.memory.Release() }
