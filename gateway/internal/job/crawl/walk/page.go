package walk

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"porthole/internal/job/crawl/site"
	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/text/markdown"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/media"
)

// maxPageFeeds bounds the feeds taken from one page; some advertise one for each tag.
const maxPageFeeds = 4

// finding is what reading an address gave.
type finding struct {
	err        error
	leads      []lead
	from       guard.Origin
	validators download.Validators
	// unchanged means that the earlier copy is current, and isFile that a link did not announce a file as one.
	unchanged, isFile bool
	// movedTo is the target of a redirect that was not followed.
	movedTo *url.URL
	// converted holds the page's memory.
	converted *reader.Converted
	// isHTML is for a source that gave a page, as every address of many sites does.
	isHTML bool
	// page is nil for a source.
	page  *reader.Page
	final *url.URL
	// identity is set for every page, and fingerprint for a doubtful one with text of its own.
	identity, fingerprint string
}

// download follows an address's redirects and meta refreshes to its page.
func (w *Walk) download(ctx context.Context, n Node, u *url.URL, render reader.Render) finding {
	req := download.Request{URL: u, From: n.From, Header: n.Conditional()}
	req.Header.Set("Accept", reader.AcceptHTML)
	req.Follow = func(target *url.URL) (*url.URL, error) {
		if w.mayFollow(n.ID, target) {
			return target, nil
		}
		return nil, nil
	}
	for range reader.MaxRefreshes + 1 {
		resp, err := w.Session.Get(ctx, req)
		if err != nil {
			return finding{err: err}
		}
		if found, ok := withoutPage(n, resp); ok {
			resp.Close()
			return found
		}
		converted, err := w.Converter.ConvertPage(ctx, resp, w.Session.Signed(u), render)
		if err != nil || converted.Refresh == nil {
			return finding{converted: converted, err: err}
		}
		converted.Release()
		if !w.mayFollow(n.ID, converted.Refresh) {
			return finding{movedTo: site.Clean(converted.Refresh)}
		}
		req.URL, req.After, req.From = converted.Refresh, resp.URL, resp.Origin
		req.Header = http.Header{"Accept": {reader.AcceptHTML}}
	}
	return finding{err: reader.ErrRefreshLoop}
}

// withoutPage gives the finding for an answer that has nothing to convert. The start may be a file of any type.
func withoutPage(n Node, resp *download.Response) (_ finding, ok bool) {
	switch target := resp.Redirect(); {
	case target != nil:
		return finding{movedTo: site.Clean(target)}, true
	case resp.Status == http.StatusNotModified:
		return finding{unchanged: true}, true
	case n.ID > 0 && resp.Status == http.StatusOK && !resp.Type().IsText():
		return finding{isFile: true, validators: resp.Validators()}, true
	}
	return finding{}, false
}

func (w *Walk) readPage(ctx context.Context, n Node, u *url.URL, render reader.Render) finding {
	if n.Outcome == Kept && n.unchanged() {
		return finding{unchanged: true}
	}
	got := w.download(ctx, n, u, render)
	if got.converted == nil {
		return got
	}
	page := got.converted.Page
	final, err := url.Parse(page.URL)
	if err != nil {
		got.converted.Release()
		return finding{err: err}
	}
	if final = site.Clean(final); final.Fragment == "" && final.Path == u.Path {
		final.Fragment, final.RawFragment = u.Fragment, u.RawFragment
	}
	found := finding{converted: got.converted, page: page, final: final, from: page.Origin, validators: page.Validators, identity: identity(final, page)}
	// Only a quick walk and a doubtful page care, and judging takes time.
	list := (w.Keeper == nil || n.Kind.IsDoubtful()) && isList(page.Markdown)
	if n.Kind.IsDoubtful() && !list {
		found.fingerprint = fingerprint(final, page.Markdown)
	}
	found.leads = pageLeads(page, final, list, n.ID == 0 || n.Hub && n.Depth <= 1)
	return found
}

// mayFollow stops a redirect that leaves the scope, or ends at a page that has its own turn.
// The start may lead anywhere.
func (w *Walk) mayFollow(id int, target *url.URL) bool {
	if id == 0 {
		return true
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	target = site.Clean(target)
	other := w.byKey[w.key(target)]
	hasOwnTurn := other != nil && other.ID < id && other.Kind == site.Page && other.IsPage()
	return w.scope.Holds(target) && !hasOwnTurn
}

func pageLeads(page *reader.Page, base *url.URL, isList, withFeeds bool) []lead {
	leads := make([]lead, 0, len(page.Links))
	feeds := 0
	for _, link := range page.Links {
		if link.Kind != content.LinkFeed {
			hub := isList && withoutPlace(link.URL) == link.URL && (link.Kind == content.LinkNext || isOnward(link.Text))
			leads = append(leads, lead{address: link.URL, title: link.Text, trust: ofLink, hub: hub})
		} else if feeds++; withFeeds && feeds <= maxPageFeeds {
			leads = append(leads, lead{address: link.URL, isSource: true})
		}
	}
	if page.ContentType == media.Markdown {
		for _, link := range markdown.Links(page.Markdown) {
			leads = append(leads, lead{address: absolute(base, link.URL), title: link.Text, trust: ofLink})
		}
	}
	return leads
}

// leadsNowhere reports whether a page has scripts and no link to another page in the scope.
func (w *Walk) leadsNowhere(found finding) bool {
	return found.page != nil && found.page.HasScripts && found.page.Extractor != "browser" && !slices.ContainsFunc(found.leads, func(l lead) bool {
		u, err := url.Parse(l.address)
		return err == nil && w.scope.Holds(u) && site.LooseKey(site.Clean(u)) != site.LooseKey(found.final)
	})
}
