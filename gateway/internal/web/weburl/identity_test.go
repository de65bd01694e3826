package weburl

import (
	"net/url"
	"testing"
)

func TestOnlyAPlaceInThePageIsAnAnchor(t *testing.T) {
	for address, want := range map[string]string{
		"https://example.org/a#top": "https://example.org/a", "https://example.org/a": "https://example.org/a",
		"https://example.org/#/guide": "https://example.org/#/guide", "https://example.org/#!guide": "https://example.org/#!guide",
	} {
		u, _ := url.Parse(address)
		if page, _ := CutAnchor(address); page != want || WithoutAnchor(u).String() != want {
			t.Errorf("%s gives %s and %s", address, page, WithoutAnchor(u))
		}
	}
}

func TestIdentity(t *testing.T) {
	for address, want := range map[string]string{
		"HTTP://WWW.Example.org.:80/%7ea/%c3%a9?b=2&a=9&a=1&srsltid=x&UTM_x=y": "example.org/~a/%C3%A9?a=9&a=1&b=2",
		"https://example.org/a?PHPSESSID=1&session_id=0123456789abcdef#:~:t=x": "example.org/a",
		"https://example.org:8080/a?session_id=12&ref=main#/route":             "example.org:8080/a?ref=main&session_id=12#/route",
	} {
		if u, _ := url.Parse(address); IdentityOf(u).String() != want {
			t.Errorf("%s gives %s", address, IdentityOf(u))
		}
	}
}
