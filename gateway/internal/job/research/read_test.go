package research

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/job/search"
	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/text/passage"
)

// scripted reads each address as its path says: a delay, or hang, fail, panic or copy.
type scripted struct{ reads atomic.Int64 }

func (s *scripted) Read(ctx context.Context, src reader.Source) (reader.Reading, error) {
	s.reads.Add(1)
	delay, ending, _ := strings.Cut(src.URL.Path[1:], "-")
	wait, err := time.ParseDuration(delay)
	if err != nil {
		wait = time.Hour
	}
	select {
	case <-time.After(wait):
	case <-ctx.Done():
		return reader.Reading{}, ctx.Err()
	}
	text := "The tide turns at " + src.URL.Host + "."
	switch ending {
	case "fail":
		return reader.Reading{}, fault.New(fault.NotFound, "Gone.")
	case "panic":
		panic("on purpose")
	case "copy":
		text = "# On " + src.URL.Host + "\n\nThe tide turns at noon."
	}
	return reader.Reading{Page: &reader.Page{URL: src.URL.String(), Document: content.Document{Markdown: text}}}, nil
}

func (*scripted) Mark(context.Context, reader.Source, reader.Version, []int) {}

func TestRace(t *testing.T) {
	fast := strings.Repeat(" 300ms", 5)
	for _, c := range []struct {
		name, script string
		wanted       int
		want         string // the leads' numbers, with the code of each that was not read
		took         time.Duration
		reads        int64
	}{
		{"all fast", fast + fast, 5, "1 2 3 4 5", 300 * time.Millisecond, 5},
		{"one of ten hangs", "300ms hang 300ms 300ms 300ms" + fast, 10, "1 2:timeout 3 4 5 6 7 8 9 10", 1050 * time.Millisecond, 10},
		{"one that hangs is replaced", "hang" + fast + fast, 5, "1:timeout 2 3 4 5 6", 1050 * time.Millisecond, 6},
		{"one a little late is kept", "900ms" + fast + fast, 5, "1 2 3 4 5", 900 * time.Millisecond, 6},
		{"all slow", strings.Repeat(" 4s", 10), 5, "1 2 3 4 5", 4 * time.Second, 5},
		{"one fast does not set the pace", "1ms 4s 4s 4s 4s", 5, "1 2 3 4 5", 4 * time.Second, 5},
		{"a slow failure is replaced", "4s-fail 4s 4s 4s", 3, "1:not_found 2 3 4", 8 * time.Second, 4},
		{"failures", "1ms-fail 1ms-panic" + fast, 2, "1:not_found 2:internal 3 4", 301 * time.Millisecond, 4},
		{"tries are bounded", strings.Repeat(" 1ms-fail", 9), 1, "1:not_found 2:not_found 3:not_found", 3 * time.Millisecond, 3},
		{"most hang", "hang hang hang" + fast + fast, 5, "1:timeout 2:timeout 3:timeout 4 5 6 7 8", 1350 * time.Millisecond, 8},
		{"the only one hangs", "hang 300ms", 1, "1:timeout 2", 6300 * time.Millisecond, 2},
		{"every replacement hangs", "300ms 300ms hang" + strings.Repeat(" hang", 9), 3, "1 2 3:timeout", 1300 * time.Millisecond, 4},
		{"all hang", "hang hang", 5, "1:timeout 2:timeout", 20 * time.Second, 2},
		{"the worse mirror goes", "300ms-copy 100ms-copy" + fast, 2, "1 3", 600 * time.Millisecond, 3},
		{"none", "", 5, "", 0, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var found list
				for i, step := range strings.Fields(c.script) {
					found.Results = append(found.Results, search.Result{Title: fmt.Sprint(i + 1), URL: fmt.Sprintf("https://s%d.example/%s", i, step)})
				}
				pages, began := &scripted{}, time.Now()
				var got []string
				for _, l := range New(config.Defaults[Config](), nil, pages, passage.Ranker{}).readBest(t.Context(), fuse([]list{found}, 60), Request{MaxSources: c.wanted}, []string{"tide"}) {
					if got = append(got, l.result.Title); l.err != nil {
						got[len(got)-1] += ":" + string(l.err.Code)
					}
				}
				if took := time.Since(began); strings.Join(got, " ") != c.want || took != c.took || pages.reads.Load() != c.reads {
					t.Errorf("got %v in %v by %d reads, want %s in %v by %d", got, took, pages.reads.Load(), c.want, c.took, c.reads)
				}
			})
		})
	}
}

func TestRaceEndsBeforeTheCallsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		leads := fuse([]list{listOf("https://a.example/hang", "https://b.example/1ms")}, 60)
		got := New(config.Defaults[Config](), nil, &scripted{}, passage.Ranker{}).readBest(ctx, leads, Request{MaxSources: 2}, []string{"tide"})
		if ctx.Err() != nil || len(got) != 2 || got[1].Page == nil {
			t.Errorf("got %+v, with the call's context at %v", got, ctx.Err())
		}
	})
}
