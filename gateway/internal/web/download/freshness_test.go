package download

import (
	"net/http"
	"strings"
	"testing"
	"time"
)

func headerOf(lines string) http.Header {
	header := http.Header{}
	for line := range strings.Lines(lines) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		header.Add(name, value)
	}
	return header
}

var noon = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)

func TestFreshnessFollowsTheHeaders(t *testing.T) {
	personal, never, minute := Freshness{Personal: true}, Freshness{}, Freshness{Lifetime: time.Minute}
	for lines, want := range map[string]Freshness{
		"":                                      Unrestricted,
		"Cache-Control: public\nAge: 500":       Unrestricted,
		"Cache-Control: No-Store":               personal,
		"Cache-Control: max-age=60,private":     personal,
		`Cache-Control: private="A, B"`:         personal,
		"Cache-Control: max-age=60; no-store":   personal,
		"Cache-Control: no-cache, max-age=60":   never,
		"Cache-Control: max-age=soon":           never,
		"Cache-Control: max-age=-1":             never,
		"Cache-Control: max-age=60\nAge: 61":    never,
		"Cache-Control: max-age=60\nVary: A, *": never,
		"Pragma: no-cache":                      never,
		"Expires: 0":                            never,
		`Cache-Control: max-age="60"`:           minute,
		"Cache-Control: max-age=90\nAge: 30":    minute,

		"Cache-Control: public\nCache-Control: no-store":                              personal,
		"Cache-Control: max-age=60, s-maxage=9000":                                    minute,
		"Cache-Control: max-age=9000, s-maxage=60":                                    minute,
		"Cache-Control: max-age=60\nPragma: no-cache\nExpires: 0":                     minute,
		"Expires: Sat, 02 Jan 2027 12:01:00 GMT":                                      minute,
		"Expires: Sat, 02 Jan 2027 09:01:00 GMT\nDate: Sat, 02 Jan 2027 09:00:00 GMT": minute,
		"Cache-Control: max-age=99999999999999999999999":                              {Lifetime: (1<<31 - 1) * time.Second},
	} {
		if got := FreshnessOf(headerOf(lines), noon); got != want {
			t.Errorf("%q: got %+v, want %+v", lines, got, want)
		}
	}
}

func FuzzFreshness(f *testing.F) {
	f.Add(`max-age="60", private="a, b"`, "30", "Sat, 02 Jan 2027 12:01:00 GMT")
	f.Fuzz(func(t *testing.T, control, age, expires string) {
		header := http.Header{"Cache-Control": {control}, "Age": {age}, "Expires": {expires}}
		if got := FreshnessOf(header, noon); got.Lifetime < 0 || got.Personal && got.Lifetime > 0 {
			t.Errorf("got %+v", got)
		}
		header.Add("Cache-Control", "no-store")
		if !FreshnessOf(header, noon).Personal {
			t.Error("no-store was overlooked")
		}
	})
}
