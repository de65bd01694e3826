// Package guard decides which addresses may be reached on a caller's behalf.
// It judges the address being dialled, which covers redirects, changing DNS
// answers and odd spellings alike.
package guard

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"code.dny.dev/ssrf"

	"porthole/internal/base/fault"
	"porthole/internal/web/egress"
	"porthole/internal/web/weburl"
)

// Config is the operator's policy.
type Config struct {
	AllowPrivate  []Rule          `env:"PORTHOLE_ALLOW_PRIVATE" help:"Comma list of private names (or *.domain), addresses or ranges, each with an optional port, that may be read when asked for directly or from an allowed page; never by a public page's redirect or script."`
	AllowDomains  []AllowedDomain `env:"PORTHOLE_ALLOW_DOMAINS" help:"Comma list of domains. When set, only they and their subdomains are read."`
	BlockDomains  []Domain        `env:"PORTHOLE_BLOCK_DOMAINS" help:"Comma list of domains that are never read, with their subdomains."`
	ProxyResolves bool            `env:"PORTHOLE_PROXY_RESOLVES" default:"false" help:"Hand names to HTTPS_PROXY unresolved, where only it can resolve them. The proxy must then refuse private addresses itself."`
	FakeIPDNS     bool            `env:"PORTHOLE_FAKE_IP_DNS" default:"false" help:"Treat names that resolve into 198.18.0.0/15 as public, for a VPN that answers every name from that range."`
}

// Origin says who wants an address. The zero value is the stricter one.
type Origin int

// The origins.
const (
	// Public is a public page's redirect, link or script. It reaches nothing private.
	Public Origin = iota
	// Direct is the caller, or an allowed private page. It reaches what the operator allowed.
	Direct
)

// Guard applies a policy.
type Guard struct {
	cfg      Config
	route    *egress.Route
	resolver *net.Resolver
	policy   string
}

// New makes a guard that goes out by route.
func New(cfg Config, route *egress.Route) *Guard {
	return &Guard{cfg: cfg, route: route, resolver: net.DefaultResolver, policy: fmt.Sprint(cfg)}
}

var (
	fakeIPRange = netip.MustParsePrefix("198.18.0.0/15")
	// Azure's host agent answers every virtual machine at a public address.
	azureHost = netip.MustParsePrefix("168.63.129.16/32")
	internet  = ssrf.New(ssrf.WithDeniedV4Prefixes(azureHost))
)

func isPublic(addr netip.Addr) bool { return addr.IsValid() && internet.SafeAddr(addr) == nil }

// Judge is the verdict on reaching host, as named, at target. It touches no network.
func (g *Guard) Judge(host string, target netip.AddrPort, from Origin) error {
	host = canonical(host)
	_, literalErr := netip.ParseAddr(host)
	fakeIP := literalErr != nil && fakeIPRange.Contains(target.Addr())
	if isPublic(target.Addr()) || fakeIP && g.cfg.FakeIPDNS {
		return nil
	}
	switch allowed := g.allows(host, target); {
	case allowed && from == Direct:
		return nil
	case allowed:
		return fault.New(fault.PrivateAddress, "A public page leads to %s, which is private, so it was not followed.", host)
	case fakeIP:
		return fault.New(fault.PrivateAddress, "%s resolves into 198.18.0.0/15, as every name does under some VPNs. If such a VPN is in use, the operator can set PORTHOLE_FAKE_IP_DNS=true.", host)
	}
	return fault.New(fault.PrivateAddress, "%s is a private or local address, and only the public web is read. Do not retry; the operator can allow it in PORTHOLE_ALLOW_PRIVATE.", host)
}

func (g *Guard) allows(host string, target netip.AddrPort) bool {
	return slices.ContainsFunc(g.cfg.AllowPrivate, func(r Rule) bool { return r.allows(host, target) })
}

// Check refuses what can be refused without a look-up: a domain that the
// operator excluded, or a private address written as one. Dial does this too.
func (g *Guard) Check(u *url.URL, from Origin) error {
	_, _, err := g.check(weburl.HostPort(u), from)
	return err
}

func (g *Guard) check(hostPort string, from Origin) (host string, port uint16, err error) {
	host, portText, _ := net.SplitHostPort(hostPort)
	n, err := strconv.ParseUint(portText, 10, 16)
	host, port = canonical(host), uint16(n)
	if err != nil || host == "" {
		return "", 0, fault.New(fault.InvalidArgument, "%q is not a host and port.", hostPort)
	}
	if covers(g.cfg.BlockDomains, host) || len(g.cfg.AllowDomains) > 0 && !covers(g.cfg.AllowDomains, host) {
		return "", 0, fault.New(fault.DomainRefused, "The operator does not allow reading %s. Use another source.", host)
	}
	if addr, err := netip.ParseAddr(host); err == nil {
		return host, port, g.Judge(host, netip.AddrPortFrom(addr, port), from)
	}
	return host, port, nil
}

// Scope is part of the cache key of whatever was read for from, so that no
// other origin or policy is handed what it could not have read itself.
func (g *Guard) Scope(from Origin) string {
	if from == Direct && len(g.cfg.AllowPrivate) > 0 {
		return "direct " + g.policy
	}
	return g.policy
}

func canonical(host string) string { return strings.TrimSuffix(strings.ToLower(host), ".") }
