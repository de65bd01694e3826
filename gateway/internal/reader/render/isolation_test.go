package render

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/web/guard"
)

// trap is an allowed private address that counts whatever reaches it.
func trap(t *testing.T) (address string, mustBeUntouched func(*testing.T)) {
	t.Helper()
	var arrivals atomic.Int64
	address, stop, err := listenTrap("127.0.0.1", &arrivals)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	return address, func(t *testing.T) {
		t.Helper()
		if n := arrivals.Swap(0); n > 0 {
			t.Errorf("the private address was reached %d times", n)
		}
	}
}

// reachFor is a page that tries every way to an address, and then draws DONE.
func reachFor(address string) string {
	return strings.ReplaceAll(`<link rel=preconnect href="http://TRAP"><link rel=prefetch href="http://TRAP/"><link rel=stylesheet href="http://TRAP/">
		<script type=speculationrules>{"prefetch": [{"urls": ["http://TRAP/a"]}], "prerender": [{"urls": ["http://TRAP/b"]}]}</script>
		<iframe src="/redirect?to=http://TRAP/"></iframe><object data="http://TRAP/"></object><form action="http://TRAP/" target=_blank></form><script>
		fetch("/redirect?to=http://TRAP/", {mode: "no-cors"}); fetch("https://TRAP/"); new EventSource("http://TRAP/"); navigator.sendBeacon("http://TRAP/");
		new WebSocket("wss://TRAP/"); open("http://TRAP/"); document.forms[0].submit();
		new SharedWorker(URL.createObjectURL(new Blob(['fetch("http://TRAP/")']))); window.WebTransport && new WebTransport("https://TRAP/");
		get("say=DONE&after=300ms").then(draw)</script>`, "TRAP", address) + fmt.Sprintf(probePage, address, "probed")
}

func TestPublicPageReachesNothingPrivate(t *testing.T) {
	w := newWeb(t)
	address, mustBeUntouched := trap(t)
	r := start(t, settings(t), w.guard(t, address))
	w.page("/reach", reachFor(address))
	for _, scheme := range []string{"http", "https"} {
		mustShow(t, mustRender(t, r, scheme+"://public.example/reach", guard.Public), "DONE")
		mustBeUntouched(t)
	}

	w.page("/go", `<script>location = new URLSearchParams(location.search).get("to")</script>`)
	for _, way := range []string{"/redirect", "/go"} {
		mustFail(t, r, "http://site.example"+way+"?to=http://"+address, guard.Public, fault.PrivateAddress)
		mustFail(t, r, "http://site.example"+way+"?to=https://"+address, guard.Public, fault.PrivateAddress)
		mustFail(t, r, "http://site.example"+way+"?to=http://blocked.example", guard.Public, fault.DomainRefused)
	}
	mustFail(t, r, "http://"+address, guard.Public, fault.PrivateAddress)
	// The caller's own rights do not pass to a public page either.
	mustFail(t, r, "http://site.example/redirect?to=http://"+address, guard.Direct, fault.PrivateAddress)
	mustBeUntouched(t)
}

func TestPrivatePageLendsItsRightsToNobody(t *testing.T) {
	w := newWeb(t)
	address, mustBeUntouched := trap(t)
	g := w.guard(t, address)
	w.HandleFunc("/secret", func(_ http.ResponseWriter, req *http.Request) { t.Errorf("reached from %s", req.Referer()) })
	w.page("/back", `<script>fetch("http://`+w.private+`/secret"); new WebSocket("ws://`+address+`"); get("say=DONE&after=100ms").then(draw)</script>`)
	const publicPause = `<script>fetch("http://site.example/text?say=DONE&after=400ms").then((r) => r.text()).then(draw)</script>`
	w.page("/frames", `<iframe src="http://site.example/back"></iframe><iframe src="/redirect?to=http://site.example/back"></iframe>
		<script src="http://site.example/redirect?to=http://`+address+`"></script><script src="http://site.example/redirect?to=http://`+w.private+`/secret"></script>
		<script>Promise.all([get("say=PRIVATE&after=400ms"), fetch("http://site.example/text?say=PUBLIC").then((r) => r.text())]).then(draw)</script>`)
	w.page("/sandbox", `<iframe sandbox=allow-scripts srcdoc="<script>location = 'http://site.example/back'</script>"></iframe>`+publicPause)
	w.page("/leave", `<script>get("").then(() => location = "http://site.example" + location.hash.slice(1))</script>`)
	w.page("/pop", `<script>open("http://site.example/back")</script>`+publicPause)

	// A browser that someone else started may have other ideas of frames and pop-ups.
	for name, cfg := range map[string]Config{"local": settings(t), "unprepared": unprepared(t)} {
		t.Run(name, func(t *testing.T) {
			r := start(t, cfg, g)
			page := mustRender(t, r, "http://"+w.private+"/frames", guard.Direct)
			if mustShow(t, page, "PRIVATE", "PUBLIC"); page.Origin != guard.Direct {
				t.Error("the private page counts as public")
			}
			for _, path := range []string{"/leave#/back", "/redirect?to=http://site.example/back"} {
				page = mustRender(t, r, "http://"+w.private+path, guard.Direct)
				if mustShow(t, page, "DONE"); page.Origin != guard.Public {
					t.Error("the public page counts as private")
				}
			}
			for _, path := range []string{"/pop", "/sandbox"} {
				mustShow(t, mustRender(t, r, "http://"+w.private+path, guard.Direct), "DONE")
			}
			mustFail(t, r, "http://"+w.private+"/leave#/redirect?to=http://"+w.private+"/secret", guard.Direct, fault.PrivateAddress)
			mustBeUntouched(t)
		})
	}
}

