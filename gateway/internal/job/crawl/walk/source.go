package walk

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"porthole/internal/job/crawl/sitemap"
	"porthole/internal/reader/document/feed"
	"porthole/internal/text/markdown"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
)

// guesses are the places where a site's sources are, or usually are.
func (w *Walk) guesses(hasFeed bool) (leads []lead) {
	addresses := []string{w.scope.String() + "llms.txt", w.scope.Whole().String() + "llms.txt"}
	if len(w.robots.Sitemaps) == 0 {
		addresses = append(addresses, w.scope.Whole().String()+"sitemap.xml")
	}
	if w.scope != w.scope.Whole() {
		addresses = append(addresses, w.scope.String()+"sitemap.xml")
	}
	if !hasFeed && w.robots.Delay == 0 { // under a Crawl-delay, each miss is dear
		for _, name := range []string{"feed", "feed.xml", "rss.xml", "atom.xml", "index.xml"} {
			addresses = append(addresses, w.scope.String()+name)
		}
	}
	for _, address := range addresses {
		leads = append(leads, lead{address: address, isSource: true})
	}
	return leads
}

func (w *Walk) announced() (leads []lead) {
	root, _ := url.Parse(w.scope.Whole().String()) // it was made from an address
	for _, address := range w.robots.Sitemaps {
		leads = append(leads, lead{address: absolute(root, address), isSource: true})
	}
	return leads
}

func absolute(base *url.URL, reference string) string {
	if strings.HasPrefix(reference, "https://") || strings.HasPrefix(reference, "http://") {
		return reference
	}
	u, err := base.Parse(reference)
	if err != nil {
		return ""
	}
	return u.String()
}

func (w *Walk) readSource(ctx context.Context, n Node, u *url.URL) finding {
	resp, err := w.Session.Get(ctx, download.Request{URL: u, From: n.From, Header: n.Conditional(), MaxBytes: sitemap.MaxBytes})
	if err != nil {
		return finding{err: err}
	}
	defer resp.Close()
	if resp.Status == http.StatusNotModified {
		return finding{unchanged: true}
	}
	if err := resp.Err(); err != nil {
		return finding{err: err}
	}
	found := finding{from: resp.Origin, validators: resp.Validators()}
	base := *resp.URL
	base.User = nil
	switch kind := media.Detect(resp.Body, resp.Header.Get("Content-Type"), resp.FileName()); {
	case kind.IsHTML():
		found.isHTML = true
	case kind.IsFeed():
		found.leads = feedLeads(resp.Body, &base)
	case strings.HasSuffix(u.Path, "/llms.txt"):
		text, _ := kind.Text(resp.Body) // what cannot be decoded has no links
		for _, link := range markdown.Links(string(text)) {
			found.leads = append(found.leads, lead{address: absolute(&base, link.URL), title: link.Text, trust: ofList, isTwin: true})
		}
	default:
		found.leads = w.sitemapLeads(resp.Body, &base)
	}
	return found
}

func feedLeads(body []byte, base *url.URL) (leads []lead) {
	parsed, err := feed.Parse(body, base)
	if err != nil {
		return nil
	}
	for _, entry := range parsed.Entries {
		leads = append(leads, lead{address: entry.URL, title: entry.Title, date: entry.Date, trust: ofList, isPost: true})
	}
	return append(leads, lead{address: parsed.Next, isSource: true, hub: true})
}

func (w *Walk) sitemapLeads(body []byte, base *url.URL) (leads []lead) {
	for entry := range sitemap.Entries(body) {
		l := lead{address: absolute(base, entry.URL), title: entry.Title, trust: ofList, isSource: entry.IsIndex, listed: !entry.IsIndex}
		if day, err := time.Parse(time.DateOnly, entry.Modified[:min(len(entry.Modified), len(time.DateOnly))]); err == nil {
			l.modified = day.Format(time.DateOnly)
		}
		leads = append(leads, l)
	}
	// Of a large site's many sitemaps, those named after the scope are read first.
	folder, _, _ := strings.Cut(strings.TrimPrefix(w.scope.String(), w.scope.Whole().String()), "/")
	rank := func(l lead) int {
		if l.isSource && !strings.Contains(l.address, folder) {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return rank(a) - rank(b) })
	return leads
}
