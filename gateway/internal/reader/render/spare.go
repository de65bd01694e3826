package render

import (
	"context"

	"porthole/internal/base/fault"
	"porthole/internal/reader/render/browser"
	"porthole/internal/reader/render/tab"
)

// opened is the outcome of opening a tab. The tab is to be closed even after an error.
type opened struct {
	tab *tab.Tab
	err error
}

// takeTab returns the browser's spare tab, ready or on its way, or else a new one.
func (r *Renderer) takeTab(b *browser.Browser) <-chan opened {
	r.mu.Lock()
	defer r.mu.Unlock()
	spare := r.spares[b]
	if spare == nil {
		return r.openTab(b)
	}
	r.spares[b] = nil
	return spare
}

// makeSpare opens a tab ahead of the next page: that is most of the cost of a small one.
func (r *Renderer) makeSpare(b *browser.Browser) {
	r.mu.Lock()
	defer r.mu.Unlock()
	spare, known := r.spares[b]
	if spare == nil {
		r.spares[b] = r.openTab(b)
	}
	if !known {
		context.AfterFunc(b.Context, func() {
			r.mu.Lock()
			defer r.mu.Unlock()
			delete(r.spares, b) // its context went with the connection
		})
	}
}

// openTab runs to its end even if the page's caller leaves, or it could make a context that nobody closes.
func (r *Renderer) openTab(b *browser.Browser) chan opened {
	result := make(chan opened, 1)
	go func() {
		ctx, cancel := context.WithTimeout(b.Context, max(r.cfg.Timeout/3, r.cfg.Browser.AnswerTimeout)) // which leaves time for another
		defer cancel()
		t := tab.New(r.cfg.Page, b)
		_, err := fault.Contain(func() (struct{}, error) { return struct{}{}, t.Open(ctx, r.guard) })
		result <- opened{t, err}
	}()
	return result
}

func (r *Renderer) closeTab(b *browser.Browser, t *tab.Tab) {
	ctx, cancel := context.WithTimeout(b.Context, r.cfg.Browser.AnswerTimeout)
	defer cancel()
	if t.Close(ctx) != nil {
		b.Abandon() // the one sure way to be rid of the page
	}
}
