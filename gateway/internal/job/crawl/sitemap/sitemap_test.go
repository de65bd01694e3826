package sitemap

import (
	"slices"
	"strings"
	"testing"
)

func TestEntries(t *testing.T) {
	for file, want := range map[string][]Entry{
		"\ufeff\n<urlset><url><loc> <![CDATA[/a]]> </loc><lastmod>2020</lastmod><image:image><image:loc>/i</image:loc></image:image></url></urlset>": {{URL: "/a", Modified: "2020"}},
		"<urlset><url><loc>/?a=1&b=2&amp;c</loc><n:news><n:title>T</n:title></n:news></url><url><loc>/cut":                                           {{URL: "/?a=1&b=2&c", Title: "T"}},
		"<?xml version='1.0' encoding='latin1'?><sitemapindex><sitemap><loc>/\xe9</loc></sitemap></sitemapindex>":                                    {{URL: "/é", IsIndex: true}},
		"https://example.org/a\r\n\r\nwords\r\n": {{URL: "https://example.org/a"}},
		"<html><p><loc>/a</loc></p></html>":      nil,
	} {
		if got := slices.Collect(Entries([]byte(file))); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v", file, got)
		}
	}
	if got := slices.Collect(Entries([]byte(strings.Repeat("http://a\n", maxEntries+9)))); len(got) != maxEntries {
		t.Errorf("got %d entries", len(got))
	}
}

func FuzzEntries(f *testing.F) {
	f.Add([]byte("<urlset><url><loc>/a</loc></url></x></urlset>"))
	f.Fuzz(func(t *testing.T, file []byte) {
		for entry := range Entries(file) {
			if entry.URL == "" {
				t.Error("an entry has no address")
			}
		}
	})
}
