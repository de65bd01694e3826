// Package firecrawl serves Firecrawl's v2 scrape, search and map under /firecrawl.
package firecrawl

import (
	"context"
	"net/http"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/door/dropin"
	"porthole/internal/tool"
)

type api struct{ tools *tool.Box }

// Routes serves the API.
func Routes(tools *tool.Box) []door.Route {
	vendor, a := dropin.Vendor{Failure: failure}, api{tools}
	return []door.Route{
		vendor.Route("POST /firecrawl/v2/scrape", a.scrape),
		vendor.Route("POST /firecrawl/v2/search", a.search),
		vendor.Route("POST /firecrawl/v2/map", a.mapSite),
		vendor.RefuseOthers("/firecrawl/", "POST /v2/scrape, /v2/search and /v2/map"),
	}
}

func failure(err *fault.Error) (int, any) {
	status := err.Code.Status()
	switch status {
	case http.StatusBadGateway:
		status = http.StatusInternalServerError // the SDK would try a 502 three times
	case http.StatusGatewayTimeout:
		status = http.StatusRequestTimeout
	}
	return status, map[string]any{"success": false, "error": err.Message, "code": err.Code}
}

// byType lets each entry of a list be a name or an object with a type, as Firecrawl does.
func byType(options dropin.Options, lists ...string) {
	for _, name := range lists {
		entries, _ := options[name].([]any)
		for i, entry := range entries {
			if object, ok := entry.(map[string]any); ok {
				entries[i] = object["type"]
			}
		}
	}
}

// within applies a timeout in milliseconds; zero is none.
func within(ctx context.Context, ms int) (context.Context, context.CancelFunc) {
	if ms == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(ms)*time.Millisecond)
}
