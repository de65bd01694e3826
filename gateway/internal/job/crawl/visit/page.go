package visit

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// maxPageFeeds bounds the feeds taken from one page; some advertise one for each tag.
const maxPageFeeds = 4

// PageRequest says how to read a page.
type PageRequest struct {
	Target
	Render reader.Render
	// MayFollow is asked about the clean target of each redirect and meta refresh.
	MayFollow func(*url.URL) bool
	// AnyType converts a file too, as for the address that the caller gave.
	AnyType bool
	// WithFeeds counts the feeds that the page advertises among its leads.
	WithFeeds bool
}

// Page follows an address to its page.
func (v *Visitor) Page(ctx context.Context, req PageRequest) (*Finding, error) {
	next := download.Request{URL: req.URL, From: req.From, Header: req.Validators.Conditional(), Follow: req.follow}
	freshness := download.Unrestricted
	for range reader.MaxRefreshes + 1 {
		next.Header.Set("Accept", reader.AcceptHTML)
		resp, err := v.Session.Get(ctx, next)
		if err != nil {
			return failedOrInterrupted(ctx, err)
		}
		freshness = freshness.And(resp.Freshness)
		if resp.Status == http.StatusAccepted || resp.Status == http.StatusPartialContent { // not yet, or not all, of the page
			freshness.Lifetime = 0
		}
		at, origin := resp.URL, resp.Origin
		found, refresh, err := v.convert(ctx, req, resp)
		if err != nil {
			return nil, err
		}
		if refresh == nil {
			found.Freshness = found.Freshness.And(freshness)
			return found, nil
		}
		next.URL, next.After, next.From, next.Header = refresh, at, origin, http.Header{}
	}
	return Failed(reader.ErrRefreshLoop), nil
}

func (req PageRequest) follow(target *url.URL) (*url.URL, error) {
	if req.MayFollow(site.Clean(target)) {
		return target, nil
	}
	return nil, nil
}

// convert closes an answer, and gives either its finding or the meta refresh to follow.
func (v *Visitor) convert(ctx context.Context, req PageRequest, resp *download.Response) (_ *Finding, refresh *url.URL, _ error) {
	if found := withoutPage(req, resp); found != nil {
		resp.Close()
		return found, nil, nil
	}
	converted, err := v.Converter.ConvertPage(ctx, resp, v.Session.Signed(req.URL), req.Render)
	if err != nil {
		found, err := failedOrInterrupted(ctx, err)
		return found, nil, err
	}
	if converted.Refresh == nil {
		return v.pageFinding(ctx, req, converted), nil, nil
	}
	converted.Release()
	if !req.MayFollow(site.Clean(converted.Refresh)) {
		return redirectTo(converted.Refresh), nil, nil
	}
	return nil, converted.Refresh, nil
}

// withoutPage gives the finding for an answer that has nothing to convert, or nil.
func withoutPage(req PageRequest, resp *download.Response) *Finding {
	switch target := resp.Redirect(); {
	case target != nil:
		return redirectTo(target)
	case resp.Status == http.StatusNotModified:
		return req.notModified()
	case !req.AnyType && resp.Status == http.StatusOK && !resp.Type().IsText():
		found := Of(File)
		found.Validators = resp.Validators()
		return found
	}
	return nil
}

func redirectTo(target *url.URL) *Finding {
	found := Of(Redirect)
	found.URL = site.Clean(target)
	return found
}

func (v *Visitor) pageFinding(ctx context.Context, req PageRequest, converted *reader.Converted) *Finding {
	page := converted.Page
	final, err := url.Parse(page.URL)
	if err != nil {
		converted.Release()
		return Failed(fmt.Errorf("reading the page's final address: %w", err))
	}
	if page.ContentType == media.Markdown {
		if err := checkRoom(ctx, linksWeight(page.Markdown)); err != nil {
			converted.Release()
			return Failed(err)
		}
	}
	final = site.Clean(final)
	if final.Fragment == "" && final.Path == req.URL.Path { // a route is not sent, so no answer has it
		final.Fragment, final.RawFragment = req.URL.Fragment, req.URL.RawFragment
	}
	v.dropLogin(page)
	return &Finding{
		Result: Page, URL: final, Page: page, Leads: pageLeads(page, final, req.WithFeeds),
		Origin: page.Origin, Validators: page.Validators, Freshness: converted.Freshness, release: converted.Release,
	}
}

// dropLogin covers a site, or a script of its page, that spells out the login that it was asked with.
func (v *Visitor) dropLogin(page *reader.Page) {
	clean := v.Session.WithoutLogin
	page.Title, page.Markdown = clean(page.Title), clean(page.Markdown)
	for i, link := range page.Links {
		page.Links[i].URL, page.Links[i].Text = clean(link.URL), clean(link.Text)
	}
}

// pageLeads marks every link that would continue a list. Whether the page is one is for the caller to judge.
func pageLeads(page *reader.Page, base *url.URL, withFeeds bool) Leads {
	return func(ctx context.Context, take func(frontier.Lead) error) error {
		feeds := 0
		for _, link := range page.Links {
			lead := frontier.Lead{Address: link.URL, IsSource: link.Kind == content.LinkFeed}
			if lead.IsSource {
				feeds++
				if !withFeeds || feeds > maxPageFeeds {
					continue
				}
			} else {
				lead.Title, lead.Trust, lead.ContinuesList = link.Text, frontier.OfLink, continuesList(link)
			}
			if err := take(lead); err != nil {
				return err
			}
		}
		if page.ContentType != media.Markdown {
			return nil
		}
		work, err := AdmitLinks(ctx, page.Markdown)
		if err != nil {
			return err
		}
		defer work.Release()
		return takeLinks(page.Markdown, base, frontier.Lead{Trust: frontier.OfLink}, take)
	}
}

func continuesList(link content.Link) bool {
	page, _ := weburl.CutAnchor(link.URL)
	return page == link.URL && (link.Kind == content.LinkNext || frontier.OffersMore(link.Text))
}
