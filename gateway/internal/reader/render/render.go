// Package render reads pages that scripts draw, in a supervised Chromium whose
// only way out is the guard.
package render

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/reader/render/browser"
	"porthole/internal/reader/render/tab"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

type (
	// Request is one page to render.
	Request = tab.Request
	// Page is a rendered page.
	Page = tab.Page
	// Screens asks for screenshots.
	Screens = tab.Screens
)

// Renderer is safe for concurrent use.
type Renderer struct {
	cfg   Config
	guard *guard.Guard
	turns *budget.Pool
	// pool is nil without a browser. Looking for one is put off, to keep start-up quick.
	pool func() *browser.Pool

	mu     sync.Mutex
	spares map[*browser.Browser]chan opened // nil while a browser's is taken

	rendered, failed atomic.Int64
}

// New makes a renderer. It starts nothing until a page needs it.
func New(cfg Config, g *guard.Guard) *Renderer {
	return &Renderer{
		cfg: cfg, guard: g, turns: budget.NewPool("pages in the browser", cfg.Pages, cfg.Queue),
		pool: sync.OnceValue(cfg.newPool), spares: map[*browser.Browser]chan opened{},
	}
}

func (c Config) newPool() *browser.Pool {
	if c.Renderer.Off {
		return nil
	}
	if len(c.Renderer.Addresses) == 0 && c.Program == "" {
		c.Program = browser.Find()
		if c.Program == "" {
			return nil
		}
	}
	return browser.NewPool(c.Browser, c.Program, c.Renderer.Addresses)
}

// Enabled is false when the renderer is off, or is auto and no Chromium is installed.
func (r *Renderer) Enabled() bool { return r.pool() != nil }

var (
	errNoBrowser   = fault.New(fault.RendererUnavailable, "This gateway has no browser. Fetch with render=never or use another source; the operator can install Chromium or set PORTHOLE_RENDERER.")
	errUnavailable = fault.New(fault.RendererUnavailable, "The browser does not answer. Retry in a few seconds, or fetch with render=never.").RetryIn(5 * time.Second)
)

// Render loads a page and returns it once its content is drawn. An error
// status is not an error here. A refusal of the main document is the guard's own error.
func (r *Renderer) Render(ctx context.Context, req Request) (*Page, error) {
	if !r.Enabled() {
		return nil, errNoBrowser
	}
	if !weburl.IsWeb(req.URL) {
		return nil, fault.New(fault.InvalidArgument, "Only http and https addresses can be rendered.")
	}
	if err := r.guard.Check(req.URL, req.From); err != nil {
		return nil, err
	}
	page, err := r.attempt(ctx, req)
	if errors.Is(err, tab.ErrLost) && ctx.Err() == nil {
		// Another gateway recycled it, or it died; another replica or its successor will do.
		page, err = r.attempt(ctx, req)
	}
	if err != nil {
		r.failed.Add(1)
		return nil, explain(req, err)
	}
	r.rendered.Add(1)
	return page, nil
}

func (r *Renderer) attempt(ctx context.Context, req Request) (*Page, error) {
	turn, err := r.turns.Turn(ctx)
	if err != nil {
		return nil, err
	}
	b, release, err := r.pool().Acquire(ctx)
	if err != nil {
		turn.Release()
		lacksMemory := fault.Is(err, fault.Busy, fault.RendererUnavailable)
		if lacksMemory || errors.Is(err, context.Canceled) && ctx.Err() != nil {
			return nil, err
		}
		return nil, errUnavailable.Because(err)
	}
	next := r.takeTab(b)
	replenish := sync.OnceFunc(func() { r.makeSpare(b) })
	var got opened
	defer func() {
		replenish()
		if got.tab != nil {
			got.tab.CutOff()
		}
		// The caller need not wait for this, but the next page does.
		go func() {
			defer turn.Release()
			defer release()
			if got.tab == nil {
				got = <-next
			}
			r.closeTab(b, got.tab)
		}()
	}()

	ctx, cancel := context.WithTimeout(ctx, r.cfg.Timeout)
	defer cancel()
	var page *Page
	select {
	case got = <-next:
		if got.err != nil {
			return nil, errUnavailable.Because(errors.Join(tab.ErrLost, got.err))
		}
		page, err = got.tab.Load(ctx, req, replenish)
	case <-ctx.Done():
		err = ctx.Err()
	}
	if errors.Is(err, tab.ErrLost) || err != nil && b.Lost() {
		return nil, errUnavailable.Because(tab.ErrLost)
	}
	return page, err
}

func explain(req Request, err error) error {
	if _, known := errors.AsType[*fault.Error](err); known || errors.Is(err, context.Canceled) {
		return fault.From(err)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return fault.New(fault.Timeout, "The browser did not get %s in time. Retry later, or fetch it with render=never.", req.URL.Hostname()).Because(err)
	}
	slog.Warn("the browser refused a command", "cause", err)
	return fault.New(fault.RenderFailed, "The browser failed on this page. Fetch it with render=never, or use another source.").Because(err)
}

// Ping checks cheaply that a browser could be had. It starts none.
func (r *Renderer) Ping(ctx context.Context) error {
	if !r.Enabled() {
		return errNoBrowser
	}
	if err := r.pool().Ping(ctx); err != nil {
		return errUnavailable.Because(err)
	}
	return nil
}

// Stats are the renderer's figures, for metrics.
type Stats struct {
	// Rendered, Failed and Starts (of a local browser, or connections to a remote one) only grow.
	Rendered, Failed, Starts int64
	// Open and Waiting count pages, and Browsers those that take pages, now.
	Open, Waiting, Browsers int
}

// Stats returns the figures.
func (r *Renderer) Stats() Stats {
	s := Stats{Rendered: r.rendered.Load(), Failed: r.failed.Load()}
	open, waiting := r.turns.Load()
	s.Open, s.Waiting = int(open), waiting
	if r.Enabled() {
		s.Browsers, s.Starts = r.pool().Load()
	}
	return s
}

// Close stops a local browser and lets remote ones go. Open pages fail.
func (r *Renderer) Close() {
	if r.Enabled() {
		r.pool().Close()
	}
}
