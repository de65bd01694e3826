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

// StatusNote tells of a success that is not the whole page. For any other status it is empty.
func StatusNote(status int) string {
	switch status {
	case http.StatusAccepted:
		return "The site answered 202: it is still working on this. Fetch it again later for the result."
	case http.StatusPartialContent:
		return "The site answered 206: this is only a part of the file."
	}
	return ""
}

// ErrPending stands for a 202 whose text is of no use.
var ErrPending = fault.New(fault.HTTPError, "%s", StatusNote(http.StatusAccepted))

// convert makes a draft of a site's answer. A wall is a draft too, since another path may get past it.
func (a *attempt) convert(ctx context.Context, resp *download.Response, kind media.Type, rendered bool) (*draft, error) {
	d := &draft{
		Page:  &Page{URL: weburl.Public(weburl.WithoutAnchor(resp.URL)), ContentType: kind.Name, Origin: resp.Origin, Status: resp.Status, Validators: resp.Validators(), Read: time.Now()},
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
	switch {
	case statusErr != nil && !d.blocked():
		return nil, statusErr
	case resp.Status == http.StatusAccepted && fault.Is(err, fault.NoText, fault.UnsupportedType):
		return nil, ErrPending
	}
	return d, err
}

func (a *attempt) fill(ctx context.Context, d *draft, resp *download.Response, kind media.Type, rendered bool) error {
	file := document.File{
		Body: resp.Body, Type: kind, Name: resp.FileName(), URL: resp.URL, Member: a.src.URL.Fragment, Started: func() { a.outlive(true) },
		Page: document.PageOptions{Mode: a.src.Mode, Selector: a.src.Selector, WithLinks: a.forCrawl, Rendered: rendered},
		Part: a.src.Pictures.part(),
	}
	result, err := a.Documents.Convert(ctx, file)
	if err != nil {
		return err
	}
	d.memory = result.Memory()
	a.held = append(a.held, d.memory)
	d.Document, d.Links, d.refresh, d.scripted = result.Document, result.Links, result.Refresh, result.Scripted && !rendered
	d.Elsewhere = result.Elsewhere
	d.Unrevealed = d.Unrevealed && !rendered
	if _, isPlace := d.Anchors[a.src.URL.Fragment]; a.wantsRoute() && !isPlace {
		d.lacksRoute = d.html && !rendered && hasScripts(resp.Body)
	}
	if frames := d.framesToRead(); a.src.Pictures.Count > 0 && a.src.Selector == "" && d.isOneFrame() && len(frames) == 1 {
		d.refresh = frames[0].URL // which may be a PDF, or a page that the browser would not load in a frame
	}
	d.HasScripts = a.forCrawl && d.html && hasScripts(resp.Body)
	if note := StatusNote(resp.Status); note != "" {
		d.Notes = append(d.Notes, note)
	}
	if !d.html && !result.HoldsPage && (a.src.Selector != "" || a.src.Mode == extract.Links) {
		d.Notes = append(d.Notes, "selector and mode=links apply to HTML pages only, so this is the whole file.")
	}
	switch {
	case result.Wall != "":
		d.refusal = fault.New(fault.Blocked, "%s shows %s instead of the page. Do not retry; use another source.", d.final.Hostname(), result.Wall)
	case result.NoMatch != nil:
		d.refusal = result.NoMatch
	case len(d.Scanned) > 0:
		return a.beginScan(ctx, d, file, resp)
	}
	return nil
}

func hasScripts(page []byte) bool {
	return bytes.Contains(page, []byte("<script")) || bytes.Contains(page, []byte("<SCRIPT"))
}
