package reader

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/reader/document"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// convert makes a draft of a site's answer. A wall is a draft too, since another path may get past it.
func (a *attempt) convert(ctx context.Context, resp *download.Response, kind media.Type, rendered bool) (*draft, error) {
	d := &draft{final: resp.URL, html: kind.IsHTML(), Page: Page{
		URL: weburl.Public(weburl.WithoutAnchor(resp.URL)), ContentType: kind.Name, Origin: resp.Origin, Validators: resp.Validators(), Read: time.Now(),
	}}
	statusErr := resp.Err()
	mayBeWall := d.html && resp.Status == http.StatusServiceUnavailable
	var err error
	switch {
	case fault.Is(statusErr, fault.Blocked):
		d.refusal = statusErr
	case statusErr != nil && !mayBeWall:
		err = statusErr
	case d.html:
		if err = a.extract(ctx, d, resp.Body, kind, rendered); statusErr != nil && !d.blocked() {
			err = statusErr
		}
	default:
		err = a.convertFile(ctx, d, resp, kind)
	}
	return d, err
}

func (a *attempt) convertFile(ctx context.Context, d *draft, resp *download.Response, kind media.Type) error {
	doc, err := a.Documents.Convert(ctx, document.File{Body: resp.Body, Type: kind, Name: resp.FileName(), URL: resp.URL})
	if err != nil {
		return err
	}
	d.Document = clean(*doc)
	if a.src.Selector != "" || a.src.Mode == extract.Links {
		d.Notes = append(d.Notes, "selector and mode=links apply to HTML pages only, so this is the whole file.")
	}
	return nil
}

func (a *attempt) extract(ctx context.Context, d *draft, body []byte, kind media.Type, rendered bool) error {
	turn, err := budget.Work(ctx, int64(len(body)))
	if err != nil {
		return err
	}
	defer turn.Release()
	text, err := kind.Text(body)
	if err != nil {
		return fault.New(fault.Malformed, "The page's text cannot be decoded. Use another source.").Because(err)
	}
	base := *d.final
	base.User = nil // or every relative link would spell out the caller's password
	options := extract.Options{URL: &base, Mode: a.src.Mode, Selector: a.src.Selector, WithLinks: a.src.Crawl != nil, Rendered: rendered}
	result, err := extract.HTML(ctx, text, options)
	if fault.Is(err, fault.NoMatch) {
		// The verdicts on the whole page tell whether a browser might find a match.
		d.refusal, options.Selector = err, ""
		if result, err = extract.HTML(ctx, text, options); err == nil {
			result.Markdown = ""
		}
	}
	if err != nil {
		return err
	}
	d.Document, d.Links, d.refresh = clean(result.Document), result.Links, result.Refresh
	d.scripted = result.Scripted && !rendered
	d.HasScripts = a.src.Crawl != nil && (bytes.Contains(text, []byte("<script")) || bytes.Contains(text, []byte("<SCRIPT")))
	for i, link := range d.Links {
		d.Links[i].URL, d.Links[i].Text = strings.Clone(link.URL), line(link.Text)
	}
	if result.Wall != "" {
		d.refusal = wall(d.final, result.Wall)
	}
	return nil
}

// maxLine bounds a title or any other field of metadata.
const maxLine = 300

// line copies, or a title in the cache would keep its whole page in memory.
func line(s string) string { return strings.Clone(untrusted.Clip(untrusted.Line(s), maxLine)) }

// clean runs before the cache, so that offsets count the text that callers get.
func clean(doc content.Document) content.Document {
	for _, field := range []*string{&doc.Title, &doc.Author, &doc.Date, &doc.SiteName, &doc.Language, &doc.Description} {
		*field = line(*field)
	}
	doc.Canonical = strings.Clone(untrusted.Clip(untrusted.Line(doc.Canonical), weburl.MaxLength))
	doc.Markdown = strings.Clone(untrusted.Clean(doc.Markdown))
	for i, note := range doc.Notes {
		doc.Notes[i] = untrusted.Line(note)
	}
	anchors := make(map[string]content.Anchor, len(doc.Anchors))
	for fragment, anchor := range doc.Anchors {
		anchor.Heading, anchor.Term = line(anchor.Heading), untrusted.Clean(anchor.Term)
		anchors[strings.Clone(fragment)] = anchor
	}
	doc.Anchors = anchors
	return doc
}
