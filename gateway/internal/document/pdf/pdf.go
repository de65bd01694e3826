package pdf

import (
	"context"
	"fmt"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/requests"

	"porthole/internal/content"
	"porthole/internal/document/blocks"
	"porthole/internal/document/limits"
)

// Engine converts one file at a time. Its zero value is ready.
type Engine struct{ pool pdfium.Pool }

// Convert turns a PDF into Markdown.
func (e *Engine) Convert(body []byte, l limits.Limits, cacheDir string) (_ *content.Document, err error) {
	if e.pool == nil {
		if e.pool, err = load(cacheDir, int64(l.Memory)); err != nil {
			return nil, err
		}
	}
	in, err := e.pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, err
	}
	defer in.Close()
	file, err := in.OpenDocument(&requests.OpenDocument{File: &body})
	if err != nil {
		return nil, limits.Damaged("PDF", err)
	}
	count, err := in.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: file.Document})
	if err != nil {
		return nil, limits.Damaged("PDF", err)
	}
	w := blocks.New(l)
	for i := range count.PageCount {
		text, err := in.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: &requests.PageByIndex{Document: file.Document, Index: i}}})
		if err != nil {
			return nil, limits.Damaged("PDF", err)
		}
		w.Raw(fmt.Sprintf("[Page %d]", i+1))
		w.Paragraph(text.Text)
	}
	doc := &content.Document{Extractor: "pdf", Pages: count.PageCount}
	doc.Markdown, err = w.Markdown()
	return doc, err
}
