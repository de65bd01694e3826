package provider

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"porthole/internal/base/config"
)

const secret = "k3y-that-must-not-leak"

// service stands in for every provider, each at its documented path.
type service struct {
	*httptest.Server
	mu       sync.Mutex
	answer   http.HandlerFunc
	requests []received
}

type received struct {
	path   string
	header http.Header
	body   gjson.Result
}

// newService returns settings that point every provider at it, with no keys.
func newService(t *testing.T) (*service, Config) {
	s := new(service)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" || !gjson.ValidBytes(body) {
			t.Errorf("got %s %v %s", r.Method, r.Header, body)
		}
		s.mu.Lock()
		s.requests = append(s.requests, received{r.URL.Path, r.Header, gjson.ParseBytes(body)})
		answer := s.answer
		s.mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(s.Close)
	cfg := config.Defaults[Config]()
	cfg.ExaURL, cfg.TavilyURL, cfg.OlostepURL = config.Base(s.URL+"/exa"), config.Base(s.URL+"/tavily"), config.Base(s.URL)
	return s, cfg
}

// keyed returns settings with every provider on.
func keyed(t *testing.T) (*service, Config) {
	s, cfg := newService(t)
	cfg.FirecrawlURL, cfg.ModelURL = config.Base(s.URL), config.Base(s.URL)
	cfg.ExaKey, cfg.TavilyKey, cfg.FirecrawlKey, cfg.OlostepKey, cfg.ModelKey = secret, secret, secret, secret, secret
	return s, cfg
}

func (s *service) handle(answer http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

// say sets the reply. Each header is written "Name: value".
func (s *service) say(status int, body string, headers ...string) {
	s.handle(func(w http.ResponseWriter, _ *http.Request) {
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Set(name, value)
		}
		w.WriteHeader(status)
		io.WriteString(w, body)
	})
}

// take returns the requests since it was last called.
func (s *service) take() []received {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := s.requests
	s.requests = nil
	return requests
}

// wantRequest checks that one request came, and its path, key and JSON.
func (s *service) wantRequest(t *testing.T, path, authorization string, fields map[string]string) gjson.Result {
	t.Helper()
	requests := s.take()
	if len(requests) != 1 {
		t.Fatalf("got %d requests", len(requests))
	}
	got := requests[0]
	if _, sent := got.header["Authorization"]; got.path != path || got.header.Get("Authorization") != authorization || sent != (authorization != "") {
		t.Errorf("got %s with %v", got.path, got.header)
	}
	for name, want := range fields {
		if got.body.Get(name).Raw != want {
			t.Errorf("%s is %s, want %s", name, got.body.Get(name).Raw, want)
		}
	}
	return got.body
}

var page = &url.URL{Scheme: "https", Host: "site.example", Path: "/page"}

// call uses the named provider.
func call(ctx context.Context, set *Set, name string) (err error) {
	for _, searcher := range set.Searchers() {
		if searcher.Name() == name {
			_, _, err = searcher.Search(ctx, Query{Text: "tides"})
			return err
		}
	}
	for _, scraper := range set.Scrapers() {
		if scraper.Name() == name {
			_, err = scraper.Scrape(ctx, page)
			return err
		}
	}
	_, err = set.Model().Answer(ctx, "When?", "At noon.")
	return err
}

// watchForLeaks returns a check that neither an error, its causes nor the log holds the key.
func watchForLeaks(t *testing.T) func(error) {
	var log bytes.Buffer
	previous := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	t.Cleanup(func() { slog.SetDefault(previous) })
	return func(err error) {
		t.Helper()
		for ; err != nil; err = errors.Unwrap(err) {
			fmt.Fprintln(&log, err)
		}
		if strings.Contains(log.String(), secret) {
			t.Errorf("the key is in: %s", &log)
		}
	}
}
