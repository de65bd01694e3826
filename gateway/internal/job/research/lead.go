package research

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/job/search"
	"porthole/internal/reader"
	"porthole/internal/text/passage"
	"porthole/internal/text/window"
	"porthole/internal/web/guard"
)

// lead is a search result that may be worth reading.
type lead struct {
	result search.Result
	url    *url.URL
	site   string
	from   guard.Origin
	score  float64
	tops   bool // it is the first of some list

	started time.Time
	outcome
	// original is the better lead that says all that this one does.
	original *lead
	mirrors  []string

	// notAbout has the question's subjects, if the page is about none of them.
	notAbout []string
	found    passage.Finding
}

// outcome is how a read ended: with a page or with an error.
type outcome struct {
	reader.Reading
	// gist is the little of the page that best answers the question.
	gist     []passage.Passage
	mentions passage.Mentions
	err      *fault.Error
}

func (l *lead) running() bool { return !l.started.IsZero() && l.Page == nil && l.err == nil }

// usable reports whether the lead is, or may yet become, a source of passages.
func (l *lead) usable() bool { return l.err == nil && l.original == nil }

// document is empty for a lead that was not read.
func (l *lead) document() passage.Source {
	if l.Page == nil {
		return passage.Source{}
	}
	return passage.Source{Title: l.Title, Markdown: l.Markdown, Site: l.site, IsAside: l.notAbout != nil, Drop: window.DropFor(&l.Document)}
}

// repeats reports whether all that the lead says on the question is in the other,
// word for word. Two pages that are alike but for the answer are thus both kept.
func (l *lead) repeats(other *lead) bool {
	if l.Page == nil || other.Page == nil {
		return false
	}
	if l.URL == other.URL {
		return true
	}
	compared := false
	for _, p := range l.gist {
		for line := range strings.SplitSeq(p.Text, "\n") {
			if line == "" || line[0] == '#' {
				continue // a mirror has its own title
			}
			compared = true
			if !strings.Contains(other.Markdown, line) {
				return false
			}
		}
	}
	return compared
}

// Bounds, in code points, on what a source shows beside its passages.
const (
	maxTitle   = 200
	maxSnippet = 300
)

// minRivalCount is how often a page must have a name to be said to be about it.
const minRivalCount = 3

func (l *lead) source() Source {
	passages := l.found.Passages
	day, _, _ := strings.Cut(l.result.Published, "T")
	s := Source{Title: l.result.Title, URL: l.result.URL, Date: day, Passages: passages, Mirrors: l.mirrors, Error: l.err}
	if l.Page != nil {
		s.Title, s.Date = cmp.Or(l.Title, s.Title), cmp.Or(l.Date, s.Date)
		s.Cached, s.ReadAt = l.Cached, new(l.Confirmed.UTC().Truncate(time.Second))
	}
	if l.hasPassages() {
		s.WeakMatch, s.NotAbout = l.found.Weak(), l.notAbout
	}
	if s.NotAbout != nil && l.mentions.RivalCount >= minRivalCount {
		s.About = l.mentions.Rival
	}
	s.Title = untrusted.Clip(s.Title, maxTitle)
	if len(passages) == 0 {
		s.Passages, s.Snippet = []passage.Passage{}, untrusted.Clip(l.result.Snippet, maxSnippet)
	}
	return s
}
