package tab

import (
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/web/download"
	"porthole/internal/web/weburl"
)

var (
	//go:embed frames.js
	framesScript string
	//go:embed snapshot.js
	snapshotScript string
)

var errMoved = errors.New("the page navigated")

// snapshot reads the page from a world of its own, where the page's scripts
// cannot have replaced the functions that it uses.
func (v *visit) snapshot() (*Page, error) {
	doc := v.document()
	if doc == nil {
		return nil, errMoved
	}
	taken, err := v.transfer()
	if err == nil && v.document() != doc {
		taken.memory.Release()
		return nil, errMoved
	}
	_, refused := errors.AsType[*cdproto.Error](err)
	switch {
	case refused, err != nil && v.document() != doc:
		return nil, errMoved
	case errors.Is(err, errScript):
		return nil, fault.New(fault.RenderFailed, "The rendered page could not be read. Fetch it with render=never, or use another source.")
	case err != nil:
		return nil, err
	}
	// A script may change the path that the page shows, but not whose page it is.
	final, err := weburl.Parse(taken.url)
	if err != nil || final.Scheme != doc.url.Scheme || final.Host != doc.url.Host {
		final = doc.url
	}
	final.User = nil
	header := doc.header.Clone()
	header.Del("Content-Length")
	header.Del("Content-Encoding")
	header.Set("Content-Type", "text/html; charset=utf-8")
	v.mu.Lock()
	defer v.mu.Unlock()
	return &Page{
		URL: final, Status: doc.status, Header: header, HTML: taken.html, Origin: v.proxy.Origin(weburl.HostPort(doc.url)),
		Freshness: v.data.And(download.FreshnessOf(header, time.Now())), Memory: taken.memory,
	}, nil
}

// pieceLength, in UTF-16 units, holds most pages. A larger one comes in pieces, as each is copied several times on its way.
const pieceLength = 500_000

type capture struct {
	url    string
	html   []byte
	memory *budget.Grant
}

// transfer brings the page's HTML over from the browser, once there is room for it.
func (v *visit) transfer() (*capture, error) {
	world, err := cdp.Call(v.ctx, v.session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(v.session.TargetID)})
	if err != nil {
		return nil, err
	}
	var piece struct {
		URL, HTML string
		Bytes     int64
		More      bool
	}
	first := fmt.Sprintf("(globalThis.nextPiece = (() => {\n%s\n%s\nmarkFrames(document);\nreturn snapshot(%d)})())()", framesScript, snapshotScript, pieceLength)
	if err := v.evaluate(v.ctx, world.ExecutionContextID, first, &piece); err != nil {
		return nil, err
	}
	if piece.Bytes > int64(v.cfg.MaxHTML) {
		return nil, fault.New(fault.TooLarge, "The rendered page is over the limit of %s. Do not retry; look for a smaller or split version.", v.cfg.MaxHTML)
	}
	memory, err := budget.Buffer(v.ctx, piece.Bytes, piece.Bytes)
	if err != nil {
		return nil, err
	}
	html := append(make([]byte, 0, piece.Bytes), piece.HTML...)
	for piece.More {
		if err := v.evaluate(v.ctx, world.ExecutionContextID, "nextPiece()", &piece); err != nil {
			memory.Release()
			return nil, err
		}
		html = append(html, piece.HTML...)
	}
	return &capture{piece.URL, html, memory}, nil
}
