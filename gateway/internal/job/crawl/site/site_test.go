package site

import (
	"net/url"
	"testing"

	"porthole/internal/web/weburl"

	"pgregory.net/rapid"
)

func at(path string) *url.URL {
	u, _ := url.Parse("https://example.org" + path)
	return u
}

func TestKinds(t *testing.T) {
	for want, paths := range map[Kind][]string{
		Page:    {"/2024/05/a-post/", "/?p=12", "/api/search", "/tags", "/v1.2/intro", "/docs/api/docs"},
		Paged:   {"/page/2/", "/blog?page=3", "/page2/"},
		Dated:   {"/2024/05/", "/calendar/9", "/events?month=5"},
		Tagged:  {"/tag/go", "/category/a/page/2", "/?s=word"},
		Source:  {"/feed/", "/sitemap_index.xml", "/llms.txt"},
		File:    {"/a.PDF", "/a.png?v=1"},
		Ignored: {"/a/b/a/b/a/b/a", "/p?replytocom=1", "/w?action=edit", "/a.zip"},
	} {
		for _, path := range paths {
			if got := ScopeOf(at("/")).KindOf(at(path)); got != want {
				t.Errorf("%s is %q, not %q", path, got, want)
			}
		}
	}
	if got := ScopeOf(at("/tag/")).KindOf(at("/tag/go")); got != Page {
		t.Errorf("under the scope /tag/, a tag is %q", got)
	}
}

func TestScope(t *testing.T) {
	scope := ScopeOf(at("/docs/intro.html"))
	for rest, want := range map[string]bool{"/docs": true, "/%64ocs/a": true, "/docs-old": false, ":8443/docs/": false, ".example/docs/": false} {
		if scope.Holds(at(rest)) != want {
			t.Errorf("%s: want %v", rest, want)
		}
	}
	if moved := ScopeOf(at("/")).Moved(at("/en/home")); moved.String() != "https://example.org/" {
		t.Errorf("got %s", moved)
	}
}

func TestEscapedIsIdempotent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if once := weburl.Escaped(rapid.StringMatching(`[%a-fA-F0-9 é/]*`).Draw(t, "text")); weburl.Escaped(once) != once {
			t.Fatalf("%q became %q", once, weburl.Escaped(once))
		}
	})
}

func TestCleanDropsOnlyIdleParameters(t *testing.T) {
	for query, want := range map[string]string{
		"C=N;O=D": "", "C=M&O=A": "", "a=1&&UTM_source=x&sort=up": "a=1", "sessionid=0123456789abcdef0123": "", "PHPSESSID=1": "",
		"c=news": "c=news", "C=Music": "C=Music", "o=a": "o=a", "session_id=42": "session_id=42", "sorted=1": "sorted=1",
	} {
		if got := Clean(at("/?" + query)).RawQuery; got != want {
			t.Errorf("%s became %q, not %q", query, got, want)
		}
	}
}
