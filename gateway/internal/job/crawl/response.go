package crawl

import (
	"fmt"
	"math"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/walk"
	"porthole/internal/library/archive"
)

// Response is a site's pages and, in mode=archive, what became of them.
type Response struct {
	job.Common
	// Scope is the folder under which pages count.
	Scope string `json:"scope"`
	Pages []Page `json:"pages"`
	// Found counts the pages discovered, and Truncated says that max_pages left some out.
	Found     int  `json:"found"`
	Truncated bool `json:"truncated"`
	// Complete is false when time ran out. The same call goes on, after RetryAfter seconds if the site asks for that.
	Complete   bool     `json:"complete"`
	RetryAfter int      `json:"retry_after,omitempty"`
	Archive    *Archive `json:"archive,omitempty"`

	request Request
	ranked  bool
}

// Page is one of a site's pages.
type Page struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	Date  string `json:"date,omitempty"`
	// Path is its file in the archive.
	Path  string       `json:"path,omitempty"`
	Error *fault.Error `json:"error,omitempty"`
}

// Archive says where an archive is, and what it holds.
type Archive struct {
	ID string `json:"id"`
	// Path is its folder on the gateway's machine, and Download the route of its zip.
	Path     string `json:"path"`
	Download string `json:"download"`
	// Saved counts the pages in it, and Unchanged those that this pass checked and did not have to write.
	Saved     int `json:"saved"`
	Unchanged int `json:"unchanged"`
	// Skipped counts addresses by the reason for which they are not pages.
	Skipped      map[string]int `json:"skipped"`
	Failed       int            `json:"failed"`
	Assets       int            `json:"assets"`
	AssetsFailed int            `json:"assets_failed"`
	Bytes        int64          `json:"bytes"`

	failures []Page
}

// Failure implements job.Answer. A crawl that finds nothing is an error, not a response.
func (r *Response) Failure() *fault.Error { return nil }

// size estimates the answer's bytes.
func (r *Response) size() (size int) {
	const fieldNames = 50
	for _, p := range r.Pages {
		size += fieldNames + len(p.URL) + len(p.Title) + len(p.Path)
		if p.Error != nil {
			size += fieldNames + len(p.Error.Message)
		}
	}
	return size
}

func newResponse(req Request, result *walk.Result) *Response {
	r := &Response{
		Scope: result.Scope.String(), Pages: []Page{}, Found: result.Counts().Pages, request: req,
		Complete: result.Finished, RetryAfter: int(math.Ceil(max(result.Wait.Seconds(), 0))),
	}
	disallowed, lostSources := 0, 0
	for _, n := range result.Nodes() {
		switch {
		case n.Kind != site.Source && n.Outcome == frontier.Disallowed:
			disallowed++
		case n.Kind == site.Source && n.Error != nil && (n.FailedInPassing() || n.Error.Code == fault.TooLarge):
			lostSources++
		}
	}
	note := func(applies bool, format string, a ...any) {
		if applies {
			r.Notes = append(r.Notes, fmt.Sprintf(format, a...))
		}
	}
	note(disallowed > 0 && req.Mode != ModeArchive, "robots.txt forbids %s, left out.", counted(disallowed, "address"))
	note(result.IsFull(), "The site has more than the %d addresses that a crawl remembers. Give a deeper url for the rest.", len(result.Nodes()))
	note(lostSources > 0, "%d of the site's sitemaps and feeds could not be read, so pages may be missing.", lostSources)
	note(result.GaveUp, "The crawl stopped, as too many pages failed. Retry later.")
	note(result.Start().Thin, "Scripts draw this site and no browser read it, so pages may be missing.")
	note(r.Found == 1 && r.Complete && result.Scope != result.Scope.Whole(), "Only pages under the url's path count. For its neighbours, crawl the folder above it.")
	return r
}

func nothingFound(result *walk.Result) error {
	if err := result.Start().Error; err != nil {
		return err
	}
	return fault.New(fault.NoText, "No page with text was found under %s. Crawl a folder above it, or fetch the address itself.", result.Scope)
}

func (r *Response) describeArchive(out *archive.Writer, size int64, result *walk.Result) {
	a := &Archive{ID: out.ID(), Path: out.Dir(), Download: "/v1/archives/" + out.ID() + "/zip", Bytes: size, Skipped: map[string]int{}}
	m := out.Manifest()
	for _, e := range m.Pages {
		page := Page{URL: e.URL, Title: e.Title, Date: e.Date, Path: e.Path, Error: e.Error}
		failed := e.Error != nil && e.Skipped == ""
		if failed {
			a.Failed, a.failures = a.Failed+1, append(a.failures, page)
		}
		if e.Path != "" {
			a.Saved++
			if e.Changed < m.Pass && e.Checked == m.Pass && !failed {
				a.Unchanged++
			}
		}
		if failed || e.Path != "" {
			r.Pages = append(r.Pages, page)
		}
	}
	for _, e := range m.Assets {
		if e.Error != nil {
			a.AssetsFailed, a.failures = a.AssetsFailed+1, append(a.failures, Page{URL: e.URL, Error: e.Error})
		}
		if e.Path != "" {
			a.Assets++
		}
	}
	for _, n := range result.Nodes() {
		switch {
		case n.IsPage():
			r.Truncated = r.Truncated || r.Complete && !n.Done
		case n.Kind != site.Source && n.Outcome != frontier.Failed && n.Outcome != "":
			a.Skipped[string(n.Outcome)]++
		}
	}
	r.Archive = a
}
