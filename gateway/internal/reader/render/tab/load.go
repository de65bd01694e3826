package tab

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/reader/render/proxy"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// Request is one page to render.
type Request struct {
	URL *url.URL
	// From is what the page's scripts count as: the Origin of its download.
	From      guard.Origin
	UserAgent string
	Screens   Screens
}

// Page is a rendered page, of any status.
type Page struct {
	// URL is the final address.
	URL    *url.URL
	Status int
	Header http.Header
	// HTML is UTF-8, whatever it declares. Shadow roots are <template shadowrootmode>,
	// same-origin frames are in place, and what a reader cannot see has the hidden attribute.
	HTML []byte
	// Origin is what the page's links count as.
	Origin guard.Origin
	// Freshness is what the page, its frames and the data that its scripts fetched allow a cache.
	Freshness download.Freshness
	// StoppedScrolling says that the page may draw more further down.
	StoppedScrolling bool
	// Screens are the PNG files that were asked for, of ScreenCount in all. RefusedFrames says that other sites' frames are blank in them.
	Screens       [][]byte
	ScreenCount   int
	RefusedFrames bool
	// Memory counts HTML in the budget. The caller releases it.
	Memory *budget.Grant
}

// visit is the state of a tab's one page.
type visit struct {
	*Tab
	req  Request
	idle func()
	ctx  context.Context
	fail context.CancelCauseFunc
	// sent counts bytes on the wire, and unpacked what the browser made of them.
	sent, unpacked atomic.Int64

	mu               sync.Mutex
	traffic          traffic
	route            route
	data             download.Freshness
	triedCredentials bool
	refusedFrames    bool
}

// ErrLost says that the tab or its browser died, by no known fault of the page; another may do.
var ErrLost = errors.New("the tab was lost")

// Load renders a page. It ends with a *fault.Error when the page is at fault.
// It calls idle whenever the page is only waiting, and the processor is free for other work.
func (t *Tab) Load(ctx context.Context, req Request, idle func()) (*Page, error) {
	v := &visit{Tab: t, req: req, idle: idle, traffic: newTraffic(req.Screens.Count > 0), data: download.Unrestricted}
	v.ctx, v.fail = context.WithCancelCause(ctx)
	defer v.fail(nil)
	t.proxy.Admit(proxy.Page{From: req.From, MaxConnections: t.cfg.MaxConnections, Spend: func(n int) error { return v.spend(&v.sent, n) }})
	t.visit.Store(v)
	defer context.AfterFunc(t.usable, func() { v.fail(ErrLost) })()

	result, err := v.run()
	if cause := context.Cause(v.ctx); err != nil && cause != nil {
		err = cause
	}
	if errors.Is(err, context.DeadlineExceeded) && v.document() != nil {
		err = fault.New(fault.RenderFailed, "The scripts of %s kept the browser busy until time ran out. Use another source, or fetch it with render=never.", req.URL.Hostname())
	}
	return result, err
}

func (v *visit) run() (*Page, error) {
	if err := v.send(v.ctx,
		with(emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: v.req.UserAgent}),
		with(fetch.Enable, fetch.EnableParams{Patterns: patterns(v.req.From), HandleAuthRequests: new(true)}),
	); err != nil {
		return nil, err
	}
	if v.wantsScreens() {
		if err := v.send(v.ctx, with(emulation.SetDeviceMetricsOverride, screenViewport)); err != nil {
			return nil, err
		}
	}
	// A page whose address holds credentials cannot fetch, so they are given only when asked for.
	started, err := cdp.Call(v.ctx, v.session, page.Navigate, page.NavigateParams{URL: weburl.Public(v.req.URL)})
	if err != nil {
		return nil, err
	}
	if started.ErrorText != "" {
		v.mu.Lock()
		defer v.mu.Unlock()
		return nil, v.navigationError(started.ErrorText)
	}
	limit := v.waitLimit()
	for {
		v.settle(limit)
		stopped := v.scroll(limit)
		result, err := v.snapshot()
		if err == nil {
			result.StoppedScrolling = stopped
		}
		if err == nil && v.wantsScreens() {
			if err := v.addScreens(result, limit); err != nil {
				result.Memory.Release()
				return nil, err
			}
		}
		if !errors.Is(err, errMoved) {
			return result, err
		}
		v.pause(tick)
		if v.ctx.Err() != nil {
			return nil, v.ctx.Err()
		}
	}
}

func (v *visit) spend(total *atomic.Int64, bytes int) error {
	if total.Add(int64(bytes)) <= int64(v.cfg.MaxTraffic) {
		return nil
	}
	err := fault.New(fault.TooLarge, "The page's scripts transfer more than %s. Do not retry; use another source.", v.cfg.MaxTraffic)
	v.fail(err)
	return err
}
