package tab

import (
	"maps"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
)

// traffic is what a page has asked for and not yet received.
type traffic struct {
	// awaited requests are expected to end; the value is the document that made each.
	awaited map[network.RequestID]cdp.LoaderID
	// channels stay open by design: sockets, event streams, long polls and workers.
	channels map[network.RequestID]bool
	requests int
	// isSeen says that pictures and fonts are loaded.
	isSeen bool
	// stirred is when something last happened that may lead to more content.
	stirred time.Time
	signal  chan struct{}
}

func newTraffic(isSeen bool) traffic {
	return traffic{isSeen: isSeen, awaited: map[network.RequestID]cdp.LoaderID{}, channels: map[network.RequestID]bool{}, signal: make(chan struct{}, 1)}
}

// longPoll matches the addresses of the usual push libraries: Socket.IO, SockJS,
// SignalR, CometD, Discourse's message bus, Firestore, Phoenix and their like.
var longPoll = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)transport=(long)?polling|/(long[-_]?poll(ing)?|poll(ing)?|comet|cometd|sockjs|signalr|subscribe|listen)(/[^?]*)?(\?|$)`)
})

func isData(kind network.ResourceType) bool {
	return kind == network.ResourceTypeXHR || kind == network.ResourceTypeFetch
}

// isLook reports whether a request is for what only a screenshot needs.
func isLook(kind network.ResourceType) bool {
	return kind == network.ResourceTypeImage || kind == network.ResourceTypeFont
}

func (t *traffic) start(e *network.EventRequestWillBeSent) {
	if strings.HasPrefix(e.Request.URL, "data:") || isLook(e.Type) && !t.isSeen {
		return
	}
	t.requests++
	asksForData := isData(e.Type)
	switch {
	// A worker's script has no loader, and its end is reported to the worker alone.
	case e.LoaderID == "", e.Type == network.ResourceTypeEventSource, asksForData && longPoll().MatchString(e.Request.URL):
		t.listen(e.RequestID)
	case asksForData, e.Type == network.ResourceTypeDocument, e.Type == network.ResourceTypeScript, e.Type == network.ResourceTypeStylesheet, isLook(e.Type):
		t.awaited[e.RequestID] = e.LoaderID
		t.stir()
	}
}

func (t *traffic) answered(e *network.EventResponseReceived) {
	t.progress(e.RequestID)
	if e.Response.MimeType == "text/event-stream" {
		delete(t.awaited, e.RequestID)
		t.listen(e.RequestID)
	}
}

func (t *traffic) listen(id network.RequestID) {
	t.channels[id] = true
	t.stir()
}

func (t *traffic) progress(id network.RequestID) {
	if _, ok := t.awaited[id]; ok {
		t.stirred = time.Now()
	}
}

func (t *traffic) end(id network.RequestID) {
	if _, ok := t.awaited[id]; ok || t.channels[id] {
		t.stir()
	}
	delete(t.awaited, id)
	delete(t.channels, id)
}

// keepOnly forgets the requests of earlier documents, whose ends are not always reported.
func (t *traffic) keepOnly(loader cdp.LoaderID) {
	maps.DeleteFunc(t.awaited, func(_ network.RequestID, l cdp.LoaderID) bool { return l != loader })
	clear(t.channels)
	t.stir()
}

func (t *traffic) stir() {
	t.stirred = time.Now()
	select {
	case t.signal <- struct{}{}:
	default:
	}
}
