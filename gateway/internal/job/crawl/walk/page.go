package walk

import (
	"context"
	"errors"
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
	validators reader.Validators
	// isHTML is for a source that gave a page, as every address of many sites does.
	isHTML bool
	// page is nil for a source.
	page  *reader.Page
	final *url.URL
	// identity is set for every page, and fingerprint for a doubtful one with text of its own.
	identity, fingerprint string
}

// moved is a redirect that was not followed.
type moved struct{ to *url.URL }

func (*moved) Error() string { return "redirected" }

// notAPage is a file that a link did not announce as one.
type notAPage struct{ reader.Validators }

func (*notAPage) Error() string { return "not a page" }

// refuseFile saves converting what only an archive's assets have a use for.
func refuseFile(resp *download.Response, err error) (*download.Response, error) {
	if err != nil || resp.Status != http.StatusOK || media.Detect(resp.Body, resp.Header.Get("Content-Type"), resp.FileName()).IsText() {
		return resp, err
	}
	resp.Close()
	return nil, &notAPage{resp.Validators()}
}

func (w *Walk) readPage(ctx context.Context, n Node, u *url.URL, render reader.Render) finding {
	if n.Outcome == Kept && n.unchanged() {
		return finding{err: reader.ErrNotModified}
	}
	if _, err := w.Session.Admit(u, n.From); err != nil { // the cache would not ask
		return finding{err: err}
	}
	get := func(ctx context.Context, req download.Request) (*download.Response, error) {
		if n.ID == 0 { // the start may lead anywhere, and be anything
			return w.Session.Get(ctx, req)
		}
		req.Follow = func(target *url.URL) error { return w.mayFollow(n.ID, target) }
		return refuseFile(w.Session.Get(ctx, req))
	}
	page, _, err := w.Reader.Read(ctx, reader.Source{
		URL: w.Session.Signed(u), From: n.From, Render: render, Fresh: n.Outcome != "",
		Crawl: &reader.Crawl{Validators: n.Validators, Get: get},
	})
	if file, ok := errors.AsType[*notAPage](err); ok {
		return finding{err: err, validators: file.Validators}
	} else if err != nil {
		return finding{err: err}
	}
	final, err := url.Parse(page.URL)
	if err != nil {
		return finding{err: err}
	}
	if final = site.Clean(final); final.Fragment == "" && final.Path == u.Path {
		final.Fragment, final.RawFragment = u.Fragment, u.RawFragment
	}
	found := finding{page: page, final: final, from: page.Origin, validators: page.Validators, identity: identity(final, page)}
	// Only a quick walk and a doubtful page care, and judging takes time.
	list := (w.Keeper == nil || n.Kind.IsDoubtful()) && isList(page.Markdown)
	if n.Kind.IsDoubtful() && !list {
		found.fingerprint = fingerprint(final, page.Markdown)
	}
	found.leads = pageLeads(page, final, list, n.ID == 0 || n.Hub && n.Depth <= 1)
	return found
}

// mayFollow stops a redirect that leaves the scope, or ends at a page that has its own turn.
func (w *Walk) mayFollow(id int, target *url.URL) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if target = site.Clean(target); !w.scope.Holds(target) {
		return &moved{target}
	}
	if other := w.byKey[w.key(target)]; other != nil && other.ID < id && other.Kind == site.Page && other.IsPage() {
		return &moved{target}
	}
	return nil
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
