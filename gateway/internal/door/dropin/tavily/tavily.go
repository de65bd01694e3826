// Package tavily serves Tavily's search and extract under /tavily.
package tavily

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"net/http"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/door/dropin"
	"porthole/internal/job/fetch"
	"porthole/internal/tool"
	"porthole/internal/web/weburl"
)

// chunkChars is the size of one of Tavily's chunks.
const chunkChars = 500

type api struct{ tools *tool.Box }

// Routes serves the API.
func Routes(tools *tool.Box) []door.Route {
	// The SDK reads any other form of error as a spent keyless allowance.
	vendor := dropin.Vendor{Token: keyInBody, Failure: func(err *fault.Error) (int, any) {
		return err.Code.Status(), map[string]any{"detail": map[string]string{"error": err.Error()}}
	}}
	a := api{tools}
	return []door.Route{
		vendor.Route("POST /tavily/search", a.search),
		vendor.Route("POST /tavily/extract", a.extract),
		vendor.RefuseOthers("/tavily/", "POST /search and POST /extract"),
	}
}

// keyInBody finds the key where older clients put it.
func keyInBody(r *http.Request) (string, *fault.Error) {
	body, err := door.ReadBody(r)
	var fields struct {
		Key string `json:"api_key"`
	}
	_ = json.Unmarshal(body, &fields) // no key, then
	return fields.Key, err
}

// extras are the options that both endpoints take.
type extras struct {
	IncludeImages  bool `json:"include_images"`
	IncludeFavicon bool `json:"include_favicon"`
	IncludeUsage   bool `json:"include_usage"`
	Chunks         int  `json:"chunks_per_source" default:"3" min:"1" max:"5"`
}

type trailer struct {
	ResponseTime float64        `json:"response_time"`
	RequestID    string         `json:"request_id"`
	Usage        map[string]int `json:"usage,omitempty"`
}

func (e extras) trailer(began time.Time) trailer {
	t := trailer{ResponseTime: time.Since(began).Round(time.Millisecond).Seconds(), RequestID: rand.Text()}
	if e.IncludeUsage {
		t.Usage = map[string]int{"credits": 0}
	}
	return t
}

// favicon is the address that browsers try by convention.
func (e extras) favicon(page string) string {
	if !e.IncludeFavicon {
		return ""
	}
	u, err := weburl.Parse(page)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host + "/favicon.ico"
}

// formatted gives a page in that format, or sets its error.
func formatted(ctx context.Context, page *fetch.Page, format string) string {
	if format == "text" {
		return dropin.Plain(ctx, page)
	}
	return page.Content
}
