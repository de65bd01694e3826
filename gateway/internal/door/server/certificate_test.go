package server

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"porthole/internal/testkit"
)

func readFile(t *testing.T, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestTLSServesHTTP2(t *testing.T) {
	certFile, keyFile := testkit.Certificate(t)
	f := newFixture(t, "PORTHOLE_LISTEN=127.0.0.1:0", "PORTHOLE_TLS_CERT="+certFile, "PORTHOLE_TLS_KEY="+keyFile)
	listener, err := f.Listen()
	must(t, err)
	served := f.serve(listener)
	defer func() { must(t, served.stop()) }()
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(readFile(t, certFile))
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, ForceAttemptHTTP2: true}}
	defer client.CloseIdleConnections()
	base := "https://" + listener.Addr().String()
	response, err := client.Get(base + "/user")
	must(t, err)
	defer response.Body.Close()
	var got seen
	must(t, json.NewDecoder(response.Body).Decode(&got))
	if response.ProtoMajor != 2 || got.Base != base || got.Who.Address != "127.0.0.1" {
		t.Errorf("got %s, %+v", response.Proto, got)
	}
}

func TestABadPairStopsStartUpAndLeavesThePortFree(t *testing.T) {
	certFile, keyFile := testkit.Certificate(t)
	_, otherKey := testkit.Certificate(t)
	listen := "PORTHOLE_LISTEN=" + testkit.FreeAddress(t)
	for _, pair := range [][2]string{{certFile, otherKey}, {keyFile, certFile}, {certFile + ".gone", keyFile}, {certFile, keyFile + ".gone"}} {
		newFixture(t, listen, "PORTHOLE_TLS_CERT="+pair[0], "PORTHOLE_TLS_KEY="+pair[1]).wantNoListener("PORTHOLE_TLS_CERT and PORTHOLE_TLS_KEY")
	}
}

func TestEveryWayOfRenewingIsFollowed(t *testing.T) {
	var log bytes.Buffer
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, nil)))
	certFile, keyFile := testkit.Certificate(t, "first.example")
	c := &certificate{certFile: certFile, keyFile: keyFile}
	serves := func(name string) {
		t.Helper()
		for range 3 {
			if pair, err := c.get(nil); err != nil || pair.Leaf.DNSNames[0] != name {
				t.Fatalf("want %s, got %v, %v", name, pair.Leaf.DNSNames, err)
			}
		}
	}
	serves("first.example")

	newCert, newKey := testkit.Certificate(t, "certificate-first.example")
	must(t, os.WriteFile(certFile, readFile(t, newCert), 0o600))
	serves("first.example")
	if n := strings.Count(log.String(), "level=WARN"); n != 1 {
		t.Errorf("a renewal that does not load is logged once, not %d times: %s", n, &log)
	}
	must(t, os.WriteFile(keyFile, readFile(t, newKey), 0o600))
	serves("certificate-first.example")

	newCert, newKey = testkit.Certificate(t, "key-first.example")
	must(t, os.Rename(newKey, keyFile), os.Remove(certFile))
	serves("certificate-first.example")
	must(t, os.Rename(newCert, certFile))
	serves("key-first.example")

	// Some ways of deploying give every file the same time.
	for _, name := range []string{"one.example", "two.example"} {
		newCert, newKey = testkit.Certificate(t, name)
		must(t, os.Chtimes(newCert, time.Time{}, time.Unix(1, 0)), os.Rename(newKey, keyFile), os.Rename(newCert, certFile))
		serves(name)
	}
}
