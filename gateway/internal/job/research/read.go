package research

import (
	"context"
	"slices"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/reader"
	"porthole/internal/text/passage"
)

const (
	// triesPerSource bounds the leads that are read, as a multiple of max_sources.
	triesPerSource = 3
	// blindGraces is how long, in graces, a read may take while too few have
	// ended to show what is usual.
	blindGraces = 8
	// gistChars is how much of a page is compared to tell a mirror.
	gistChars = 1500
	// answerTime is kept back from the call's deadline, to answer with what was read.
	answerTime = 300 * time.Millisecond
)

// race reads the best leads in parallel. The first half to arrive set the pace:
// a read that falls behind it gets an understudy, and a grace later is given up.
type race struct {
	leads  []*lead
	wanted int
	grace  time.Duration
	took   []time.Duration // by the reads that gave a page, in order of arrival
	// closing is when the race ends, once only understudies are left in it.
	closing time.Time
}

type arrival struct {
	lead *lead
	outcome
}

// readBest returns, best first, up to wanted leads that were read and the better ones that were not.
func (s *Service) readBest(ctx context.Context, leads []*lead, wanted int, questions []string) []*lead {
	timeout := s.cfg.Timeout
	if deadline, ok := ctx.Deadline(); ok {
		timeout = min(timeout, time.Until(deadline)-answerTime)
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	r := &race{leads: leads[:min(len(leads), triesPerSource*wanted)], wanted: wanted, grace: s.cfg.Grace}
	arrivals := make(chan arrival, len(r.leads))
	for ctx.Err() == nil {
		now := time.Now()
		for _, l := range r.due(now) {
			l.started = now
			go func() { arrivals <- arrival{l, s.read(ctx, l, questions)} }()
		}
		wait, over := r.next(now)
		if over {
			break
		}
		select {
		case a := <-arrivals:
			if ctx.Err() == nil {
				r.record(a)
				// The total is not known, since a failure adds a read.
				job.ReportProgress(ctx, r.count(func(l *lead) bool { return l.page != nil || l.err != nil }), 0, "sources read")
			}
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return r.results()
}

func (s *Service) read(ctx context.Context, l *lead, questions []string) outcome {
	o, err := fault.Contain(func() (outcome, error) {
		page, cached, err := s.reader.Read(ctx, reader.Source{URL: l.url, From: l.from})
		if err != nil {
			return outcome{}, err
		}
		if page.Image != nil {
			return outcome{}, fault.New(fault.NoText, "This is an image. Fetch it to see it.")
		}
		gist := passage.Trained().Select([]passage.Source{{Title: page.Title, Markdown: page.Markdown}}, questions, gistChars)[0]
		return outcome{page: page, cached: cached, gist: gist}, nil
	})
	o.err = fault.From(err)
	return o
}

func (r *race) record(a arrival) {
	if a.lead.outcome = a.outcome; a.page == nil {
		return
	}
	r.took = append(r.took, time.Since(a.lead.started))
	// The worse of a pair is the mirror, whichever arrived first.
	at := slices.Index(r.leads, a.lead)
	for i, other := range r.leads {
		if i < at && other.inPlay() && a.lead.repeats(other) {
			a.lead.original = other
			return
		}
		if i > at && other.inPlay() && other.repeats(a.lead) {
			other.original = a.lead
		}
	}
}

func (r *race) count(is func(*lead) bool) (n int) {
	for _, l := range r.leads {
		if is(l) {
			n++
		}
	}
	return n
}

// pace says after how long a read is slow, and after how long it is given up.
func (r *race) pace() (slow, lost time.Duration) {
	half := (min(r.wanted, r.count((*lead).inPlay)) + 1) / 2
	if half == 0 || len(r.took) < half {
		if len(r.took) == 0 {
			return blindGraces * r.grace, forever
		}
		return min(slices.Max(r.took)+r.grace, blindGraces*r.grace), slices.Max(r.took) + blindGraces*r.grace
	}
	usual := slices.Max(r.took[:half])
	margin := max(r.grace, usual/2)
	return usual + margin/3, usual + margin
}

const forever = 24 * time.Hour

// due lists the leads to start, so that wanted are read or being read in good time.
func (r *race) due(now time.Time) []*lead {
	slow, _ := r.pace()
	var due []*lead
	places := r.wanted
	for _, l := range r.leads {
		if places == 0 {
			break
		}
		if l.started.IsZero() {
			due = append(due, l)
		}
		if l.inPlay() && (!l.running() || now.Sub(l.started) < slow) {
			places--
		}
	}
	return due
}

// next says how long to wait before looking again, or that each of the best
// leads has been read or given up. An understudy is waited for only a moment more.
func (r *race) next(now time.Time) (wait time.Duration, over bool) {
	slow, lost := r.pace()
	wait, over = forever, true
	place, timely := 0, false
	for _, l := range r.leads {
		if l.inPlay() {
			place++
		}
		age := now.Sub(l.started)
		if l.running() && age < slow {
			wait, timely = min(wait, slow-age), true
		}
		if l.running() && age < lost && place <= r.wanted {
			wait, over = min(wait, lost-age), false
		}
	}
	if !over || !timely || r.count(func(l *lead) bool { return l.inPlay() && l.page != nil }) >= r.wanted {
		return wait, over
	}
	if r.closing.IsZero() {
		r.closing = now.Add(r.grace / 3)
	}
	return r.closing.Sub(now), !now.Before(r.closing)
}

func (r *race) results() []*lead {
	var results []*lead
	read, place := 0, 0
	for _, l := range r.leads {
		if l.inPlay() {
			place++
		}
		switch {
		case l.original != nil:
			for l.original.original != nil {
				l.original = l.original.original
			}
			l.original.mirrors = append(l.original.mirrors, l.result.URL)
		case read == r.wanted:
		case l.page != nil:
			read, results = read+1, append(results, l)
		case l.err != nil:
			results = append(results, l)
		case place <= r.wanted:
			l.err = fault.New(fault.Timeout, "It was too slow to wait for. Fetch it if its snippet looks promising.")
			results = append(results, l)
		}
	}
	return results
}
