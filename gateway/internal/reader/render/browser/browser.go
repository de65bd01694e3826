// Package browser keeps Chromium running: it starts a local one or connects to
// remote ones, notices when one dies or hangs, and replaces each before it leaks.
package browser

import (
	"context"
	"errors"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

// Browser is one connection to one Chromium.
type Browser struct {
	*chromedp.Browser
	// Context is the parent of the browser's tabs. It ends when the browser is lost or closed.
	Context context.Context
	// Gateway is our address as the browser sees it.
	Gateway string
	// Product is the browser's name and version.
	Product string

	// quit asks a remote browser to exit. It is nil unless another would take its place.
	quit func()
	// stop drops the connection, and ends a local browser. It returns when that is done.
	stop func()
}

// open starts the browser of a chromedp allocator, or connects to it, within ctx.
func open(ctx, allocator context.Context, stop func(), gateway string) (b *Browser, userAgent string, err error) {
	silent := func(string, ...any) {}                                                                       // its lines would name pages
	browserCtx, _ := chromedp.NewContext(allocator, chromedp.WithLogf(silent), chromedp.WithErrorf(silent)) // it ends with the allocator
	keep := context.AfterFunc(ctx, stop)
	version, err := chromedp.CallBrowser(browserCtx, cdpbrowser.GetVersion, cdp.Empty{})
	if !keep() {
		err = errors.Join(ctx.Err(), err)
	}
	if err != nil {
		stop()
		return nil, "", err
	}
	return &Browser{Browser: chromedp.FromContext(browserCtx).Browser, Context: browserCtx, Gateway: gateway, Product: version.Product, stop: stop}, version.UserAgent, nil
}

// Answers reports whether the browser answers a cheap question in time.
func (b *Browser) Answers(within time.Duration) bool {
	ctx, cancel := context.WithTimeout(b.Context, within)
	defer cancel()
	_, err := cdp.Call(ctx, b, cdpbrowser.GetVersion, cdp.Empty{})
	return err == nil
}

// Abandon gives the browser up, which fails its open pages.
func (b *Browser) Abandon() { b.stop() }

// Lost reports whether the browser is gone.
func (b *Browser) Lost() bool {
	select {
	case <-b.LostConnection:
		return true
	default:
		return b.Context.Err() != nil
	}
}

// inUse reports whether any page is loaded, such as another gateway's.
func (b *Browser) inUse(within time.Duration) bool {
	ctx, cancel := context.WithTimeout(b.Context, within)
	defer cancel()
	list, _ := cdp.Call(ctx, b, target.GetTargets, target.GetTargetsParams{}) // one that does not answer is of no use
	for _, info := range list.TargetInfos {
		if info.Type == "page" && info.URL != "about:blank" && info.Attached {
			return true
		}
	}
	return false
}
