// Package link makes the addresses in a page absolute.
package link

import (
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract/dom"
)

// maxAddress is the length past which an address is data rather than a reference.
const maxAddress = 4096

// Base resolves a page's references.
type Base struct {
	url    *url.URL
	origin string
	page   string // the page's own address, without a fragment
	// budget is what is left of the page's Allowance.
	budget *int
}

// Allowance is how many bytes of addresses may be made from a page or feed of size
// bytes. A long base and many short references would make it a thousand times as large.
func Allowance(size int) int { return 1<<20 + 8*size }

// NewBase takes the page's <base>, or else its address, which may be nil.
func NewBase(doc *dom.Document, address *url.URL) Base {
	b := Base{url: address, budget: new(Allowance(len(doc.Source)))}
	if address != nil {
		b.page, _, _ = strings.Cut(address.String(), "#")
	}
	for _, n := range doc.Meta {
		if n.Tag == atom.Base && n.Has("href") {
			if declared, err := url.Parse(b.Resolve(n.Attr("href"))); err == nil && declared.Host != "" {
				b.url = declared
			}
			break
		}
	}
	if b.url != nil && b.url.User != nil { // a password in the address asked for is not the page's
		bare := *b.url
		bare.User = nil
		b.url = &bare
	}
	if b.url != nil && b.url.Host != "" {
		b.origin = b.url.Scheme + "://" + b.url.Host
	}
	return b
}

// Resolve returns a new string with the absolute address, or "" for one that
// leads nowhere, such as javascript: or data:.
func (b Base) Resolve(reference string) string {
	if *b.budget < 0 {
		return ""
	}
	address := b.absolute(reference)
	*b.budget -= len(address)
	return address
}

func (b Base) absolute(reference string) string {
	reference = strings.TrimSpace(reference)
	if reference == "" || len(reference) > maxAddress {
		return ""
	}
	if isClean(reference) {
		if strings.HasPrefix(reference, "https://") || strings.HasPrefix(reference, "http://") {
			return strings.Clone(reference)
		}
		if b.origin != "" && reference[0] == '/' && !strings.HasPrefix(reference, "//") {
			return b.origin + reference
		}
	}
	target, err := url.Parse(repair.Replace(reference))
	if err != nil { // browsers accept a bare percent sign
		target, err = url.Parse(repair.Replace(strings.ReplaceAll(reference, "%", "%25")))
		if err != nil {
			return ""
		}
	}
	if b.url != nil {
		target = b.url.ResolveReference(target)
	}
	switch target.Scheme {
	case "", "http", "https", "mailto", "tel", "ftp":
		return strings.Clone(target.String())
	}
	return ""
}

var repair = strings.NewReplacer("\n", "", "\r", "", "\t", "", " ", "%20", "<", "%3C", ">", "%3E", `"`, "%22", `\`, "%5C")

// isClean reports whether a reference needs neither escaping nor dot segments removed.
func isClean(s string) bool {
	for i := range len(s) {
		if c := s[i]; c <= '"' || c >= 0x7f {
			return false
		}
	}
	return !strings.ContainsAny(s, `<>\`) && !strings.Contains(s, "/.")
}

// Fragment returns the fragment of a reference to a place in the page itself.
func (b Base) Fragment(reference string) (fragment string, inPage bool) {
	page, fragment, found := strings.Cut(reference, "#")
	if !found || strings.HasPrefix(fragment, "/") || strings.HasPrefix(fragment, "!") { // an application's route
		return "", false
	}
	return fragment, page == "" || b.page != "" && b.Resolve(page) == b.page
}
