package download

import (
	"context"
	"net/url"

	"porthole/internal/access"
	"porthole/internal/web/weburl"
)

// awaitTurn takes the places that a request needs while it is on the wire, which
// release gives back, and one among all downloads, which the response keeps.
// The narrower come first, so that neither a slow site's queue nor one token's uses up the rest.
func (c *Client) awaitTurn(ctx context.Context, target *url.URL) (release func(), err error) {
	releaseToken := func() {}
	if who := access.From(ctx); who.Name != "" && !who.Admin {
		if releaseToken, err = c.tokens.Acquire(ctx, who.Name); err != nil {
			return nil, err
		}
	}
	releaseHost, err := c.hosts.Acquire(ctx, weburl.HostPort(target))
	if err != nil {
		releaseToken()
		return nil, err
	}
	release = func() { releaseHost(); releaseToken() }
	if err := c.all.Acquire(ctx); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
