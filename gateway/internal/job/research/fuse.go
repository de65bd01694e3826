package research

import (
	"cmp"
	"net"
	"net/url"
	"slices"

	"golang.org/x/net/publicsuffix"

	"porthole/internal/job/search"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// fuse merges the lists by reciprocal rank, best first.
func fuse(lists []list, k int) []*lead {
	var leads []*lead
	byKey := map[string]*lead{}
	for _, l := range lists {
		counted := map[*lead]bool{}
		for rank, result := range l.Results {
			u, err := weburl.Parse(result.URL)
			if err != nil {
				continue // a magnet link, or a database's row
			}
			key := search.URLKey(weburl.WithoutAnchor(u).String())
			found := byKey[key]
			if found == nil {
				found = &lead{result: result, url: u, site: siteOf(u)}
				// The operator's own SearXNG may lead to the private sites that the
				// operator allows. A third party may not.
				if l.Provider == "" && !l.hosted {
					found.from = guard.Direct
				}
				byKey[key], leads = found, append(leads, found)
			}
			if !counted[found] {
				found.score, counted[found] = found.score+1/float64(k+rank+1), true
			}
			found.tops = found.tops || len(counted) == 1
			found.result.Snippet = cmp.Or(found.result.Snippet, result.Snippet)
			found.result.Published = cmp.Or(found.result.Published, result.Published)
		}
	}
	slices.SortStableFunc(leads, func(a, b *lead) int { return cmp.Compare(b.score, a.score) })
	return leads
}

// promoteTops gives the top result of each list one of the places, but for the first.
// Fusion favours what many lists have, however low, so the queries of a
// comparison would otherwise lose the one page that each was written to find.
func promoteTops(leads []*lead, places int) []*lead {
	free := places - 1
	for i := places; i < len(leads); i++ {
		for free > 0 && leads[free].tops {
			free--
		}
		if top := leads[i]; top.tops && free > 0 {
			displaced := leads[free]
			copy(leads[places+1:i+1], leads[places:i])
			copy(leads[free:], leads[free+1:places])
			leads[places-1], leads[places] = top, displaced
		}
	}
	return leads
}

// siteOf is the registered domain, so that a site's subdomains count as one.
func siteOf(u *url.URL) string {
	if site, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname()); err == nil && net.ParseIP(u.Hostname()) == nil {
		return site
	}
	return u.Host
}

// spread keeps a site from taking every one of the places: what it has beyond
// all but one of them moves behind the first lead from elsewhere.
func spread(leads []*lead, places int) []*lead {
	other := slices.IndexFunc(leads, func(l *lead) bool { return l.site != leads[0].site })
	if places < 2 || other < places {
		return leads
	}
	return slices.Concat(leads[:places-1], leads[other:other+1], leads[places-1:other], leads[other+1:])
}
