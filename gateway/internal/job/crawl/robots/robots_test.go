package robots

import (
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func allows(file, path string) bool {
	u, _ := url.Parse("https://example.org" + path)
	return Parse([]byte(file), "porthole").Allows(u)
}

func TestVerdicts(t *testing.T) {
	const all = "User-agent: *\n"
	for _, c := range []struct {
		name, file, path string
		want             bool
	}{
		{"longest wins", all + "Allow: /a\nDisallow: /a/b", "/a/b/c", false},
		{"allow wins a tie", all + "Disallow: /a\nAllow: /a", "/a", true},
		{"a wildcard weighs its octets", all + "Disallow: /*.x\nAllow: /abcde", "/abcde.x", true},
		{"anchor", all + "Disallow: /*.gif$", "/a.gif?x", true},
		{"query", all + "Disallow: /*?sort=", "/a?sort=1", false},
		{"case", all + "Disallow: /A", "/a", true},
		{"empty rule", all + "Disallow:", "/", true},
		{"unreserved escapes", all + "Disallow: /%62az", "/b%61z", false},
		{"raw UTF-8", all + "Disallow: /ツ", "/%e3%83%84", false},
		{"an escaped slash is no slash", all + "Disallow: /a%2Fb", "/a/b", true},
		{"a plain star", all + "Disallow: /a-%2A", "/a-*", false},
		{"a plain dollar", all + "Disallow: /a-%24", "/a-$", false},
		{"own group only", all + "Disallow: /\nUser-agent: PORTHOLE/1.0\nDisallow: /x", "/a", true},
		{"own empty group", all + "Disallow: /\nUser-agent: porthole", "/a", true},
		{"groups merge", "User-agent: porthole\nDisallow: /x\nUser-agent: b\nUser-agent: porthole\nDisallow: /a", "/a", false},
		{"no prefix of our name", "User-agent: port\nDisallow: /", "/a", true},
		{"a rule outside any group", "Disallow: /\n" + all, "/a", true},
		{"other lines end no group", all + "Sitemap: /s\n\nUser-agent: b\nDisallow: /", "/a", false},
		{"bad lines, a mark and old line ends", "\ufeffuser-agent : * # all\r???\rCrawl-delay: soon\rDISALLOW:/a", "/a", false},
		{"the file itself", all + "Disallow: /", "/robots.txt", true},
		{"500 KiB in", all + strings.Repeat("#\n", 250<<10) + "Disallow: /a\n" + strings.Repeat("#\n", 50<<10), "/a", false},
	} {
		if got := allows(c.file, c.path); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}

func TestDelayAndSitemaps(t *testing.T) {
	r := Parse([]byte("User-agent: b\nCrawl-delay: 9\nUser-agent: *\nCrawl-delay: 1.5\nSitemap: https://example.org/s.xml"), "porthole")
	if r.Delay != 1500*time.Millisecond || len(r.Sitemaps) != 1 || r.Sitemaps[0] != "https://example.org/s.xml" {
		t.Errorf("got %+v", r)
	}
}

func TestWildcardsAgreeWithRegexp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rule, path := rapid.StringMatching(`/[ab*]{0,6}\$?`).Draw(t, "rule"), rapid.StringMatching(`/[ab]{0,8}`).Draw(t, "path")
		if allows("User-agent: *\nDisallow: "+rule, path) == regexp.MustCompile("^"+strings.ReplaceAll(rule, "*", ".*")).MatchString(path) {
			t.Fail()
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*%2$\nCrawl-delay: 1e99")
	f.Fuzz(func(t *testing.T, file string) {
		allows(file, "/a%20b?c")
		if delay := Parse([]byte(file)).Delay; delay < 0 || delay > maxDelay {
			t.Errorf("delay %s", delay)
		}
	})
}
