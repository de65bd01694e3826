package e2e

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/internal/testkit"
)

func (w *world) fetching(path string) string { return fmt.Sprintf(`{"url": %q}`, w.site.URL+path) }

func TestRESTStatusesAndForms(t *testing.T) {
	w := newWorld(t)
	g := w.serve()
	post := func(path, body string, headers ...string) reply {
		return g.call(http.MethodPost, path, body, headers...)
	}
	post("/v1/fetch", w.fetching("/article")).want(t, http.StatusOK, `"title":"Gullrock lighthouse"`, `"cached":false`)
	post("/v1/fetch", w.fetching("/article"), "Accept: text/plain").want(t, http.StatusOK, "<untrusted-web-content>\nTitle: Gullrock lighthouse")
	post("/v1/fetch", w.fetching("/article"), "Accept: application/x-ndjson").want(t, http.StatusOK, `{"progress":{"done":1`, `"cached":true`, `"text":"`)
	post("/v1/fetch", w.fetching("/missing")).want(t, http.StatusNotFound, `"code":"not_found"`, `"pages":[`, `"cached":false,"error":`)
	post("/v1/fetch", fmt.Sprintf(`{"url": %q}`, g.URL)).want(t, http.StatusForbidden, `"code":"private_address"`)
	post("/v1/fetch", `{"url":`).want(t, http.StatusBadRequest, `"code":"invalid_argument"`)
	post("/v1/fetch", `{"query":"`+strings.Repeat("a", 1_000_000)+`"}`).want(t, http.StatusRequestEntityTooLarge, "1.0 MB")
	post("//v1/search", `{"query": "outage"}`).want(t, http.StatusBadGateway, `"code":"engines_failed"`)
	post("/v1/browse", `{}`).want(t, http.StatusNotFound, "search, fetch")
	g.call(http.MethodGet, "/v1/openapi.json", "").want(t, http.StatusOK, `"/v1/search"`, `"max_chars"`)
	g.call(http.MethodGet, "/readyz", "").want(t, http.StatusOK, `"searxng":"up"`, `"valkey":"off"`)
	g.call(http.MethodGet, "/metrics", "").want(t, http.StatusOK,
		`porthole_errors_total{code="private_address",tool="fetch"} 1`, `porthole_cache_hits_total{kind="page"} 2`, "porthole_call_duration_seconds_bucket", "porthole_engine_")
	for _, private := range []string{"outage", "/article", w.site.Listener.Addr().String()} {
		if strings.Contains(g.log.String(), private) {
			t.Errorf("the log holds %q:\n%s", private, g.log)
		}
	}
}

func TestHostAndOrigin(t *testing.T) {
	g := newWorld(t, "PORTHOLE_ALLOWED_HOSTS=Porthole.Lab.example", "PORTHOLE_ALLOWED_ORIGINS=https://chat.lab.example:443/").serve()
	for header, status := range map[string]int{
		"Host: localhost:1": 200, "Host: porthole.lab.example:8443": 200, "Host: [::1]:1": 200,
		"Host: rebound.example": 403, "Host: localhost.rebound.example": 403, "X-Forwarded-Host: rebound.example": 200,
		"Origin: http://localhost:5173": 200, "Origin: https://chat.lab.example": 200,
		"Origin: http://chat.lab.example": 403, "Origin: https://other.example": 403, "Origin: null": 403, "Sec-Fetch-Site: cross-site": 403,
	} {
		if got := g.call(http.MethodPost, "/v1/engines", "", header); got.status != status {
			t.Errorf("%s: got %d, want %d", header, got.status, status)
		}
	}
	for origin, want := range map[string]string{"https://chat.lab.example": "https://chat.lab.example", "https://other.example": ""} {
		got := g.call(http.MethodOptions, "/mcp", "", "Origin: "+origin, "Access-Control-Request-Method: POST", "Access-Control-Request-Headers: authorization,mcp-protocol-version")
		if allowed := got.header.Get("Access-Control-Allow-Origin"); allowed != want {
			t.Errorf("preflight from %s allows %q", origin, allowed)
		}
	}
}

