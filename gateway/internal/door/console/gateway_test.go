package console_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"porthole/internal/app"
	"porthole/internal/base/config"
	"porthole/internal/reader/document"
	"porthole/internal/testkit"
)

func TestMain(m *testing.M) {
	document.ServeIfWorker()
	os.Exit(m.Run())
}

const secret = "a-fictional-token-für-the-console"

// gateway is the whole product in this process, confined to the fictional web.
type gateway struct {
	*httptest.Server
	t        *testing.T
	web      *http.ServeMux
	settings app.Settings
}

func newGateway(t *testing.T, changes ...func(*app.Settings)) *gateway {
	t.Parallel()
	g := &gateway{t: t, web: fictionalWeb(), settings: config.Defaults[app.Settings]()}
	searxng := httptest.NewServer(fictionalSearXNG())
	t.Cleanup(searxng.Close)
	s := &g.settings
	s.DataDir, s.Token.Admin, s.Egress = t.TempDir(), secret, testkit.Internet(t, g.web)
	s.Guard.ProxyResolves, s.Render.Renderer.Off = true, true
	s.SearXNG.URLs = []string{searxng.URL}
	for _, change := range changes {
		change(s)
	}
	product, err := app.New(s)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(product.Close)
	g.Server = httptest.NewServer(product.Server().Handler())
	t.Cleanup(func() { g.CloseClientConnections(); g.Close() })
	return g
}

// call makes a request with the token, which the headers, each "Name: value", may replace.
func (g *gateway) call(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, path, strings.NewReader(body))
	request.Host = g.Listener.Addr().String()
	for _, header := range append([]string{"Authorization: Bearer " + secret}, headers...) {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Set(name, value); name == "Host" {
			request.Host = value
		}
	}
	response := httptest.NewRecorder()
	g.Config.Handler.ServeHTTP(response, request)
	return response
}

func want(t *testing.T, response *httptest.ResponseRecorder, status int, phrases ...string) {
	t.Helper()
	if response.Code != status {
		t.Errorf("got status %d, want %d: %.300s", response.Code, status, response.Body)
	}
	testkit.WantText(t, response.Body.String(), phrases...)
}
