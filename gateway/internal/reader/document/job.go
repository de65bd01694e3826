package document

import (
	"bytes"
	"cmp"
	"context"
	"net/url"
	"runtime"
	"strings"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document/epub"
	"porthole/internal/reader/document/feed"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/ocr"
	"porthole/internal/reader/document/office"
	"porthole/internal/reader/document/older/ole"
	"porthole/internal/reader/document/pdf"
	"porthole/internal/reader/document/sheet"
	"porthole/internal/reader/document/text"
	"porthole/internal/reader/document/worker"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// job is all that a conversion needs beside the file's bytes, in a form that can go to a worker.
type job struct {
	Type      media.Type
	Name, URL string
	Member    string
	Page      PageOptions
	Part      Part
	Tesseract ocr.Tesseract
	Limits    limits.Limits
	MaxImage  config.Bytes
	PDFCache  string
}

func (c *Converter) newJob(f File) job {
	j := job{Type: f.Type, Name: f.Name, Member: f.Member, Page: f.Page, Part: f.Part, Limits: c.cfg.Limits, MaxImage: c.cfg.MaxImage, PDFCache: c.cfg.pdfCache()}
	if f.URL != nil {
		j.URL = weburl.Public(f.URL) // or every relative link would spell out the caller's password
	}
	return j
}

// formatName is "" for a type that is not compressed.
func formatName(mediaType string) string { return formatNames[mediaType] }

var formatNames = map[string]string{
	media.PDF: "PDF", media.EPUB: "EPUB",
	media.DOCX: "DOCX", media.PPTX: "PPTX", media.XLSX: "XLSX",
	media.ODT: "ODT", media.ODP: "ODP", media.ODS: "ODS",
}

// ServeIfWorker returns at once, unless a Converter started this process: then
// it converts files until told to exit. Call it first in main and in TestMain.
func ServeIfWorker() {
	if !worker.Requested() {
		return
	}
	engine := pdf.NewEngine(runtime.GOMAXPROCS(0))
	worker.Serve(func(j job, body []byte, memory int64) (*Result, error) {
		j.Limits.Memory = config.Bytes(memory)
		return j.unwrapAndConvert(context.Background(), body, engine) // the parent keeps the time
	})
}

// Precompile fills the PDF engine's cache, so that no PDF waits for the compiler.
func Precompile(cfg Config) error { return pdf.Precompile(cfg.pdfCache()) }

// convert needs the engine only for a PDF.
func (j job) convert(ctx context.Context, body []byte, engine *pdf.Engine) (*Result, error) {
	if j.Part.Recognise > 0 {
		return j.recognise(body, engine)
	}
	if j.Type.IsHTML() {
		return j.convertPage(ctx, body)
	}
	doc, err := j.convertFile(ctx, body, engine)
	switch {
	case err != nil:
		return nil, err
	case strings.TrimSpace(doc.Markdown) == "":
		return nil, fault.New(fault.NoText, "The file has no text. Try another source.")
	case formatName(j.Type.Name) != "" && len(doc.Markdown) > int(j.Limits.Unpacked): // a spreadsheet can show one long text in a million cells
		return nil, j.Limits.UnpacksTooFar()
	}
	doc.Title = cmp.Or(strings.TrimSpace(doc.Title), j.Name)
	return &Result{Result: extract.Result{Document: Clean(*doc)}}, nil
}

func (j job) convertFile(ctx context.Context, body []byte, engine *pdf.Engine) (*content.Document, error) {
	switch name := j.Type.Name; {
	case name == media.PDF && j.Part.Pictures > 0:
		return j.draw(body, engine)
	case name == media.PDF:
		return engine.Convert(body, j.Limits, j.PDFCache)
	case name == media.EPUB:
		return epub.Convert(ctx, body, j.Limits)
	case name == media.DOCX:
		return office.DOCX(body, j.Limits)
	case name == media.PPTX:
		return office.PPTX(body, j.Limits)
	case name == media.XLSX:
		return sheet.XLSX(body, j.Limits)
	case formatName(name) != "":
		return office.OpenDocument(body, formatName(name), j.Limits)
	case strings.HasPrefix(name, "image/"):
		return convertImage(body, j.Type, j.MaxImage)
	case j.Type.IsText():
		return j.convertText(ctx, body)
	case isLockedOffice(body):
		return nil, limits.Locked("Office")
	case media.IsCompound(body): // the directory, which tells its kind, is often at the end
		if _, err := ole.Open(body); err != nil {
			return nil, limits.OrDamaged("Office", err)
		}
	}
	return nil, fault.New(fault.UnsupportedType, "The file is %s (%s), which Porthole cannot read as text. Look for an HTML, PDF, DOCX or XLSX version.",
		j.Type.Name, config.Bytes(len(body)))
}

func (j job) convertText(ctx context.Context, body []byte) (*content.Document, error) {
	decoded, notes, err := j.Type.Decode(body)
	if err != nil {
		return nil, limits.Damaged("text", err)
	}
	doc, err := j.convertDecoded(ctx, text.Uncoloured(decoded))
	if err == nil {
		doc.Notes = append(doc.Notes, notes...)
	}
	return doc, err
}

func (j job) convertDecoded(ctx context.Context, decoded []byte) (*content.Document, error) {
	switch {
	case len(decoded) == 0:
		return &content.Document{}, nil
	case j.Type.Name == media.CSV || j.Type.Name == media.TSV:
		return sheet.CSV(decoded, j.Limits)
	case j.Type.IsFeed():
		// What only looks like a feed is still readable as XML or JSON.
		if doc, err := feed.Convert(ctx, decoded, j.address(), j.Limits); !fault.Is(err, fault.Malformed) {
			return doc, err
		}
	}
	return text.Convert(decoded, j.Type), nil
}

func (j job) convertPage(ctx context.Context, body []byte) (*Result, error) {
	source, notes, err := j.Type.Decode(body)
	if err != nil {
		return nil, fault.New(fault.Malformed, "The page's text cannot be decoded. Use another source.").Because(err)
	}
	options := extract.Options{URL: j.address(), Mode: j.Page.Mode, Selector: j.Page.Selector, WithLinks: j.Page.WithLinks, Rendered: j.Page.Rendered}
	page, err := extract.HTML(ctx, source, options)
	var noMatch *fault.Error
	if fault.Is(err, fault.NoMatch) {
		// The verdicts on the whole page tell whether a browser might find a match.
		noMatch, options.Selector = fault.From(err), ""
		page, err = extract.HTML(ctx, source, options)
	}
	if err != nil {
		return nil, err
	}
	if noMatch != nil {
		page.Markdown = ""
	}
	page.Notes = append(page.Notes, notes...)
	page.Document, page.Refresh = Clean(page.Document), strings.Clone(page.Refresh)
	for i, link := range page.Links {
		page.Links[i].URL, page.Links[i].Text = strings.Clone(link.URL), line(link.Text)
	}
	return &Result{Result: *page, NoMatch: noMatch}, nil
}

// address is nil for a file that has none.
func (j job) address() *url.URL {
	u, err := url.Parse(j.URL)
	if err != nil || j.URL == "" {
		return nil
	}
	return u
}

// isLockedOffice spots an Office file saved with a password: it is an OLE
// container whose directory names, in UTF-16, a stream "EncryptedPackage".
func isLockedOffice(body []byte) bool {
	return media.IsCompound(body) &&
		bytes.Contains(body, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k"))
}
