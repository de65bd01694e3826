package research

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/job/args"
	"porthole/internal/reader"
	"porthole/internal/text/passage"
)

// usualThoroughness, beside fetch's, leaves room for a second source to confirm or contradict the first.
const usualThoroughness = 3

var defaults = args.Defaults[Request]()

// cite gives the response the leads that have something to say, the best first, and then those that were not read.
func (s *Service) cite(ctx context.Context, leads []*lead, questions []string, maxChars int, resp *Response) error {
	noteSubjects(leads, questions[0])
	documents := make([]passage.Source, len(leads))
	for i, l := range leads {
		documents[i] = l.document()
	}
	ratio := max(1, float64(maxChars)/float64(defaults.MaxChars))
	selection, err := s.ranker.Select(ctx, documents, passage.Question{Queries: questions, MaxChars: maxChars, Thoroughness: usualThoroughness * ratio * ratio})
	if err != nil {
		return err
	}
	for i, l := range leads {
		l.found = selection.Findings[i]
		resp.Cached = resp.Cached && l.Cached
		resp.note(l.scanNotes()...)
	}
	resp.Ranker = selection.By
	resp.judge(leads)
	hasPassages := slices.ContainsFunc(leads, (*lead).hasPassages)
	slices.SortStableFunc(leads, func(a, b *lead) int { return cmp.Compare(b.worth(), a.worth()) })
	size := 0
	var marking sync.WaitGroup
	for _, l := range leads {
		if hasPassages && l.Page != nil && !l.hasPassages() {
			resp.LeftOut = append(resp.LeftOut, l.result.URL)
			continue
		}
		resp.Sources = append(resp.Sources, l.source())
		var offsets []int
		for _, p := range l.found.Passages {
			offsets, size = append(offsets, p.Offset), size+len(p.Text)
		}
		marking.Go(func() { s.reader.Mark(ctx, reader.Source{URL: l.url}, l.Version, offsets) })
	}
	marking.Wait()
	return job.KeepAnswer(ctx, size)
}

// noteSubjects marks the pages that are not about what the question names.
func noteSubjects(leads []*lead, question string) {
	var pages []passage.Mentions
	for _, l := range leads {
		if l.Page != nil {
			pages = append(pages, l.mentions)
		}
	}
	subjects := passage.Subjects(question, pages)
	for _, l := range leads {
		if l.Page != nil && !l.mentions.IsAbout(subjects, pages) {
			l.notAbout = subjects
		}
	}
}

// scanNotes tell of a source whose text was recognised, or is not all there yet.
func (l *lead) scanNotes() []string {
	if l.Page == nil || l.Scan.File == "" {
		return nil
	}
	address := untrusted.Clip(untrusted.Line(l.result.URL), 300)
	if len(l.Pending) > 0 {
		return []string{fmt.Sprintf("%s is a scan, and %d of its %d pages were not recognised in time, nor searched. Fetch it with query for more.", address, len(l.Pending), l.Pages)}
	}
	return []string{address + " has scanned pages, whose text may be missing or have wrong letters or digits."}
}

func (l *lead) hasPassages() bool { return len(l.found.Passages) > 0 }

// worth is the chance that the lead holds the answer. One on another subject comes after all that are on this.
func (l *lead) worth() (worth float64) {
	for _, p := range l.found.Passages {
		worth += p.Score
	}
	if l.hasPassages() && l.notAbout == nil {
		worth++
	}
	return worth
}

// judge says whether any page answers well, and which of the question's words none has.
func (r *Response) judge(leads []*lead) {
	read := slices.DeleteFunc(slices.Clone(leads), func(l *lead) bool { return l.Page == nil })
	r.WeakMatch = !slices.ContainsFunc(read, func(l *lead) bool { return l.hasPassages() && !l.found.Weak() && l.notAbout == nil })
	if !slices.ContainsFunc(read, (*lead).hasPassages) {
		return
	}
	for _, word := range slices.Concat(read[0].found.Absent, read[0].found.Unused) {
		isHad := func(l *lead) bool {
			return !slices.Contains(l.found.Absent, word) && !slices.Contains(l.found.Unused, word) || strings.Contains(strings.ToLower(l.URL), strings.ToLower(word))
		}
		isListed := func(other string) bool { return strings.Contains(strings.ToLower(other), strings.ToLower(word)) }
		if !slices.ContainsFunc(read, isHad) && !slices.ContainsFunc(r.Absent, isListed) {
			r.Absent = append(r.Absent, word)
		}
	}
	if len(r.Absent) > 0 {
		r.note(fmt.Sprintf("None of the pages read has: %s.", strings.Join(r.Absent, ", ")))
	}
}
