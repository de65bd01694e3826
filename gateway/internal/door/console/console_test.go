package console_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"porthole/internal/access/token"
	"porthole/internal/app"
	"porthole/internal/testkit"
	"porthole/internal/web/guard"
)

const noToken = "Authorization: "

func TestOnlyTheFilesAreOpen(t *testing.T) {
	g := newGateway(t)
	page := g.call("GET", "/", "", noToken)
	want(t, page, http.StatusOK, "<title>Porthole</title>")
	testkit.WantText(t, page.Header().Get("Content-Security-Policy"), "default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "trusted-types 'none'")
	want(t, g.call("GET", "/", "", "If-None-Match: "+page.Header().Get("ETag")), http.StatusNotModified)
	want(t, g.call("GET", "/console/lib/", ""), http.StatusNotFound)
	want(t, g.call("GET", "/console/api/session", "", noToken), http.StatusUnauthorized)
	for _, name := range []string{"setups", "markdown", "picture"} {
		want(t, g.call("POST", "/console/api/"+name, "{}", noToken), http.StatusUnauthorized)
		want(t, g.call("POST", "/console/api/"+name, "[1"), http.StatusBadRequest, "invalid_argument")
	}
}

func TestSetupsNameAnAddressThatWorks(t *testing.T) {
	g := newGateway(t, func(s *app.Settings) { s.Command = "/opt/porthole" })
	want(t, g.call("POST", "/console/api/setups", `{"token": "mine"}`), http.StatusOK, g.URL+"/mcp", "Bearer mine", "/opt/porthole")
	want(t, g.call("POST", "/console/api/setups", `{}`, "Host: 192.0.2.7:8000"), http.StatusOK, "http://192.0.2.7:8000/mcp", "/path/to/porthole")
}

func TestSetupsPreferThePublicURL(t *testing.T) {
	g := newGateway(t, func(s *app.Settings) { s.Server.PublicURL = "https://porthole.lab.example" })
	want(t, g.call("POST", "/console/api/setups", `{}`), http.StatusOK, "https://porthole.lab.example/mcp")
}

func TestPictures(t *testing.T) {
	var reached atomic.Bool
	wiki := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	t.Cleanup(wiki.Close)
	g := newGateway(t, func(s *app.Settings) {
		s.Guard.AllowPrivate = make([]guard.Rule, 1)
		if err := s.Guard.AllowPrivate[0].UnmarshalText([]byte(wiki.Listener.Addr().String())); err != nil {
			t.Fatal(err)
		}
	})
	g.web.Handle("/inward", http.RedirectHandler(wiki.URL, http.StatusFound))
	g.web.HandleFunc("/long", func(w http.ResponseWriter, _ *http.Request) { w.Write(make([]byte, g.settings.Console.PictureSize+1)) })
	g.web.HandleFunc("/vast", func(w http.ResponseWriter, _ *http.Request) { w.Write([]byte("GIF89a\xff\xff\xff\xff\x00\x00\x00;")) })
	ask := func(address string) *httptest.ResponseRecorder {
		return g.call("POST", "/console/api/picture", `{"url": "`+address+`"}`)
	}
	if got := ask("https://photos.public.example/pictures/1.jpg"); got.Code != http.StatusOK || got.Header().Get("Content-Type") != "image/png" {
		t.Errorf("a PNG came as %d, %s", got.Code, got.Header().Get("Content-Type"))
	}
	for address, code := range map[string]string{
		"https://evil.public.example/drawing.png": "unsupported_type",
		guideURL:                              "unsupported_type",
		"https://evil.public.example/long":    "too_large",
		"https://evil.public.example/vast":    "too_large",
		"https://evil.public.example/missing": "not_found",
		"http://evil.public.example/inward":   "private_address",
		wiki.URL:                              "private_address",
		"javascript:alert(1)":                 "invalid_argument",
	} {
		testkit.WantText(t, ask(address).Body.String(), `"code":"`+code+`"`)
	}
	if reached.Load() {
		t.Error("a picture's address reached a private server")
	}
}

func TestASlowPictureIsGivenUp(t *testing.T) {
	g := newGateway(t, func(s *app.Settings) { s.Console.PictureTimeout = 50 * time.Millisecond })
	testkit.WantText(t, g.call("POST", "/console/api/picture", `{"url": "https://evil.public.example/held"}`).Body.String(), `"code":"timeout"`)
}

func TestCallsCountAgainstTheToken(t *testing.T) {
	var named string
	g := newGateway(t, func(s *app.Settings) {
		named, _ = token.NewStore(s.Token, s.DataDir).Add(token.Record{Name: "ada", RatePerMinute: 1})
	})
	want(t, g.call("POST", "/console/api/markdown", `{"texts": ["*a*"]}`, "Authorization: Bearer "+named), http.StatusOK, `"tag":"em"`)
	want(t, g.call("POST", "/console/api/picture", `{"url": "`+guideURL+`"}`, "Authorization: Bearer "+named), http.StatusTooManyRequests, "rate_limited")
}

func TestATextTooCostlyToLayOutIsShownAsItStands(t *testing.T) {
	g := newGateway(t, func(s *app.Settings) { s.Budget.Memory = 256_000_000 })
	body := `{"texts": ["` + strings.Repeat(`- a\n`, 20_000) + `", "*b*"]}`
	want(t, g.call("POST", "/console/api/markdown", body), http.StatusOK, `[[{"tag":"pre","children":[{"text":"- a\n- a`, `"tag":"em"`)
}
