package pdf

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/klippa-app/go-pdfium"
	"golang.org/x/sync/errgroup"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/text/content"
)

const (
	// maxSandboxes is where more sandboxes, each parsing the fonts anew, save no more time.
	maxSandboxes = 6
	// sandboxSize is about what a sandbox takes beside its copy of the file.
	sandboxSize = 24 << 20

	// pdfium's error numbers.
	needsPassword = 4
	unknownCipher = 5
)

// Engine converts one file at a time. Each file gets new sandboxes, so that it
// can neither see nor change what becomes of another.
type Engine struct {
	sandboxes int
	pool      pdfium.Pool
	spare     chan *instance // made ahead, between files
}

// NewEngine makes an engine that reads pages on so many processors at once. It
// costs nothing until the first file.
func NewEngine(processors int) *Engine {
	sandboxes := min(processors, maxSandboxes)
	return &Engine{sandboxes: sandboxes, spare: make(chan *instance, min(sandboxes, 2))}
}

// Convert turns a PDF into Markdown. The first call's cacheDir and memory limit stay.
func (e *Engine) Convert(body []byte, l limits.Limits, cacheDir string) (*content.Document, error) {
	var f *file
	err := e.use(l, cacheDir, func() (err error) {
		f, err = e.read(body, l)
		return err
	})
	if err != nil {
		return nil, err
	}
	stamped := stampedScans(f.pages)
	doc, err := f.document(l)
	if err == nil {
		doc.Scanned = slices.Compact(slices.Sorted(slices.Values(append(stamped, doc.Scanned...))))
	}
	return doc, err
}

// use loads the engine for some work in its sandboxes, and explains a trap in them.
func (e *Engine) use(l limits.Limits, cacheDir string, work func() error) (err error) {
	if e.pool == nil {
		e.pool, err = load(cacheDir, int64(l.Memory))
		if err != nil {
			return fmt.Errorf("loading the PDF engine: %w", err)
		}
	}
	err = work()
	go e.makeSpares()
	if t, ok := errors.AsType[trap](err); ok {
		if errors.Is(t.error, errNoMemory) {
			return l.OutOfMemory()
		}
		return limits.Damaged("PDF", err)
	}
	return err
}

// file is all that we take from pdfium.
type file struct {
	content.Metadata
	pages     []page
	bookmarks []bookmark
	byTeX     bool
}

func (e *Engine) read(body []byte, l limits.Limits) (f *file, err error) {
	defer catch(&err)
	in, err := e.open(body)
	if err != nil {
		return nil, err
	}
	defer in.sandbox.Close()
	count, err := in.pageCount(l)
	if err != nil {
		return nil, err
	}
	f = &file{pages: make([]page, count)}
	var next atomic.Int64
	readPages := func(in *instance) (err error) {
		defer catch(&err)
		defer next.Store(int64(count)) // a failure stops the other sandboxes
		r := newPageReader(in)
		for i := int(next.Add(1) - 1); i < count; i = int(next.Add(1) - 1) {
			f.pages[i] = r.read(i)
		}
		return nil
	}
	var others errgroup.Group
	for range min(e.sandboxes, count, int(l.Memory)/4/(len(body)+sandboxSize)) - 1 {
		others.Go(func() error {
			_, err := fault.Contain(func() (any, error) {
				in, err := e.open(body)
				if err != nil {
					return nil, err
				}
				defer in.sandbox.Close()
				return nil, readPages(in)
			})
			return err
		})
	}
	defer func() { err = errors.Join(err, others.Wait()) }()
	f.Metadata, f.bookmarks, f.byTeX = in.metadata(), in.bookmarks(), in.isByTeX()
	return f, readPages(in)
}

func (in *instance) pageCount(l limits.Limits) (int, error) {
	count := max(0, in.number("FPDF_GetPageCount", in.document))
	if count > l.Pages {
		return 0, limits.Exceeded(fmt.Sprintf("has %d pages, past the limit of %d", count, l.Pages), "PORTHOLE_DOCUMENT_MAX_PAGES")
	}
	return count, nil
}

// open gives a new sandbox with the file in it.
func (e *Engine) open(body []byte) (in *instance, err error) {
	select {
	case in = <-e.spare:
	default:
		in, err = newInstance(e.pool)
		if err != nil {
			return nil, err
		}
	}
	defer func(in *instance) {
		if err != nil {
			in.sandbox.Close()
		}
	}(in)
	defer catch(&err)
	failure := in.open(body)
	switch failure {
	case 0:
		return in, nil
	case needsPassword, unknownCipher:
		return nil, limits.Locked("PDF")
	default:
		return nil, limits.Damaged("PDF", fmt.Errorf("pdfium error %d", failure))
	}
}

func (e *Engine) makeSpares() {
	for len(e.spare) < cap(e.spare) {
		in, err := newInstance(e.pool)
		if err != nil {
			return // open meets the same error and reports it
		}
		select {
		case e.spare <- in:
		default:
			in.sandbox.Close()
		}
	}
}
