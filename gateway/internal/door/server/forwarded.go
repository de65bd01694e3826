package server

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"
)

// applyForwarded makes the request say what the client asked for and from
// where. It believes forwarded headers only from the operator's own proxies.
func (s *Server) applyForwarded(r *http.Request) {
	r.URL.Scheme = "http"
	if r.TLS != nil {
		r.URL.Scheme = "https"
	}
	client := parseAddr(r.RemoteAddr)
	if s.trusts(client) {
		if hosts := forwarded(r, "X-Forwarded-Host"); len(hosts) > 0 {
			r.Host = hosts[len(hosts)-1]
		}
		if slices.Contains(forwarded(r, "X-Forwarded-Proto"), "https") {
			r.URL.Scheme = "https"
		}
	}
	// Each proxy appends its peer, so the client is the last address that is not a proxy of ours.
	for _, hop := range slices.Backward(forwarded(r, "X-Forwarded-For")) {
		addr := parseAddr(hop)
		if !addr.IsValid() || !s.trusts(client) {
			break
		}
		client = addr
	}
	r.RemoteAddr = client.String()
}

// parseAddr reads an IP address, which may have a port, into the form in which addresses are compared.
func parseAddr(text string) netip.Addr {
	if host, _, err := net.SplitHostPort(text); err == nil {
		text = host
	}
	addr, _ := netip.ParseAddr(text) // the zero value is not valid
	return addr.Unmap().WithZone("")
}

func (s *Server) trusts(addr netip.Addr) bool {
	return slices.ContainsFunc(s.cfg.TrustedProxies, func(p Proxy) bool { return p.contains(addr) })
}

func forwarded(r *http.Request, header string) []string {
	list := strings.ToLower(strings.Join(r.Header.Values(header), ","))
	return strings.Fields(strings.ReplaceAll(list, ",", " "))
}

// Proxy is a reverse proxy: an address, a range, or a name such as a Compose service's.
type Proxy struct {
	prefix netip.Prefix
	named  *namedProxy
}

type namedProxy struct {
	name string

	mu       sync.Mutex
	addrs    []netip.Addr
	resolved time.Time
}

const proxyNameLifetime = 5 * time.Second

// UnmarshalText reads a proxy.
func (p *Proxy) UnmarshalText(text []byte) error {
	entry := string(text)
	addr, addrErr := netip.ParseAddr(entry)
	prefix, prefixErr := netip.ParsePrefix(entry)
	switch {
	case addrErr == nil:
		p.prefix = netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen())
	case prefixErr == nil:
		p.prefix = prefix
	case strings.ContainsAny(entry, "/:* "):
		return errors.New("a name, address or range such as nginx, 10.0.0.2 or 10.0.0.0/24")
	default:
		p.named = &namedProxy{name: entry}
	}
	return nil
}

func (p Proxy) contains(addr netip.Addr) bool {
	n := p.named
	if n == nil {
		return p.prefix.Contains(addr)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if time.Since(n.resolved) > proxyNameLifetime {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		n.addrs, _ = net.DefaultResolver.LookupNetIP(ctx, "ip", n.name) // a name that does not resolve is nobody
		n.resolved = time.Now()
	}
	return slices.ContainsFunc(n.addrs, func(a netip.Addr) bool { return a.Unmap() == addr })
}
