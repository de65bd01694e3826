package site

import (
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Kind is what an address seems to be.
type Kind string

// The kinds. Those from Paged to Code are doubtful: sites have them without
// end or without text of their own, so each counts as a page only once it was read.
const (
	Page    Kind = ""
	Paged   Kind = "paged"   // a later page of a list
	Dated   Kind = "dated"   // a year, month or day
	Tagged  Kind = "tagged"  // a tag, category or author
	Variant Kind = "variant" // another query on the same path
	Code    Kind = "code"    // source code or a feed, or a page named like them, as Node.js is
	Source  Kind = "source"  // a sitemap, feed or llms.txt
	File    Kind = "file"    // a document or an image
	Ignored Kind = "ignored" // a form, an action, a path that loops, or a file of no use to a reader
)

// IsDoubtful reports whether only its text can show the address to be a page.
func (k Kind) IsDoubtful() bool { return k != Page && k != Source && k != File && k != Ignored }

const (
	maxSegments = 24
	// maxRepeats is how often one name may come in a path; a relative link gone wrong adds it for ever.
	maxRepeats = 3
)

var (
	ignoredPath  = regexp.MustCompile(`/(wp-admin|wp-json|cdn-cgi)/|/(wp-login|xmlrpc)\.php$`)
	ignoredQuery = regexp.MustCompile(`(^|&)(replytocom|share|add-to-cart|redirect_to|returnto|oldid|diff|printable)=|(^|&)(action|do)=(edit|history|login|logout|delete|diff|revisions|raw)(&|$)`)
	sourcePath   = regexp.MustCompile(`(/feed/?|/llms\.txt|\.rss|\.atom|/(feed|rss|atom|index|sitemap[\w-]*)\.xml(\.gz)?|/feed\.json)$`)
	pagedPath    = regexp.MustCompile(`/page[/_-]?\d+(/|/index\.html|\.html?)?$`)
	pagedQuery   = regexp.MustCompile(`(^|&)(page|paged|pg|offset|start|skip|cursor|before|after|updated-max)=[^&]*\d`)
	datedPath    = regexp.MustCompile(`/(19|2\d)\d\d([/-]\d\d?){0,2}(/|/index\.html)?$|(^|/)(calendar|cal)/.*\d`)
	datedQuery   = regexp.MustCompile(`(^|&)[\w-]*(year|month|week|day|date)=|=\d{4}-\d\d`)
	taggedPath   = regexp.MustCompile(`/(tags?|tagged|categor(y|ies)|authors?|labels?)/.`)
	// A search is a list by keyword, as a tag is.
	taggedQuery = regexp.MustCompile(`(^|&)(tags?|cat|category|author|label|s|q|query|search|filter\w*)=`)
	number      = regexp.MustCompile(`\d+`)
)

// KindOf judges an address in the scope. The scope's own path is left out of
// it, so that whoever asks for /tags/ gets the tags.
func (s Scope) KindOf(u *url.URL) Kind {
	below, query := strings.ToLower(s.Below(u)), strings.ToLower(u.RawQuery)
	switch {
	case IsSource(u):
		return Source
	case ignoredPath.MatchString(below), ignoredQuery.MatchString(query), loops(below):
		return Ignored
	case byEnding(below) != Page:
		return byEnding(below)
	case taggedPath.MatchString(below), taggedQuery.MatchString(query):
		return Tagged
	case pagedPath.MatchString(below), pagedQuery.MatchString(query):
		return Paged
	case datedPath.MatchString(below), datedQuery.MatchString(query):
		return Dated
	}
	return Page
}

// IsSource reports whether the address is named as a feed, a sitemap or llms.txt.
func IsSource(u *url.URL) bool { return sourcePath.MatchString(u.Path) }

// IsBareFeed reports whether the address ends in "feed", as a feed's may, and that of a page about feeds.
func IsBareFeed(u *url.URL) bool { return path.Base(u.Path) == "feed" }

// IsFile reports whether an address, on any site, is named as a document or an image.
func IsFile(u *url.URL) bool { return byEnding(strings.ToLower(u.Path)) == File && !IsSource(u) }

// NamesFile is IsFile for an address that is not yet parsed, and quick to say no.
func NamesFile(address string) bool {
	if end := strings.IndexAny(address, "?#"); end >= 0 {
		address = address[:end]
	}
	if byEnding(strings.ToLower(path.Ext(address))) != File {
		return false
	}
	u, err := url.Parse(address)
	return err == nil && IsFile(u)
}

func byEnding(lowerPath string) Kind {
	switch strings.TrimPrefix(path.Ext(lowerPath), ".") {
	case "pdf", "doc", "docx", "ppt", "pptx", "xls", "xlsx", "odt", "ods", "odp", "epub", "rtf", "csv", "tsv", "txt", "ipynb",
		"png", "jpg", "jpeg", "gif", "webp", "avif", "svg", "bmp", "tif", "tiff":
		return File
	case "zip", "gz", "tgz", "bz2", "xz", "zst", "7z", "rar", "tar", "exe", "msi", "dmg", "deb", "rpm", "apk", "iso", "jar", "whl", "bin",
		"mp3", "mp4", "m4a", "ogg", "wav", "flac", "webm", "mov", "avi", "mkv", "ico", "woff", "woff2", "ttf", "ics", "asc", "sig":
		return Ignored
	case "js", "css", "json", "xml", "yaml", "yml", "toml", "py", "sh", "c", "h", "go", "rs", "java", "patch", "diff":
		return Code
	}
	return Page
}

func loops(below string) bool {
	segments := strings.FieldsFunc(below, func(r rune) bool { return r == '/' })
	slices.Sort(segments)
	for i := maxRepeats; i < len(segments); i++ {
		if segments[i] == segments[i-maxRepeats] {
			return true
		}
	}
	return len(segments) > maxSegments
}

// Family names the addresses that are likely to lead to as much as this one does.
func (s Scope) Family(u *url.URL, kind Kind) string {
	below := strings.ToLower(s.Below(u))
	switch kind {
	case Page:
		below = path.Dir(strings.TrimSuffix(indexFile.ReplaceAllString(below, ""), "/"))
	case Tagged:
		if at := taggedPath.FindStringIndex(below); at != nil {
			below = below[:at[1]-1]
		}
	case Code:
		below = path.Ext(below)
	case Paged:
		below += "?" + strings.Join(slices.Sorted(maps.Keys(u.Query())), "&")
	}
	return string(kind) + " " + number.ReplaceAllString(below, "0")
}
