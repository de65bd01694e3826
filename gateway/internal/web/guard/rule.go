package guard

import (
	"errors"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"porthole/internal/web/weburl"
)

// Rule is one entry of PORTHOLE_ALLOW_PRIVATE: a name, "*." and a domain, an
// address or a range, with an optional port.
type Rule struct {
	Name   string
	Prefix netip.Prefix
	Port   uint16 // zero for any
}

var (
	hostName    = regexp.MustCompile(`^(\*\.)?([a-z0-9_-]+\.)*[a-z_][a-z0-9_-]*$`)
	errRuleForm = errors.New("a name, address or range with an optional port, such as wiki.lab.example, 10.0.0.5:8080 or 10.1.0.0/16")
)

// UnmarshalText reads a rule.
func (r *Rule) UnmarshalText(text []byte) error {
	entry := strings.ToLower(string(text))
	if host, port, err := net.SplitHostPort(entry); err == nil {
		n, err := strconv.ParseUint(port, 10, 16)
		if err != nil || n == 0 {
			return errRuleForm
		}
		entry, r.Port = host, uint16(n)
	}
	entry = strings.TrimSuffix(strings.Trim(entry, "[]"), ".")
	if addr, err := netip.ParseAddr(entry); err == nil {
		r.Prefix = netip.PrefixFrom(addr.Unmap(), addr.Unmap().BitLen())
	} else if prefix, err := netip.ParsePrefix(entry); err == nil {
		r.Prefix = prefix.Masked()
	} else if hostName.MatchString(entry) {
		r.Name = entry
	} else {
		return errRuleForm
	}
	return nil
}

func (r Rule) allows(host string, target netip.AddrPort) bool {
	if r.Port != 0 && r.Port != target.Port() {
		return false
	}
	if domain, ok := strings.CutPrefix(r.Name, "*."); ok {
		return weburl.InDomain(host, domain)
	}
	return r.Name != "" && r.Name == host || r.Prefix.Contains(target.Addr().Unmap())
}

// Domain is an entry of the operator's block list. It covers the whole site, however it is written.
type Domain string

// UnmarshalText reads a domain.
func (d *Domain) UnmarshalText(text []byte) error {
	domain, ok := weburl.Domain(string(text))
	if !ok {
		return errors.New("a domain such as example.org")
	}
	*d = Domain(domain)
	return nil
}

// AllowedDomain is an entry of the allow list. It opens no more than it names:
// www.example.org is not forms.example.org, and a path cannot stand for its site.
type AllowedDomain string

// UnmarshalText reads a domain.
func (d *AllowedDomain) UnmarshalText(text []byte) error {
	u, err := weburl.Parse(strings.TrimLeft(string(text), "*."))
	if err != nil || u.Port() != "" || u.RequestURI() != "/" {
		return errors.New("a domain such as example.org, with no port or path")
	}
	*d = AllowedDomain(canonical(u.Hostname()))
	return nil
}

// covers reports whether host is one of the domains or lies under one.
func covers[D ~string](domains []D, host string) bool {
	return slices.ContainsFunc(domains, func(d D) bool { return weburl.InDomain(host, string(d)) })
}
