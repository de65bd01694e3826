package reader

import (
	"context"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"porthole/internal/base/fault"
	"porthole/internal/reader/extract"
	"porthole/internal/web/weburl"
)

// attempt is one read that missed the cache.
type attempt struct {
	*Reader
	src Source
}

// draft is what one path made of the address.
type draft struct {
	Page
	final *url.URL
	html  bool
	// scripted and refresh are the extractor's verdicts.
	scripted bool
	refresh  string
	// refusal is why there is no content: a wall, or a selector that matched nothing.
	refusal error
}

func (d *draft) blocked() bool { return fault.Is(d.refusal, fault.Blocked) }

// run tries the paths in order of cost, and stops at the first good result.
// An error of the download, such as the guard's, is final: no other path retries it.
func (a *attempt) run(ctx context.Context) (*Page, time.Duration, error) {
	best, err := a.static(ctx)
	if err != nil {
		return nil, 0, err
	}
	return a.finish(ctx, best)
}

// refreshTarget is where a meta refresh leads, or nil. A page that reloads itself leads nowhere.
func (d *draft) refreshTarget() *url.URL {
	if d.refresh == "" || d.blocked() {
		return nil
	}
	next, err := weburl.Resolve(d.final, d.refresh)
	if err != nil || weburl.Public(weburl.WithoutAnchor(next)) == weburl.Public(weburl.WithoutAnchor(d.final)) {
		return nil
	}
	return next
}

func (a *attempt) finish(ctx context.Context, best *draft) (*Page, time.Duration, error) {
	var browserErr error
	if a.wantsBrowser(best) {
		var rendered *draft
		rendered, browserErr = a.rendered(ctx, best)
		switch {
		case browserErr != nil && (a.src.Render == Always || fault.Is(browserErr, fault.PrivateAddress, fault.DomainRefused, fault.TooLarge)):
			return nil, 0, browserErr
		case browserErr == nil:
			best = a.better(best, rendered)
		}
	}
	if best.blocked() || a.isThin(best) {
		best = a.scraped(ctx, best)
	}
	if err := a.verdict(best, browserErr); err != nil {
		return nil, 0, err
	}
	return &best.Page, a.lifetime(best, browserErr), nil
}

func (a *attempt) isThin(d *draft) bool {
	if !d.html || d.blocked() || !d.scripted && d.Markdown != "" {
		return false
	}
	if a.src.Selector != "" {
		return d.scripted && d.Markdown == ""
	}
	return d.Markdown == "" || len(d.Markdown) < a.cfg.ThinChars*utf8.UTFMax && utf8.RuneCountInString(d.Markdown) < a.cfg.ThinChars
}

func (a *attempt) wantsBrowser(d *draft) bool {
	switch a.src.Render {
	case Always:
		return d.html || d.blocked()
	case Never:
		return false
	default:
		return a.Renderer.Enabled() && (d.blocked() || a.isThin(d))
	}
}

// better picks between the download and what the browser drew.
func (a *attempt) better(static, rendered *draft) *draft {
	static.scripted = false // the browser has had its say, so a short text is all there is
	if rendered.blocked() || static.blocked() && rendered.Markdown != "" ||
		rendered.Markdown != "" && (a.src.Render == Always || len(rendered.Markdown) > len(static.Markdown)) {
		return rendered
	}
	if len(rendered.Links) > len(static.Links) {
		static.Links = rendered.Links
	}
	return static
}

// verdict refuses a page with nothing to read, and marks a thin one.
func (a *attempt) verdict(d *draft, browserErr error) error {
	if d.refusal != nil {
		return d.refusal
	}
	var why string
	switch {
	case !d.scripted || !a.isThin(d):
	case browserErr != nil:
		why = "the browser failed (" + string(fault.From(browserErr).Code) + "). Retry once, or use another source."
	case a.src.Render == Never:
		why = "render is never. Fetch it with render=auto."
	default:
		why = "this gateway has no browser. Use another source."
	}
	// An index page with links alone still leads a crawler on.
	empty := strings.TrimSpace(d.Markdown) == "" && len(d.Links) == 0
	switch {
	case empty && browserErr != nil:
		return fault.New(fault.From(browserErr).Code, "The page has no text until its scripts run. %s", fault.From(browserErr).Message)
	case empty && why != "":
		return fault.New(fault.NoText, "The page is thin: it has no text until its scripts run, and %s", why)
	case empty && d.html && a.src.Mode == extract.Links:
		return fault.New(fault.NoText, "The page has no links. Fetch it with mode=main for its text.")
	case empty:
		return fault.New(fault.NoText, "The address gives no text. Use another source.")
	case why != "":
		d.Thin = true
		d.Notes = append(d.Notes, "This text is thin: scripts draw most of the page, and "+why)
	}
	return nil
}

func (a *attempt) lifetime(d *draft, browserErr error) time.Duration {
	switch {
	case browserErr != nil && d.Thin:
		return 0 // an outage is not a result
	case d.Pages > 0, strings.HasPrefix(d.ContentType, "application/vnd.o"), d.ContentType == "application/epub+zip":
		return a.cfg.FileLifetime
	}
	return a.cfg.PageLifetime
}

// wall is the error for a page that stands in front of the content.
func wall(at *url.URL, what string) error {
	return fault.New(fault.Blocked, "%s shows %s instead of the page. Do not retry; use another source.", at.Hostname(), what)
}
