package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto"
	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
)

// supervised is in the User-Agent of a browser that stack/renderer/run.sh
// restarts. Any other remote browser is someone's own, and is never closed.
const supervised = "Porthole; supervised"

// resolve lists the replicas behind each host and port. DevTools refuses a Host that is a name.
func resolve(ctx context.Context, hostPorts []string) (replicas []string, err error) {
	for _, hostPort := range hostPorts {
		host, port, _ := net.SplitHostPort(hostPort)
		addrs, lookupErr := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
		err = errors.Join(err, lookupErr)
		// A replica with an address of each family is still one replica.
		hasV4 := slices.ContainsFunc(addrs, func(a netip.Addr) bool { return a.Unmap().Is4() })
		for _, addr := range addrs {
			addr = addr.Unmap()
			if addr.Is4() == hasV4 {
				replicas = append(replicas, net.JoinHostPort(addr.String(), port))
			}
		}
	}
	return replicas, err
}

// discover asks a replica for its WebSocket's address, and notes the address that we reach it from.
func discover(ctx context.Context, replica string) (address, gateway string, err error) {
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		gateway, _, _ = net.SplitHostPort(info.Conn.LocalAddr().String())
	}})
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+replica+"/json/version", nil)
	if err != nil {
		return "", "", err
	}
	resp, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "", "", err
	}
	defer resp.Body.Close()
	var version struct{ WebSocketDebuggerURL string }
	err = json.NewDecoder(io.LimitReader(resp.Body, 1<<16)).Decode(&version)
	u, parseErr := url.Parse(version.WebSocketDebuggerURL)
	if err != nil || parseErr != nil || u.Path == "" {
		return "", "", fmt.Errorf("%s does not speak DevTools (status %d)", replica, resp.StatusCode)
	}
	return "ws://" + replica + u.Path, gateway, nil
}

func connect(ctx context.Context, replica string) (*Browser, error) {
	address, gateway, err := discover(ctx, replica)
	if err != nil {
		return nil, err
	}
	conn, err := dial(ctx, address)
	if err != nil {
		return nil, err
	}
	allocator, cancel := chromedp.NewAllocatorContext(context.Background(), conn)
	b, userAgent, err := open(ctx, allocator, func() { cancel(); conn.Close() }, gateway)
	if strings.Contains(userAgent, supervised) {
		// chromedp would hang up before the browser has gone, and we could reconnect to the dying one.
		b.quit = func() {
			_ = conn.Write(b.Context, &cdproto.Message{ID: math.MaxInt32, Method: cdpbrowser.CommandClose})
		}
	}
	return b, err
}
