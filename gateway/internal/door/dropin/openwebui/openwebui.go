// Package openwebui serves Open WebUI's external search and external loader under /openwebui.
package openwebui

import (
	"context"

	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/door/dropin"
	"porthole/internal/job/fetch"
	"porthole/internal/job/search"
	"porthole/internal/tool"
)

type api struct{ tools *tool.Box }

// Routes serves the two endpoints.
func Routes(tools *tool.Box) []door.Route {
	vendor := dropin.Vendor{Failure: func(err *fault.Error) (int, any) { return err.Code.Status(), err }}
	a := api{tools}
	return []door.Route{
		vendor.Route("POST /openwebui/search", a.search),
		vendor.Route("POST /openwebui/loader", a.load),
		vendor.RefuseOthers("/openwebui/", "POST /search and POST /loader"),
	}
}

var searchContract = dropin.NewContract[struct {
	Query string `json:"query" required:"true"`
	Count int    `json:"count"`
}]()

type result struct {
	Link    string `json:"link"`
	Title   string `json:"title"`
	Snippet string `json:"snippet"`
}

func (a api) search(ctx context.Context, options dropin.Options) (any, error) {
	req, err := searchContract.Strict(options)
	if err != nil {
		return nil, err
	}
	found, err := dropin.Search(ctx, a.tools, search.Request{Query: req.Query, MaxResults: req.Count})
	if err != nil {
		return nil, err
	}
	results := make([]result, len(found.Results))
	for i, r := range found.Results {
		results[i] = result{r.URL, r.Title, r.Snippet}
	}
	return results, nil
}

var loaderContract = dropin.NewContract[struct {
	URLs []string `json:"urls" required:"true" max:"20"`
}]()

type loaded struct {
	Content  string   `json:"page_content"`
	Metadata metadata `json:"metadata"`
}

type metadata struct {
	// Source is the address as it was asked for: Open WebUI matches on it.
	Source      string `json:"source"`
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Language    string `json:"language,omitempty"`
	Error       string `json:"error,omitempty"`
}

// load reports a failed page in its place, since an error status would lose the whole batch.
func (a api) load(ctx context.Context, options dropin.Options) (any, error) {
	req, err := loaderContract.Strict(options)
	if err != nil {
		return nil, err
	}
	pages, err := dropin.Read(ctx, a.tools, fetch.Request{}, req.URLs)
	documents := make([]loaded, len(pages))
	for i, page := range pages {
		documents[i] = loaded{page.Content, metadata{Source: req.URLs[i], Title: page.Title, Description: page.Description, Language: page.Language}}
		if page.Error != nil {
			documents[i].Metadata.Error = page.Error.Error()
		}
	}
	return documents, err
}
