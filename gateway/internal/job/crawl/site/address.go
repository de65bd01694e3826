// Package site judges addresses by their spelling alone: which are the same
// page, which belong to a site, and which look like an index, a file or an endless series.
package site

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"porthole/internal/web/weburl"
)

var (
	// viewParameter reorders a list or marks words in it, which a crawl has no use for.
	// C and O sort the folder listings of Apache and nginx.
	viewParameter = regexp.MustCompile(`^(?i:(sort|sort_?by|order_?by|highlight)(=|$))|^(C=[NMSD](;O=[AD])?|O=[AD])$`)
	pathSession   = regexp.MustCompile(`(?i);jsessionid=[^/]*`)
	indexFile     = regexp.MustCompile(`(?i)/(index|default)\.(html?|php|aspx?|jsp)$`)
	firstPage     = regexp.MustCompile(`/page/1/?$`)
)

// Clean returns the address without credentials, a place in the page, or parameters that leave its text the same.
func Clean(u *url.URL) *url.URL {
	clean := weburl.WithoutLogin(weburl.WithoutAnchor(u))
	clean.ForceQuery = false
	if strings.Trim(u.Fragment, "!/") == "" { // an application's home route
		clean.Fragment, clean.RawFragment = "", ""
	}
	if u.RawQuery != "" {
		clean.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(u.RawQuery, "&"), leavesTextAlone), "&")
	}
	if strings.Contains(u.Path, ";") {
		clean.Path, clean.RawPath = pathSession.ReplaceAllString(u.Path, ""), pathSession.ReplaceAllString(u.RawPath, "")
	}
	return clean
}

func leavesTextAlone(parameter string) bool {
	return weburl.IsTracking(parameter) || viewParameter.MatchString(parameter)
}

// IsClean is false for a stored address with a parameter that Clean did not drop when it was stored.
func IsClean(u *url.URL) bool {
	return u.RawQuery == "" || !slices.ContainsFunc(strings.Split(u.RawQuery, "&"), leavesTextAlone)
}

// Key is equal for clean addresses that are surely one page.
func Key(u *url.URL) string { return weburl.IdentityOf(u).String() }

// LooseKey is also equal for those that nearly always are: /a, /a/ and /a/index.html.
func LooseKey(u *url.URL) string {
	id := weburl.IdentityOf(u)
	id.Path = loosePath(u)
	return id.String()
}

// Place is LooseKey without the query and the route.
func Place(u *url.URL) string { return weburl.BareHost(u) + loosePath(u) }

func loosePath(u *url.URL) string {
	path := indexFile.ReplaceAllString(weburl.Escaped(u.EscapedPath()), "")
	return strings.TrimRight(firstPage.ReplaceAllString(path, ""), "/")
}
