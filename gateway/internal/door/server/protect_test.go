package server

import (
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"porthole/internal/testkit"
)

func TestHosts(t *testing.T) {
	const withToken = "PORTHOLE_TOKEN=" + adminSecret
	for _, c := range []struct{ settings, allowed, refused string }{
		{
			"", "localhost LOCALHOST:1 localhost. app.localhost 127.0.0.1:8000 192.0.2.7 [::1]:8000 [2001:db8::1]",
			"lab.example localhost.lab.example notlocalhost 127.0.0.1.lab.example 2130706433",
		},
		{"PORTHOLE_ALLOWED_HOSTS=Lab.Example,https://two.example:8443/", "lab.example LAB.example.:1 two.example localhost", "sub.lab.example xlab.example"},
		{"PORTHOLE_ALLOWED_HOSTS=*", "any.example", ""},
		{"PORTHOLE_PUBLIC_URL=https://Lab.example:8443/", "lab.example lab.example:1", "other.example"},
		{withToken + " PORTHOLE_BIND=0.0.0.0", "any.example", ""},
		{withToken + " PORTHOLE_BIND=2001:db8::1", "any.example", ""},
		{withToken + " PORTHOLE_BIND=0.0.0.0 PORTHOLE_ALLOWED_HOSTS=lab.example", "lab.example", "any.example"},
		{"PORTHOLE_BIND=0.0.0.0", "localhost", "any.example"},
		{withToken, "localhost", "any.example"},
		{withToken + " PORTHOLE_BIND=[::1]", "localhost", "any.example"},
		{withToken + " PORTHOLE_BIND=::1", "localhost", "any.example"},
	} {
		t.Run(c.settings, func(t *testing.T) {
			f := newFixture(t, strings.Fields(c.settings)...)
			for host := range strings.FieldsSeq(c.allowed) {
				f.want(http.StatusOK, "/user", "Host: "+host, bearer(adminSecret))
			}
			for host := range strings.FieldsSeq(c.refused) {
				testkit.WantText(t, f.want(http.StatusForbidden, "/user", "Host: "+host, bearer(adminSecret)).text(), "PORTHOLE_ALLOWED_HOSTS")
				f.want(http.StatusForbidden, "/open/", "Host: "+host)
				f.want(http.StatusOK, "/healthz", "Host: "+host)
			}
			f.want(http.StatusOK, "/open/", "Host: ") // a load balancer's HTTP/1.0 probe
		})
	}
}

func TestOrigins(t *testing.T) {
	f := newFixture(t, "PORTHOLE_ALLOWED_ORIGINS=https://Chat.example:443/,vscode-webview://abc", "PORTHOLE_PUBLIC_URL=https://lab.example")
	for origin, allowed := range map[string]bool{
		"http://localhost:5173": true, "https://app.localhost": true, "http://127.0.0.1": true, "http://[::1]:3000": true,
		"https://chat.example": true, "HTTPS://CHAT.EXAMPLE": true, "vscode-webview://abc": true, "https://lab.example": true, "http://192.0.2.7:8000": true,

		"http://chat.example": false, "https://chat.example:8443": false, "https://sub.chat.example": false, "https://chat.example.other.example": false,
		"http://lab.example": false, "http://192.0.2.7:8001": false, "https://192.0.2.7:8000": false, "http://192.0.2.8:8000": false,
		"http://localhost@other.example": false, "http://localhost.other.example": false, "null": false, "file://": false, "%": false,
	} {
		status, granted := http.StatusForbidden, ""
		if allowed {
			status, granted = http.StatusOK, origin
		}
		headers := []string{"Host: 192.0.2.7:8000", "Origin: " + origin}
		preflight := f.send(http.MethodOptions, "/user", "", append(headers, "Access-Control-Request-Method: POST", "Access-Control-Request-Headers: authorization")...)
		for _, got := range []reply{f.want(status, "/user", headers...), f.want(status, "/open/", headers...), preflight} {
			if got.Header().Get("Access-Control-Allow-Origin") != granted || got.Header().Get("Access-Control-Allow-Credentials") != "" {
				t.Errorf("%s: got %v", origin, got.Header())
			}
		}
	}
}

func TestNoOtherNameIsAHostOrAnOrigin(t *testing.T) {
	f := newFixture(t, "PORTHOLE_ALLOWED_HOSTS=lab.example", "PORTHOLE_ALLOWED_ORIGINS=https://lab.example")
	names := rapid.StringMatching(`((localhost|lab\.example|127\.0\.0\.1|[a-z0-9]{1,3})[.-]){0,3}other\.example\.?(:[0-9]{1,4})?`)
	rapid.Check(t, func(t *rapid.T) {
		name := names.Draw(t, "name")
		for _, header := range []string{"Host: " + name, "Origin: http://" + name, "Origin: https://" + name} {
			if got := f.get("/user", header); got.Code != http.StatusForbidden {
				t.Fatalf("%s: got %d", header, got.Code)
			}
		}
	})
}

func TestAnotherSitesLinkReachesOnlyOpenRoutes(t *testing.T) {
	f := newFixture(t)
	f.want(http.StatusForbidden, "/user", "Sec-Fetch-Site: cross-site")
	f.want(http.StatusOK, "/open/", "Sec-Fetch-Site: cross-site")
	f.want(http.StatusOK, "/user", "Sec-Fetch-Site: cross-site", "Origin: http://127.0.0.1:5173")
	f.want(http.StatusOK, "/user", "Sec-Fetch-Site: same-origin")
	f.want(http.StatusOK, "/user", "Sec-Fetch-Site: none")
}

func TestAnAllowedPageNeedsATokenAndCanReadTheRefusal(t *testing.T) {
	f := newFixture(t, "PORTHOLE_TOKEN="+adminSecret)
	const origin = "Origin: http://localhost:5173"
	if got := f.send(http.MethodOptions, "/user", "", origin, "Access-Control-Request-Method: DELETE"); got.Code != http.StatusNoContent {
		t.Errorf("a preflight has no token, and got %d", got.Code)
	}
	got := f.want(http.StatusUnauthorized, "/user", origin)
	testkit.WantText(t, strings.ToLower(got.Header().Get("Access-Control-Expose-Headers")), "www-authenticate", "retry-after")
	testkit.WantText(t, got.Header().Get("Vary"), "Origin")
}
