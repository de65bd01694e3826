package server

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"porthole/internal/testkit"
)

func basic(login string) string {
	return "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte(login))
}

func TestEachLevelOfAccess(t *testing.T) {
	f := newFixture(t, "PORTHOLE_TOKEN="+adminSecret)
	for _, c := range []struct {
		header, name      string
		user, admin, open int
	}{
		{"X-None: 1", "", 401, 401, 200},
		{bearer("wrong"), "", 401, 401, 200},
		{bearer(f.add("ada")), "ada", 200, 403, 200},
		{bearer(adminSecret), "admin", 200, 200, 200},
	} {
		f.want(c.user, "/user", c.header)
		f.want(c.admin, "/admin", c.header)
		if who := f.want(c.open, "/open/", c.header).Who; who.Name != c.name || who.Admin != (c.name == "admin") {
			t.Errorf("%s is %+v", c.header, who)
		}
	}
}

func TestWaysToPresentAToken(t *testing.T) {
	f := newFixture(t, "PORTHOLE_TOKEN="+adminSecret)
	for _, headers := range [][]string{
		{"Authorization: bearer sesame"}, {"Authorization: BEARER   sesame "}, {"X-API-Key: sesame"}, {basic("anyone:sesame")}, {basic(":sesame")},
		// Clients fill in a header for which they were given nothing.
		{"Authorization: Bearer", "X-API-Key: sesame"}, {basic("anyone:"), "X-API-Key: sesame"}, {bearer("sesame"), "X-API-Key: "},
	} {
		f.want(http.StatusOK, "/admin", headers...)
	}
	for _, header := range []string{
		bearer("Sesame"), bearer("sesam"), bearer("sesame2"), bearer(""), "Authorization: sesame", "Authorization: Token sesame",
		basic("sesame:"), "Authorization: Basic sesame", "Cookie: token=sesame",
	} {
		got := f.want(http.StatusUnauthorized, "/user?token=sesame&api_key=sesame", header)
		if got.Header().Get("WWW-Authenticate") == "" || strings.Contains(strings.ToLower(got.text()), "sesam") {
			t.Errorf("%s: got %v %s", header, got.Header(), got.text())
		}
	}
}

func TestARouteFindsItsOwnTokenAndWordsItsOwnRefusal(t *testing.T) {
	f := newFixture(t, "PORTHOLE_TOKEN="+adminSecret, "PORTHOLE_MAX_REQUEST_SIZE=1KB")
	testkit.WantText(t, f.send(http.MethodPost, "/vendor", adminSecret).text(), `"Name":"admin"`, `"Body":"sesame"`)
	testkit.WantText(t, f.send(http.MethodPost, "/vendor", "wrong").text(), `{"vendor":"unauthorized"}`)
	testkit.WantText(t, f.send(http.MethodPost, "/vendor", adminSecret, bearer("wrong")).text(), `{"vendor":"unauthorized"}`)
	testkit.WantText(t, f.send(http.MethodPost, "/vendor", adminSecret, "Host: other.example").text(), `{"vendor":"forbidden"}`)
	// The token may well be in that body, so "send a token" would mislead.
	testkit.WantText(t, f.send(http.MethodPost, "/vendor", strings.Repeat("a", 1001)).text(), `{"vendor":"too_large"}`)
}

func TestTheFirstNamedTokenClosesTheGatewayForGood(t *testing.T) {
	f := newFixture(t)
	if who := f.want(http.StatusOK, "/admin", bearer("any placeholder")).Who; !who.Admin {
		t.Errorf("got %+v", who)
	}
	ada := bearer(f.add("ada"))
	f.want(http.StatusUnauthorized, "/user")
	f.want(http.StatusOK, "/user", ada)
	f.want(http.StatusForbidden, "/admin", ada)
	if err := f.tokens.Revoke("ada"); err != nil {
		t.Fatal(err)
	}
	f.want(http.StatusUnauthorized, "/user", ada)
	if err := os.Remove(filepath.Join(f.dataDir, "tokens.json")); err != nil {
		t.Fatal(err)
	}
	f.want(http.StatusUnauthorized, "/user")
}

func TestDamagedTokensAdmitOnlyTheAdministrator(t *testing.T) {
	f := newFixture(t, "PORTHOLE_TOKEN="+adminSecret, "PORTHOLE_LISTEN=127.0.0.1:0")
	ada := bearer(f.add("ada"))
	f.want(http.StatusOK, "/user", ada)
	if err := os.WriteFile(filepath.Join(f.dataDir, "tokens.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	f.want(http.StatusUnauthorized, "/user", ada)
	f.want(http.StatusOK, "/admin", bearer(adminSecret))
	f.wantNoListener("tokens.json is damaged")
}

func TestACallerIsOneOfSeveralOnlyWhileAnotherTokenExists(t *testing.T) {
	check := func(f *fixture, want bool, secrets ...string) {
		t.Helper()
		for _, secret := range secrets {
			if who := f.want(http.StatusOK, "/user", bearer(secret)).Who; who.OneOfSeveral != want {
				t.Errorf("got %+v", who)
			}
		}
	}
	f := newFixture(t)
	check(f, false, "")
	ada := f.add("ada")
	check(f, false, ada)
	check(f, true, ada, f.add("bob"))

	f = newFixture(t, "PORTHOLE_TOKEN="+adminSecret)
	check(f, false, adminSecret)
	check(f, true, adminSecret, f.add("ada"))
	if err := f.tokens.Revoke("ada"); err != nil {
		t.Fatal(err)
	}
	check(f, false, adminSecret)
	if who := f.want(http.StatusOK, "/open/").Who; !who.OneOfSeveral {
		t.Error("a caller without a token must leave room for the one who has it")
	}
}

func TestNoSpellingOfAPathPassesItsRoute(t *testing.T) {
	f := newFixture(t, "PORTHOLE_TOKEN="+adminSecret)
	for _, path := range []string{"//admin", "/admin//", "/open//../admin", "/open/%2F../admin", "/%61dmin"} {
		f.want(http.StatusUnauthorized, path)
		if got := f.send(http.MethodPost, path, "kept", bearer(adminSecret)); got.Path != "/admin" || got.seen.Body != "kept" {
			t.Errorf("%s: got %d %s", path, got.Code, got.text())
		}
	}
}

func TestTheBodyIsLimited(t *testing.T) {
	f := newFixture(t, "PORTHOLE_MAX_REQUEST_SIZE=1KB")
	for size, status := range map[int]int{1000: http.StatusOK, 1001: http.StatusRequestEntityTooLarge} {
		if got := f.send(http.MethodPost, "/user", strings.Repeat("a", size)); got.Code != status || got.Header().Get("X-Content-Type-Options") != "nosniff" {
			t.Errorf("%d bytes: got %d %v", size, got.Code, got.Header())
		}
	}
}
