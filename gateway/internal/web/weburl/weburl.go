// Package weburl reads web addresses as a browser does.
package weburl

import (
	"net/url"
	"regexp"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
)

// MaxLength is the longest address in bytes; signed download links reach a few thousand.
const MaxLength = 8192

// A lone "%" is common in real links, and net/url would refuse it.
var parser = whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign())

// hasScheme tells "mailto:x" and "https://x" from "example.org:8080/x".
var hasScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:(\D|$)`)

// Parse reads an address that a caller wrote. One with no scheme is https.
func Parse(text string) (*url.URL, error) {
	text = strings.TrimSpace(text)
	if _, target, ok := strings.Cut(text, "]("); ok && text[0] == '[' && strings.HasSuffix(target, ")") {
		text = target[:len(target)-1] // a Markdown link, as our own answers show addresses
	}
	for _, pair := range []string{"<>", `""`, "''", "``"} {
		if len(text) > 2 && text[0] == pair[0] && text[len(text)-1] == pair[1] {
			text = text[1 : len(text)-1]
		}
	}
	if !hasScheme.MatchString(text) && (!strings.HasPrefix(text, "/") || strings.HasPrefix(text, "//")) {
		return parse("", "https://"+strings.TrimPrefix(text, "//"), text)
	}
	return parse("", text, text)
}

// Resolve reads a link or redirect found at base.
func Resolve(base *url.URL, ref string) (*url.URL, error) { return parse(base.String(), ref, ref) }

// parse puts the address in its one spelling: 0x7f.1 becomes 127.0.0.1, a host
// is in lower-case ASCII, and a default port and dot segments are gone.
func parse(base, ref, shown string) (*url.URL, error) {
	if len(ref) > MaxLength {
		return nil, fault.New(fault.InvalidArgument, "The address has %d bytes; the limit is %d.", len(ref), MaxLength)
	}
	parsed, err := parser.ParseRef(base, ref)
	var u *url.URL
	if err == nil {
		u, err = url.Parse(parsed.Href(false))
	}
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "%q is not a web address. Give a whole one, such as https://example.org/page; for words, use search.", untrusted.Clip(Redact(shown), 200))
	}
	if !IsWeb(u) {
		return nil, fault.New(fault.InvalidArgument, "Only http and https addresses can be read, not %s: ones.", untrusted.Clip(u.Scheme, 20))
	}
	return u, nil
}

// IsWeb reports whether the address is http or https.
func IsWeb(u *url.URL) bool { return u.Scheme == "http" || u.Scheme == "https" }

// WithoutLogin returns a copy of the address without its user and password.
func WithoutLogin(u *url.URL) *url.URL {
	bare := *u
	bare.User = nil
	return &bare
}

// Public spells the address without its login, for an answer.
func Public(u *url.URL) string { return WithoutLogin(u).String() }

// HostPort is the host and port that the address is dialled at.
func HostPort(u *url.URL) string {
	switch {
	case u.Port() != "":
		return u.Host
	case u.Scheme == "https":
		return u.Host + ":443"
	}
	return u.Host + ":80"
}

// InDomain reports whether host is the domain or lies under it. Both are in lower case.
func InDomain(host, domain string) bool {
	host = strings.TrimSuffix(host, ".")
	return host == domain || strings.HasSuffix(host, "."+domain)
}

// Domain reads a domain as people write one: in any case, as a whole address,
// or with "*." or "www." in front. It reports false for anything else.
func Domain(text string) (string, bool) {
	u, err := Parse(strings.TrimLeft(strings.TrimSpace(text), "*."))
	if err != nil {
		return "", false
	}
	return strings.TrimPrefix(strings.TrimSuffix(u.Hostname(), "."), "www."), true
}
