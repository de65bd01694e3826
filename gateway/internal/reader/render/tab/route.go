package tab

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"porthole/internal/base/fault"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// maxNavigations is what Chromium allows one chain of redirects.
const maxNavigations = 20

// route follows the main frame from document to document.
type route struct {
	navigations int
	request     network.RequestID
	// target is the address asked for last, and insecure the http one that it stands in for.
	target, insecure *url.URL
	arrived, shown   *document
}

// document is a response that the main frame received.
type document struct {
	loader cdp.LoaderID
	url    *url.URL
	status int
	header http.Header
}

// depart judges a navigation. It returns the address to go to instead, if any.
func (r *route) depart(next *url.URL) (instead *url.URL, err error) {
	r.navigations++
	if r.navigations > maxNavigations {
		return nil, fault.New(fault.TooManyRedirects, "The page redirects or reloads more than %d times, probably in a loop. Use another source.", maxNavigations)
	}
	secure, upgraded := weburl.KeptSecure(r.target, next)
	if !upgraded {
		if r.target == nil || *r.target != *next {
			r.insecure = nil
		}
		r.target = next
		return nil, nil
	}
	if r.insecure != nil && *r.insecure == *next {
		return nil, weburl.InsecureRedirect(next)
	}
	r.target, r.insecure = secure, next
	return secure, nil
}

func (r *route) arrive(e *network.EventResponseReceived) {
	u, _ := weburl.Parse(e.Response.URL) // nil unless it is http or https
	r.arrived = &document{loader: e.LoaderID, url: u, status: int(e.Response.Status), header: headerOf(e.Response)}
}

func headerOf(response *network.Response) http.Header {
	header := http.Header{}
	for name, values := range response.Headers {
		for value := range strings.SplitSeq(fmt.Sprint(values), "\n") {
			header.Add(name, value)
		}
	}
	return header
}

// commit notes that the main frame shows a new document.
func (v *visit) commit(frame *cdp.Frame) error {
	doc := v.route.arrived
	if frame.UnreachableURL != "" {
		return v.navigationError("net::ERR_FAILED")
	}
	if doc == nil || doc.loader != frame.LoaderID || doc.url == nil {
		return fault.New(fault.RenderFailed, "The page's scripts lead away from the web, and only http and https are read. Fetch it with render=never.")
	}
	if v.route.insecure != nil && doc.status == http.StatusNotFound {
		return weburl.InsecureRedirect(v.route.insecure)
	}
	if v.proxy.Origin(weburl.HostPort(doc.url)) == guard.Public {
		v.proxy.Demote() // done already, unless the response was never intercepted
	}
	v.route.shown = doc
	return nil
}

// document returns what the main frame shows, or nil while it is blank.
func (v *visit) document() *document {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.route.shown
}

// navigationError explains why the main document did not load, given Chromium's name for it.
func (v *visit) navigationError(reason string) error {
	target := v.route.target
	if target == nil {
		target = v.req.URL
	}
	cause := v.proxy.Failure(weburl.HostPort(target))
	known, isKnown := errors.AsType[*fault.Error](cause)
	switch {
	case isKnown:
		return known
	case reason == "net::ERR_PROXY_CONNECTION_FAILED":
		return fault.New(fault.RendererUnavailable, "The browser cannot reach the gateway. Fetch with render=never; the operator may need to set PORTHOLE_RENDER_PROXY_HOST.")
	case v.route.insecure != nil:
		return weburl.InsecureRedirect(v.route.insecure)
	case egress.FailureOf(cause) == egress.BadCertificate, strings.HasPrefix(reason, "net::ERR_CERT_"):
		return fault.New(fault.TLSFailed, "The browser does not accept the certificate of %s. Use another source.", target.Hostname()).Because(cause)
	}
	return fault.New(fault.RenderFailed, "The browser could not load a page from %s (%s). Fetch it with render=never, or use another source.", target.Hostname(), reason).Because(cause)
}
