package mcp

import (
	"bytes"
	"context"
	"net/http"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"porthole/internal/door"
)

// Routes serves Streamable HTTP at /mcp. It is stateless, so any replica
// answers any request, and a session id from before a restart is ignored.
func (s *Server) Routes() []door.Route {
	transport := func(plainJSON bool) http.Handler {
		return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s.protocol }, &sdk.StreamableHTTPOptions{
			Stateless: true, JSONResponse: plainJSON,
			DisableLocalhostProtection: true, // our server checks Host on every interface
		})
	}
	plain, streaming := transport(true), transport(false)
	handler := func(w http.ResponseWriter, r *http.Request) {
		body, err := door.ReadBody(r)
		if err != nil {
			door.WriteError(w, err)
			return
		}
		// Only progress needs a stream; all else is cheaper as JSON, which every client reads.
		chosen := plain
		accept := strings.ToLower(strings.Join(r.Header.Values("Accept"), ","))
		needsStream := bytes.Contains(body, []byte(`"progressToken"`)) || !strings.Contains(accept, "application/json")
		if needsStream && strings.Contains(accept, "text/event-stream") {
			chosen = streaming
			w.Header().Set("X-Accel-Buffering", "no") // or nginx holds the progress back
		}
		r = r.WithContext(context.WithValue(r.Context(), requestKey{}, r.Context()))
		r.Header.Set("Accept", "application/json, text/event-stream") // the SDK refuses any less
		chosen.ServeHTTP(w, r)
	}
	return []door.Route{{Pattern: "/mcp", Handler: handler}, {Pattern: "/mcp/{$}", Handler: handler}}
}

type requestKey struct{}

// untilDisconnect ends a call when its HTTP client leaves. The SDK does so only
// for the newest revision, but a stateless answer has nowhere else to go.
func untilDisconnect(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	if request, ok := ctx.Value(requestKey{}).(context.Context); ok {
		context.AfterFunc(request, cancel)
	}
	return ctx, cancel
}
