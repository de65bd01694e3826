// Package site judges addresses by their spelling alone: which are the same
// page, which belong to a site, and which look like an index, a file or a trap.
package site

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/reader"
)

// Escaped gives a path or query its one spelling under RFC 3986: unreserved
// characters are plain, and other escapes are in upper case.
func Escaped(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == '%' || needsEscape(r) }) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c, escape := text[i], needsEscape(rune(text[i]))
		if c == '%' {
			escape = true
			if n, err := strconv.ParseUint(text[i+1:min(len(text), i+3)], 16, 8); err == nil && i+2 < len(text) {
				c, i = byte(n), i+2
				escape = !isUnreserved(c)
			}
		}
		if escape {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func needsEscape(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"<>\\^`{|}", r) }

func isUnreserved(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}

var (
	// idleParameter tracks the visitor or reorders a list: the page is the same without it.
	// A short session_id names a talk or a sitting. C and O sort the folder listings of Apache and nginx.
	idleParameter = regexp.MustCompile(`^(?i:(utm_\w+|fbclid|gclid|msclkid|mc_[ce]id|_ga|_gl|ref_src|phpsessid|jsessionid|sort|sort_?by|order_?by|highlight)(=|$)|session_?id=.{16})|^(C=[NMSD](;O=[AD])?|O=[AD])?$`)
	pathSession   = regexp.MustCompile(`(?i);jsessionid=[^/]*`)
	indexFile     = regexp.MustCompile(`(?i)/(index|default)\.(html?|php|aspx?|jsp)$`)
	firstPage     = regexp.MustCompile(`/page/1/?$`)
)

// Clean returns the address without credentials, idle parameters or a place in the page.
func Clean(u *url.URL) *url.URL {
	clean := *u
	clean.User, clean.ForceQuery = nil, false
	if !reader.IsRoute(u.Fragment) || strings.Trim(u.Fragment, "!/") == "" {
		clean.Fragment, clean.RawFragment = "", ""
	}
	if u.RawQuery != "" {
		clean.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), idleParameter.MatchString), "&")
	}
	if strings.Contains(u.Path, ";") {
		clean.Path, clean.RawPath = pathSession.ReplaceAllString(u.Path, ""), pathSession.ReplaceAllString(u.RawPath, "")
	}
	return &clean
}

// Key is equal for clean addresses that are surely one page.
func Key(u *url.URL) string { return host(u) + Escaped(u.EscapedPath()) + tail(u) }

// LooseKey is also equal for those that nearly always are: /a, /a/ and /a/index.html.
func LooseKey(u *url.URL) string { return Place(u) + tail(u) }

// Place is LooseKey without the query and the route.
func Place(u *url.URL) string { return host(u) + loosePath(u) }

func host(u *url.URL) string { return strings.TrimPrefix(strings.TrimSuffix(u.Host, "."), "www.") }

func loosePath(u *url.URL) string {
	path := indexFile.ReplaceAllString(Escaped(u.EscapedPath()), "")
	return strings.TrimRight(firstPage.ReplaceAllString(path, ""), "/")
}

func tail(u *url.URL) string {
	var text string
	if u.RawQuery != "" {
		parameters := strings.Split(Escaped(u.RawQuery), "&")
		slices.Sort(parameters)
		text = "?" + strings.Join(slices.Compact(parameters), "&")
	}
	if u.Fragment != "" {
		text += "#" + u.Fragment
	}
	return text
}
