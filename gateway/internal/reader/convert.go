package reader

import (
	"bytes"
	"context"
	"net/http"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document"
	"porthole/internal/reader/extract"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// statusNotes tell of a success that is not the whole page.
var statusNotes = map[int]string{
	http.StatusAccepted:       "The site answered 202: it is still working on this. Fetch it again later for the result.",
	http.StatusPartialContent: "The site answered 206: this is only a part of the file.",
}

// convert makes a draft of a site's answer. A wall is a draft too, since another path may get past it.
func (a *attempt) convert(ctx context.Context, resp *download.Response, kind media.Type, rendered bool) (*draft, error) {
	d := &draft{
		Page:  &Page{URL: weburl.Public(weburl.WithoutAnchor(resp.URL)), ContentType: kind.Name, Origin: resp.Origin, Validators: resp.Validators(), Read: time.Now()},
		final: resp.URL, html: kind.IsHTML(), freshness: resp.Freshness, validators: resp.Validators(),
		keepable: resp.Status == http.StatusOK, ofDownloadAlone: !rendered,
	}
	statusErr := resp.Err()
	mayBeWall := d.html && resp.Status == http.StatusServiceUnavailable
	switch {
	case resp.Status == http.StatusNotModified:
		return nil, fault.New(fault.HTTPError, "%s answered 304 to a request that was not conditional. Use another source.", resp.URL.Hostname())
	case fault.Is(statusErr, fault.Blocked):
		d.refusal = statusErr
		return d, nil
	case statusErr != nil && !mayBeWall:
		return nil, statusErr
	}
	err := a.fill(ctx, d, resp, kind, rendered)
	if statusErr != nil && !d.blocked() {
		return nil, statusErr
	}
	return d, err
}

func (a *attempt) fill(ctx context.Context, d *draft, resp *download.Response, kind media.Type, rendered bool) error {
	result, err := a.Documents.Convert(ctx, document.File{
		Body: resp.Body, Type: kind, Name: resp.FileName(), URL: resp.URL, Started: func() { a.outlive(true) },
		Page: document.PageOptions{Mode: a.src.Mode, Selector: a.src.Selector, WithLinks: a.forCrawl, Rendered: rendered},
	})
	if err != nil {
		return err
	}
	d.memory = result.Memory()
	a.held = append(a.held, d.memory)
	d.Document, d.Links, d.refresh, d.scripted = result.Document, result.Links, result.Refresh, result.Scripted && !rendered
	d.HasScripts = a.forCrawl && d.html && hasScripts(resp.Body)
	if note := statusNotes[resp.Status]; note != "" {
		d.Notes = append(d.Notes, note)
	}
	if !d.html && (a.src.Selector != "" || a.src.Mode == extract.Links) {
		d.Notes = append(d.Notes, "selector and mode=links apply to HTML pages only, so this is the whole file.")
	}
	switch {
	case result.Wall != "":
		d.refusal = fault.New(fault.Blocked, "%s shows %s instead of the page. Do not retry; use another source.", d.final.Hostname(), result.Wall)
	case result.NoMatch != nil:
		d.refusal = result.NoMatch
	}
	return nil
}

func hasScripts(page []byte) bool {
	return bytes.Contains(page, []byte("<script")) || bytes.Contains(page, []byte("<SCRIPT"))
}
