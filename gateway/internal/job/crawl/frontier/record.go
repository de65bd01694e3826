package frontier

import (
	"cmp"
	"slices"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/site"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// TrailVersion changes whenever a stored Record would be misread.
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

// Record is what is stored of one address. The records of a frontier, in
// the order of their IDs, are its trail, from which a later call goes on.
type Record struct {
	// ID counts the addresses in order of discovery; the start is 0.
	ID  int    `json:"id"`
	URL string `json:"url"`
	// Former are other addresses of the page, such as those that redirect to it.
	Former []string     `json:"former,omitempty"`
	From   guard.Origin `json:"from,omitempty"`
	Kind   site.Kind    `json:"kind,omitempty"`
	Depth  int          `json:"depth,omitempty"`
	// Parent is the ID of the first address that led here.
	Parent int `json:"parent,omitempty"`

	// Scope is set on the start, once that has been read, and ScopeFrom is what its host counts as.
	Scope     string       `json:"scope,omitempty"`
	ScopeFrom guard.Origin `json:"scope_from,omitempty"`
	// Thin means that scripts draw the start and no browser read it.
	Thin bool `json:"thin,omitempty"`
	// LeftSomeOut, of the start, means that there was no room for some of the site's addresses.
	LeftSomeOut bool `json:"left_some_out,omitempty"`
	// MayBeScripted means that the start has scripts, and no browser has looked for links that they
	// draw. Scripted, also of the start, means that a browser did find links that a download does not.
	MayBeScripted bool `json:"may_be_scripted,omitempty"`
	Scripted      bool `json:"scripted,omitempty"`

	Title      string `json:"title,omitempty"`
	TitleTrust Trust  `json:"title_trust,omitempty"`
	// Names are the texts of other links to the page, which only a map keeps.
	Names []string `json:"names,omitempty"`
	Date  string   `json:"date,omitempty"`
	// Modified is the day of the last change, according to a sitemap.
	Modified string `json:"modified,omitempty"`
	// Listed means that a sitemap has the page, and IsList that it looks like a list of pages.
	Listed bool `json:"listed,omitempty"`
	IsList bool `json:"hub,omitempty"`

	// Done means that Outcome is from this pass over the site, not an earlier one.
	Done           bool         `json:"done,omitempty"`
	Outcome        Outcome      `json:"outcome,omitempty"`
	Error          *fault.Error `json:"error,omitempty"`
	SameAs         string       `json:"same_as,omitempty"`
	GaveNothingNew bool         `json:"barren,omitempty"` // its name in stored archives
	// Identity is equal for pages that are copies of each other.
	Identity string `json:"identity,omitempty"`
	download.Validators
	// Read is the day on which its text was last downloaded.
	Read string `json:"read,omitempty"`
	// Edition is reader.Edition as it was then.
	Edition int `json:"edition,omitempty"`
	// Refusals counts the calls that the site ended by a long Retry-After on this address.
	Refusals int `json:"refusals,omitempty"`
}

// IsStart reports whether this is the address that the caller gave.
func (r *Record) IsStart() bool { return r.ID == 0 }

// IsPage reports whether the address belongs in a list of the site's pages.
func (r *Record) IsPage() bool { return r.Outcome == Kept || r.Outcome == "" && r.Kind == site.Page }

// Day is the page's date or, without one, that of its last change.
func (r *Record) Day() string { return cmp.Or(r.Date, r.Modified) }

// FailedInPassing reports whether reading it failed in a way that another try may not.
func (r *Record) FailedInPassing() bool {
	return r.Error != nil && fault.Is(r.Error, fault.Timeout, fault.Unreachable, fault.HTTPError, fault.SiteRateLimited)
}

// WasSuperseded reports whether the page's own address is now that of another record, which redirected to it.
func (r *Record) WasSuperseded() bool { return r.SameAs == r.URL }

// Forget has the page read whole, as when its saved copy is gone.
func (r *Record) Forget() { r.Done, r.Validators, r.Read = false, download.Validators{}, "" }

// Rewind turns a record of a finished pass into one that the next pass will check.
func (r *Record) Rewind() {
	r.Done, r.Refusals = r.WasSuperseded(), 0
	if r.Outcome == Disallowed {
		r.Outcome, r.Error = "", nil
	}
}

// IsUnchangedBySitemap reports whether the page has no validators, and a sitemap dates its last change before
// our copy. A day lies between the two, since the site's clock may be in any time zone.
func (r *Record) IsUnchangedBySitemap() bool {
	if r.Outcome != Kept || r.Modified == "" || r.Validators != (download.Validators{}) {
		return false
	}
	read, err := time.Parse(time.DateOnly, r.Read)
	return err == nil && r.Modified < read.AddDate(0, 0, -1).Format(time.DateOnly)
}

// HoldsSecret reports whether any address in the record has one. A link's text is often an address.
func (r *Record) HoldsSecret() bool {
	texts := slices.Concat([]string{r.URL, r.SameAs, r.Title}, r.Former, r.Names)
	if r.Error != nil {
		texts = append(texts, r.Error.Message)
	}
	return slices.ContainsFunc(texts, weburl.HoldsSecret)
}

const (
	// recordSize is the struct with its short fields, such as the dates.
	recordSize   = 360
	stringHeader = 16
)

// Size estimates the record's memory in bytes.
func (r *Record) Size() int {
	size := recordSize + len(r.URL) + len(r.Title) + len(r.SameAs) + len(r.ETag) + len(r.LastModified)
	if r.Error != nil {
		size += len(r.Error.Message)
	}
	for _, list := range [][]string{r.Former, r.Names} {
		for _, text := range list {
			size += stringHeader + len(text)
		}
	}
	return size
}
