package walk

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"net/url"
	"regexp"
	"strings"
	"unicode"

	"porthole/internal/job/crawl/site"
	"porthole/internal/reader"
)

var (
	inlineLink = regexp.MustCompile(`\[((?:[^\]\\]|\\.)*)\]\([^)\s]*\)`)
	// linkedHeading is how a list of posts names each of them.
	linkedHeading = regexp.MustCompile(`(?m)^(#+ \[|\[#+ )`)
	calendarWord  = regexp.MustCompile(`^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)`)
)

const (
	// sample is how much of a page is looked at to judge it.
	sample = 16 << 10
	// minProse is the fewest letters that a page without a picture has of its own.
	minProse = 80
)

// isList reports whether a page's text is mostly there to lead to other pages.
func isList(markdown string) bool {
	markdown = markdown[:min(len(markdown), sample)]
	linked := 0
	own := letters(inlineLink.ReplaceAllStringFunc(markdown, func(link string) string {
		linked += letters(link[:strings.LastIndex(link, "](")])
		return ""
	}))
	isBare := own < minProse && !strings.Contains(markdown, "![")
	return isBare || 2*linked > own || linkedHeading.MatchString(markdown)
}

func letters(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}

// fingerprint is equal for pages that differ only in numbers, dates, links and
// what they echo of their address, as the pages of an endless series do.
func fingerprint(u *url.URL, markdown string) string {
	echo := strings.ToLower(u.RequestURI())
	text := inlineLink.ReplaceAllString(markdown[:min(len(markdown), sample)], " $1 ")
	var kept []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !strings.ContainsFunc(word, unicode.IsDigit) && !calendarWord.MatchString(word) && !strings.Contains(echo, word) {
			kept = append(kept, word)
		}
	}
	return digest(kept...)
}

// identity is equal for pages with the same text at the same place, whatever
// their queries, or that name the same canonical address. Either alone proves
// nothing: many sites give every page the canonical address of their home.
func identity(u *url.URL, page *reader.Page) string {
	if canonical, err := u.Parse(page.Canonical); err == nil {
		u = canonical
	}
	return digest(site.Place(u), page.Title, page.Markdown)
}

func digest(parts ...string) string {
	sum := sha256.New()
	out := bufio.NewWriter(sum) // which hashes a long text without a copy of it
	for _, part := range parts {
		_, _ = out.WriteString(part) // a hash takes every write
		_ = out.WriteByte(0)
	}
	_ = out.Flush()
	return hex.EncodeToString(sum.Sum(nil)[:12])
}
