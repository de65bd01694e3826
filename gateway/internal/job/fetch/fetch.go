// Package fetch is the job that reads pages and gives the part that was asked
// for: a window, a section, an outline or the passages that answer a question.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/reader"
	"porthole/internal/web/guard"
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
	model  Model // nil unless the operator named one
}

// New makes the service.
func New(cfg Config, r *reader.Reader, model Model) *Service {
	return &Service{cfg: cfg, reader: r, model: model}
}

// Run answers a request that has its defaults. A page that fails is reported in its place.
func (s *Service) Run(ctx context.Context, req Request) (*Response, error) {
	addresses := req.Addresses()
	if err := req.validate(addresses); err != nil {
		return nil, err
	}
	resp := &Response{Pages: make([]Page, len(addresses)), request: req}
	if req.Outline && req.Query != "" {
		resp.Notes = append(resp.Notes, "outline was ignored, as query picks passages; ask for one at a time.")
	}
	views := s.readAll(ctx, req, addresses, resp)
	demands := make([]int, len(views))
	for i, v := range views {
		demands[i] = v.demand()
	}
	for i, share := range fairShares(demands, req.MaxChars) {
		if views[i] != nil {
			views[i].fill(cmp.Or(req.CharsEach, share, 1))
		}
	}
	resp.Cached = !slices.ContainsFunc(resp.Pages, func(p Page) bool { return !p.Cached })
	resp.limitImages()
	if req.Mode == ModeLLM {
		s.consult(ctx, resp)
	}
	return resp, nil
}

// readAll returns a view of each page, or nil where its entry in resp has an error.
func (s *Service) readAll(ctx context.Context, req Request, addresses []string, resp *Response) []*view {
	timeout := time.Duration(req.TimeoutMS) * time.Millisecond
	if deadline, ok := ctx.Deadline(); ok && timeout > time.Until(deadline).Round(time.Second) && timeout > time.Second {
		resp.Notes = append(resp.Notes, fmt.Sprintf("timeout_ms %d is past its limit; used %d.", req.TimeoutMS, time.Until(deadline).Round(100*time.Millisecond).Milliseconds()))
	}
	if len(addresses) > 1 {
		timeout = cmp.Or(timeout, s.cfg.BatchTimeout)
	}
	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	views := make([]*view, len(addresses))
	var done atomic.Int64
	inParallel(len(addresses), func(i int) {
		page := &resp.Pages[i]
		page.URL = untrusted.Clip(untrusted.Line(addresses[i]), weburl.MaxLength)
		v, err := fault.Contain(func() (*view, error) { return s.read(ctx, req, addresses[i], page) })
		views[i], page.Error = v, fault.From(err)
		job.ReportProgress(ctx, int(done.Add(1)), len(addresses), "pages read")
	})
	return views
}

func (s *Service) read(ctx context.Context, req Request, address string, page *Page) (*view, error) {
	u, err := weburl.Parse(address)
	if err != nil {
		return nil, err
	}
	doc, cached, err := s.reader.Read(ctx, reader.Source{
		URL: u, From: guard.Direct, Mode: req.extractMode(), Selector: req.Selector, Render: reader.Render(req.Render), Fresh: req.Fresh,
	})
	if _, explained := errors.AsType[*fault.Error](err); !explained && errors.Is(err, context.DeadlineExceeded) {
		return nil, fault.New(fault.Timeout, "%s was not read in time. Fetch it alone with a longer timeout_ms, or use another source.", u.Hostname())
	}
	if err != nil {
		return nil, err
	}
	page.describe(doc, cached)
	return newView(req, u.Fragment, doc, page)
}

func inParallel(n int, work func(i int)) {
	var group sync.WaitGroup
	for i := 1; i < n; i++ {
		group.Go(func() { work(i) })
	}
	work(0)
	group.Wait()
}

// fairShares parts a budget equally, and hands what one does not need to the others.
func fairShares(demands []int, budget int) []int {
	order := make([]int, len(demands))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(demands[a], demands[b]) })
	shares := make([]int, len(demands))
	for rank, i := range order {
		shares[i] = min(demands[i], budget/(len(order)-rank))
		budget -= shares[i]
	}
	return shares
}
