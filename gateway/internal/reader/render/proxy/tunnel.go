package proxy

import (
	"bufio"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"io"
	"net"
	"net/http"
	"sync"
	"time"
)

// tlsHandshake is the first byte of a TLS connection. A ws:// one is tunnelled in the clear.
const tlsHandshake = 0x16

// ChecksCertificates reports whether the proxy, and not the browser, checks
// sites' certificates. Chromium has no safe way to be given a CA, so with the
// operator's CA the proxy ends each TLS connection itself, and the page's tab
// must accept the proxy's certificate.
func (p *Proxy) ChecksCertificates() bool { return p.roots != nil }

func (p *Proxy) tunnel(w http.ResponseWriter, hostPort string) {
	site, err := p.dial(hostPort)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer site.Close()
	conn, rw, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	defer context.AfterFunc(p.ctx, func() { conn.Close() })()
	if _, err := io.WriteString(conn, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	var browser net.Conn = buffered{conn, rw.Reader}
	if first, err := rw.Peek(1); err != nil {
		return
	} else if p.ChecksCertificates() && first[0] == tlsHandshake {
		browser, site, err = p.secure(browser, site, hostPort)
		if err != nil {
			return
		}
	}
	go func() {
		_, _ = io.Copy(site, browser) // however it ends, the tunnel is over
		site.Close()
	}()
	_, _ = io.Copy(browser, site)
}

// secure completes the browser's handshake only after the site has passed its own.
func (p *Proxy) secure(browser, site net.Conn, hostPort string) (inner, outer *tls.Conn, err error) {
	host, _, _ := net.SplitHostPort(hostPort)
	inner = tls.Server(browser, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		outer = tls.Client(site, &tls.Config{RootCAs: p.roots, ServerName: host, NextProtos: hello.SupportedProtos})
		if err := outer.HandshakeContext(p.ctx); err != nil {
			p.note(hostPort, err)
			return nil, err
		}
		certificate, err := ownCertificate()
		config := &tls.Config{Certificates: []tls.Certificate{certificate}, SessionTicketsDisabled: true}
		if protocol := outer.ConnectionState().NegotiatedProtocol; protocol != "" {
			config.NextProtos = []string{protocol}
		}
		return config, err
	}})
	err = inner.HandshakeContext(p.ctx)
	return inner, outer, err
}

// ownCertificate names no host, so the browser never shares one site's connection with another.
var ownCertificate = sync.OnceValues(func() (tls.Certificate, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "Porthole"}, NotBefore: time.Now(), NotAfter: time.Now().AddDate(10, 0, 0)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
})

// buffered is a connection some of whose input has already been read ahead.
type buffered struct {
	net.Conn
	reader *bufio.Reader
}

func (b buffered) Read(p []byte) (int, error) { return b.reader.Read(p) }