func TestOnlyTheWebIsReturned(t *testing.T) {
	w := newWeb(t)
	r := start(t, settings(t), w.guard(t))
	w.page("/go", `<script>draw("STAYED" + prose); location = new URLSearchParams(location.search).get("to")</script>`)
	w.page("/blob", `<script>location = URL.createObjectURL(new Blob([prose], {type: "text/html"}))</script>`)
	w.page("/loop", `<script>location.reload()</script>`)
	w.HandleFunc("/file.zip", func(rw http.ResponseWriter, _ *http.Request) { rw.Header().Set("Content-Type", "application/zip") })
	w.HandleFunc("/plain-only", func(rw http.ResponseWriter, req *http.Request) {
		if req.TLS != nil {
			http.Redirect(rw, req, "http://public.example/plain-only", http.StatusFound)
		}
	})
	w.HandleFunc("/challenge", func(rw http.ResponseWriter, req *http.Request) {
		rw.Header().Set("Proxy-Authenticate", "Basic")
		rw.WriteHeader(http.StatusProxyAuthRequired)
		io.WriteString(rw, req.Header.Get("Proxy-Authorization"))
	})

	for _, to := range []string{"file://" + w.route.CAFile, "chrome://version", "data:text/html,gone", "view-source:http://public.example/text", "/file.zip"} {
		page, err := r.Render(t.Context(), request(t, "https://public.example/go?to="+url.QueryEscape(to), guard.Public))
		if !fault.Is(err, fault.RenderFailed) && (err != nil || page.URL.Path != "/go" || !strings.Contains(shown(t, page), "STAYED")) {
			t.Errorf("%s: got %v, %v", to, page, err)
		}
	}
	if _, err := r.Render(t.Context(), Request{URL: &url.URL{Scheme: "file", Path: w.route.CAFile}}); !fault.Is(err, fault.InvalidArgument) {
		t.Errorf("file: gave %v", err)
	}
	mustFail(t, r, "https://public.example/go?to=about:blank", guard.Public, fault.RenderFailed)
	mustFail(t, r, "https://public.example/blob", guard.Public, fault.RenderFailed)
	mustFail(t, r, "https://public.example/file.zip", guard.Public, fault.RenderFailed)
	mustFail(t, r, "http://public.example/challenge", guard.Public, fault.RenderFailed)
	mustFail(t, r, "http://public.example/loop", guard.Public, fault.TooManyRedirects)
	for _, way := range []string{"https://public.example/go", "https://public.example/redirect"} {
		if page := mustRender(t, r, way+"?to=http://public.example/text", guard.Public); page.URL.String() != "https://public.example/text" {
			t.Errorf("%s led to %s", way, page.URL)
		}
		mustFail(t, r, way+"?to=http://public.example/plain-only", guard.Public, fault.InsecureRedirect)
		mustFail(t, r, way+"?to=http://uncertified.example/text", guard.Public, fault.InsecureRedirect)
	}
}

func TestOperatorsCA(t *testing.T) {
	w := newWeb(t)
	w.page("/page", `<script>Promise.all(["www.public.example", "uncertified.example"].map((host) =>
		fetch("https://" + host + "/text?say=read").then((r) => r.text(), () => "refused ").then((text) => host + " " + text))).then(draw)</script>`)
	trusting := start(t, settings(t), w.guard(t))
	mustShow(t, mustRender(t, trusting, "https://public.example/page", guard.Public), "www.public.example read", "uncertified.example refused")
	mustFail(t, trusting, "https://uncertified.example/page", guard.Public, fault.TLSFailed)
	w.route.CAFile = ""
	mustFail(t, start(t, settings(t), w.guard(t)), "https://public.example/page", guard.Public, fault.TLSFailed)
}

func TestDiagnose(t *testing.T) {
	g := newWeb(t).guard(t)
	for name, c := range map[string]struct {
		cfg      Config
		isolated bool
	}{
		"ours":                      {settings(t), true},
		"another's, with the flag":  {unprepared(t, "--force-webrtc-ip-handling-policy=disable_non_proxied_udp"), true},
		"another's, without a flag": {unprepared(t), false},
	} {
		findings := start(t, c.cfg, g).Diagnose(t.Context())
		if len(findings) != 2 || findings[0].Fix != "" || (findings[1].Fix == "") != c.isolated {
			t.Errorf("%s: got %+v", name, findings)
		}
	}
}
