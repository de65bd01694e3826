package weburl

import (
	"net/url"
	"slices"
	"strings"
)

// IsRoute reports whether a fragment picks a page, as in "#/guide", rather than a place in one.
func IsRoute(fragment string) bool {
	return strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!")
}

// CutAnchor parts an address into its page and the place in that page, which may be empty. A route stays with the page.
func CutAnchor(address string) (page, anchor string) {
	page, anchor, _ = strings.Cut(address, "#")
	if IsRoute(anchor) {
		return address, ""
	}
	return page, anchor
}

// WithoutAnchor returns a copy of the address that names its page, as CutAnchor does.
func WithoutAnchor(u *url.URL) *url.URL {
	page := *u
	if !IsRoute(u.Fragment) {
		page.Fragment, page.RawFragment = "", ""
	}
	return &page
}

// WithoutHighlight drops the part of a fragment that tells a browser which words to mark.
func WithoutHighlight(fragment string) string {
	fragment, _, _ = strings.Cut(fragment, ":~:")
	return fragment
}

// minSessionID is in characters. A shorter session_id names a talk or a sitting.
const minSessionID = 16

// IsTracking reports whether a "name=value" of a query only follows the visitor.
// Names such as ref and source do not count, since some sites need them.
func IsTracking(parameter string) bool {
	name, value, _ := strings.Cut(strings.ToLower(parameter), "=")
	switch name {
	case "gclid", "gclsrc", "dclid", "gbraid", "wbraid", "gad_source", "srsltid", "_ga", "_gl", "fbclid", "igshid", "igsh",
		"msclkid", "msockid", "yclid", "ysclid", "twclid", "ttclid", "mc_cid", "mc_eid", "_hsenc", "_hsmi", "mkt_tok", "ref_src",
		"phpsessid", "jsessionid":
		return true
	case "sessionid", "session_id":
		return len(value) >= minSessionID
	}
	return parameter == "" || strings.HasPrefix(name, "utm_")
}

// Identity is what tells one page's address from another's. It leaves out the scheme, "www.", the
// case of the host, a default port, the spelling of escapes, tracking and the order of parameters.
type Identity struct{ Host, Path, Query, Fragment string }

// IdentityOf takes an http or https address.
func IdentityOf(u *url.URL) Identity {
	id := Identity{Host: BareHost(u), Path: Escaped(u.EscapedPath()), Fragment: WithoutHighlight(u.Fragment)}
	if u.RawQuery != "" {
		parameters := slices.DeleteFunc(strings.Split(Escaped(u.RawQuery), "&"), IsTracking)
		// The order of one name's values may matter, so only names are sorted.
		slices.SortStableFunc(parameters, func(a, b string) int { return strings.Compare(nameOf(a), nameOf(b)) })
		id.Query = strings.Join(slices.Compact(parameters), "&")
	}
	return id
}

func (id Identity) String() string {
	text := id.Host + id.Path
	if id.Query != "" {
		text += "?" + id.Query
	}
	if id.Fragment != "" {
		text += "#" + id.Fragment
	}
	return text
}

// BareHost is the host and port as an Identity has them.
func BareHost(u *url.URL) string {
	host := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(u.Host), ":443"), ":80")
	return strings.TrimPrefix(strings.TrimSuffix(host, "."), "www.")
}

func nameOf(parameter string) string {
	name, _, _ := strings.Cut(parameter, "=")
	return name
}
