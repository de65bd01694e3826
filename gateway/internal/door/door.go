// Package door holds what the HTTP doors share. Each door, in a package below
// this one, parses a request, calls one tool and formats its answer.
package door

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"strconv"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/text/content"
	"porthole/internal/web/weburl"
)

// Access says who may use a route.
type Access int

// The levels of access. Where no token is set, every local caller is the administrator.
const (
	User  Access = iota // any valid token
	Admin               // the administrator's token
	Open                // no token
)

// Route is one entry of the server's table. The server checks Host, Origin and
// the token, limits the body, and puts the caller in the request's context.
type Route struct {
	// Pattern is as for http.ServeMux.
	Pattern string
	Access  Access
	Handler http.HandlerFunc
	// Refuse writes an error in the door's own form; nil means WriteError.
	Refuse func(http.ResponseWriter, *fault.Error)
	// BodyFactor, when set, multiplies the server's limit on the body.
	BodyFactor int64
	// Token, when set, finds a token that did not come in a header.
	Token func(*http.Request) (string, *fault.Error)
}

// bodyCopies is how many times its size a body takes on its way to a tool. The MCP SDK makes the most.
const bodyCopies = 6

// ReadBody reads a request's body, up to the server's limit, and leaves it to be read again.
func ReadBody(r *http.Request) ([]byte, *fault.Error) {
	body, err := budget.ReadJSON(r.Context(), r.Body, bodyCopies)
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, fault.New(fault.TooLarge, "The request's body is over the limit of %s.", config.Bytes(tooLarge.Limit))
	}
	if refusal, ok := errors.AsType[*fault.Error](err); ok {
		return nil, refusal
	}
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "The request's body broke off. Send it again.").Because(err)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return body, nil
}

// WriteJSON answers with a value.
func WriteJSON(w http.ResponseWriter, status int, value any) {
	if err := content.WriteJSON(jsonBody{w, status}, value); err != nil {
		WriteError(w, fault.From(err))
	}
}

// jsonBody sends what one Write gives it, which spares a large answer a copy.
type jsonBody struct {
	w      http.ResponseWriter
	status int
}

func (b jsonBody) Write(body []byte) (int, error) {
	b.w.Header().Set("Content-Type", "application/json")
	b.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	b.w.WriteHeader(b.status)
	_, _ = b.w.Write(body) // the client may have left
	return len(body), nil
}

// WriteError answers with {code, message} and the fitting status.
func WriteError(w http.ResponseWriter, err *fault.Error) {
	SetRetryAfter(w, err)
	WriteJSON(w, err.Code.Status(), err)
}

// SetRetryAfter passes on an error's time to wait, if it has one.
func SetRetryAfter(w http.ResponseWriter, err *fault.Error) {
	if err.RetryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(err.RetryAfter))
	}
}

// BaseURL is the gateway's address as the client of this request wrote it.
func BaseURL(r *http.Request) string { return r.URL.Scheme + "://" + r.Host }

// IsLocalhost reports whether a host, in lower case and without a port, is the client's own machine.
func IsLocalhost(host string) bool {
	addr, _ := netip.ParseAddr(host)
	return addr.IsLoopback() || weburl.InDomain(host, "localhost")
}
