// Package feed reads RSS, Atom and JSON Feed.
package feed

import (
	"bytes"
	"html"
	"net/url"
	"strings"
	"time"

	"porthole/internal/base/untrusted"
	"porthole/internal/reader/document/limits"
	"porthole/internal/web/media"
)

// Feed is a list of entries. Its addresses are absolute and on the web, or empty.
type Feed struct {
	Title, Description, Language string
	// Next is the address of the page with older entries.
	Next    string
	Entries []Entry
	// Cut says that the file broke off, so that entries may be missing.
	Cut bool
}

// Entry is one item of a feed.
type Entry struct {
	Title, URL, Author string
	// Date is YYYY-MM-DD in the publisher's time zone, or empty.
	Date string
	// Summary is HTML: the entry's summary or, without one, its content.
	Summary string
	// Attachment is the address of an enclosed file, such as a podcast's audio.
	Attachment string
}

// Parse reads a feed in any of the formats. Addresses are resolved against base.
func Parse(body []byte, base *url.URL) (*Feed, error) {
	text, err := media.Type{}.Text(body)
	if err != nil {
		return nil, limits.Damaged("feed", err)
	}
	if base == nil {
		base = &url.URL{}
	}
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		return parseJSON(text, base)
	}
	return parseXML(text, base)
}

func resolve(base *url.URL, reference string) string {
	reference = strings.TrimSpace(reference)
	u, err := base.Parse(reference)
	if reference == "" || err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return u.String()
}

// line cleans a title. Publishers often escape theirs twice.
func line(text string) string { return untrusted.Line(html.UnescapeString(text)) }

// day finds the date in the forms of RFC 822 and RFC 3339, ignoring the time
// of day, where feeds make most of their mistakes.
func day(text string) string {
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	for i, word := range words[:min(len(words), 2)] { // a weekday may come first
		if date, err := time.Parse(time.DateOnly, word[:min(len(word), len(time.DateOnly))]); err == nil {
			return date.Format(time.DateOnly)
		}
		three := strings.Join(words[i:min(len(words), i+3)], " ")
		for _, layout := range []string{"2 Jan 2006", "2 January 2006", "2 Jan 06", "Jan 2 2006", "January 2 2006"} {
			if date, err := time.Parse(layout, three); err == nil {
				return date.Format(time.DateOnly)
			}
		}
	}
	return ""
}
