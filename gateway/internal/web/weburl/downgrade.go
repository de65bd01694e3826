package weburl

import (
	"net/url"

	"porthole/internal/base/fault"
)

// KeptSecure gives the address to ask for when previous, which may be nil, leads to next.
// A step from https down to http is tried over https instead, as DOI links often need.
func KeptSecure(previous, next *url.URL) (ask *url.URL, upgraded bool) {
	if previous == nil || previous.Scheme != "https" || next.Scheme != "http" {
		return next, false
	}
	secure := *next
	secure.Scheme = "https"
	return &secure, true
}

// InsecureRedirect is the error for such a step when target has no https twin.
func InsecureRedirect(target *url.URL) error {
	return fault.New(fault.InsecureRedirect, "The page redirects from https to %s, which is not served over https. If unencrypted text will do, fetch that address.", Public(target))
}
