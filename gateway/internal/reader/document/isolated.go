package document

import (
	"bytes"
	"context"
	"runtime"

	"porthole/internal/reader/document/epub"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/office"
	"porthole/internal/reader/document/pdf"
	"porthole/internal/reader/document/sheet"
	"porthole/internal/reader/document/worker"
	"porthole/internal/text/content"
	"porthole/internal/web/media"
)

// job is a file for a worker. These are the formats that are compressed, so
// that their size says nothing of what reading them costs.
type job struct {
	Body     []byte
	Type     string
	Limits   limits.Limits
	PDFCache string
}

// formatName is "" for a type that is not read in a worker.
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
	worker.Serve(func(j job) (*content.Document, error) {
		doc, err := j.convert(engine)
		// A spreadsheet can show one long text in a million cells.
		if err == nil && len(doc.Markdown) > int(j.Limits.Unpacked) {
			return nil, j.Limits.UnpacksTooFar()
		}
		return doc, err
	})
}

func (j job) convert(engine *pdf.Engine) (*content.Document, error) {
	switch j.Type {
	case media.PDF:
		return engine.Convert(j.Body, j.Limits, j.PDFCache)
	case media.EPUB:
		return epub.Convert(context.Background(), j.Body, j.Limits) // the parent keeps the time
	case media.DOCX:
		return office.DOCX(j.Body, j.Limits)
	case media.PPTX:
		return office.PPTX(j.Body, j.Limits)
	case media.XLSX:
		return sheet.XLSX(j.Body, j.Limits)
	}
	return office.OpenDocument(j.Body, formatName(j.Type), j.Limits)
}

// Precompile fills the PDF engine's cache, so that no PDF waits for the compiler.
func Precompile(cfg Config) error { return pdf.Precompile(cfg.pdfCache()) }

// isLockedOffice spots an Office file saved with a password: it is an OLE
// container whose directory names, in UTF-16, a stream "EncryptedPackage".
func isLockedOffice(body []byte) bool {
	return bytes.HasPrefix(body, []byte("\xd0\xcf\x11\xe0")) &&
		bytes.Contains(body, []byte("E\x00n\x00c\x00r\x00y\x00p\x00t\x00e\x00d\x00P\x00a\x00c\x00k"))
}
