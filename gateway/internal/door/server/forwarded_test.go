package server

import (
	"net/http"
	"testing"
)

func TestTheClientIsTheLastAddressThatIsNoProxyOfOurs(t *testing.T) {
	f := newFixture(t, "PORTHOLE_TRUSTED_PROXIES=192.0.2.1, 203.0.113.0/30, ::ffff:192.0.2.2, fe80::1, localhost")
	for _, c := range []struct {
		peer   string
		lines  []string
		client string
	}{
		{"192.0.2.9:1", []string{"198.51.100.7"}, "192.0.2.9"},
		{"192.0.2.9:1", []string{"198.51.100.7, 192.0.2.1"}, "192.0.2.9"},
		{"203.0.113.4:1", []string{"198.51.100.7"}, "203.0.113.4"},
		{"192.0.2.1:1", nil, "192.0.2.1"},
		{"192.0.2.1:1", []string{"198.51.100.7"}, "198.51.100.7"},
		{"127.0.0.1:1", []string{"198.51.100.7"}, "198.51.100.7"},
		{"192.0.2.1:1", []string{"198.51.100.6, 198.51.100.7,203.0.113.3"}, "198.51.100.7"},
		{"192.0.2.1:1", []string{"198.51.100.6", "198.51.100.7,\t203.0.113.3"}, "198.51.100.7"},
		{"192.0.2.1:1", []string{"198.51.100.6, unknown"}, "192.0.2.1"},
		{"[::ffff:192.0.2.1]:1", []string{"::ffff:198.51.100.7"}, "198.51.100.7"},
		{"192.0.2.2:1", []string{"2001:db8::7"}, "2001:db8::7"},
		{"[fe80::1%eth0]:1", []string{"2001:db8::7%any-text"}, "2001:db8::7"},
		// Some load balancers add the port.
		{"192.0.2.1:1", []string{"198.51.100.7:4711"}, "198.51.100.7"},
		{"192.0.2.1:1", []string{"[2001:db8::7]:4711"}, "2001:db8::7"},
	} {
		headers := []string{"Peer: " + c.peer}
		for _, line := range c.lines {
			headers = append(headers, "X-Forwarded-For: "+line)
		}
		if got := f.want(http.StatusOK, "/user", headers...).Who.Address; got != c.client {
			t.Errorf("%q: got %s, want %s", headers, got, c.client)
		}
	}
}

func TestForwardedHostAndSchemeAreBelievedOnlyFromAProxyOfOurs(t *testing.T) {
	f := newFixture(t, "PORTHOLE_TRUSTED_PROXIES=192.0.2.1", "PORTHOLE_ALLOWED_HOSTS=lab.example")
	const ours, stranger, secure = "Peer: 192.0.2.1:1", "Peer: 192.0.2.9:1", "X-Forwarded-Proto: https"
	for want, headers := range map[string][]string{
		"http://localhost:8000":    {stranger, secure, "X-Forwarded-Host: lab.example", "X-Forwarded-For: 192.0.2.1"},
		"https://localhost:8000":   {ours, "X-Forwarded-Proto: HTTPS"},
		"http://lab.example":       {ours, "X-Forwarded-Host: other.example, lab.example"},
		"https://lab.example:8443": {ours, "Host: gateway", "X-Forwarded-Proto: https, http", "X-Forwarded-Host: lab.example:8443"},
	} {
		if got := f.want(http.StatusOK, "/user", headers...).Base; got != want {
			t.Errorf("%q: got %s, want %s", headers, got, want)
		}
	}
	f.want(http.StatusForbidden, "/user", ours, "X-Forwarded-Host: other.example")
	f.want(http.StatusForbidden, "/user", stranger, "Host: other.example", "X-Forwarded-Host: localhost")

	// The console's own page, also from a proxy that writes the usual port, which a browser leaves out.
	for _, host := range []string{"lab.example", "lab.example:443"} {
		f.want(http.StatusOK, "/user", ours, secure, "X-Forwarded-Host: "+host, "Origin: https://lab.example")
		f.want(http.StatusForbidden, "/user", stranger, secure, "Host: "+host, "Origin: https://lab.example")
	}
}
