// Package tab loads one page in a throw-away browser context, waits for its
// content and takes it out as HTML.
package tab

import (
	"cmp"
	"context"
	_ "embed"
	"net"
	"strconv"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"porthole/internal/base/config"
	"porthole/internal/reader/render/browser"
	"porthole/internal/reader/render/proxy"
	"porthole/internal/web/guard"
)

// Config holds one page's limits.
type Config struct {
	MaxWait        time.Duration `env:"PORTHOLE_RENDER_MAX_WAIT" default:"10s" min:"10ms" help:"Longest wait for a loaded page to draw its content; it is then read as it stands."`
	Patience       time.Duration `env:"PORTHOLE_RENDER_PATIENCE" default:"1s" min:"10ms" help:"How long a page that already shows its text is given for a request that stays unanswered."`
	MaxHTML        config.Bytes  `env:"PORTHOLE_RENDER_MAX_PAGE_SIZE" default:"16MB" min:"1KB" help:"Largest rendered page."`
	MaxTraffic     config.Bytes  `env:"PORTHOLE_RENDER_MAX_TRAFFIC" default:"100MB" min:"1KB" help:"Bytes that one rendered page may send and receive, on the wire or after decompression."`
	MaxConnections int           `env:"PORTHOLE_RENDER_MAX_CONNECTIONS" default:"1000" min:"1" help:"Connections that one rendered page may open; later ones fail."`
	MaxRequests    int           `env:"PORTHOLE_RENDER_MAX_REQUESTS" default:"5000" min:"1" help:"Requests that one rendered page may make."`
	ProxyHost      string        `env:"PORTHOLE_RENDER_PROXY_HOST" help:"The gateway's name as a remote browser sees it, such as host.docker.internal, where address translation lies between them."`
}

// viewport is tall, so that few steps bring all of a page into
// view. The real window is tiny, since nobody looks at the pixels.
var viewport = emulation.SetDeviceMetricsOverrideParams{Width: 1280, Height: 2400, ScreenWidth: 1280, ScreenHeight: 2400, DontSetVisibleSize: new(true)}

var (
	//go:embed prepare.js
	prepareScript string
	//go:embed pulse.js
	pulseScript string
)

// Tab is a blank tab in a browser context of its own, behind a proxy of its own. It loads one page.
type Tab struct {
	cfg     Config
	browser *browser.Browser
	proxy   *proxy.Proxy
	// usable ends, and the proxy with it, by cutOff. detach ends our side of the tab.
	usable         context.Context
	cutOff, detach context.CancelFunc
	contextID      cdp.BrowserContextID
	session        *chromedp.Target
	visit          atomic.Pointer[visit]
}

// New makes a tab that is yet to be opened. Whether or not that succeeds, the caller closes it.
func New(cfg Config, b *browser.Browser) *Tab {
	t := &Tab{cfg: cfg, browser: b, detach: func() {}}
	t.usable, t.cutOff = context.WithCancel(b.Context)
	return t
}

// Open makes the tab's proxy, context and process.
func (t *Tab) Open(ctx context.Context, g *guard.Guard) (err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(t.usable, cancel)() // a crashed tab answers nothing
	listenOn := t.browser.Gateway
	if t.cfg.ProxyHost != "" {
		listenOn = ""
	}
	t.proxy, err = proxy.Listen(t.usable, listenOn, g)
	if err != nil {
		return err
	}
	made, err := cdp.Call(ctx, t.browser, target.CreateBrowserContext, target.CreateBrowserContextParams{
		DisposeOnDetach: new(true),
		ProxyServer:     "http://" + net.JoinHostPort(cmp.Or(t.cfg.ProxyHost, t.browser.Gateway), strconv.Itoa(t.proxy.Port)),
		ProxyBypassList: "<-loopback>", // or loopback and link-local addresses skip the proxy
	})
	if err != nil {
		return err
	}
	t.contextID = made.BrowserContextID
	if err := t.attach(ctx); err != nil {
		return err
	}
	return t.prepare(ctx)
}

func (t *Tab) attach(ctx context.Context) error {
	made, err := cdp.Call(ctx, t.browser, target.CreateTarget, target.CreateTargetParams{
		URL: "about:blank", BrowserContextID: t.contextID, NewWindow: new(true), Width: 16, Height: 16,
	})
	if err != nil {
		return err
	}
	var tabCtx context.Context
	tabCtx, t.detach = chromedp.NewContext(t.browser.Context, chromedp.WithTargetID(made.TargetID),
		chromedp.WithRuntimeDisabled(), chromedp.WithDetachOnCancel(), chromedp.WithListener(t.observe))
	defer context.AfterFunc(ctx, t.detach)()
	err = chromedp.Do(tabCtx)
	t.session = chromedp.FromContext(tabCtx).Target
	return err
}

func (t *Tab) prepare(ctx context.Context) error {
	if _, err := cdp.Call(ctx, t.browser, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: t.contextID,
	}); err != nil {
		return err
	}
	return t.send(ctx,
		// chromedp turns these on, and would mirror the whole page in our memory.
		with(css.Disable, cdp.Empty{}), with(dom.Disable, cdp.Empty{}), with(log.Disable, cdp.Empty{}),
		with(network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(1)), MaxResourceBufferSize: new(int64(1)), MaxPostDataSize: new(int64(1))}),
		with(network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}),
		// A frame in a process of its own would be out of our sight, so it is held at its start for good.
		with(target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}),
		with(security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: t.proxy.ChecksCertificates()}),
		with(emulation.SetDeviceMetricsOverride, viewport),
		with(emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}}),
		with(page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: prepareScript}),
		with(page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: pulseScript}),
		// The proxy refuses this request, which starts the context's networking and teaches the browser the password.
		with(fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true)}),
		with(runtime.Evaluate, runtime.EvaluateParams{Expression: `fetch("http://proxy.invalid/", {mode: "no-cors", credentials: "include"}).catch(() => {})`, AwaitPromise: new(true)}),
	)
}

// command is a DevTools command whose result is not needed.
type command struct {
	method string
	params any
}

func with[P, R any](c cdp.Command[P, R], params P) command { return command{c.Method, params} }

func (t *Tab) send(ctx context.Context, commands ...command) error {
	for _, c := range commands {
		if err := t.session.Call(ctx, c.method, c.params, nil); err != nil {
			return err
		}
	}
	return nil
}

// CutOff ends the page's way out at once.
func (t *Tab) CutOff() { t.cutOff() }

// Close removes the tab with its context and process. An error means that they may remain.
func (t *Tab) Close(ctx context.Context) (err error) {
	t.cutOff()
	// This comes last: chromedp stalls the whole browser on the events of a tab that nobody reads.
	defer t.detach()
	if t.contextID != "" {
		_, err = cdp.Call(ctx, t.browser, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: t.contextID})
	}
	return err
}
