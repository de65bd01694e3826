package main

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

const (
	silence = 500 * time.Millisecond
	// breath lets each side finish tidying before the other is timed.
	breath = 400 * time.Millisecond
)

func (b bench) compare(program string, runs int) error {
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.Flag("disable-gpu", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	defer stop()
	warm, _ := chromedp.NewContext(allocator)
	if err := chromedp.Do(warm); err != nil {
		return err
	}
	if _, err := b.render(context.Background(), "/0"); err != nil {
		return err
	}
	fmt.Println("| Page | Porthole | 500 ms of silence | Ratio | Whole text |\n|---|---|---|---|---|")
	for i, s := range scenarios {
		path := fmt.Sprint("/", i)
		var ours, usual timings
		for range runs {
			ours.add(func() (string, error) { return b.render(context.Background(), path) })
			tab, closeTab := chromedp.NewContext(warm, chromedp.WithNewBrowserContext())
			usual.add(func() (string, error) { return waitForSilence(tab, b.site+path, s.open) })
			closeTab()
		}
		fmt.Printf("| %s | %d ms | %d ms | %.2f | %d and %d of %d |\n", s.name, ours.median().Milliseconds(), usual.median().Milliseconds(),
			float64(ours.median())/float64(usual.median()), ours.whole, usual.whole, runs)
	}
	return nil
}

type timings struct {
	times []time.Duration
	whole int
}

func (t *timings) add(render func() (string, error)) {
	time.Sleep(breath)
	began := time.Now()
	html, err := render()
	t.times = append(t.times, time.Since(began))
	if err == nil && strings.Contains(html, lastWords) {
		t.whole++
	}
}

func (t *timings) median() time.Duration {
	return slices.Sorted(slices.Values(t.times))[len(t.times)/2]
}

// waitForSilence opens a tab and reads it once no request has begun or ended for 500 ms, with at most open left.
func waitForSilence(tab context.Context, address string, open int) (string, error) {
	var mu sync.Mutex
	pending, stirred := 0, time.Now()
	err := chromedp.Listen(tab, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch event.(type) {
		case *network.EventRequestWillBeSent:
			pending, stirred = pending+1, time.Now()
		case *network.EventLoadingFinished, *network.EventLoadingFailed:
			pending, stirred = pending-1, time.Now()
		}
	})
	if err == nil {
		err = chromedp.Do(tab, chromedp.Navigate(address))
	}
	if err != nil {
		return "", err
	}
	for silent := false; !silent; time.Sleep(2 * time.Millisecond) {
		mu.Lock()
		silent = pending <= open && time.Since(stirred) >= silence
		mu.Unlock()
	}
	return chromedp.Run(tab, chromedp.Evaluate[string](`document.documentElement.getHTML({shadowRoots: [main.shadowRoot].filter(Boolean)})`))
}
