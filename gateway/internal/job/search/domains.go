package search

import (
	"fmt"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/upstream/searxng"
	"porthole/internal/web/weburl"
)

// domains reads one of the two lists.
func (p *plan) domains(argument string, given []string) (list []string, err error) {
	widened := ""
	for _, text := range given {
		domain, ok := weburl.Domain(strings.TrimPrefix(text, "site:"))
		if !ok {
			return nil, fault.New(fault.InvalidArgument, "%s: %q is not a domain. Give one such as example.org.", argument, untrusted.Clip(text, 100))
		}
		if u, err := weburl.Parse(text); err == nil && len(u.Path) > 1 {
			widened = domain
		}
		list = append(list, domain)
	}
	if widened != "" {
		p.notes = append(p.notes, fmt.Sprintf("%s ignores paths, so it applies to all of %s.", argument, widened))
	}
	return list, nil
}

// admits applies the domain filters.
func (p *plan) admits(address string) bool {
	if len(p.IncludeDomains)+len(p.ExcludeDomains) == 0 {
		return true
	}
	u, err := weburl.Parse(address)
	if err != nil {
		return len(p.IncludeDomains) == 0
	}
	holds := func(domain string) bool { return weburl.InDomain(u.Hostname(), domain) }
	return (len(p.IncludeDomains) == 0 || slices.ContainsFunc(p.IncludeDomains, holds)) && !slices.ContainsFunc(p.ExcludeDomains, holds)
}

// maxSites is how many "site:" terms a query can carry before engines cut it short.
const maxSites = 8

// withSites tells the engines of include_domains, without which a small site
// would never reach the first pages. Only web engines know the operator.
func (p *plan) withSites(query string) string {
	specialised := func(category string) bool {
		return !slices.Contains([]string{"general", "news", "images", "videos"}, searxng.Tab(category))
	}
	fits := len(p.IncludeDomains) > 0 && len(p.IncludeDomains) <= maxSites
	if !fits || namesSite(query) || slices.ContainsFunc(p.Categories, specialised) {
		return query
	}
	return query + " site:" + strings.Join(p.IncludeDomains, " OR site:")
}

// namesSite is false for "-site:" and "website:".
func namesSite(query string) bool {
	return slices.ContainsFunc(strings.Fields(query), func(word string) bool { return strings.HasPrefix(strings.TrimLeft(word, "("), "site:") })
}
