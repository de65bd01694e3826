package searxng

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/web/download"
	"porthole/internal/web/egress"
)

// maxQueryString keeps a request line within what reverse proxies accept.
const maxQueryString = 4000

// SearXNG's limiter refuses Go's own User-Agent.
var userAgent = []string{"Porthole/" + config.Version}

// response is a whole answer with status 200.
type response struct {
	body, timing string
	// room is the budget's for a large body, and is to be released.
	room *budget.Grant
}

// get makes one request. It goes straight to the transport, so no redirect is
// ever followed and no error quotes the query.
func (in *instance) get(parent context.Context, path, params string, limit time.Duration) (response, error) {
	ctx, cancel := context.WithTimeout(parent, limit)
	defer cancel()
	req, err := in.newRequest(ctx, path, params)
	if err != nil {
		return response{}, err
	}
	resp, err := in.transport.RoundTrip(req)
	if err != nil {
		return response{}, explainFailure(parent, err, limit)
	}
	defer resp.Body.Close()

	body, room, err := readBody(ctx, resp, int64(in.cfg.MaxReply)+1)
	switch {
	case resp.StatusCode != http.StatusOK:
		err = in.refused(resp, body)
	case fault.Is(err, fault.Busy, fault.TooLarge): // the budget's refusal, and no fault of the instance
	case err != nil:
		err = explainFailure(parent, err, limit)
	case len(body) > int(in.cfg.MaxReply):
		err = &outage{what: fmt.Sprintf("sent more than %s (PORTHOLE_SEARXNG_MAX_REPLY)", in.cfg.MaxReply), status: resp.StatusCode}
	default:
		return response{body: body, timing: strings.Join(resp.Header["Server-Timing"], ","), room: room}, nil
	}
	room.Release()
	return response{}, err
}

func (in *instance) newRequest(ctx context.Context, path, params string) (*http.Request, error) {
	method, form := http.MethodGet, io.Reader(nil)
	if path == "/search" && len(params) > maxQueryString {
		method, form = http.MethodPost, strings.NewReader(params)
	}
	req, err := http.NewRequestWithContext(ctx, method, in.name+path, form)
	if err != nil {
		return nil, fmt.Errorf("making a request to SearXNG: %w", err)
	}
	if form != nil {
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	} else {
		req.URL.RawQuery = params
	}
	req.Header["User-Agent"] = userAgent
	if in.auth != "" {
		req.Header.Set("Authorization", in.auth)
	}
	return req, nil
}

// explainFailure explains a request that got no whole answer.
func explainFailure(parent context.Context, err error, limit time.Duration) error {
	if parent.Err() != nil {
		return parent.Err()
	}
	down := &outage{what: "broke the connection", cause: err}
	switch egress.FailureOf(err) {
	case egress.TimedOut:
		down.what = "did not answer within " + limit.String()
	case egress.NoSuchHost, egress.LookupFailed:
		down.what, down.absent = "has a name that does not resolve", true
	case egress.BadCertificate:
		down.what = "has a certificate that is not trusted (see PORTHOLE_CA_FILE)"
	case egress.HandshakeFailed:
		down.what = "did not complete a secure connection (is SEARXNG_URL meant to start with http://?)"
	case egress.Refused:
		down.what, down.absent = "refuses connections", true
	}
	return down
}

// refused explains a status other than 200.
func (in *instance) refused(resp *http.Response, body string) error {
	status := resp.StatusCode
	if why := gjson.Get(body, "error").Str; status == http.StatusBadRequest && why != "" {
		return fault.New(fault.InvalidArgument, "SearXNG refused the search: %s. Change or drop that argument.", line(why, maxTitle))
	}
	down := &outage{what: fmt.Sprintf("answered %d", status), status: status, retry: download.RetryAfter(resp.Header)}
	switch {
	case status == http.StatusUnauthorized:
		down.what += " (it needs the right user:password@ in SEARXNG_URL)"
	case status == http.StatusNotFound:
		down.what += " (SEARXNG_URL should be the address of its front page)"
	case status == http.StatusTooManyRequests:
		down.what += " (too many requests; a private instance needs server.limiter: false)"
		in.pace.slowDown()
	case status/100 == 3:
		if to, err := url.Parse(resp.Header.Get("Location")); err == nil && to.Host != "" {
			down.what += " pointing to " + line(to.Scheme+"://"+to.Host, maxName)
		}
		down.what += " (redirects are not followed: SEARXNG_URL must be the final address)"
	}
	down.harmless = down.retry > 0 // the pause is as long as it asks, not the breaker's
	in.pace.hold(down.retry)
	return down
}

// hasStatus reports whether the instance answered with that status.
func hasStatus(err error, status int) bool {
	down, ok := errors.AsType[*outage](err)
	return ok && down.status == status
}
