package tab

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"porthole/internal/base/fault"
	"porthole/internal/web/weburl"
)

//go:embed snapshot.js
var snapshotScript string

var errMoved = errors.New("the page navigated")

// snapshot reads the page from a world of its own, where the page's scripts
// cannot have replaced the functions that it uses.
func (v *visit) snapshot() (*Page, error) {
	doc := v.document()
	if doc == nil {
		return nil, errMoved
	}
	var taken struct {
		URL, HTML string
		TooLarge  bool
	}
	world, err := cdp.Call(v.ctx, v.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(v.session.TargetID)})
	if err == nil {
		err = v.evaluate(v.ctx, world.ExecutionContextID, fmt.Sprintf("(() => {\n%s\nreturn snapshot(%d)})()", snapshotScript, v.cfg.MaxHTML), &taken)
	}
	_, refused := errors.AsType[*cdproto.Error](err)
	switch {
	case refused, v.document() != doc:
		return nil, errMoved
	case errors.Is(err, errScript):
		return nil, fault.New(fault.RenderFailed, "The rendered page could not be read. Fetch it with render=never, or use another source.")
	case err != nil:
		return nil, err
	case taken.TooLarge, len(taken.HTML) > int(v.cfg.MaxHTML):
		return nil, fault.New(fault.TooLarge, "The rendered page is over the limit of %s. Do not retry; look for a smaller or split version.", v.cfg.MaxHTML)
	}
	// A script may change the path that the page shows, but not whose page it is.
	final, err := weburl.Parse(taken.URL)
	if err != nil || final.Scheme != doc.url.Scheme || final.Host != doc.url.Host {
		final = doc.url
	}
	final.User = nil
	header := doc.header.Clone()
	header.Del("Content-Length")
	header.Del("Content-Encoding")
	header.Set("Content-Type", "text/html; charset=utf-8")
	return &Page{URL: final, Status: doc.status, Header: header, HTML: []byte(taken.HTML), Origin: v.proxy.Origin(weburl.HostPort(doc.url))}, nil
}
