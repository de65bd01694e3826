// Package feed reads RSS, Atom and JSON Feed.
package feed

import (
	"bytes"
	"cmp"
	"html"
	"iter"
	"net/url"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/extract/link"
	"porthole/internal/text/date"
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

// checkGrowth refuses a feed of size bytes that has become made bytes.
func checkGrowth(made, size int) error {
	if made > link.Allowance(size) {
		return errLongAddresses()
	}
	return nil
}

func errLongAddresses() error {
	return fault.New(fault.TooLarge, "The feed's addresses are too long once written out in full. Read the site's own page instead.")
}

// maxEntries is far above the longest-running podcasts.
const maxEntries = 100_000

// collect gathers the count entries of a feed of size bytes.
func collect[Item any](items iter.Seq[Item], count, size int, read func(Item) Entry) ([]Entry, error) {
	if count > maxEntries {
		return nil, fault.New(fault.TooLarge, "The feed has more than %d entries. Look for a shorter feed.", maxEntries)
	}
	entries, made := slices.Grow([]Entry(nil), count), 0
	for item := range items {
		e := read(item)
		made += len(e.URL) + len(e.Attachment)
		if err := checkGrowth(made, size); err != nil {
			return nil, err
		}
		entries = append(entries, e)
	}
	return entries, nil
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

// day allows for any word before the date, since feeds write the weekday in their own language.
func day(text string) string {
	text = strings.TrimSpace(text)
	afterWord := text[strings.IndexAny(text, ", \t\n")+1:]
	return cmp.Or(date.Day(text), date.Day(afterWord))
}
