package firecrawl

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/door/dropin"
	"porthole/internal/job/fetch"
)

type scrapeRequest struct {
	URL         string   `json:"url"`
	Formats     []string `json:"formats" default:"markdown"`
	OnlyMain    bool     `json:"onlyMainContent" default:"true"`
	IncludeTags []string `json:"includeTags"`
	Timeout     int      `json:"timeout" min:"0"`
	WaitFor     int      `json:"waitFor" min:"0"`
	MaxAge      *float64 `json:"maxAge" min:"0" max:"1e15"`
}

var scrapeContract = dropin.NewContract[scrapeRequest](
	"origin", "integration", "removeBase64Images", "blockAds", "fastMode", "skipTlsVerification", "parsers", "parsePDF", "proxy=auto|basic", "storeInCache=true",
)

var (
	servedFormats = []string{"markdown", "html", "links", "images", "screenshot"}
	// A caller relies on these for safety or for reaching the page at all, so a warning is not enough.
	refusedOptions = []string{"actions", "zeroDataRetention", "lockdown", "redactPII"}
)

// readScrape returns the request with the warning that its answer must carry.
func readScrape(options dropin.Options) (req scrapeRequest, warning string, err error) {
	byType(options, "formats")
	for _, name := range refusedOptions {
		if _, err := scrapeContract.Strict(dropin.Options{name: options[name]}); err != nil {
			return req, "", err
		}
	}
	req, shortfalls, err := scrapeContract.Read(options)
	if err != nil {
		return req, "", err
	}
	req.Formats = slices.DeleteFunc(req.Formats, func(format string) bool {
		missing := !slices.Contains(servedFormats, strings.ToLower(format))
		if missing {
			shortfalls = append(shortfalls, fmt.Sprintf("Porthole does not give the format %.60q.", format))
		}
		return missing
	})
	if len(req.Formats) == 0 {
		return req, "", fault.New(fault.InvalidArgument, "formats must have one of %s.", strings.Join(servedFormats, ", "))
	}
	return req, strings.Join(shortfalls, " "), nil
}

func (r scrapeRequest) wants(format string) bool {
	return slices.ContainsFunc(r.Formats, func(f string) bool { return strings.EqualFold(f, format) })
}

type document struct {
	Markdown   string    `json:"markdown,omitempty"`
	HTML       string    `json:"html,omitempty"`
	Links      []string  `json:"links,omitempty"`
	Images     []string  `json:"images,omitempty"`
	Screenshot string    `json:"screenshot,omitempty"`
	Metadata   *metadata `json:"metadata,omitempty"`
	Warning    string    `json:"warning,omitempty"`

	failure *fault.Error
}

type metadata struct {
	Title       string `json:"title,omitempty"`
	Description string `json:"description,omitempty"`
	Language    string `json:"language,omitempty"`
	SiteName    string `json:"ogSiteName,omitempty"`
	Published   string `json:"publishedTime,omitempty"`
	SourceURL   string `json:"sourceURL"`
	URL         string `json:"url,omitempty"`
	ContentType string `json:"contentType,omitempty"`
	Pages       int    `json:"numPages,omitempty"`
	StatusCode  int    `json:"statusCode"`
	Error       string `json:"error,omitempty"`
}

func (a api) scrape(ctx context.Context, options dropin.Options) (any, error) {
	req, warning, err := readScrape(options)
	if err != nil {
		return nil, err
	}
	documents, err := a.documents(ctx, req, []string{req.URL})
	if err != nil {
		return nil, err
	}
	doc := documents[0]
	if doc.failure != nil {
		return nil, doc.failure
	}
	doc.Warning = strings.TrimSpace(warning + " " + doc.Warning)
	return map[string]any{"success": true, "data": doc}, nil
}

func (a api) documents(ctx context.Context, req scrapeRequest, addresses []string) ([]document, error) {
	// LibreChat hangs up at its own timeout, so ours ends a little sooner.
	read := fetch.Request{Selector: strings.Join(req.IncludeTags, ", "), TimeoutMS: req.Timeout / 20 * 19}
	if !req.OnlyMain {
		read.Mode = "full"
	}
	if req.WaitFor > 0 {
		read.Render = "always" // which waits for the content, however long the caller guessed
	}
	pages, err := dropin.Read(ctx, a.tools, read, addresses)
	read.Fresh = slices.ContainsFunc(pages, req.isStale)
	if read.Fresh {
		pages, err = dropin.Read(ctx, a.tools, read, addresses)
	}
	if err != nil {
		return nil, err
	}
	documents := make([]document, len(pages))
	for i, page := range pages {
		documents[i] = req.document(ctx, addresses[i], page)
	}
	if req.wants("screenshot") {
		shots := read
		shots.Mode, shots.Fresh = fetch.ModeImage, false
		if pages, err = dropin.Read(ctx, a.tools, shots, addresses); err != nil {
			return nil, err
		}
		for i, page := range pages {
			documents[i].addScreenshot(page)
		}
	}
	if req.wants("links") {
		read.Mode = "links"
		pages, err = dropin.Read(ctx, a.tools, read, addresses)
		for i, page := range pages {
			documents[i].addLinks(ctx, page)
		}
	}
	return documents, err
}

func (r scrapeRequest) isStale(page fetch.Page) bool {
	return page.Cached && r.MaxAge != nil && float64(time.Since(*page.ReadAt).Milliseconds()) >= *r.MaxAge
}

func (r scrapeRequest) document(ctx context.Context, asked string, page fetch.Page) document {
	doc := document{Metadata: &metadata{
		Title: page.Title, Description: page.Description, Language: page.Language, SiteName: page.SiteName, Published: page.Date,
		SourceURL: asked, URL: page.FinalURL, ContentType: page.ContentType, Pages: page.PageCount, StatusCode: cmp.Or(page.Status, http.StatusOK),
	}}
	if page.Thin || len(page.PendingPages) > 0 {
		doc.Warning = strings.Join(page.Notes, " ")
	}
	if r.wants("markdown") {
		doc.Markdown = page.Content
	}
	if r.wants("html") {
		doc.HTML = dropin.HTML(ctx, &page)
	}
	if r.wants("images") {
		_, doc.Images = dropin.Targets(ctx, &page)
	}
	if page.Error != nil {
		return document{failure: page.Error, Metadata: &metadata{SourceURL: asked, StatusCode: page.Error.Code.Status(), Error: page.Error.Error()}}
	}
	return doc
}

// addLinks takes the page as the links mode gives it, and warns if they cannot be listed.
func (d *document) addLinks(ctx context.Context, page fetch.Page) {
	links, _ := dropin.Targets(ctx, &page)
	switch {
	case page.Error == nil:
		d.Links = links
	case d.failure == nil:
		d.Warning = strings.TrimSpace(d.Warning + " The links are missing: " + page.Error.Message)
	}
}

// addScreenshot gives the first screen or page, where Firecrawl gives the address of a file that it keeps.
func (d *document) addScreenshot(page fetch.Page) {
	images := page.Images()
	switch {
	case len(images) > 0:
		d.Screenshot = "data:" + images[0].MIMEType + ";base64," + base64.StdEncoding.EncodeToString(images[0].Data)
		if page.PictureCount > 1 {
			d.Warning = strings.TrimSpace(fmt.Sprintf("%s The screenshot is the first of %d; Porthole's fetch with mode=image gives the others.", d.Warning, page.PictureCount))
		}
	case page.Error != nil && d.failure == nil:
		d.Warning = strings.TrimSpace(d.Warning + " The screenshot is missing: " + page.Error.Message)
	}
}
