// Package document turns a downloaded file into clean Markdown, within the budget: a small one in
// this process, and one that is large or compressed in a worker. Web pages go on to package extract.
package document

import (
	"cmp"
	"context"
	"errors"
	"net/url"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/worker"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
	"porthole/internal/web/media"
)

// File is a download. All but Body and Type are optional.
type File struct {
	Body []byte
	Type media.Type
	Name string
	URL  *url.URL
	// Member is the path of a file inside an archive or a message, to be read in its place.
	Member string
	// Page says what to take from a web page.
	Page PageOptions
	// Part asks a PDF or an image for something other than its text.
	Part Part
	// Started is called when the wait for a turn is over.
	Started func()
}

// Part is pictures of some pages, or the recognised text of one. The zero Part is neither.
type Part struct {
	// Pictures is the most to draw of the pages First to Last, after Skip of them. A Last of 0 is the last page.
	Pictures, First, Last, Skip int
	// Recognise is the number of a scanned page.
	Recognise int
}

// PageOptions are those of extract.Options that a caller chooses.
type PageOptions struct {
	Mode                extract.Mode
	Selector            string
	WithLinks, Rendered bool
}

// Result is a converted file. Its text has been through package untrusted.
type Result struct {
	// Only a web page has more than the Document.
	extract.Result
	// NoMatch is set, and Markdown is empty, when the selector matches nothing.
	NoMatch *fault.Error
	// HoldsPage means that the file is no web page, but its text is that of one inside it.
	HoldsPage bool

	memory *budget.Grant
}

// Size is about how many bytes the result holds.
func (r *Result) Size() int {
	size := r.Document.Size() + content.SizeOfLinks(r.Links)
	for _, frame := range r.Frames {
		size += len(frame.URL)
	}
	return size
}

// Memory is budget.Document's grant for the result, which the caller releases.
func (r *Result) Memory() *budget.Grant { return r.memory }

// Converter converts files, concurrently. A program that has one must call
// ServeIfWorker first.
type Converter struct {
	cfg     Config
	workers *worker.Pool[job, *Result]
}

// New makes a converter. It starts nothing until a file needs it.
func New(cfg Config) *Converter {
	return &Converter{cfg, worker.NewPool[job, *Result](worker.Config{
		Processes: cfg.Workers, Memory: int64(cfg.Limits.Memory), Timeout: cfg.Timeout, Idle: cfg.Idle,
	})}
}

// Close stops the converter's processes.
func (c *Converter) Close() { c.workers.Close() }

// Convert returns the file as Markdown. A web page may come out empty; any other file
// that does is an error, and one with no title of its own gets its name.
func (c *Converter) Convert(ctx context.Context, f File) (*Result, error) {
	j := c.newJob(f)
	convert := c.inWorker
	if weight := weigh(f); weight <= min(maxInProcess, budget.WorkRoom(ctx)/2) {
		convert = func(ctx context.Context, j job, f File) (*Result, error) { return c.inProcess(ctx, j, f, weight) }
	}
	result, err := convert(ctx, j, f)
	switch {
	case errors.Is(err, worker.ErrTime):
		return nil, fault.New(fault.Timeout, "The file was not converted within %s. Look for a smaller file or an HTML version, "+
			"or ask the operator to raise PORTHOLE_DOCUMENT_TIMEOUT.", c.cfg.Timeout)
	case errors.Is(err, worker.ErrMemory):
		return nil, c.cfg.Limits.OutOfMemory()
	case errors.Is(err, worker.ErrCrashed):
		return nil, limits.Damaged(cmp.Or(formatName(f.Type.Name), wrapperNames[f.Type.Name], f.Type.Name), err)
	}
	return result, err
}

func (c *Converter) inWorker(ctx context.Context, j job, f File) (*Result, error) {
	result, held, err := c.workers.Run(ctx, worker.Task[job]{Job: j, Input: f.Body, Started: f.Started})
	if err != nil {
		return nil, err
	}
	result.memory = held
	return result, nil
}

func (c *Converter) inProcess(ctx context.Context, j job, f File, weight int64) (_ *Result, err error) {
	held, err := budget.Document(ctx, weight/resultsInWeight)
	if err != nil {
		return nil, err
	}
	var result *Result
	defer func() {
		if result == nil {
			held.Release()
		}
	}()
	work, err := budget.Work(ctx, weight)
	if err != nil {
		return nil, err
	}
	defer work.Release()
	if f.Started != nil {
		f.Started()
	}
	limited, cancel := context.WithTimeoutCause(ctx, c.cfg.Timeout, worker.ErrTime)
	defer cancel()
	result, err = j.convert(limited, f.Body, nil)
	if err != nil {
		return nil, cmp.Or(context.Cause(limited), err)
	}
	held.Resize(int64(result.Size()))
	result.memory = held
	return result, nil
}
