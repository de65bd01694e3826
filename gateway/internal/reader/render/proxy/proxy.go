// Package proxy is a rendered page's only way out. Each page has a proxy of its
// own, with its own password and limits, which dials through the guard and
// stops listening when the page is done.
package proxy

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"time"

	"porthole/internal/web/guard"
)

// User is the name that goes with a proxy's password.
const User = "porthole"

const (
	headerTimeout = 10 * time.Second
	maxHeader     = 256 << 10
)

// Page says what one page may do.
type Page struct {
	From guard.Origin
	// MaxConnections bounds the connections that the page opens in all.
	MaxConnections int
	// Spend is told of each transfer, in either direction, and may refuse it.
	Spend func(bytes int) error
}

// Proxy serves one page. It refuses everything until Admit is called.
type Proxy struct {
	Port     int
	Password string

	guard     *guard.Guard
	roots     *x509.CertPool // nil unless the operator added a CA
	forwarder *httputil.ReverseProxy
	ctx       context.Context

	mu       sync.Mutex
	page     Page
	dials    int
	origins  map[string]guard.Origin // by host and port; one that is ever public stays so
	failures map[string]error
	private  map[net.Conn]string // connections to private hosts, to be cut when trust ends
}

// Listen starts a proxy on a free port of host. It and its connections end with ctx.
func Listen(ctx context.Context, host string, g *guard.Guard) (*Proxy, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, "0"))
	if err != nil {
		return nil, err
	}
	transport := g.Transport(guard.Public)
	p := &Proxy{
		Port: listener.Addr().(*net.TCPAddr).Port, Password: rand.Text(),
		guard: g, roots: transport.TLSClientConfig.RootCAs, ctx: ctx,
		origins: map[string]guard.Origin{}, failures: map[string]error{}, private: map[net.Conn]string{},
	}
	transport.DialContext = func(_ context.Context, _, hostPort string) (net.Conn, error) { return p.dial(hostPort) }
	transport.DisableCompression = true
	silent := log.New(io.Discard, "", 0) // its lines would name pages
	p.forwarder = &httputil.ReverseProxy{
		Transport: transport, FlushInterval: -1, ErrorLog: silent,
		Rewrite:        func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		ModifyResponse: refuseChallenge,
		// An error page of ours would pass for the site's.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	server := &http.Server{Handler: p, ReadHeaderTimeout: headerTimeout, MaxHeaderBytes: maxHeader, ErrorLog: silent}
	go server.Serve(listener) //nolint:errcheck // it ends by being closed
	context.AfterFunc(ctx, func() { server.Close() })
	return p, nil
}

// Admit lets the page out.
func (p *Proxy) Admit(page Page) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.page, p.dials = page, 0
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	expected := "Basic " + base64.StdEncoding.EncodeToString([]byte(User+":"+p.Password))
	switch {
	case subtle.ConstantTimeCompare([]byte(r.Header.Get("Proxy-Authorization")), []byte(expected)) != 1:
		w.Header().Set("Proxy-Authenticate", `Basic realm="page"`)
		w.Header().Set("Connection", "close")
		w.WriteHeader(http.StatusProxyAuthRequired)
	case r.Method == http.MethodConnect:
		p.tunnel(w, r.Host)
	case r.URL.Scheme == "http":
		p.forwarder.ServeHTTP(w, r)
	default:
		w.WriteHeader(http.StatusBadRequest)
	}
}

// refuseChallenge keeps a site from speaking as the proxy, which would make the browser forget its password.
func refuseChallenge(resp *http.Response) error {
	if resp.StatusCode == http.StatusProxyAuthRequired {
		return errors.New("the site answered as a proxy")
	}
	return nil
}
