package server

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"porthole/internal/access"
	"porthole/internal/access/token"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/door"
)

const adminSecret = "sesame"

// fixture is a server whose routes answer with what they were told of the request.
type fixture struct {
	*Server
	t       *testing.T
	dataDir string
}

// seen is what a route was told.
type seen struct {
	Who              access.Identity
	Base, Path, Body string
}

func echo(w http.ResponseWriter, r *http.Request) {
	body, err := door.ReadBody(r)
	if err != nil {
		door.WriteError(w, err)
		return
	}
	door.WriteJSON(w, http.StatusOK, seen{access.From(r.Context()), door.BaseURL(r), r.URL.Path, string(body)})
}

type settings struct {
	Server Config
	Token  token.Config
}

// load reads settings as an operator writes them, each "NAME=value".
func load(t *testing.T, given ...string) (s settings, err error) {
	for _, setting := range config.Describe(&s) {
		t.Setenv(setting.Name, "")
	}
	for _, entry := range given {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	return s, config.Load(&s, "")
}

func newFixture(t *testing.T, given ...string) *fixture {
	t.Helper()
	s, err := load(t, given...)
	if err != nil {
		t.Fatal(err)
	}
	dataDir := t.TempDir()
	return &fixture{t: t, dataDir: dataDir, Server: New(s.Server, token.NewStore(s.Token, dataDir), []door.Route{
		{Pattern: "/user", Handler: echo},
		{Pattern: "/admin", Access: door.Admin, Handler: echo},
		{Pattern: "/open/", Access: door.Open, Handler: echo},
		{
			Pattern: "/vendor", Handler: echo,
			Token: func(r *http.Request) (string, *fault.Error) {
				body, err := door.ReadBody(r)
				return string(body), err
			},
			Refuse: func(w http.ResponseWriter, err *fault.Error) {
				door.WriteJSON(w, err.Code.Status(), map[string]any{"vendor": err.Code})
			},
		},
	})}
}

// add issues a named token, as another process does.
func (f *fixture) add(name string) string {
	f.t.Helper()
	secret, err := token.NewStore(token.Config{}, f.dataDir).Add(token.Record{Name: name})
	if err != nil {
		f.t.Fatal(err)
	}
	return secret
}

type reply struct {
	*httptest.ResponseRecorder
	seen
}

// send makes a request without a network. Each header is "Name: value"; Peer stands for the connection's other end.
func (f *fixture) send(method, path, body string, headers ...string) reply {
	request := httptest.NewRequest(method, "http://localhost:8000"+path, strings.NewReader(body))
	request.RemoteAddr = "127.0.0.1:50000"
	for _, header := range headers {
		switch name, value, _ := strings.Cut(header, ": "); name {
		case "Host":
			request.Host = value
		case "Peer":
			request.RemoteAddr = value
		default:
			request.Header.Add(name, value)
		}
	}
	got := reply{ResponseRecorder: httptest.NewRecorder()}
	f.Handler().ServeHTTP(got.ResponseRecorder, request)
	_ = json.Unmarshal(got.ResponseRecorder.Body.Bytes(), &got.seen) // a refusal has other fields
	return got
}

func (f *fixture) get(path string, headers ...string) reply {
	return f.send(http.MethodGet, path, "", headers...)
}

func (f *fixture) want(status int, path string, headers ...string) reply {
	f.t.Helper()
	got := f.get(path, headers...)
	if got.Code != status {
		f.t.Errorf("%s with %q: got %d, want %d: %s", path, headers, got.Code, status, got.text())
	}
	return got
}

func (r reply) text() string { return r.ResponseRecorder.Body.String() }

func bearer(secret string) string { return "Authorization: Bearer " + secret }
