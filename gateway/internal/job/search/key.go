package search

import (
	"net/url"
	"strings"

	"porthole/internal/web/weburl"
)

// URLKey is equal for results with one weburl.Identity, or that differ only by a trailing slash.
func URLKey(address string) string {
	u, err := url.Parse(address)
	if err != nil || !weburl.IsWeb(u) {
		return address
	}
	id := weburl.IdentityOf(u)
	id.Path = strings.TrimRight(id.Path, "/")
	return id.String()
}
