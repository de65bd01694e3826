// Package console serves the web console at /: its files, and the few calls
// that it needs beside REST.
package console

import (
	"encoding/json"
	"net/http"
	"time"

	"porthole/internal/access"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/tool"
	"porthole/internal/web/download"
)

// Config limits the console's pictures.
type Config struct {
	PictureSize    config.Bytes  `env:"PORTHOLE_CONSOLE_PICTURE_SIZE" default:"4MB" min:"1KB" help:"Largest picture that the console shows."`
	PictureTimeout time.Duration `env:"PORTHOLE_CONSOLE_PICTURE_TIMEOUT" default:"10s" min:"10ms" help:"Time for the download of one such picture."`
}

// Deps is what the console uses.
type Deps struct {
	Config   Config
	Tools    []tool.Any
	Download *download.Client
	Limiter  tool.Limiter
	// PublicURL goes into client set-ups. Empty means the address in the browser,
	// which, unlike the one that we listen on, is known to work from there.
	PublicURL string
	// Command is the path of the porthole command on the gateway's machine.
	Command string
}

// Routes serves the console.
func Routes(d Deps) []door.Route {
	return append(fileRoutes(),
		door.Route{Pattern: "GET /console/api/session", Handler: d.session},
		door.Route{Pattern: "POST /console/api/setups", Handler: call(d.Limiter, d.setups)},
		door.Route{Pattern: "POST /console/api/markdown", Handler: call(d.Limiter, markdown)},
		door.Route{Pattern: "POST /console/api/picture", Handler: call(d.Limiter, d.picture)},
	)
}

// call runs a handler on its JSON body, within the token's limits. Addresses
// and tokens come in a body because a proxy in front of us logs query strings.
func call[Q any](limiter tool.Limiter, handle func(http.ResponseWriter, *http.Request, Q) error) http.HandlerFunc {
	run := func(w http.ResponseWriter, r *http.Request) error {
		body, refusal := door.ReadBody(r)
		if refusal != nil {
			return refusal
		}
		var request Q
		if err := json.Unmarshal(body, &request); err != nil {
			return fault.New(fault.InvalidArgument, "The body is not the JSON that the console sends. Reload the page.").Because(err)
		}
		release, err := limiter.Admit(r.Context(), access.From(r.Context()))
		if err != nil {
			return err
		}
		defer release()
		return handle(w, r, request)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if err := run(w, r); err != nil {
			door.WriteError(w, fault.From(err))
		}
	}
}
