package reader

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/reader/extract"
	"porthole/internal/web/download"
	"porthole/internal/web/weburl"
)

// attempt is one read that missed the cache, or one conversion for a crawl.
type attempt struct {
	*Reader
	src      Source
	forCrawl bool
	// previous is the copy that the site may confirm, or zero.
	previous savedCopy
	// outlive says whether the read goes on if its callers leave. It does while a conversion
	// runs, whose work a retry would else repeat, but not to wait for a site or the browser.
	outlive func(bool)

	sighting
	framing
	// final is where the last download ended.
	final *url.URL
	// via are the keys of the other addresses that its downloads passed.
	via []string
	// held is the memory of all its drafts.
	held []*budget.Grant
}

// release frees the drafts, but for one whose memory has been shared.
func (a *attempt) release() {
	for _, memory := range a.held {
		memory.Release()
	}
}

// releaseAllBut frees the drafts that were passed over.
func (a *attempt) releaseAllBut(d *draft) {
	a.held = slices.DeleteFunc(a.held, func(memory *budget.Grant) bool { return memory == d.memory })
	a.release()
	a.held = []*budget.Grant{d.memory}
}

// draft is what one path made of the address.
type draft struct {
	*Page
	memory *budget.Grant
	final  *url.URL
	html   bool
	// scripted and refresh are the extractor's verdicts.
	scripted bool
	refresh  string
	extract.Elsewhere
	// lacksRoute means that this is an application's first page, and the address names another.
	lacksRoute bool
	// refusal is why there is no content: a wall, or a selector that matched nothing.
	refusal error

	freshness  download.Freshness
	validators download.Validators
	// keepable is false for any status but 200, and for what an outage left thin.
	keepable bool
	// ofDownloadAlone means that the same download would give the same page.
	ofDownloadAlone bool
	// reused means that Page is the previous copy's.
	reused bool
}

func (d *draft) blocked() bool { return fault.Is(d.refusal, fault.Blocked) }

// run tries the paths in order of cost, and stops at the first good result.
// An error of the download, such as the guard's, is final: no other path retries it.
func (a *attempt) run(ctx context.Context) (*draft, error) {
	d, err := a.static(ctx)
	if err != nil || d.reused {
		return d, err
	}
	return a.complete(ctx, d)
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

// complete turns to the browser and the scrapers if the download needs them.
func (a *attempt) complete(ctx context.Context, best *draft) (*draft, error) {
	if best.blocked() {
		best.freshness = download.Unrestricted // a wall's headers say nothing of the page behind it
	}
	if a.src.Pictures.Count > 0 {
		return a.pictured(ctx, best)
	}
	var browserErr error
	if a.wantsBrowser(best) {
		var rendered *draft
		rendered, browserErr = a.rendered(ctx, best)
		switch {
		case browserErr == nil:
			best = a.better(best, rendered)
		case a.src.Render == Always, fault.Is(browserErr, fault.PrivateAddress, fault.DomainRefused, fault.TooLarge):
			return nil, browserErr
		}
		best.ofDownloadAlone = false
	}
	a.readFrames(ctx, best)
	if best.blocked() || a.isThin(best) {
		best = a.scraped(ctx, best)
	}
	if err := a.verdict(best, browserErr); err != nil {
		return nil, err
	}
	if browserErr != nil && best.Thin {
		best.keepable = false
	}
	return best, nil
}

// standsIn reports whether the text, however long, is not that of the page that scripts would show.
func (d *draft) standsIn() bool { return d.scripted && d.Unrevealed || d.lacksRoute }

func (a *attempt) isThin(d *draft) bool {
	if d.standsIn() && !d.blocked() {
		return true
	}
	if !d.html || d.blocked() || !d.scripted && d.Markdown != "" {
		return false
	}
	if a.src.Selector != "" {
		return d.scripted && d.Markdown == ""
	}
	mayBeShort := len(d.Markdown) < a.cfg.ThinChars*utf8.UTFMax
	return d.Markdown == "" || mayBeShort && utf8.RuneCountInString(d.Markdown) < a.cfg.ThinChars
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
	preferred := static.blocked() || static.standsIn() || a.src.Render == Always || len(rendered.Markdown) > len(static.Markdown)
	static.scripted = false // the browser has had its say, so a short text is all there is
	if !rendered.blocked() {
		static.freshness = static.freshness.And(rendered.freshness)
	}
	rendered.freshness = static.freshness
	if rendered.blocked() || static.lacksRoute || preferred && rendered.Markdown != "" {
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
	case !d.scripted && !d.lacksRoute || !a.isThin(d):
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
	case empty && d.Status == http.StatusAccepted:
		return ErrPending
	case empty && browserErr != nil:
		return fault.New(fault.From(browserErr).Code, "The page has no text until its scripts run. %s", fault.From(browserErr).Message)
	case empty && why != "":
		return fault.New(fault.NoText, "The page is thin: it has no text until its scripts run, and %s", why)
	case empty && d.html && a.src.Mode == extract.Links:
		return fault.New(fault.NoText, "The page has no links. Fetch it with mode=main for its text.")
	case empty:
		return fault.New(fault.NoText, "The address gives no text. Use another source.")
	case d.lacksRoute:
		d.Thin = true
		d.Notes = append(d.Notes, "This is the site's first page, not the one that the address's #route names: scripts draw that, and "+why)
	case why != "":
		d.Thin = true
		d.Notes = append(d.Notes, "This text is thin: scripts draw most of the page, and "+why)
	}
	return nil
}
