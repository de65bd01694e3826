package reader

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document"
	"porthole/internal/reader/render"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// rendered has the browser draw the page at which the download ended.
func (a *attempt) rendered(ctx context.Context, static *draft) (*draft, error) {
	a.outlive(false)
	target := *static.final
	if weburl.IsRoute(a.src.URL.Fragment) {
		target.Fragment, target.RawFragment = a.src.URL.Fragment, a.src.URL.RawFragment
	}
	page, err := a.Renderer.Render(ctx, render.Request{URL: &target, From: static.Origin, UserAgent: a.Download.UserAgents()[0], Screens: a.screensWanted()})
	if err != nil {
		return nil, err
	}
	defer page.Memory.Release()
	if page.Status == http.StatusOK {
		a.seen.Drawn = digest(page.HTML)
	}
	resp := &download.Response{URL: page.URL, Status: page.Status, Header: page.Header, Body: page.HTML, Origin: page.Origin, Freshness: page.Freshness}
	d, err := a.convert(ctx, resp, media.Type{Name: media.HTML, Charset: "utf-8"}, true)
	if err != nil {
		return nil, err
	}
	// The shell's validators say nothing about the data that its scripts draw.
	d.Extractor, d.Validators = "browser", download.Validators{}
	if a.src.Pictures.Count > 0 {
		if err := d.showScreens(ctx, page, a.src.Pictures.Skip); err != nil {
			return nil, err
		}
	}
	if page.StoppedScrolling {
		d.Notes = append(d.Notes, "The browser stopped scrolling before the page's end, so text that is drawn further down may be missing.")
	}
	return d, nil
}

// scraped asks the operator's hosted scrapers in turn, and keeps the better result.
func (a *attempt) scraped(ctx context.Context, best *draft) *draft {
	if !a.wantsText() || a.src.Render == Never || !a.mayScrape(best) {
		return best
	}
	for _, scraper := range a.Scrapers() {
		a.outlive(false)
		doc, err := scraper.Scrape(ctx, best.final)
		if err != nil {
			slog.Warn("scraper failed", "provider", scraper.Name(), "error", fault.From(err).Code)
			continue
		}
		offer := document.Clean(*doc)
		if offer.Markdown == "" || !best.blocked() && len(offer.Markdown) <= len(best.Markdown) {
			continue
		}
		memory, err := budget.Document(ctx, int64(offer.Size()))
		if err != nil {
			break
		}
		a.held, offer.Extractor = append(a.held, memory), scraper.Name()
		best = &draft{
			Page:   &Page{Document: offer, URL: best.URL, ContentType: media.HTML, Status: http.StatusOK, Read: time.Now()},
			memory: memory, final: best.final, freshness: best.freshness, keepable: true,
		}
		if len(offer.Markdown) >= a.cfg.ThinChars {
			break
		}
	}
	return best
}

// mayScrape is false for what the caller did not name, and for a route, which a scraper would not be told.
func (a *attempt) mayScrape(d *draft) bool {
	return !a.forCrawl && a.host == nil && !d.lacksRoute && mayLeave(d, a.src.URL)
}

// mayLeave reports whether the address may be told to a third party.
func mayLeave(d *draft, asked *url.URL) bool {
	return d.Origin == guard.Public && !weburl.HoldsSecret(asked.String()) && !weburl.HoldsSecret(d.final.String())
}
