// Package searx serves SearXNG's own JSON search under /searxng, with our cache and failover.
package searx

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/door"
	"porthole/internal/door/dropin"
	"porthole/internal/job/search"
	"porthole/internal/tool"
)

type request struct {
	Query      string   `json:"q" required:"true"`
	Format     string   `json:"format" enum:"json" required:"true" help:"Only format=json is served."`
	Categories []string `json:"categories"`
	Engines    []string `json:"engines" split:"true"`
	Language   string   `json:"language"`
	TimeRange  string   `json:"time_range"`
	Page       int      `json:"pageno" max:"50"`
	SafeSearch string   `json:"safesearch"`
}

var contract = dropin.NewContract[request]("theme", "image_proxy", "locale", "results_on_new_tab", "autocomplete", "timeout_limit")

// maxResults is the most that search gives.
const maxResults = 50

// Routes serves the search at /search and at the root, as SearXNG does.
func Routes(tools *tool.Box) []door.Route {
	vendor := dropin.Vendor{Failure: func(err *fault.Error) (int, any) {
		return err.Code.Status(), map[string]any{"error": err.Message, "code": err.Code}
	}}
	handler := func(w http.ResponseWriter, r *http.Request) {
		req, err := read(r)
		var found *search.Search
		if err == nil {
			found, err = find(r.Context(), tools, search.Request{
				Query: req.Query, Categories: req.Categories, Engines: req.Engines, Language: req.Language,
				TimeRange: req.TimeRange, Page: req.Page, SafeSearch: req.SafeSearch, MaxResults: maxResults, OnePage: true,
			})
		}
		if err != nil {
			vendor.Refuse(w, fault.From(err))
			return
		}
		door.WriteJSON(w, http.StatusOK, newReply(found))
	}
	routes := []door.Route{vendor.RefuseOthers("/searxng/", "/search")}
	for _, pattern := range []string{"/searxng", "/searxng/{$}", "/searxng/search"} {
		routes = append(routes, door.Route{Pattern: pattern, Handler: handler, Refuse: vendor.Refuse})
	}
	return routes
}

// find goes on without the engines that the instance lacks, and reports them
// as unresponsive: LibreChat names the same three engines to every SearXNG.
func find(ctx context.Context, tools *tool.Box, query search.Request) (*search.Search, error) {
	found, err := dropin.Search(ctx, tools, query)
	if !fault.Is(err, fault.InvalidArgument) || len(query.Engines) == 0 {
		return found, err
	}
	listed, listErr := tools.Engines.Run(ctx, search.EnginesRequest{})
	if listErr != nil {
		return nil, err
	}
	var missing []search.Failure
	query.Engines = slices.DeleteFunc(query.Engines, func(name string) bool {
		known := slices.ContainsFunc(listed.Instances[0].Engines, func(e search.Engine) bool { return strings.EqualFold(e.Name, name) })
		if !known {
			missing = append(missing, search.Failure{Engine: untrusted.Line(name), Reason: "unknown engine"})
		}
		return !known
	})
	found, err = dropin.Search(ctx, tools, query)
	if err == nil {
		found.Unresponsive = append(missing, found.Unresponsive...)
	}
	return found, err
}

func read(r *http.Request) (request, error) {
	if _, err := door.ReadBody(r); err != nil { // so that the budget counts a form
		return request{}, err
	}
	if err := r.ParseForm(); err != nil {
		return request{}, fault.New(fault.InvalidArgument, "The parameters must be a query string or a form.").Because(err)
	}
	options := dropin.Options{}
	for name, values := range r.Form {
		options[name] = values[0]
	}
	return contract.Strict(options)
}
