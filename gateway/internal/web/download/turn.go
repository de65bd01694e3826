package download

import (
	"context"
	"net/url"

	"porthole/internal/base/budget"
	"porthole/internal/web/weburl"
)

// awaitTurn takes a turn at the host, and then one among all downloads, so that a slow site's queue holds up no other.
func (c *Client) awaitTurn(ctx context.Context, target *url.URL) (atHost, overall *budget.Grant, err error) {
	atHost, err = c.hosts.Turn(ctx, weburl.HostPort(target))
	if err != nil {
		return nil, nil, err
	}
	overall, err = c.all.Turn(ctx)
	if err != nil {
		atHost.Release()
		return nil, nil, err
	}
	return atHost, overall, nil
}
