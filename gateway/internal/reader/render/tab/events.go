package tab

import (
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"porthole/internal/base/fault"
	"porthole/internal/reader/render/proxy"
	"porthole/internal/web/download"
)

// observe runs in the loop that reads the tab's messages, so it must not wait for the browser.
func (t *Tab) observe(event any) {
	if v := t.visit.Load(); v == nil {
		t.observeBlank(event)
	} else if _, err := fault.Contain(func() (struct{}, error) { return struct{}{}, v.observe(event) }); err != nil {
		v.fail(err)
	}
}

func (t *Tab) observeBlank(event any) {
	switch e := event.(type) {
	case *inspector.EventTargetCrashed:
		t.CutOff()
	case *fetch.EventRequestPaused:
		t.reply(with(fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.RequestID}))
	case *fetch.EventAuthRequired:
		t.reply(answer(e, proxy.User, t.proxy.Password))
	}
}

// observe follows the page by one event. An error ends the visit.
func (v *visit) observe(event any) error {
	if v.ctx.Err() != nil {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	switch e := event.(type) {
	case *inspector.EventTargetCrashed:
		if v.route.shown == nil {
			return ErrLost
		}
		return fault.New(fault.RenderFailed, "The page crashed the browser's tab, probably by using too much memory. Use another source, or fetch it with render=never.")
	case *fetch.EventRequestPaused:
		verdict, err := v.judge(e)
		v.reply(verdict)
		return err
	case *fetch.EventAuthRequired:
		v.reply(v.credentials(e))
	case *page.EventJavascriptDialogOpening:
		v.reply(with(page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: e.Type == page.DialogTypeBeforeunload}))
	case *target.EventAttachedToTarget:
		if e.TargetInfo.Type != "iframe" { // letting a worker go starts it
			v.reply(with(target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID}))
		} else if !e.WaitingForDebugger {
			v.proxy.Demote() // a browser without our flags starts a sandboxed frame unasked, which may go anywhere
		}
	case *page.EventWindowOpen:
		v.proxy.Demote() // should the browser allow the pop-up, it shares the proxy
	case *page.EventFrameRequestedNavigation, *page.EventDomContentEventFired:
		v.traffic.stir()
	case *page.EventFrameNavigated:
		if e.Frame.ParentID == "" {
			v.traffic.keepOnly(e.Frame.LoaderID)
			return v.commit(e.Frame)
		}
	default:
		return v.observeNetwork(event)
	}
	return nil
}

// mayBeContent leaves out the answers to analytics, which all forbid caching: those without text, and other sites' but for JSON.
func (v *visit) mayBeContent(answer *network.Response) bool {
	if strings.Contains(answer.MimeType, "json") {
		return true
	}
	from, err := url.Parse(answer.URL)
	hasText := answer.Status != http.StatusNoContent && !strings.HasPrefix(answer.MimeType, "image/")
	return err == nil && hasText && v.route.target != nil && SameSite(from, v.route.target)
}

func (v *visit) observeNetwork(event any) error {
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		v.traffic.start(e)
		if v.traffic.requests > v.cfg.MaxRequests {
			return fault.New(fault.TooLarge, "The page's scripts make more than %d requests. Do not retry; use another source.", v.cfg.MaxRequests)
		}
		if v.isMain(e.Type, e.FrameID) {
			v.route.request = e.RequestID
		}
	case *network.EventResponseReceived:
		v.traffic.answered(e)
		if v.isMain(e.Type, e.FrameID) {
			v.route.arrive(e)
		} else if e.Type == network.ResourceTypeDocument || isData(e.Type) && v.mayBeContent(e.Response) {
			v.data = v.data.And(download.FreshnessOf(headerOf(e.Response), time.Now()))
		}
	case *network.EventDataReceived:
		v.traffic.progress(e.RequestID)
		return v.spend(&v.unpacked, int(e.DataLength))
	case *network.EventLoadingFinished:
		v.traffic.end(e.RequestID)
	case *network.EventLoadingFailed:
		v.traffic.end(e.RequestID)
		// A cancelled navigation, such as a download, leaves the page in place.
		if e.RequestID == v.route.request && !e.Canceled {
			return v.navigationError(e.ErrorText)
		}
	case *network.EventWebSocketCreated:
		v.traffic.listen(e.RequestID)
	case *network.EventWebSocketFrameReceived:
		return v.spend(&v.unpacked, len(e.Response.PayloadData))
	case *network.EventWebSocketClosed:
		v.traffic.end(e.RequestID)
	}
	return nil
}

// isMain reports whether a request is for the tab's own document. The main frame has its tab's ID.
func (v *visit) isMain(kind network.ResourceType, frame cdp.FrameID) bool {
	return kind == network.ResourceTypeDocument && string(frame) == string(v.session.TargetID)
}

// reply sends a command without waiting. It fails only if the page has moved on or ended.
func (t *Tab) reply(c command) {
	go t.send(t.usable, c) //nolint:errcheck // see above
}
