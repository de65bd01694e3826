package main

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/net/html"

	"porthole/internal/reader/extract"
)

// stopwatch compares extraction with html.Parse on the same pages.
type stopwatch struct{ jobs []job }

const rounds = 3

func (s stopwatch) report() error {
	parsing, err := s.measure("html.Parse", func(j job) error {
		_, err := html.Parse(bytes.NewReader(j.source))
		return err
	})
	if err != nil {
		return err
	}
	stop, err := startProfile()
	if err != nil {
		return err
	}
	defer stop()
	extracting, err := s.measure("extraction", func(j job) error {
		_, err := extract.HTML(context.Background(), j.source, j.opt)
		return err
	})
	fmt.Printf("extraction takes %.2f times as long as html.Parse\n", extracting.Seconds()/parsing.Seconds())
	return err
}

// measure returns the mean CPU time for a page, garbage collection included.
func (s stopwatch) measure(name string, read func(job) error) (time.Duration, error) {
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	start := cpuTime()
	for range rounds {
		for _, j := range s.jobs {
			if err := read(j); err != nil {
				return 0, fmt.Errorf("%s of %s/%s: %w", name, j.Set, j.ID, err)
			}
		}
	}
	reads := rounds * len(s.jobs)
	mean := (cpuTime() - start) / time.Duration(reads)
	runtime.ReadMemStats(&after)
	fmt.Printf("%s: %.2f ms and %d KB allocated a page\n", name, mean.Seconds()*1000, (after.TotalAlloc-before.TotalAlloc)/uint64(reads)/1000)
	return mean, nil
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // fails only on a bad argument
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
