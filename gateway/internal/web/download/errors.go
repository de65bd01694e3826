package download

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/web/egress"
)

// explain sorts a network failure into its kind.
func explain(target *url.URL, err error) error {
	if known, ok := errors.AsType[*fault.Error](err); ok {
		return known
	}
	if errors.Is(err, context.Canceled) {
		return err
	}
	host := target.Hostname()
	var sorted *fault.Error
	switch egress.FailureOf(err) {
	case egress.NoSuchHost:
		sorted = fault.New(fault.DNSFailed, "There is no host named %s. Check the spelling, or search for the page.", host)
	case egress.LookupFailed:
		sorted = fault.New(fault.DNSFailed, "The name %s could not be looked up. Retry once; if every site fails, the gateway's network is down.", host)
	case egress.BadCertificate:
		sorted = fault.New(fault.TLSFailed, "The certificate of %s is not valid, so the page was not read. Use another source.", host)
	case egress.HandshakeFailed:
		sorted = fault.New(fault.TLSFailed, "%s did not complete a secure connection. If the site is plain http, fetch it with http://.", host)
	case egress.TimedOut:
		sorted = fault.New(fault.Timeout, "%s did not answer in time. Use another source, or retry later.", host)
	case egress.Refused:
		sorted = fault.New(fault.Unreachable, "%s does not accept connections. Check the address, or use another source.", target.Host)
	default:
		sorted = fault.New(fault.Unreachable, "The answer from %s broke off or was garbled. Retry once, then use another source.", host)
	}
	return sorted.Because(err)
}

// Err is the error that the response's status stands for; nil for success and for 304.
func (r *Response) Err() error { return StatusError(r.URL, r.Status, r.Header) }

// StatusError is Response.Err for an answer that came some other way.
func StatusError(u *url.URL, status int, header http.Header) error {
	host := u.Hostname()
	switch {
	case status/100 == 2, status == http.StatusNotModified:
		return nil
	case status == http.StatusNotFound, status == http.StatusGone:
		return fault.New(fault.NotFound, "%s has no such page (status %d). Search for it, or crawl the folder above it with a query.", host, status)
	case status == http.StatusTooManyRequests:
		if wait := RetryAfter(header); wait > 0 {
			return fault.New(fault.SiteRateLimited, "%s is limiting requests (status 429). Retry in %s, or use another source.", host, wait.Round(time.Second)).RetryIn(wait)
		}
		return fault.New(fault.SiteRateLimited, "%s is limiting requests (status 429). Wait a minute, or use another source.", host)
	case status == http.StatusUnauthorized, status == http.StatusForbidden, header.Get("Cf-Mitigated") == "challenge":
		return fault.New(fault.Blocked, "%s refuses this reader (status %d). Do not retry; use another source.", host, status)
	case status >= http.StatusInternalServerError:
		return fault.New(fault.HTTPError, "%s failed with status %d. Retry later, or use another source.", host, status).RetryIn(RetryAfter(header))
	}
	return fault.New(fault.HTTPError, "%s answered with status %d. Check the address, or use another source.", host, status)
}

// RetryAfter reads that header, in seconds or as a date. It is zero when there is none.
func RetryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(value, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(value); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
