package research

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/text/passage"
)

// Response has the sources by what they hold, the best first, and then those that could not be read.
type Response struct {
	Query   string   `json:"query"`
	Sources []Source `json:"sources"`
	// WeakMatch says that no source answers well, and Ranker what chose the passages: "model" or "words".
	WeakMatch bool   `json:"weak_match"`
	Ranker    string `json:"ranker"`
	// Absent are the words of the question that none of the pages has.
	Absent []string `json:"absent,omitempty"`
	// LeftOut are the addresses of pages that were read and had nothing to add.
	LeftOut []string `json:"left_out,omitempty"`
	job.Common
}

// Source is a page with its passages, or with its snippet if it has none.
type Source struct {
	Title    string            `json:"title"`
	URL      string            `json:"url"`
	Date     string            `json:"date,omitempty"`
	Passages []passage.Passage `json:"passages"`
	Snippet  string            `json:"snippet,omitempty"`
	// WeakMatch says that its passages are only the nearest that it has.
	WeakMatch bool `json:"weak_match,omitempty"`
	// NotAbout has the names in the question, when the page has them seldom or never. About is then the name that it has most.
	NotAbout []string `json:"not_about,omitempty"`
	About    string   `json:"about,omitempty"`
	// ReadAt is when the site last gave the page, or said that it had not changed. Cached means that it was not asked for this answer.
	ReadAt *time.Time `json:"read_at,omitempty"`
	Cached bool       `json:"cached,omitempty"`
	// Mirrors are other results that say the same in the same words.
	Mirrors []string     `json:"mirrors,omitempty"`
	Error   *fault.Error `json:"error,omitempty"`
}

func (r *Response) note(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(r.Notes, note) {
			r.Notes = append(r.Notes, note)
		}
	}
}

// Failure is the first source's error when there were sources and none could be read.
func (r *Response) Failure() *fault.Error {
	if len(r.Sources) == 0 || slices.ContainsFunc(r.Sources, func(s Source) bool { return s.Error == nil }) {
		return nil
	}
	return r.Sources[0].Error
}

// Text implements job.Answer. Each source has markers of its own, with its
// number outside them, so that no page can pass its words off as another's.
func (r *Response) Text() string {
	if len(r.Sources) == 0 {
		return "The search found no pages. Try fewer or other words, or fewer filters."
	}
	var out strings.Builder
	for i, s := range r.Sources {
		head, body := strings.TrimSpace(s.Title+"\n"+s.URL), "\n"+passage.Format(s.Passages)
		if s.Date != "" {
			head += "\nDate: " + s.Date
		}
		if s.About != "" {
			head += "\nMostly names: " + s.About
		}
		fmt.Fprintf(&out, "[%d]%s", i+1, s.caveat())
		if s.Cached {
			out.WriteString(" (" + job.CachedAge(*s.ReadAt) + ")")
		}
		if s.Snippet != "" {
			body = "Snippet: " + s.Snippet
		}
		out.WriteString("\n" + untrusted.Wrap(head+"\n"+body) + "\n\n")
	}
	return out.String() + r.footer()
}

func (s Source) caveat() string {
	switch {
	case s.Error != nil:
		return " Not read. " + job.ErrorLine(s.Error)
	case len(s.Passages) == 0:
		return " Read; no passage chosen."
	case s.NotAbout != nil:
		return " Seldom or never names " + strings.Join(s.NotAbout, " or ") + ", so it may be about something else."
	case s.WeakMatch:
		return " Weak match."
	}
	return ""
}

func (r *Response) footer() string {
	if r.Failure() != nil {
		return "No source could be read. Go by the snippets, or try other words or exclude_domains."
	}
	if !slices.ContainsFunc(r.Sources, func(s Source) bool { return len(s.Passages) > 0 }) {
		return "No passage matches the question. Ask in the sources' own words and language, or fetch one with query, which also looks outside its main text."
	}
	footer := "Passages are verbatim, less link addresses. For those, or to read on from one, fetch its url with its offset."
	if len(r.LeftOut) > 0 {
		footer = fmt.Sprintf("Pages read that had nothing to add: %d. ", len(r.LeftOut)) + footer
	}
	if r.WeakMatch {
		footer = "No source answers this well. Try other words, more queries, or include_domains for the subject's own site. " + footer
	}
	return footer
}
