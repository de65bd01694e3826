// Package egress knows this network's way out: its corporate proxy and its CA.
package egress

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"porthole/internal/web/weburl"

	"golang.org/x/net/http/httpproxy"
)

// Config is the way out.
type Config struct {
	Proxy   string `env:"HTTPS_PROXY" secret:"true" help:"A corporate proxy, as http://[user:password@]host:port. All traffic to the web is tunnelled through it, plain http too."`
	NoProxy string `env:"NO_PROXY" help:"Comma list of hosts, domains and ranges that are reached without the proxy."`
	CAFile  string `env:"PORTHOLE_CA_FILE" help:"PEM file of extra certificate authorities to trust, such as the proxy's or the lab's."`
}

// Route is a loaded Config.
type Route struct {
	proxyFor func(*url.URL) (*url.URL, error)
	roots    *x509.CertPool // nil for the system's
}

// New loads the CA file and checks the proxy's address.
func New(cfg Config) (*Route, error) {
	usual := httpproxy.FromEnvironment() // the lower-case names, and HTTP_PROXY
	proxy := cmp.Or(cfg.Proxy, usual.HTTPSProxy, usual.HTTPProxy)
	r := &Route{proxyFor: (&httpproxy.Config{HTTPProxy: proxy, HTTPSProxy: proxy, NoProxy: cmp.Or(cfg.NoProxy, usual.NoProxy)}).ProxyFunc()}
	if proxy != "" {
		u, _ := (&httpproxy.Config{HTTPSProxy: proxy}).ProxyFunc()(&url.URL{Scheme: "https", Host: "example.org"})
		if u == nil || !weburl.IsWeb(u) {
			return nil, errors.New("HTTPS_PROXY: expected http://[user:password@]host:port, or the same with https")
		}
	}
	if cfg.CAFile == "" {
		return r, nil
	}
	pem, err := os.ReadFile(cfg.CAFile)
	if err == nil {
		r.roots, err = x509.SystemCertPool()
	}
	if err == nil && !r.roots.AppendCertsFromPEM(pem) {
		err = errors.New("it holds no certificate")
	}
	if err != nil {
		return nil, fmt.Errorf("PORTHOLE_CA_FILE: expected a readable PEM file: %w", err)
	}
	return r, nil
}

// Proxy returns the proxy for a host and port, or nil to connect directly.
func (r *Route) Proxy(hostPort string) *url.URL {
	proxy, _ := r.proxyFor(&url.URL{Scheme: "https", Host: hostPort}) // fails only under CGI
	return proxy
}

// Transport returns a new transport with no guard, for the services that the
// operator configured. Addresses that a caller gives go through package guard.
func (r *Route) Transport() *http.Transport {
	return &http.Transport{
		Proxy:                  func(req *http.Request) (*url.URL, error) { return r.Proxy(req.URL.Host), nil },
		DialContext:            Dialer().DialContext,
		TLSClientConfig:        &tls.Config{RootCAs: r.roots},
		TLSHandshakeTimeout:    connectTimeout,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: 15 * time.Second},
		MaxIdleConns:           256,
		MaxIdleConnsPerHost:    32,
		IdleConnTimeout:        time.Minute,
		MaxResponseHeaderBytes: 256 << 10,
	}
}
