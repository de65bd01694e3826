package frontier

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"

	"porthole/internal/job/crawl/site"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

const (
	// maxSources bounds the sitemaps and feed pages of one site.
	maxSources = 1000
	// maxAddress is the longest address that is taken from a site.
	maxAddress = 2000
)

// listName is the last part of an address that is likely to list pages.
var listName = regexp.MustCompile(`(?i)^(archives?|blog|posts|articles|news|all|toc|contents|site-?map|\w*index[\w-]*)(\.\w+)?$`)

// Mention is what became of a lead.
type Mention struct {
	// Node is nil for an address of no interest.
	Node  *Node
	IsNew bool
	// IsNewToList means that no list of the parent's kind had given the address.
	// A list is not exhausted because a feed or a neighbour named its pages first.
	IsNewToList bool
	// OtherName is the lead's text if that did not become the title, and else the title that it replaced.
	OtherName string
}

// Add takes in a lead that was found at parent. From is what the lead's address counts as.
func (f *Frontier) Add(parent *Node, from guard.Origin, l Lead) Mention {
	address, _ := weburl.CutAnchor(l.Address)
	if len(address) < len(l.Address) {
		l.Trust = min(l.Trust, OfPart)
	}
	n, known := f.byText[address], len(f.nodes)
	if n == nil {
		n = f.findOrInsert(parent, from, address, l)
	}
	if n == nil {
		return Mention{}
	}
	otherName := f.retitle(n, l)
	f.describe(n, l)
	via := listKindOf(parent.Kind)
	isNewToList := via&^n.linkedBy != 0
	n.linkedBy |= via
	return Mention{Node: n, IsNew: n.ID >= known, IsNewToList: isNewToList, OtherName: otherName}
}

// findOrInsert gives nil for an address of no interest.
func (f *Frontier) findOrInsert(parent *Node, from guard.Origin, address string, l Lead) *Node {
	u := f.parse(address, l.IsSource)
	if u == nil {
		return nil
	}
	if n := f.Find(u); n != nil {
		return n
	}
	kind := f.kindOf(parent, u, l)
	if kind == site.Ignored {
		return nil
	}
	if f.IsFull() {
		f.noteLeftOut()
		return nil
	}
	r := Record{URL: u.String(), From: from, Kind: kind, Parent: parent.ID, Depth: parent.Depth + 1}
	var forms []*url.URL
	if l.InLLMsText {
		forms = htmlForms(u)
	}
	for _, form := range forms {
		if n := f.Find(form); n != nil {
			return n
		}
		r.Former = append(r.Former, form.String())
	}
	if l.IsPost || l.InLLMsText { // a sitemap's pages come after those that a feed or llms.txt recommends
		r.Depth = parent.Depth
	}
	if kind != site.Source {
		r.IsList = listName.MatchString(path.Base(site.Place(u)))
		if !f.Robots.Allows(u) {
			r.Done, r.Outcome = true, Disallowed
		}
	}
	n := f.insert(r, u)
	for _, form := range forms {
		f.index(form, n)
	}
	f.markChanged(n)
	return n
}

// parse gives an address in the crawl's spelling, or nil for one that is not worth parsing. Only a source may lie on another host.
func (f *Frontier) parse(address string, isSource bool) *url.URL {
	if !strings.HasPrefix(address, "http") || len(address) > maxAddress {
		return nil
	}
	if !isSource && f.Scope.Excludes(address) {
		return nil
	}
	u, err := weburl.Parse(address)
	if err != nil {
		return nil
	}
	u = site.Clean(u)
	if f.Scope.OnSite(u) {
		f.Scope.Respell(u)
	}
	return u
}

func (f *Frontier) kindOf(parent *Node, u *url.URL, l Lead) site.Kind {
	// A link to a feed counts where one to a comment feed is unlikely.
	mayNameSources := parent.IsStart() || parent.Kind == site.Source
	if l.IsSource || mayNameSources && site.IsSource(u) && f.Scope.OnSite(u) {
		if f.count.Sources >= maxSources {
			return site.Ignored
		}
		return site.Source
	}
	if !f.Scope.Holds(u) {
		return site.Ignored
	}
	switch kind := f.Scope.KindOf(u); {
	case kind == site.File && l.InLLMsText && path.Ext(u.Path) == ".txt":
		return site.Page
	case kind == site.Source && site.IsBareFeed(u):
		return site.Code
	case kind == site.Source, kind == site.File, kind == site.Ignored:
		return site.Ignored
	case l.IsPost, l.InLLMsText:
		return site.Page
	case kind == site.Page && variesQueryOf(parent, u):
		return site.Variant
	default:
		return kind
	}
}

// variesQueryOf reports whether u is the parent's path with another query. Those that the start or a paged list gives are pages.
func variesQueryOf(parent *Node, u *url.URL) bool {
	if parent.IsStart() || parent.Kind == site.Paged {
		return false
	}
	return u.Path == parent.Address.Path && u.RawQuery != "" && parent.Address.RawQuery != ""
}

// htmlForms are the addresses of which a .md address may be the Markdown form.
func htmlForms(u *url.URL) (forms []*url.URL) {
	bare, ok := strings.CutSuffix(u.Path, ".md")
	if !ok {
		return nil
	}
	bare = strings.TrimSuffix(strings.TrimSuffix(bare, ".html"), "/index")
	for _, ending := range []string{"", "/", ".html", "/index.html"} {
		forms = append(forms, &url.URL{Scheme: u.Scheme, Host: u.Host, Path: bare + ending})
	}
	return forms
}

// retitle makes a lead's text the node's title if it is the best so far, and returns the one that lost.
func (f *Frontier) retitle(n *Node, l Lead) (other string) {
	bothOfLinks := l.Trust == OfLink && n.TitleTrust == OfLink
	extends := bothOfLinks && len(l.Title) > len(n.Title) && strings.HasPrefix(l.Title, n.Title)
	if l.Trust <= n.TitleTrust && !extends {
		return l.Title
	}
	name := AsName(l.Title)
	if name == "" {
		return ""
	}
	other = n.Title
	f.Change(n, func() { n.Title, n.TitleTrust = name, l.Trust })
	return other
}

// describe adds what else a lead knows of the node.
func (f *Frontier) describe(n *Node, l Lead) {
	date, modified := cmp.Or(l.Date, n.Date), cmp.Or(l.Modified, n.Modified)
	if date != n.Date || modified != n.Modified {
		f.Change(n, func() { n.Date, n.Modified = date, modified })
	}
	if l.InSitemap && !n.Listed {
		f.Change(n, func() { n.Listed = true })
	}
	if l.ContinuesList && !n.IsList {
		f.Change(n, func() { n.IsList = true })
	}
	if l.IsPost && n.Kind.IsDoubtful() {
		f.Change(n, func() { n.Kind = site.Page })
	}
}

// listKinds is a set of the kinds that are read for as long as they give what their own kind has not.
type listKinds uint8

func listKindOf(kind site.Kind) listKinds {
	switch kind {
	case site.Paged:
		return 1
	case site.Dated:
		return 2
	case site.Source:
		return 4
	}
	return 0
}
