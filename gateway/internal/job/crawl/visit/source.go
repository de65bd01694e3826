package visit

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"porthole/internal/base/budget"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/sitemap"
	"porthole/internal/reader/document/feed"
	"porthole/internal/text/date"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// Source reads a sitemap, a feed or llms.txt, wherever it redirects to. Of an index's sitemaps, those named after the scope come first.
func (v *Visitor) Source(ctx context.Context, target Target, scope site.Scope) (*Finding, error) {
	resp, err := v.Session.Get(ctx, download.Request{URL: target.URL, From: target.From, Header: target.Validators.Conditional(), MaxBytes: sitemap.MaxBytes})
	if err != nil {
		return failedOrInterrupted(ctx, err)
	}
	found := v.sourceFinding(ctx, target, resp, scope)
	if found.Result == Source {
		found.release = resp.Close
	} else {
		resp.Close()
	}
	return found, nil
}

func (v *Visitor) sourceFinding(ctx context.Context, target Target, resp *download.Response, scope site.Scope) *Finding {
	if resp.Status == http.StatusNotModified {
		return target.notModified()
	}
	if err := resp.Err(); err != nil {
		return Failed(err)
	}
	found := Of(NotASource)
	found.Origin, found.Validators = resp.Origin, resp.Validators()
	var (
		base   = weburl.WithoutLogin(resp.URL)
		leads  Leads
		weight int64
	)
	switch kind := resp.Type(); {
	case kind.IsHTML():
		return found
	case kind.IsFeed():
		leads, weight = feedLeads(resp.Body, base), feedWeight(resp.Body)
	case strings.HasSuffix(target.URL.Path, "/llms.txt"):
		leads, weight = llmsLeads(resp.Body, kind, base), llmsWeight(resp.Body)
	default:
		leads, weight = sitemapLeads(resp.Body, base, scope.FirstFolder()), sitemap.Weight(resp.Body)
	}
	if err := checkRoom(ctx, weight); err != nil {
		return Failed(err)
	}
	found.Result, found.Freshness = Source, resp.Freshness
	found.Leads = func(ctx context.Context, take func(frontier.Lead) error) error {
		work, err := budget.Work(ctx, weight)
		if err != nil {
			return err
		}
		defer work.Release()
		return leads(ctx, func(l frontier.Lead) error {
			l.Title = v.Session.WithoutLogin(l.Title)
			return take(l)
		})
	}
	return found
}

func feedLeads(body []byte, base *url.URL) Leads {
	return func(_ context.Context, take func(frontier.Lead) error) error {
		parsed, err := feed.Parse(body, base)
		if err != nil {
			return nil // a damaged feed names no pages
		}
		for _, entry := range parsed.Entries {
			if err := take(frontier.Lead{Address: entry.URL, Title: entry.Title, Date: entry.Date, Trust: frontier.OfList, IsPost: true}); err != nil {
				return err
			}
		}
		return take(frontier.Lead{Address: parsed.Next, IsSource: true, ContinuesList: true})
	}
}

func llmsLeads(body []byte, kind media.Type, base *url.URL) Leads {
	return func(_ context.Context, take func(frontier.Lead) error) error {
		text, _ := kind.Text(body) // what cannot be decoded has no links
		return takeLinks(string(text), base, frontier.Lead{Trust: frontier.OfList, InLLMsText: true}, take)
	}
}

// sitemapLeads reads an index twice, the second time for the sitemaps that are not named after folder.
func sitemapLeads(body []byte, base *url.URL, folder string) Leads {
	return func(_ context.Context, take func(frontier.Lead) error) error {
		for _, wantsLate := range []bool{false, true} {
			hasLate := false
			for entry := range sitemap.Entries(body) {
				lead := sitemapLead(entry, base)
				isLate := lead.IsSource && !strings.Contains(lead.Address, folder)
				hasLate = hasLate || isLate
				if isLate != wantsLate {
					continue
				}
				if err := take(lead); err != nil {
					return err
				}
			}
			if !hasLate {
				break
			}
		}
		return nil
	}
}

func sitemapLead(entry sitemap.Entry, base *url.URL) frontier.Lead {
	return frontier.Lead{
		Address: Absolute(base, entry.URL), Title: entry.Title, Trust: frontier.OfList, Modified: date.Day(entry.Modified),
		IsSource: entry.IsIndex, InSitemap: !entry.IsIndex,
	}
}
