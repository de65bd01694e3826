package guard

import (
	"net/netip"
	"strings"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/web/weburl"
)

// These tests ask only for verdicts, and dial nothing.

func rules(t *testing.T, entries ...string) []Rule {
	parsed := make([]Rule, len(entries))
	for i, entry := range entries {
		if err := parsed[i].UnmarshalText([]byte(entry)); err != nil {
			t.Fatal(entry, err)
		}
	}
	return parsed
}

func TestRangesJustInsideAndOutside(t *testing.T) {
	g := New(Config{}, nil)
	const private = `0.0.0.0 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 127.255.255.255 169.254.0.0 169.254.255.255
		172.16.0.0 172.31.255.255 192.168.0.0 192.168.255.255 198.18.0.0 198.19.255.255 224.0.0.1 255.255.255.255 168.63.129.16
		:: ::1 fe80::1 fe80::1%eth0 fc00::1 fdff::1 ff02::1 ::ffff:127.0.0.1 ::ffff:8.8.8.8 ::127.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1`
	const public = `1.0.0.0 9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 169.253.255.255 169.255.0.0
		172.15.255.255 172.32.0.0 192.167.255.255 192.169.0.0 198.17.255.255 198.20.0.0 223.255.255.255 2606:4700::1`
	for list, refused := range map[string]bool{private: true, public: false} {
		for text := range strings.FieldsSeq(list) {
			err := g.Judge("site.example", netip.AddrPortFrom(netip.MustParseAddr(text), 8443), Direct)
			if fault.Is(err, fault.PrivateAddress) != refused || !refused && err != nil {
				t.Errorf("%s: got %v", text, err)
			}
		}
	}
}

func TestAllowPrivateOpensOnlyWhatItNames(t *testing.T) {
	g := New(Config{AllowPrivate: rules(t, "Wiki.Lab.", "*.docs.lab:8080", "10.1.0.0/16", "192.168.1.5:81", "[fd00::1]:443", "10.9.0.0/24:9000")}, nil)
	for _, c := range []struct {
		host, target string
		allowed      bool
	}{
		{"wiki.lab", "172.16.0.9:443", true},
		{"evil.wiki.lab", "172.16.0.9:443", false},
		{"a.docs.lab", "172.16.0.9:8080", true},
		{"a.docs.lab", "172.16.0.9:80", false},
		{"any.example", "10.1.255.255:22", true},
		{"any.example", "10.2.0.0:80", false},
		{"192.168.1.5", "192.168.1.5:81", true},
		{"192.168.1.5", "192.168.1.5:6379", false},
		{"fd00::1", "[fd00::1]:443", true},
		{"any.example", "10.9.0.7:9000", true},
		{"any.example", "10.9.0.7:9001", false},
	} {
		target := netip.MustParseAddrPort(c.target)
		if err := g.Judge(c.host, target, Direct); (err == nil) != c.allowed {
			t.Errorf("%s at %s: got %v", c.host, c.target, err)
		}
		if err := g.Judge(c.host, target, Public); !fault.Is(err, fault.PrivateAddress) {
			t.Errorf("%s at %s from a public page: got %v", c.host, c.target, err)
		}
	}
}

func TestBadRules(t *testing.T) {
	for _, entry := range []string{"*", "true false", "10.0.0.0/33", "http://wiki.lab/", "wiki.lab:0", "10.0.0"} {
		if err := new(Rule).UnmarshalText([]byte(entry)); err == nil {
			t.Errorf("%q was accepted", entry)
		}
	}
}

func TestFakeIPDNS(t *testing.T) {
	target := netip.MustParseAddrPort("198.18.0.7:443")
	if err := New(Config{}, nil).Judge("site.example", target, Direct); err == nil || !strings.Contains(err.Error(), "PORTHOLE_FAKE_IP_DNS") {
		t.Errorf("the error should name the setting: %v", err)
	}
	g := New(Config{FakeIPDNS: true}, nil)
	if g.Judge("site.example", target, Public) != nil || g.Judge("198.18.0.7", target, Direct) == nil {
		t.Error("the setting must open names in the range, and not the range itself")
	}
}

func TestCheck(t *testing.T) {
	g := New(Config{AllowDomains: []AllowedDomain{"example.org", "127.0.0.1"}, BlockDomains: []Domain{"ads.example.org"}}, nil)
	for address, want := range map[string]fault.Code{
		"https://www.example.org./":  "",
		"https://x.ADS.example.org/": fault.DomainRefused,
		"https://example.org.test/":  fault.DomainRefused,
		"http://0x7f000001/":         fault.PrivateAddress,
	} {
		u, _ := weburl.Parse(address)
		if err := g.Check(u, Direct); want == "" && err != nil || want != "" && !fault.Is(err, want) {
			t.Errorf("%s: got %v, want %q", address, err, want)
		}
	}
}

func TestAnAllowedDomainIsNoWiderThanWritten(t *testing.T) {
	for entry, want := range map[string]AllowedDomain{
		"*.Example.org.": "example.org", "https://www.example.org/": "www.example.org", "example.org/team": "", "example.org:8443": "",
	} {
		var got AllowedDomain
		if err := got.UnmarshalText([]byte(entry)); got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q, %v", entry, got, err)
		}
	}
}
