package egress

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/url"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/web/weburl"
)

const (
	connectTimeout = 10 * time.Second
	maxProxyReply  = 64 << 10
)

// Dialer returns a new dialer with the usual time limit.
func Dialer() *net.Dialer { return &net.Dialer{Timeout: connectTimeout} }

// Tunnel asks the proxy for a connection to target, a host and port.
func (r *Route) Tunnel(ctx context.Context, proxy *url.URL, target string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	conn, err := Dialer().DialContext(ctx, "tcp", weburl.HostPort(proxy))
	if err != nil {
		return nil, proxyDown(err)
	}
	if proxy.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{RootCAs: r.roots, ServerName: proxy.Hostname()})
	}
	stopClosing := context.AfterFunc(ctx, func() { conn.Close() })
	err = connect(conn, proxy, target)
	stillOpen := stopClosing()
	if !stillOpen {
		err = proxyDown(ctx.Err())
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

func connect(conn net.Conn, proxy *url.URL, target string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: target}, Host: target, Header: http.Header{}}
	if proxy.User != nil {
		request.Header.Set("Proxy-Authorization", BasicAuth(proxy.User))
	}
	if err := request.Write(conn); err != nil {
		return proxyDown(err)
	}
	// In HTTP and TLS the client speaks first, so the reader holds nothing past the reply.
	reply, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, maxProxyReply)), request) //nolint:bodyclose // its body is the tunnel
	if err != nil {
		return proxyDown(err)
	}
	if reply.StatusCode/100 != 2 {
		return fault.New(fault.Unreachable, "The network's proxy (HTTPS_PROXY) refused a tunnel to this site with status %d. Try the https address, or another source.", reply.StatusCode)
	}
	return nil
}

// BasicAuth is the value of the header that sends an address's login.
func BasicAuth(user *url.Userinfo) string {
	password, _ := user.Password()
	return "Basic " + base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password))
}

func proxyDown(cause error) error {
	return fault.New(fault.Unreachable, "The network's proxy (HTTPS_PROXY) does not answer, so no page can be read. Tell the operator.").Because(cause)
}
