package guard

import (
	"context"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"porthole/internal/web/egress"
	"porthole/internal/web/weburl"
)

// Dial connects to a host and port if the verdict on its address allows it.
func (g *Guard) Dial(ctx context.Context, hostPort string, from Origin) (net.Conn, error) {
	host, port, err := g.check(hostPort, from)
	if err != nil {
		return nil, err
	}
	if proxy := g.route.Proxy(hostPort); proxy != nil {
		return g.tunnel(ctx, proxy, host, port, from)
	}
	dialer := egress.Dialer()
	dialer.Resolver = g.resolver
	dialer.Control = func(_, address string, _ syscall.RawConn) error {
		target, _ := netip.ParseAddrPort(address) // the zero value is refused
		return g.Judge(host, target, from)
	}
	return dialer.DialContext(ctx, "tcp", hostPort)
}

// tunnel resolves and judges the name itself, and gives the proxy an address,
// so that the proxy's own look-up cannot lead elsewhere.
func (g *Guard) tunnel(ctx context.Context, proxy *url.URL, host string, port uint16, from Origin) (net.Conn, error) {
	if _, err := netip.ParseAddr(host); err != nil && g.cfg.ProxyResolves {
		return g.tunnelByName(ctx, proxy, host, port, from)
	}
	addrs, err := g.resolver.LookupNetIP(ctx, "ip", host)
	for _, addr := range addrs {
		target := netip.AddrPortFrom(addr.Unmap(), port)
		if refusal := g.Judge(host, target, from); refusal != nil {
			if err == nil {
				err = refusal
			}
			continue
		}
		var conn net.Conn
		conn, err = g.route.Tunnel(ctx, proxy, target.String())
		if err == nil {
			return tunnelled{conn, target}, nil
		}
	}
	return nil, err
}

// tunnelByName leaves the verdict to the proxy, except on a name that is known to be private.
func (g *Guard) tunnelByName(ctx context.Context, proxy *url.URL, host string, port uint16, from Origin) (net.Conn, error) {
	target := netip.AddrPortFrom(netip.Addr{}, port) // no address: public as far as we know
	if isLocalName(host) || g.allows(host, target) {
		if err := g.Judge(host, target, from); err != nil {
			return nil, err
		}
		target = netip.AddrPortFrom(netip.IPv4Unspecified(), port)
	}
	conn, err := g.route.Tunnel(ctx, proxy, net.JoinHostPort(host, strconv.Itoa(int(port))))
	if err != nil {
		return nil, err
	}
	return tunnelled{conn, target}, nil
}

func isLocalName(host string) bool {
	return !hostName.MatchString(host) || !strings.Contains(host, ".") ||
		slices.ContainsFunc([]string{"localhost", "local", "internal", "home.arpa"}, func(domain string) bool { return weburl.InDomain(host, domain) })
}

// tunnelled reports the far end of a tunnel, not the proxy, as its peer.
type tunnelled struct {
	net.Conn
	target netip.AddrPort
}

func (t tunnelled) RemoteAddr() net.Addr { return net.TCPAddrFromAddrPort(t.target) }

// OriginOf is the origin of the redirects, links and scripts of a page that
// came over conn, which Dial made: Direct only for an allowed private page.
func (g *Guard) OriginOf(conn net.Conn) Origin {
	peer, _ := conn.RemoteAddr().(*net.TCPAddr)
	addr := peer.AddrPort().Addr().Unmap()
	if !addr.IsValid() || isPublic(addr) || g.cfg.FakeIPDNS && fakeIPRange.Contains(addr) {
		return Public
	}
	return Direct
}

// Transport returns a new transport that dials through the guard. Each origin
// needs its own, or a connection opened for one would be reused for the other.
func (g *Guard) Transport(from Origin) *http.Transport {
	t := g.route.Transport()
	t.Proxy = nil // Dial tunnels; with a proxy here the guard would judge only the proxy
	t.DialContext = func(ctx context.Context, _, hostPort string) (net.Conn, error) { return g.Dial(ctx, hostPort, from) }
	return t
}
