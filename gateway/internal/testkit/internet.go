package testkit

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"porthole/internal/web/egress"
)

// Internet makes names under public.example look like public sites, on loopback
// alone: it is a corporate proxy that ends every tunnel at one handler. Use it
// with guard.Config.ProxyResolves. The host httponly.public.example has no https.
func Internet(t testing.TB, sites http.Handler) egress.Config {
	t.Helper()
	certFile, keyFile := Certificate(t, "public.example", "*.public.example")
	pair, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		t.Fatal(err)
	}
	plain, secure := httptest.NewServer(sites), httptest.NewUnstartedServer(sites)
	secure.TLS, secure.EnableHTTP2 = &tls.Config{Certificates: []tls.Certificate{pair}}, true
	secure.StartTLS()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site := plain
		if r.URL.Port() == "443" {
			site = secure
		}
		far, err := net.Dial("tcp", site.Listener.Addr().String())
		if err != nil || r.Host == "httponly.public.example:443" {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		defer far.Close()
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near); far.Close() }()
		_, _ = io.Copy(near, far)
	}))
	for _, server := range []*httptest.Server{plain, secure, proxy} {
		t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	}
	return egress.Config{Proxy: proxy.URL, NoProxy: "localhost", CAFile: certFile}
}

// Certificate writes a self-signed certificate for the names and 127.0.0.1, with its key.
func Certificate(t testing.TB, names ...string) (certFile, keyFile string) {
	t.Helper()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{
		DNSNames: names, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
	}
	template.Subject.CommonName = "Porthole test"
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	private, _ := x509.MarshalPKCS8PrivateKey(key)
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	return write("CERTIFICATE", certificate), write("PRIVATE KEY", private)
}