func TestTokensComeAndGoWithoutARestart(t *testing.T) {
	w := newWorld(t, "PORTHOLE_TOKEN=sesame")
	g := w.serve()
	engines := func(header string) reply { return g.call(http.MethodPost, "/v1/engines", "", header) }
	engines("X-None: 1").want(t, http.StatusUnauthorized, "needs a token")
	engines("Authorization: Bearer wrong").want(t, http.StatusUnauthorized, "wrong or was revoked")
	g.call(http.MethodGet, "/healthz", "").want(t, http.StatusOK)

	secret, _, _ := w.run("token", "add", "ada", "--rate", "2")
	ada := "Authorization: bearer " + strings.TrimSpace(secret)
	engines(ada).want(t, http.StatusOK)
	g.call(http.MethodPost, "/mcp", fmt.Sprintf(callFetch, 1, w.site.URL+"/article"), ada).want(t, http.StatusOK, fact)
	limited := engines(ada)
	if limited.want(t, http.StatusTooManyRequests, "2 calls a minute"); limited.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	engines("X-API-Key: sesame").want(t, http.StatusOK)
	for _, path := range []string{"/metrics", "/v1/usage"} {
		g.call(http.MethodGet, path, "", ada).want(t, http.StatusForbidden, "administrator")
	}
	w.env = append(w.env, "PORTHOLE_LISTEN="+g.Address)
	table, _, _ := w.run("token", "usage")
	testkit.WantText(t, strings.Join(strings.Fields(table), " "), "ada 3 0 1 engines 2, fetch 1")
	w.run("token", "revoke", "ada")
	engines(ada).want(t, http.StatusUnauthorized)
}

func TestCallsPastCapacityAreRefusedAtOnce(t *testing.T) {
	w := newWorld(t, "PORTHOLE_MAX_CALLS=1")
	g := w.serve()
	first := make(chan reply)
	go func() { first <- g.call(http.MethodPost, "/v1/fetch", w.fetching("/held")) }()
	<-w.site.held
	g.call(http.MethodPost, "/v1/engines", "").want(t, http.StatusServiceUnavailable, `"code":"busy"`, `"retry_after":1`)
	close(w.site.release)
	(<-first).want(t, http.StatusOK)
	g.call(http.MethodPost, "/v1/engines", "").want(t, http.StatusOK)
}

func TestForwardedClientIsBelievedOnlyFromANamedProxy(t *testing.T) {
	for proxies, client := range map[string]string{"": "127.0.0.1", "localhost, 192.0.2.0/30": "198.51.100.7"} {
		t.Run(client, func(t *testing.T) {
			data := t.TempDir()
			w := newWorld(t, "PORTHOLE_AUDIT_LOG=true", "PORTHOLE_DATA_DIR="+data, "PORTHOLE_TRUSTED_PROXIES="+proxies)
			w.serve().call(http.MethodPost, "/v1/fetch", w.fetching("/article"), "X-Forwarded-For: 203.0.113.9, 198.51.100.7, 192.0.2.1")
			files, _ := filepath.Glob(filepath.Join(data, "audit", "*"))
			line, _ := os.ReadFile(files[0])
			testkit.WantText(t, string(line), `"client":"`+client+`"`, w.site.URL+"/article")
		})
	}
}

func TestTLSFollowsARenewedCertificate(t *testing.T) {
	certFile, keyFile := testkit.Certificate(t)
	w := newWorld(t, "PORTHOLE_TLS_CERT="+certFile, "PORTHOLE_TLS_KEY="+keyFile)
	g := w.serve()
	for range 2 {
		pem, _ := os.ReadFile(certFile)
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(pem)
		conn, err := tls.Dial("tcp", g.Address, &tls.Config{RootCAs: roots})
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
		renewedCert, renewedKey := testkit.Certificate(t)
		if os.Rename(renewedKey, keyFile) != nil || os.Rename(renewedCert, certFile) != nil {
			t.Fatal("cannot renew")
		}
	}
	w.env = append(w.env, "PORTHOLE_LISTEN="+g.Address)
	if _, stderr, status := w.run("healthcheck"); status != 0 {
		t.Error(stderr)
	}
}
