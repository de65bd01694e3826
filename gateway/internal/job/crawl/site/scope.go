package site

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"porthole/internal/web/weburl"
)

// Scope is a host, with or without "www.", and a path on it.
type Scope struct {
	scheme, host string
	path         string // without the closing slash
}

var pageFile = regexp.MustCompile(`(?i)\.(s?html?|xhtml|php|aspx?|jsp|md|txt)$`)

// ScopeOf is what lies under an address. One that names a file, as
// /docs/intro.html does, stands for its folder.
func ScopeOf(u *url.URL) Scope {
	folder := weburl.Escaped(u.EscapedPath())
	if pageFile.MatchString(folder) {
		folder = path.Dir(folder)
	}
	return Scope{u.Scheme, u.Host, strings.TrimRight(folder, "/")}
}

// Moved is the scope after its start redirected. The path stays if it still holds the start.
func (s Scope) Moved(to *url.URL) Scope {
	s.scheme, s.host = to.Scheme, to.Host
	if s.Holds(to) {
		return s
	}
	return ScopeOf(to)
}

// Whole is the scope of the whole site.
func (s Scope) Whole() Scope { return Scope{scheme: s.scheme, host: s.host} }

// Root is the address of the whole site.
func (s Scope) Root() *url.URL { return &url.URL{Scheme: s.scheme, Host: s.host, Path: "/"} }

// FirstFolder is the first name of the scope's path, or "".
func (s Scope) FirstFolder() string {
	folder, _, _ := strings.Cut(strings.TrimPrefix(s.path, "/"), "/")
	return folder
}

// Parent is the scope one folder up.
func (s Scope) Parent() Scope {
	s.path = s.path[:max(strings.LastIndexByte(s.path, '/'), 0)]
	return s
}

// String is the address of the scope's folder.
func (s Scope) String() string { return s.scheme + "://" + s.host + s.path + "/" }

// OnSite reports whether the address is on the scope's host, at any path.
func (s Scope) OnSite(u *url.URL) bool {
	return weburl.BareHost(u) == weburl.BareHost(&url.URL{Host: s.host})
}

// Excludes is a quick test of an address that is not yet parsed: true means surely on another host.
func (s Scope) Excludes(address string) bool {
	_, rest, _ := strings.Cut(address, "://")
	authority, _, _ := strings.Cut(rest, "/")
	isPlain := authority != "" && strings.Trim(authority, "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
	return isPlain && !s.OnSite(&url.URL{Host: authority})
}

// Holds reports whether the address is in the scope.
func (s Scope) Holds(u *url.URL) bool {
	rest, ok := strings.CutPrefix(weburl.Escaped(u.EscapedPath()), s.path)
	return ok && s.OnSite(u) && (rest == "" || rest[0] == '/')
}

// Respell puts an address of the site under the host name that is known to
// answer, and under https if the site has it.
func (s Scope) Respell(u *url.URL) {
	u.Host = s.host
	if s.scheme == "https" {
		u.Scheme = s.scheme
	}
}

// Below is the part of an address's path, or of its route, that lies under the scope.
func (s Scope) Below(u *url.URL) string {
	return strings.TrimPrefix(weburl.Escaped(u.EscapedPath()), s.path) + strings.TrimPrefix(u.Fragment, "!")
}
