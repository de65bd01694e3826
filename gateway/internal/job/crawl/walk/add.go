package walk

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/job/crawl/site"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

const (
	// maxSources bounds the sitemaps and feed pages of one site.
	maxSources = 1000
	// maxAddress is the longest address that is taken from a site.
	maxAddress = 2000
	// maxNames bounds the link texts kept for ranking, and maxPageNames those of one page.
	maxNames, maxPageNames = 100_000, 1000
	maxTitle               = 160
)

// lead is a mention of an address.
type lead struct {
	address, title, date, modified string
	trust                          trust
	// isSource is for what is known to be a sitemap or feed, and isPost for a feed's entry.
	isSource, isPost bool
	// isTwin is for an entry of llms.txt, which may be the Markdown form of a page.
	isTwin      bool
	listed, hub bool
}

// withoutPlace drops a fragment that is not a route.
func withoutPlace(address string) string {
	page, _ := weburl.CutAnchor(address)
	return page
}

// add notes a lead found at parent, and reports whether it is a page that parent's family had not given.
func (w *Walk) add(parent *node, from guard.Origin, l lead) (yields bool) {
	address := withoutPlace(l.address)
	if len(address) < len(l.address) {
		l.trust = min(l.trust, ofPart)
	}
	n, known := w.byText[address], len(w.nodes)
	if n == nil {
		if n = w.find(parent, from, address, l); n == nil {
			return false
		}
	}
	w.enrich(n, l)
	// A list is not spent because a feed or a neighbour named its pages first.
	via := kindsOf(parent.Kind)
	firstOfKind := via&^n.linkedBy != 0 && (w.Keeper != nil || !n.Listed)
	n.linkedBy |= via
	return n.Kind == site.Page && n.Outcome != Disallowed && (n.ID >= known || firstOfKind)
}

// find gives the address's node, which it makes if need be, or nil for one of no interest.
func (w *Walk) find(parent *node, from guard.Origin, address string, l lead) *node {
	if !strings.HasPrefix(address, "http") || len(address) > maxAddress || !l.isSource && w.scope.Excludes(address) {
		return nil
	}
	u, err := weburl.Parse(address)
	if err != nil {
		return nil
	}
	u = site.Clean(u)
	onSite := w.scope.OnSite(u)
	if onSite {
		w.scope.Respell(u)
	}
	if n := w.byKey[w.key(u)]; n != nil {
		return n
	}
	kind := w.kindOf(parent, u, l)
	if kind == site.Junk || len(w.nodes) >= w.MaxFound {
		return nil
	}
	var twins []*url.URL
	if l.isTwin {
		twins = htmlTwins(u)
	}
	for _, twin := range twins {
		if n := w.byKey[w.key(twin)]; n != nil {
			return n
		}
	}
	// A sitemap's pages come after those that the start, a feed or llms.txt recommends.
	n := Node{URL: u.String(), From: from, Kind: kind, Parent: parent.ID, Depth: parent.Depth + 1, Hub: kind != site.Source && w.isHub(u)}
	if l.isPost || l.isTwin {
		n.Depth = parent.Depth
	}
	if onSite && kind != site.Source && !w.robots.Allows(u) {
		n.Done, n.Outcome = true, Disallowed
	}
	added := w.insert(n, u)
	for _, twin := range twins {
		added.Former, w.byKey[w.key(twin)] = append(added.Former, twin.String()), added
	}
	w.touch(added)
	return added
}

// kindOf is Junk for whatever the walk does not read.
func (w *Walk) kindOf(parent *node, u *url.URL, l lead) site.Kind {
	// A link to a feed counts where one to a comment feed is unlikely.
	if l.isSource || site.IsSource(u) && w.scope.OnSite(u) && (parent.ID == 0 || parent.Kind == site.Source) {
		if w.count.sources >= maxSources {
			return site.Junk
		}
		return site.Source
	}
	if !w.scope.Holds(u) {
		return site.Junk
	}
	switch kind := w.scope.KindOf(u); {
	case kind == site.File && l.isTwin && path.Ext(u.Path) == ".txt":
		return site.Page
	case kind == site.Source && site.IsBareFeed(u):
		return site.Code
	case kind == site.Source, kind == site.File, kind == site.Junk:
		return site.Junk
	case l.isPost, l.isTwin:
		return site.Page
	case kind == site.Page && u.RawQuery != "" && parent.url.RawQuery != "" && u.Path == parent.url.Path && parent.ID > 0 && parent.Kind != site.Paged:
		return site.Variant
	default:
		return kind
	}
}

// htmlTwins are the addresses of which a .md address may be the Markdown form.
func htmlTwins(u *url.URL) (twins []*url.URL) {
	bare, ok := strings.CutSuffix(u.Path, ".md")
	if !ok {
		return nil
	}
	bare = strings.TrimSuffix(strings.TrimSuffix(bare, ".html"), "/index")
	for _, ending := range []string{"", "/", ".html", "/index.html"} {
		twins = append(twins, &url.URL{Scheme: u.Scheme, Host: u.Host, Path: bare + ending})
	}
	return twins
}

// isHub reports whether pages lie under a new address, and marks the one that it lies under.
func (w *Walk) isHub(u *url.URL) bool {
	place := site.Place(u)
	if above := path.Dir(place); w.Keeper == nil && !w.parents[above] {
		w.parents[above] = true
		if n := w.byKey[above]; n != nil {
			w.change(n, func() { n.Hub = true })
		}
	}
	return w.parents[place] && u.RawQuery == "" || hubName.MatchString(path.Base(place))
}

// name makes a lead's text the node's title, if it is the best so far, or one of its other names.
func (w *Walk) name(n *node, l lead) {
	extends := l.trust == ofLink && n.TitleTrust == ofLink && len(l.title) > len(n.Title) && strings.HasPrefix(l.title, n.Title)
	isBest := l.trust > n.TitleTrust || extends
	if !isBest && (w.Keeper != nil || l.title == n.Title || slices.Contains(n.Names, l.title)) {
		return // as for most links, before the costlier checks
	}
	name := untrusted.Clip(untrusted.Line(l.title), maxTitle)
	if !isTelling(name) {
		return
	}
	if isBest {
		w.change(n, func() { n.Title, n.TitleTrust, name = name, l.trust, n.Title })
	}
	if w.Keeper == nil && name != "" && w.count.names < maxNames && len(n.Names) < maxPageNames {
		n.Names = append(n.Names, name)
		w.count.names++
	}
}

func (w *Walk) enrich(n *node, l lead) {
	w.name(n, l)
	if l.date != "" && l.date != n.Date || l.modified != "" && l.modified != n.Modified || l.listed && !n.Listed || l.hub && !n.Hub {
		w.change(n, func() {
			n.Date, n.Modified = cmp.Or(l.date, n.Date), cmp.Or(l.modified, n.Modified)
			n.Listed, n.Hub = n.Listed || l.listed, n.Hub || l.hub
		})
	}
	if l.isPost && n.Kind.IsDoubtful() {
		w.change(n, func() { n.Kind = site.Page })
	}
}
