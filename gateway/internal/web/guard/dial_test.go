package guard

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/net/dns/dnsmessage"

	"porthole/internal/base/fault"
	"porthole/internal/web/egress"
)

// resolver answers every name with whatever address holds at the time.
func resolver(t *testing.T, address *atomic.Value) *net.Resolver {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { socket.Close() })
	go func() {
		for buffer := make([]byte, 1500); ; {
			n, peer, err := socket.ReadFrom(buffer)
			var m dnsmessage.Message
			if err != nil || m.Unpack(buffer[:n]) != nil {
				return
			}
			m.Response, m.RecursionAvailable, m.Additionals = true, true, nil
			if q := m.Questions[0]; q.Type == dnsmessage.TypeA {
				m.Answers = []dnsmessage.Resource{{Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class}, Body: &dnsmessage.AResource{A: netip.MustParseAddr(address.Load().(string)).As4()}}}
			}
			reply, _ := m.Pack()
			_, _ = socket.WriteTo(reply, peer)
		}
	}()
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		return net.Dial("udp", socket.LocalAddr().String())
	}}
}

func newGuard(t *testing.T, cfg Config, out egress.Config, address *atomic.Value) *Guard {
	route, err := egress.New(out)
	if err != nil {
		t.Fatal(err)
	}
	g := New(cfg, route)
	g.resolver = resolver(t, address)
	return g
}

func TestChangingDNSAnswerIsJudgedAtEachDial(t *testing.T) {
	site := httptest.NewServer(nil)
	defer site.Close()
	_, port, _ := net.SplitHostPort(site.Listener.Addr().String())
	var address atomic.Value
	address.Store("127.0.0.1")
	g := newGuard(t, Config{AllowPrivate: rules(t, "127.0.0.1")}, egress.Config{NoProxy: "*"}, &address)

	conn, err := g.Dial(t.Context(), "rebind.example:"+port, Direct)
	if err != nil || g.OriginOf(conn) != Direct {
		t.Fatalf("the allowed address: %v", err)
	}
	conn.Close()
	address.Store("127.0.0.2")
	if _, err := g.Dial(t.Context(), "rebind.example:"+port, Direct); !fault.Is(err, fault.PrivateAddress) {
		t.Errorf("after the answer changed: %v", err)
	}
}

// recordingProxy accepts every tunnel and connects to nothing.
func recordingProxy(t *testing.T) (address string, asked <-chan string) {
	targets := make(chan string, 10)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		targets <- r.Host + " " + r.Header.Get("Proxy-Authorization")
		conn, _, _ := http.NewResponseController(w).Hijack()
		io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n")
		conn.Close()
	}))
	t.Cleanup(proxy.Close)
	return strings.Replace(proxy.URL, "//", "//user:pass@", 1), targets
}

func TestProxyIsGivenTheJudgedAddress(t *testing.T) {
	proxy, asked := recordingProxy(t)
	var address atomic.Value
	address.Store("93.184.216.34")
	g := newGuard(t, Config{}, egress.Config{Proxy: proxy, NoProxy: "none.example"}, &address)

	conn, err := g.Dial(t.Context(), "site.example:443", Public)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if got := <-asked; got != "93.184.216.34:443 Basic dXNlcjpwYXNz" || g.OriginOf(conn) != Public {
		t.Errorf("the proxy was asked for %q; origin %v", got, g.OriginOf(conn))
	}
	address.Store("10.0.0.1")
	if _, err := g.Dial(t.Context(), "site.example:443", Direct); !fault.Is(err, fault.PrivateAddress) || len(asked) > 0 {
		t.Errorf("a private answer reached the proxy: %v", err)
	}
}

func TestProxyResolves(t *testing.T) {
	proxy, asked := recordingProxy(t)
	g := newGuard(t, Config{ProxyResolves: true, AllowPrivate: rules(t, "wiki.lab.example")}, egress.Config{Proxy: proxy, NoProxy: "none.example"}, nil)
	for hostPort, want := range map[string]Origin{"site.example:443": Public, "wiki.lab.example:443": Direct} {
		conn, err := g.Dial(t.Context(), hostPort, Direct)
		if err != nil || !strings.HasPrefix(<-asked, hostPort) || g.OriginOf(conn) != want {
			t.Fatalf("%s: %v", hostPort, err)
		}
		conn.Close()
	}
	for _, hostPort := range []string{"wiki.lab.example:443", "intranet:80", "db.internal:80", "10.0.0.1:80", "10.1:80"} {
		if _, err := g.Dial(t.Context(), hostPort, Public); !fault.Is(err, fault.PrivateAddress) || len(asked) > 0 {
			t.Errorf("%s: %v", hostPort, err)
		}
	}
}
