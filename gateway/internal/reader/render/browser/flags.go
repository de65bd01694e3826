package browser

// flags go to every browser. stack/renderer/flags repeats them for the container.
var flags = []string{
	"--headless",
	"--no-first-run",
	"--no-default-browser-check",
	"--mute-audio",
	"--hide-scrollbars",
	"--password-store=basic",
	"--use-mock-keychain",

	// Pages are given a proxy each. Whatever else the browser wants goes to one that cannot exist.
	"--proxy-server=http://nowhere.invalid",
	"--proxy-bypass-list=<-loopback>",
	"--disable-background-networking",
	"--disable-component-update",
	"--disable-default-apps",
	"--disable-extensions",
	"--disable-sync",
	"--disable-breakpad",

	// UDP does not pass through a proxy. The headless shell reads the first flag and Chrome the second.
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--disable-quic",

	// A pop-up would escape its tab's supervision.
	"--block-new-web-contents",

	// A server has no graphics card. Pictures and fonts stay on, for screenshots: any other tab is refused them.
	"--disable-gpu",

	// No tab is in the background.
	"--disable-background-timer-throttling",
	"--disable-backgrounding-occluded-windows",
	"--disable-renderer-backgrounding",

	// A container's /dev/shm has only 64 MB.
	"--disable-dev-shm-usage",
	// A page that fills its heap crashes alone, and early.
	"--js-flags=--max-old-space-size=512",
	// These give a frame a process that we cannot hold, keep a page's process
	// after the page, start one that no page will use, or call home.
	"--disable-features=IsolateSandboxedIframes,BackForwardCache,SpareRendererForSitePerProcess,Translate,MediaRouter,OptimizationHints",
}
