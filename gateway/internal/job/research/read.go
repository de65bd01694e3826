package research

import (
	"context"
	"net/http"
	"slices"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/reader"
	"porthole/internal/text/passage"
)

const (
	// triesPerSource bounds the leads that are read, as a multiple of max_sources.
	triesPerSource = 3
	// gracesWithoutPace is how long, in graces, a read may take while too few have
	// ended to show what is usual.
	gracesWithoutPace = 8
	// gistChars is how much of a page is compared to tell a mirror.
	gistChars = 1500
)

// race reads the best leads in parallel. The first half to arrive set the pace:
// a read that falls behind it gets a replacement, and a grace later is given up.
type race struct {
	leads  []*lead
	wanted int
	grace  time.Duration
	took   []time.Duration // by the reads that gave a page, in order of arrival
	// closing is when the race ends, once only replacements are left in it.
	closing time.Time
}

type arrival struct {
	lead *lead
	outcome
}

// readBest returns, best first, up to max_sources leads that were read and the better ones that were not.
// Their pages count against the budget until call ends.
func (s *Service) readBest(call context.Context, leads []*lead, req Request, questions []string) []*lead {
	ctx, cancel := job.AnswerDeadline(call, s.cfg.Timeout)
	defer cancel()
	wanted := req.MaxSources
	r := &race{leads: leads[:min(len(leads), triesPerSource*wanted)], wanted: wanted, grace: s.cfg.Grace}
	arrivals := make(chan arrival, len(r.leads))
	for ctx.Err() == nil {
		now := time.Now()
		for _, l := range r.due(now) {
			l.started = now
			go func() {
				o := s.read(budget.Part(ctx, slices.Index(leads, l)), reader.Source{URL: l.url, From: l.from, Fresh: req.Fresh}, questions)
				context.AfterFunc(call, o.Release)
				arrivals <- arrival{l, o}
			}()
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
				job.ReportProgress(ctx, r.count(func(l *lead) bool { return l.Page != nil || l.err != nil }), 0, "sources read")
			}
		case <-time.After(wait):
		case <-ctx.Done():
		}
	}
	return r.results()
}

func (s *Service) read(ctx context.Context, src reader.Source, questions []string) outcome {
	var reading reader.Reading
	var mentions passage.Mentions
	gist, err := fault.Contain(func() (_ []passage.Passage, err error) {
		reading, err = s.reader.Read(ctx, src)
		if err != nil {
			return nil, err
		}
		if reading.Status == http.StatusAccepted {
			return nil, reader.ErrPending
		}
		if reading.Image != nil {
			return nil, fault.New(fault.NoText, "This is an image. Fetch it to see it.")
		}
		source := passage.Source{Title: reading.Title, Markdown: reading.Markdown}
		mentions = passage.CountMentions(questions[0], src.URL, source)
		found, _, err := passage.Ranker{}.SelectFrom(ctx, source, passage.Question{Queries: questions, MaxChars: gistChars})
		return found.Passages, err
	})
	if err != nil {
		reading.Release()
		return outcome{err: fault.From(err)}
	}
	return outcome{Reading: reading, gist: gist, mentions: mentions}
}

func (r *race) record(a arrival) {
	a.lead.outcome = a.outcome
	if a.Page == nil {
		return
	}
	r.took = append(r.took, time.Since(a.lead.started))
	// The worse of a pair is the mirror, whichever arrived first.
	at := slices.Index(r.leads, a.lead)
	for i, other := range r.leads {
		if i < at && other.usable() && a.lead.repeats(other) {
			a.lead.original = other
			return
		}
		if i > at && other.usable() && other.repeats(a.lead) {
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
	half := (min(r.wanted, r.count((*lead).usable)) + 1) / 2
	if half == 0 || len(r.took) < half {
		if len(r.took) == 0 {
			return gracesWithoutPace * r.grace, forever
		}
		return min(slices.Max(r.took)+r.grace, gracesWithoutPace*r.grace), slices.Max(r.took) + gracesWithoutPace*r.grace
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
		if l.usable() && (!l.running() || now.Sub(l.started) < slow) {
			places--
		}
	}
	return due
}

// next says how long to wait before looking again, or that each of the best
// leads has been read or given up. A replacement is waited for only a moment more.
func (r *race) next(now time.Time) (wait time.Duration, over bool) {
	slow, lost := r.pace()
	wait, over = forever, true
	place, timely := 0, false
	for _, l := range r.leads {
		if l.usable() {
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
	if !over || !timely || r.count(func(l *lead) bool { return l.usable() && l.Page != nil }) >= r.wanted {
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
		if l.usable() {
			place++
		}
		switch {
		case l.original != nil:
			for l.original.original != nil {
				l.original = l.original.original
			}
			l.original.mirrors = append(l.original.mirrors, l.result.URL)
		case read == r.wanted:
		case l.Page != nil:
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
