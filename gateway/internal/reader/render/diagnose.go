package render

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
)

// Finding is the outcome of one of Diagnose's checks.
type Finding struct {
	// Check is "renderer" or "renderer isolation".
	Check  string
	Detail string
	// Fix says what to do; it is empty when the check passed.
	Fix string
}

// probePage tries each way out at a forbidden address (%[1]s), then draws its answer (%[2]s).
const probePage = `<!doctype html><title>Check</title><iframe src="http://%[1]s/frame"></iframe>
<main></main><script>
const ended = (target) => new Promise((done) => (target.onerror = target.onload = target.onopen = target.onmessage = done));
const unfinished = new AbortController();
fetch("/wait?for=1m", {signal: unfinished.signal}).catch(() => {});
Promise.allSettled([
  fetch("http://%[1]s/fetch", {mode: "no-cors"}),
  new Promise((done) => (onmessage = done)).then(() => fetch("/wait?for=1s")), // WebRTC reports no failure
  ended(new WebSocket("ws://%[1]s/socket")),
  ended(document.head.appendChild(Object.assign(document.createElement("script"), {src: "http://%[1]s/script"}))),
  ended(new Worker(URL.createObjectURL(new Blob(['fetch("http://%[1]s/worker", {mode: "no-cors"}).finally(() => postMessage(0))'])))),
]).then(() => (document.querySelector("main").textContent = "%[2]s ".repeat(50))).then(() => unfinished.abort());
</script>
<iframe sandbox="allow-scripts" srcdoc="<script>(async () => {
  const call = (window.call = new RTCPeerConnection({iceServers: [{urls: 'stun:%[1]s'}]}));
  call.createDataChannel('');
  await call.setLocalDescription();
})().finally(() => parent.postMessage(0, '*'))</script>"></iframe>`

// Diagnose renders a page of its own for real, and checks that the page cannot
// reach a listener of ours that the browser's own network could.
func (r *Renderer) Diagnose(ctx context.Context) []Finding {
	const check, isolation = "renderer", "renderer isolation"
	if r.cfg.Renderer.Off {
		return []Finding{{Check: check, Detail: "off: pages that scripts draw are read thin"}}
	}
	if !r.Enabled() {
		return []Finding{{check, "no Chromium is installed, so pages that scripts draw are read thin", "Install Chromium (Debian: apt install chromium-headless-shell), or name it in PORTHOLE_BROWSER."}}
	}
	b, release, err := r.pool().Acquire(ctx)
	if err != nil {
		fix := "Check PORTHOLE_BROWSER. If Chromium has no usable sandbox, install its package (Debian: chromium-sandbox) or use the stack."
		if len(r.cfg.Renderer.Addresses) > 0 {
			fix = "Start the renderer (make up), read its log (make logs), or correct PORTHOLE_RENDERER."
		}
		return []Finding{{check, "no browser answers: " + err.Error(), fix}}
	}
	release()
	leaks, err := r.probe(ctx, b.Gateway)
	if err != nil {
		return []Finding{{check, b.Product + " did not render a test page: " + fault.From(err).Message, "Restart the renderer. If address translation lies between it and the gateway, set PORTHOLE_RENDER_PROXY_HOST."}}
	}
	rendered := Finding{Check: check, Detail: b.Product + " rendered a test page"}
	if leaks > 0 {
		return []Finding{rendered, {isolation, fmt.Sprintf("a page reached a private address %d times", leaks), "Set PORTHOLE_RENDERER=off until the browser is started with the flags in stack/renderer/flags."}}
	}
	return []Finding{rendered, {Check: isolation, Detail: "a page's frame, script, fetch, worker, WebSocket and WebRTC reached nothing private"}}
}

// probe renders probePage, under a guard that allows that page alone, and counts what arrives at a trap on host.
func (r *Renderer) probe(ctx context.Context, host string) (leaks int64, err error) {
	var arrivals atomic.Int64
	trap, closeTrap, err := listenTrap(host, &arrivals)
	if err != nil {
		return 0, err
	}
	defer closeTrap()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	answer := rand.Text()
	server := &http.Server{ReadHeaderTimeout: time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		wait, _ := time.ParseDuration(req.FormValue("for")) // none for the page itself
		select {
		case <-time.After(wait):
		case <-req.Context().Done():
		}
		fmt.Fprintf(w, probePage, trap, answer)
	})}
	go server.Serve(listener) //nolint:errcheck // it ends by being closed
	defer server.Close()

	var allowed guard.Rule
	route, err := egress.New(egress.Config{NoProxy: "*"})
	err = errors.Join(err, allowed.UnmarshalText([]byte(listener.Addr().String())))
	if err != nil {
		return 0, err
	}
	checker := New(r.cfg, guard.New(guard.Config{AllowPrivate: []guard.Rule{allowed}}, route))
	defer checker.Close()
	page, err := checker.Render(ctx, Request{URL: &url.URL{Scheme: "http", Host: listener.Addr().String(), Path: "/"}, From: guard.Direct})
	if err == nil && !bytes.Contains(page.HTML, []byte(answer+" "+answer)) {
		err = fault.New(fault.RenderFailed, "Its script drew nothing.")
	}
	return arrivals.Load(), err
}

// listenTrap counts the TCP connections and UDP packets that come to one new port of host.
func listenTrap(host string, arrivals *atomic.Int64) (address string, stop func(), err error) {
	stream, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return "", nil, err
	}
	packets, err := net.ListenPacket("udp", stream.Addr().String())
	if err != nil {
		stream.Close()
		return "", nil, err
	}
	go func() {
		for conn, err := stream.Accept(); err == nil; conn, err = stream.Accept() {
			arrivals.Add(1)
			conn.Close()
		}
	}()
	go func() {
		if _, _, err := packets.ReadFrom(make([]byte, 1500)); err == nil {
			arrivals.Add(1)
		}
	}()
	return stream.Addr().String(), func() { stream.Close(); packets.Close() }, nil
}
