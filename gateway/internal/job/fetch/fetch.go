// Package fetch is the job that reads pages and gives the part that was asked
// for: a window, a section, an outline, the passages that answer a question or the places of a text.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/reader"
	"porthole/internal/reader/document"
	"porthole/internal/text/passage"
	"porthole/internal/web/weburl"
)

// Config holds the job's own limit.
type Config struct {
	BatchTimeout time.Duration `env:"PORTHOLE_FETCH_BATCH_TIMEOUT" default:"25s" min:"10ms" help:"How long a fetch of several addresses waits for the slowest, unless it gives timeout_ms."`
}

// Service runs the job.
type Service struct {
	cfg    Config
	reader *reader.Reader
	ranker passage.Ranker
	model  Model // nil unless the operator named one
}

// New makes the service.
func New(cfg Config, r *reader.Reader, ranker passage.Ranker, model Model) *Service {
	return &Service{cfg: cfg, reader: r, ranker: ranker, model: model}
}

// Run answers a request that has its defaults. A page that fails is reported in its place.
func (s *Service) Run(ctx context.Context, req Request) (*Response, error) {
	addresses := req.Addresses()
	notes := append(req.yieldToPictures(), req.yieldToFind()...)
	if err := req.validate(addresses); err != nil {
		return nil, err
	}
	resp := &Response{Pages: make([]Page, len(addresses)), request: req}
	resp.Notes = notes
	if req.Outline && req.Query != "" {
		resp.Notes = append(resp.Notes, "outline was ignored, as query picks passages; ask for one at a time.")
	}
	if req.Links == LinksNone && !req.dropsLinks() {
		resp.Notes = append(resp.Notes, "links=none was ignored, as mode=links is a list of addresses.")
	}
	if req.Query != "" {
		s.ranker.Prepare(ctx)
	}
	views := s.readAll(ctx, req, addresses, resp)
	demands := make([]int, len(views))
	for i, v := range views {
		demands[i] = v.demand()
	}
	shares := fairShares(demands, req.MaxChars)
	if req.CharsEach == 0 || req.Mode != ModeImage {
		resp.limitImages()
	}
	eachPage(ctx, resp.Pages, func(ctx context.Context, i int) error {
		if views[i] == nil {
			return resp.Pages[i].Error
		}
		return s.finish(ctx, views[i], cmp.Or(req.CharsEach, shares[i], 1))
	})
	resp.Cached = !slices.ContainsFunc(resp.Pages, func(p Page) bool { return !p.Cached })
	if req.Mode == ModeLLM {
		s.consult(ctx, resp)
	}
	return resp, nil
}

// readAll returns a view of each page, or nil where its entry in resp has an error.
func (s *Service) readAll(ctx context.Context, req Request, addresses []string, resp *Response) []*view {
	timeout := time.Duration(req.TimeoutMS) * time.Millisecond
	if deadline, ok := ctx.Deadline(); ok && timeout > max(time.Until(deadline).Round(time.Second), time.Second) {
		resp.Notes = append(resp.Notes, fmt.Sprintf("timeout_ms %d is past its limit; used %d.", req.TimeoutMS, time.Until(deadline).Round(100*time.Millisecond).Milliseconds()))
	}
	if len(addresses) > 1 {
		timeout = cmp.Or(timeout, s.cfg.BatchTimeout)
	}
	ctx, cancel := job.AnswerDeadline(ctx, timeout)
	defer cancel()
	for i, address := range addresses {
		resp.Pages[i].URL = untrusted.Clip(untrusted.Line(address), weburl.MaxLength)
	}
	views := make([]*view, len(addresses))
	var done atomic.Int64
	eachPage(ctx, resp.Pages, func(ctx context.Context, i int) (err error) {
		defer func() { job.ReportProgress(ctx, int(done.Add(1)), len(addresses), "pages read") }()
		views[i], err = s.read(ctx, req, addresses[i], &resp.Pages[i], len(addresses))
		return err
	})
	return views
}

// read gives a view of the text that was asked for, or of the full page if only that has a good match.
func (s *Service) read(ctx context.Context, req Request, address string, page *Page, batch int) (*view, error) {
	u, err := weburl.Parse(address)
	if err != nil {
		return nil, err
	}
	v := &view{req: req, page: page, source: req.source(document.WithMemberRoute(u)), ranker: s.ranker, batch: batch}
	if req.Mode == ModeImage {
		err = s.openPictures(ctx, v)
	} else {
		err = s.open(ctx, v)
	}
	if v.hasFullPage() && v.misses(err) && v.mayHaveMore(ctx) {
		v, err = s.tryFullPage(ctx, v, err)
	}
	if err != nil {
		return nil, explainTimeout(err, u)
	}
	v.leftOut = ""
	return v, nil
}

// open reads a view's source. The view then no longer needs the whole document, of which a batch could not hold twenty.
func (s *Service) open(ctx context.Context, v *view) error {
	v.source.Need = v.need()
	reading, err := s.reader.Read(ctx, v.source)
	if err != nil {
		return err
	}
	defer reading.Release()
	v.page.describe(reading)
	v.leftOut = reading.LeftOut
	if err := v.take(ctx, reading); err != nil {
		v.text = ""
		return err
	}
	return v.detach(ctx)
}

func explainTimeout(err error, u *url.URL) error {
	if _, explained := errors.AsType[*fault.Error](err); explained || !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return fault.New(fault.Timeout, "%s was not read in time. Fetch it again, alone or with a longer timeout_ms, or use another source.", u.Hostname())
}

// finish gives a page its share of the answer.
func (s *Service) finish(ctx context.Context, v *view, share int) error {
	if v.req.Mode == ModeImage {
		return job.KeepAnswer(ctx, v.page.size())
	}
	if err := v.fill(ctx, share); err != nil {
		return err
	}
	v.noteDrawings()
	if !v.counted {
		if err := job.KeepAnswer(ctx, v.page.size()); err != nil {
			return err
		}
	}
	s.reader.Mark(ctx, v.source, v.version, v.page.offsets())
	return nil
}

// eachPage works on the pages in parallel, as parts of the call. One that fails keeps only its address and the error.
func eachPage(ctx context.Context, pages []Page, work func(ctx context.Context, i int) error) {
	inParallel(len(pages), func(i int) {
		_, err := fault.Contain(func() (any, error) { return nil, work(budget.Part(ctx, i), i) })
		if err != nil {
			pages[i] = Page{URL: pages[i].URL, Error: fault.From(err)}
		}
	})
}

func inParallel(n int, work func(i int)) {
	var group sync.WaitGroup
	for i := 1; i < n; i++ {
		group.Go(func() { work(i) })
	}
	work(0)
	group.Wait()
}

// fairShares parts a total equally, and hands what one does not need to the others.
func fairShares(demands []int, total int) []int {
	order := make([]int, len(demands))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(demands[a], demands[b]) })
	shares := make([]int, len(demands))
	for rank, i := range order {
		shares[i] = min(demands[i], total/(len(order)-rank))
		total -= shares[i]
	}
	return shares
}
