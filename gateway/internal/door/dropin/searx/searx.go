// Package searx serves SearXNG's own JSON search under /searxng, with our cache and failover.
package searx

import (
	"net/http"

	"porthole/internal/door"
	"porthole/internal/door/dropin"
	"porthole/internal/fault"
	"porthole/internal/search"
	"porthole/internal/tool"
)

type request struct {
	Query      string   `json:"q" required:"true"`
	Format     string   `json:"format" enum:"json" required:"true" help:"Only format=json is served."`
	Categories []string `json:"categories"`
	Engines    []string `json:"engines"`
	Language   string   `json:"language"`
	TimeRange  string   `json:"time_range"`
	Page       int      `json:"pageno"`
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
			found, err = dropin.Search(r.Context(), tools, search.Request{
				Query: req.Query, Categories: req.Categories, Engines: req.Engines, Language: req.Language,
				TimeRange: req.TimeRange, Page: req.Page, SafeSearch: req.SafeSearch, MaxResults: maxResults,
			})
		}
		if err != nil {
			vendor.Refuse(w, fault.From(err))
			return
		}
		door.WriteJSON(w, http.StatusOK, newReply(found))
	}
	routes := []door.Route{vendor.Rest("/searxng/", "/search")}
	for _, pattern := range []string{"/searxng", "/searxng/{$}", "/searxng/search"} {
		routes = append(routes, door.Route{Pattern: pattern, Handler: handler, Refuse: vendor.Refuse})
	}
	return routes
}

func read(r *http.Request) (request, error) {
	if err := r.ParseForm(); err != nil {
		return request{}, fault.New(fault.InvalidArgument, "The parameters must be a query string or a form, within the size limit.").Because(err)
	}
	options := dropin.Options{}
	for name, values := range r.Form {
		options[name] = values[0]
	}
	return contract.Strict(options)
}
