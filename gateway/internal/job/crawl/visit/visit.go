// Package visit reads one address for a crawl: it downloads politely, converts,
// and says what was there. It remembers nothing from one address to the next.
package visit

import (
	"context"
	"net/http"
	"net/url"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/polite"
	"porthole/internal/reader"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
)

// Converter makes a page of a site's answer.
type Converter interface {
	ConvertPage(ctx context.Context, resp *download.Response, asked *url.URL, render reader.Render) (*reader.Converted, error)
}

// Visitor is safe for concurrent use. The errors of its methods are those that
// polite.Interrupts names; the failure of an address is a Finding like any other.
type Visitor struct {
	Session   *polite.Session
	Converter Converter
}

// Target is an address to read.
type Target struct {
	URL  *url.URL
	From guard.Origin
	// Validators are those of the copy that the crawl has.
	Validators download.Validators
}

// Result is what was at an address.
type Result int

// The results.
const (
	Failure    Result = iota
	Page              // converted, with its links
	Source            // a sitemap, a feed or llms.txt
	NotASource        // a page where a source was expected, as at every address of many sites
	File              // a file that its link did not announce as one
	Redirect          // one that was not to be followed
	Unchanged         // the crawl's copy is current
)

// Finding is what reading an address gave. Release it before waiting for another download.
type Finding struct {
	Result Result
	// Err is a Failure's cause.
	Err error
	// URL is where a Page's read ended, or a Redirect's target. It is clean.
	URL *url.URL
	// Page is nil for any other result.
	Page *reader.Page
	// Leads are the addresses that a Page or a Source names.
	Leads Leads
	// Origin is what those count as.
	Origin     guard.Origin
	Validators download.Validators
	// Freshness is what the site's answers allow a cache.
	Freshness download.Freshness

	release func()
}

// Release gives back the memory of the page or the source. Further calls do nothing.
func (f *Finding) Release() {
	if f.release != nil {
		f.release()
	}
	f.Page, f.Leads, f.release = nil, noLeads, nil
}

// Of makes a finding with nothing in it.
func Of(result Result) *Finding {
	return &Finding{Result: result, Leads: noLeads, Freshness: download.Unrestricted}
}

// Failed makes the finding of a failure.
func Failed(err error) *Finding {
	found := Of(Failure)
	found.Err = err
	return found
}

// failedOrInterrupted tells the address's failure from what ends the call.
func failedOrInterrupted(ctx context.Context, err error) (*Finding, error) {
	if polite.Interrupts(ctx, err) {
		return nil, err
	}
	return Failed(err), nil
}

// notModified is the finding for a 304.
func (t Target) notModified() *Finding {
	if t.Validators == (download.Validators{}) {
		return Failed(fault.New(fault.HTTPError, "%s answered %d to a request that was not conditional. Use another source.", t.URL.Hostname(), http.StatusNotModified))
	}
	return Of(Unchanged)
}
