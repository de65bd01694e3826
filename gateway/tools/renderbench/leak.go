package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"porthole/internal/reader/render/browser"
)

// footprint is what the gateway and its browser hold.
type footprint struct {
	Processes, BrowserMB, HeapMB, Goroutines, Files int
}

func measure() footprint {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	files, _ := os.ReadDir("/proc/self/fd") // none without /proc, which checkLeaks refuses
	f := footprint{HeapMB: int(stats.HeapAlloc / 1e6), Goroutines: runtime.NumGoroutine(), Files: len(files)}
	for _, pid := range browser.Descendants(os.Getpid()) {
		f.Processes++
		f.BrowserMB += int(browser.PrivateMemory(pid) / 1e6)
	}
	return f
}

// within allows for allocators' slack, and for nothing that can be counted.
func (f footprint) within(start footprint) bool {
	return f.Processes <= start.Processes && f.Goroutines <= start.Goroutines && f.Files <= start.Files &&
		f.BrowserMB <= start.BrowserMB*5/4 && f.HeapMB <= start.HeapMB+2
}

// checkLeaks renders pages four at a time, a third of them to a time-out or a cancellation.
func (b bench) checkLeaks(renders int) error {
	if _, err := b.renderMany(6); err != nil {
		return err
	}
	start := b.settled(func(footprint) bool { return true })
	if start.Processes == 0 {
		return errors.New("the leak check needs Linux's /proc")
	}
	ended, err := b.renderMany(renders)
	if err != nil {
		return err
	}
	end := b.settled(func(f footprint) bool { return f.within(start) })
	fmt.Printf("%d renders, %d of them timed out or cancelled\nbefore: %+v\nafter:  %+v\n", renders, ended, start, end)
	if !end.within(start) || b.renderer.Stats().Starts != 1 {
		return errors.New("something was left behind, or the browser had to be replaced")
	}
	return nil
}

func (b bench) renderMany(renders int) (ended int32, err error) {
	var stopped atomic.Int32
	var group errgroup.Group
	group.SetLimit(4)
	for i := range renders {
		group.Go(func() error {
			if i%3 != 0 {
				_, err := b.render(context.Background(), fmt.Sprint("/", i%5))
				return err
			}
			// Each is stopped at another moment, from before its tab is ready to well into its script.
			after := time.Duration(i%20) * 50 * time.Millisecond
			ctx, cancel := context.WithTimeout(context.Background(), after+time.Duration(i%2)*time.Hour)
			defer cancel()
			defer time.AfterFunc(after+time.Millisecond, cancel).Stop()
			if _, err := b.render(ctx, []string{"/loop", "/open", "/stuck"}[i/3%3]); err != nil {
				stopped.Add(1)
			}
			return nil
		})
	}
	err = group.Wait()
	return stopped.Load(), err
}

// settled waits up to half a minute for a footprint that is steady and will do.
func (b bench) settled(good func(footprint) bool) (f footprint) {
	for range 30 {
		previous := f
		time.Sleep(time.Second)
		f = measure()
		if b.renderer.Stats().Open == 0 && f.Processes == previous.Processes && f.Goroutines == previous.Goroutines && good(f) {
			break
		}
	}
	return f
}
