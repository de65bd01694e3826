package walk

import (
	"cmp"
	"net/url"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/site"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
)

// TrailVersion changes whenever a stored Node would be misread.
const TrailVersion = 1

// Outcome is what an address turned out to be. The zero value is not yet known.
type Outcome string

// The outcomes.
const (
	Kept       Outcome = "page"
	Index      Outcome = "index" // a source, or a list with no text of its own
	Duplicate  Outcome = "duplicate"
	File       Outcome = "file"
	Outside    Outcome = "outside" // it redirects out of the scope
	Disallowed Outcome = "robots"
	Failed     Outcome = "failed"
)

// Node is all that a walk knows of one address. A list of them is a trail,
// from which another walk goes on.
type Node struct {
	// ID counts the nodes in order of discovery; the start is 0.
	ID  int    `json:"id"`
	URL string `json:"url"`
	// Former are other addresses of the page, such as those that redirect to it.
	Former []string     `json:"former,omitempty"`
	From   guard.Origin `json:"from,omitempty"`
	Kind   site.Kind    `json:"kind,omitempty"`
	Depth  int          `json:"depth,omitempty"`
	// Parent is the ID of the first node that led here.
	Parent int `json:"parent,omitempty"`
	// Scope is set on the start, once that has been read, and ScopeFrom is what its host counts as.
	Scope     string       `json:"scope,omitempty"`
	ScopeFrom guard.Origin `json:"scope_from,omitempty"`
	// Thin means that scripts draw the start and no browser read it. Scripted, also
	// of the start, means that a browser finds links on the site that a download does not.
	Thin     bool `json:"thin,omitempty"`
	Scripted bool `json:"scripted,omitempty"`

	Title      string `json:"title,omitempty"`
	TitleTrust trust  `json:"title_trust,omitempty"`
	// Names are the texts of other links to the page, which only a map keeps.
	Names []string `json:"names,omitempty"`
	Date  string   `json:"date,omitempty"`
	// Modified is the day of the last change, according to a sitemap.
	Modified string `json:"modified,omitempty"`
	// Listed means that a sitemap has the page, and Hub that it looks like a list of pages.
	Listed bool `json:"listed,omitempty"`
	Hub    bool `json:"hub,omitempty"`

	// Done means that Outcome is from this pass over the site, not an earlier one.
	Done    bool         `json:"done,omitempty"`
	Outcome Outcome      `json:"outcome,omitempty"`
	Error   *fault.Error `json:"error,omitempty"`
	SameAs  string       `json:"same_as,omitempty"`
	// Barren means that reading it gave nothing new.
	Barren bool `json:"barren,omitempty"`
	// Identity is equal for pages that are copies of each other.
	Identity string `json:"identity,omitempty"`
	download.Validators
	// Read is the day on which its text was last downloaded.
	Read string `json:"read,omitempty"`
	// Refusals counts the calls that the site ended by a long Retry-After on this address.
	Refusals int `json:"refusals,omitempty"`
}

// IsPage reports whether the node belongs in a list of the site's pages.
func (n *Node) IsPage() bool { return n.Outcome == Kept || n.Outcome == "" && n.Kind == site.Page }

// Day is the page's date or, without one, that of its last change.
func (n *Node) Day() string { return cmp.Or(n.Date, n.Modified) }

// Forget makes the next pass read the page whole, as when its saved copy is gone.
func (n *Node) Forget() { n.Done, n.Validators, n.Read = false, download.Validators{}, "" }

// unchanged reports whether a sitemap is the only witness, and dates the last change before our copy.
// A day lies between the two, since the site's clock may be in any time zone.
func (n *Node) unchanged() bool {
	read, err := time.Parse(time.DateOnly, n.Read)
	return err == nil && n.Validators == download.Validators{} && n.Modified != "" && n.Modified < read.AddDate(0, 0, -1).Format(time.DateOnly)
}

// node is a Node in a running walk.
type node struct {
	Node
	url *url.URL
	// linkedBy has the kinds of list that link here.
	linkedBy kinds
	// place is its index in the queue, or -1.
	place int
	dirty bool
}

// kinds is a set of the kinds that go on for as long as they give what their own kind has not.
type kinds uint8

func kindsOf(kind site.Kind) kinds {
	switch kind {
	case site.Paged:
		return 1
	case site.Dated:
		return 2
	case site.Source:
		return 4
	}
	return 0
}
