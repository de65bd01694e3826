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

// Response has the sources in the order of the fused search results.
type Response struct {
	Query   string   `json:"query"`
	Sources []Source `json:"sources"`
	job.Common
}

// Source is a page with its passages, or with its snippet if it has none.
type Source struct {
	Title    string            `json:"title"`
	URL      string            `json:"url"`
	Date     string            `json:"date,omitempty"`
	Passages []passage.Passage `json:"passages"`
	Snippet  string            `json:"snippet,omitempty"`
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
		fmt.Fprintf(&out, "[%d]", i+1)
		if s.Error != nil {
			out.WriteString(" Not read. " + job.ErrorLine(s.Error))
		} else if len(s.Passages) == 0 {
			out.WriteString(" Read; no passage chosen.")
		}
		if s.Cached {
			out.WriteString(" (" + job.CachedAge(*s.ReadAt) + ")")
		}
		if s.Snippet != "" {
			body = "Snippet: " + s.Snippet
		}
		out.WriteString("\n" + untrusted.Wrap(head+"\n"+body) + "\n\n")
	}
	switch {
	case slices.ContainsFunc(r.Sources, func(s Source) bool { return len(s.Passages) > 0 }):
		out.WriteString("Passages are verbatim, less link addresses. For those, or to read on from one, fetch its url with its offset.")
	case r.Failure() != nil:
		out.WriteString("No source could be read. Go by the snippets, or try other words or exclude_domains.")
	default:
		out.WriteString("No passage matches the question. Ask in the sources' own words and language, or fetch one with query, which also looks outside its main text.")
	}
	return out.String()
}
