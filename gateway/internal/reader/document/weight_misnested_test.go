//go:build !race

package document

import (
	"net/url"
	"testing"

	"porthole/internal/web/media"
)

// These pages make the parser copy elements, or flatten its tree.
var costlyMisnesting = []costly{
	{"open formatting", "<p><b><i><u><s><em><code>", "<p>a", ""},
	{"open formatting with a class", "<p><b class=a>", "<p>a", ""},
	{"much open formatting", "<p>" + times("<b class=a><i class=a><u class=a>", 3), "<p>" + times("a", 700), ""},
	{"open link", "<p><a class=a href=/" + times("a", 4000) + ">", "<p>a", ""},
	{"open link before text", "<p><a class=a href=/" + times("a", 4000) + ">", "<p>" + times("a", 4000), ""},
	{"stray ends", "", "</p>a", ""},
	{"nested tables", "", "<table><td>a", ""},
	{"split blocks", times("<div>a", 3000), "</div>a", ""},
	{"unlike blocks", "", "<div style=№>a", ""},
	{"carriage returns", deepList + "<pre>", "a\r\r\n", ""},
	{"NULs", "<xmp>", "\x00", ""},
}

func TestWeightsCoverMisnestedPages(t *testing.T) {
	address := &url.URL{Scheme: "https", Host: "example.org", Path: "/"}
	for _, input := range costlyMisnesting {
		t.Run(input.name, func(t *testing.T) {
			for _, size := range []int{5000, 150_000} {
				for _, options := range []PageOptions{{WithLinks: true}, {Selector: "body"}} {
					wantWithinWeight(t, File{Type: media.Type{Name: media.HTML}, URL: address, Page: options, Body: input.ofSize(size)})
				}
			}
		})
	}
}
