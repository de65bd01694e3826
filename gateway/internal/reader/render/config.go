package render

import (
	"errors"
	"net/url"
	"strings"
	"time"

	"porthole/internal/reader/render/browser"
	"porthole/internal/reader/render/tab"
)

// Config says where the browser is, and how much it may do.
type Config struct {
	Renderer Where         `env:"PORTHOLE_RENDERER" default:"auto" help:"The browser: auto starts an installed Chromium when a page needs one, off uses none, and a comma list of DevTools addresses uses every replica that their names resolve to."`
	Program  string        `env:"PORTHOLE_BROWSER" help:"The Chromium program that auto starts, if not the first one found."`
	Pages    int           `env:"PORTHOLE_RENDER_PAGES" default:"4" min:"1" help:"Pages rendered at once."`
	Queue    int           `env:"PORTHOLE_RENDER_QUEUE" default:"64" help:"Pages of one token that may wait for the browser; more are refused as busy."`
	Timeout  time.Duration `env:"PORTHOLE_RENDER_TIMEOUT" default:"20s" min:"10ms" help:"Time for one page in the browser, after its wait for a turn."`
	Page     tab.Config
	Browser  browser.Config
}

// Where is the value of PORTHOLE_RENDERER. The zero value is auto.
type Where struct {
	Off bool
	// Addresses are DevTools hosts and ports.
	Addresses []string
}

// UnmarshalText reads auto, off or addresses.
func (w *Where) UnmarshalText(text []byte) error {
	value := strings.ToLower(string(text))
	*w = Where{Off: value == "off"}
	if w.Off || value == "auto" {
		return nil
	}
	for address := range strings.SplitSeq(value, ",") {
		address = strings.TrimSpace(address)
		if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		u, err := url.Parse(address)
		if err != nil || !isDevTools(u) {
			return errors.New("auto, off, or a comma list of DevTools addresses such as http://renderer:9222")
		}
		w.Addresses = append(w.Addresses, u.Host)
	}
	return nil
}

func isDevTools(u *url.URL) bool {
	hasHostAndPort := u.Hostname() != "" && u.Port() != ""
	return (u.Scheme == "http" || u.Scheme == "ws") && hasHostAndPort && u.User == nil
}
