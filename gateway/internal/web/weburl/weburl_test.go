package weburl_test

import (
	"strings"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/web/weburl"
)

func TestParseGivesOneSpelling(t *testing.T) {
	for in, want := range map[string]string{
		" HTTPS://Example.ORG:443/a/../b ":    "https://example.org/b",
		"example.org/a b?q=ä#top":             "https://example.org/a%20b?q=%C3%A4#top",
		"example.org:8080":                    "https://example.org:8080/",
		"[Go](https://example.org/Go_(game))": "https://example.org/Go_(game)",
		"//example.org":                       "https://example.org/",
		"<https://example.org/x>":             "https://example.org/x",
		"https://bücher.example/100%":         "https://xn--bcher-kva.example/100%25",
		"https://example.org/a%2Fb?x=%":       "https://example.org/a%2Fb?x=%",
		`http:\\example.org\a`:                "http://example.org/a",
		"http://2130706433/":                  "http://127.0.0.1/",
		"http://0x7f.1/":                      "http://127.0.0.1/",
		"http://0177.0.0.1./":                 "http://127.0.0.1/",
		"http://①②⑦。0。0。1/":                   "http://127.0.0.1/",
		"http://[::ffff:127.0.0.1]/":          "http://[::ffff:7f00:1]/",
		"https://example.org/a\r\nHost: b":    "https://example.org/aHost:%20b",
	} {
		if got, err := weburl.Parse(in); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", in, got, err, want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for in, phrase := range map[string]string{
		"file:///etc/passwd":  "not file:",
		"javascript:alert(1)": "not javascript:",
		"ftp://example.org/":  "not ftp:",
		"how tall is Everest": "use search",
		"/docs/page":          "Give a whole one",
		"https://":            "Give a whole one",
		"https://example.org/" + strings.Repeat("a", weburl.MaxLength): "the limit is 8192",
	} {
		_, err := weburl.Parse(in)
		testkit.WantFault(t, err, fault.InvalidArgument, phrase)
	}
}

func TestDomain(t *testing.T) {
	for _, in := range []string{"example.org", "*.Example.org", ".example.org.", "https://www.example.org/docs"} {
		if got, ok := weburl.Domain(in); !ok || got != "example.org" {
			t.Errorf("Domain(%q) = %q", in, got)
		}
	}
	if weburl.InDomain("notexample.org", "example.org") || !weburl.InDomain("a.example.org.", "example.org") {
		t.Error("InDomain must match whole labels")
	}
}
