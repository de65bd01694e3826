// Package document turns every file that is not a web page into Markdown.
package document

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document/feed"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/sheet"
	"porthole/internal/reader/document/text"
	"porthole/internal/reader/document/worker"
	"porthole/internal/text/content"
	"porthole/internal/web/media"
)

// File is a download. Name and URL are optional.
type File struct {
	Body []byte
	Type media.Type
	Name string
	URL  *url.URL
}

// Converter converts files, concurrently. A program that has one must call
// ServeIfWorker first.
type Converter struct {
	cfg     Config
	workers *worker.Pool[job, *content.Document]
}

// New makes a converter. It starts nothing until a file needs it.
func New(cfg Config) *Converter {
	return &Converter{cfg, worker.NewPool[job, *content.Document](cfg.Workers, int64(cfg.Limits.Memory), cfg.Idle)}
}

// Close stops the converter's processes.
func (c *Converter) Close() { c.workers.Close() }

// Convert returns the file as Markdown, which the caller must still clean. A
// file with no title of its own gets its name.
func (c *Converter) Convert(ctx context.Context, f File) (*content.Document, error) {
	limited, cancel := context.WithTimeout(ctx, c.cfg.Timeout)
	defer cancel()
	doc, err := c.convert(limited, f)
	switch {
	case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
		return nil, fault.New(fault.Timeout, "The file was not converted within %s. Look for a smaller file or an HTML version, "+
			"or ask the operator to raise PORTHOLE_DOCUMENT_TIMEOUT.", c.cfg.Timeout)
	case errors.Is(err, worker.ErrMemory):
		return nil, c.cfg.Limits.OutOfMemory()
	case errors.Is(err, worker.ErrCrashed):
		return nil, limits.Damaged(formatName(f.Type.Name), err)
	case err != nil:
		return nil, fault.From(err)
	case strings.TrimSpace(doc.Markdown) == "":
		return nil, fault.New(fault.NoText, "The file has no text. Try another source.")
	}
	doc.Title = cmp.Or(strings.TrimSpace(doc.Title), f.Name)
	return doc, nil
}

func (c *Converter) convert(ctx context.Context, f File) (*content.Document, error) {
	switch name := f.Type.Name; {
	case formatName(name) != "":
		return c.workers.Run(ctx, job{f.Body, name, c.cfg.Limits, c.cfg.pdfCache()})
	case strings.HasPrefix(name, "image/"):
		return picture(f, c.cfg.MaxImage)
	case !f.Type.IsText():
		return nil, unsupported(f)
	}
	decoded, err := f.Type.Text(f.Body)
	switch decoded = text.Uncoloured(decoded); {
	case err != nil:
		return nil, limits.Damaged("text", err)
	case len(decoded) == 0:
		return &content.Document{}, nil
	case f.Type.Name == media.CSV || f.Type.Name == media.TSV:
		return sheet.CSV(decoded, c.cfg.Limits)
	case f.Type.IsFeed():
		// What only looks like a feed is still readable as XML or JSON.
		if doc, err := feed.Convert(ctx, decoded, f.URL, c.cfg.Limits); !fault.Is(err, fault.Malformed) {
			return doc, err
		}
	}
	return text.Convert(decoded, f.Type), nil
}

func unsupported(f File) error {
	if isLockedOffice(f.Body) {
		return limits.Locked("Office")
	}
	return fault.New(fault.UnsupportedType, "The file is %s (%s), which Porthole cannot read as text. Look for an HTML, PDF, DOCX or XLSX version.",
		f.Type.Name, config.Bytes(len(f.Body)))
}
