package crawl

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/library/archive"
	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/text/markdown"
	"porthole/internal/web/guard"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// maxPageAssets bounds the images and documents taken from one page.
const maxPageAssets = 1000

// errLinksTooLarge is recorded for a page that is saved all the same.
var errLinksTooLarge = fault.New(fault.TooLarge, "The page is saved, but its images and documents may be missing, or linked at their web addresses: "+
	"the gateway has too little memory for its links. The operator can raise PORTHOLE_MEMORY.")

// pageSaver puts what a walk finds into an archive.
type pageSaver struct{ out *archive.Writer }

// save is a walk.Save.
func (s pageSaver) save(ctx context.Context, r frontier.Record, page *reader.Page) error {
	e := s.out.Page(r.URL)
	e.Order, e.SameAs, e.Error, e.Skipped = r.ID, r.SameAs, r.Error, ""
	if r.Outcome != frontier.Kept && r.Outcome != frontier.Failed {
		e.Skipped = string(r.Outcome)
	}
	if r.Outcome != frontier.Kept || page == nil {
		return s.out.NotePage(e)
	}
	if page.Thin && !e.Thin && s.out.Has(e) {
		e.Error = fault.New(fault.NoText, "Scripts draw this page and no browser read it, so the earlier copy is kept. Archive again once the browser works.")
		return s.out.NotePage(e)
	}
	text, links, err := withLinks(ctx, page)
	switch {
	case fault.Is(err, fault.TooLarge):
		e.Error = errLinksTooLarge
	case err != nil:
		return err
	}
	e.Title, e.Date, e.Type = weburl.StripLogins(cmp.Or(page.Title, r.Title)), r.Day(), page.ContentType
	e.Links, e.Private, e.Thin = assetsOf(links, page.Links), page.Origin == guard.Direct, page.Thin
	return s.out.SavePage(e, text)
}

// withLinks gives a page's text, whose links have whole addresses and no logins, and those links if page.Links may lack an asset.
func withLinks(ctx context.Context, page *reader.Page) (text string, _ []markdown.Link, _ error) {
	text = page.Markdown
	mayChange := page.ContentType == media.Markdown || hasLogin(text)
	if !mayChange && len(page.Links) > 0 && !strings.Contains(text, "![") {
		return text, nil, nil
	}
	work, err := visit.AdmitLinks(ctx, text)
	if err != nil {
		return text, nil, err
	}
	defer work.Release()
	if base, err := url.Parse(page.URL); err == nil && mayChange {
		text = markdown.Relink(text, func(link markdown.Link) string {
			if target, err := weburl.Resolve(base, link.URL); err == nil && !strings.HasPrefix(link.URL, "#") {
				return weburl.Public(target)
			}
			return ""
		})
	}
	return text, markdown.Links(text), nil
}

func hasLogin(text string) bool {
	return strings.Contains(text, "@") && weburl.StripLogins(text) != text
}

// assetsOf lists the images in a page's text, and the files that any part of the page links to.
func assetsOf(inText []markdown.Link, inPage []content.Link) (addresses []string) {
	add := func(link string) {
		address, _, _ := strings.Cut(weburl.StripLogins(link), "#")
		if strings.HasPrefix(address, "http") && len(addresses) < maxPageAssets && !slices.Contains(addresses, address) {
			addresses = append(addresses, strings.Clone(address)) // or it would keep the page's text in memory
		}
	}
	for _, link := range inText {
		if link.IsImage || site.NamesFile(link.URL) {
			add(link.URL)
		}
	}
	for _, link := range inPage {
		if site.NamesFile(link.URL) {
			add(link.URL)
		}
	}
	return addresses
}
