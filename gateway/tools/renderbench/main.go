// Renderbench times the renderer beside a warm browser that waits for 500 ms of
// network silence, on pages that it serves itself. With -leak it checks instead
// that renders leave nothing behind; that needs Linux.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"

	"porthole/internal/base/config"
	"porthole/internal/reader/render"
	"porthole/internal/reader/render/browser"
	"porthole/internal/web/egress"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

func main() {
	runs := flag.Int("runs", 9, "renders of each page by each side")
	leak := flag.Int("leak", 0, "check for leaks over this many renders")
	flag.Parse()
	if err := run(*runs, *leak); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(runs, leak int) error {
	cfg := config.Defaults[render.Config]()
	cfg.Program = browser.Find()
	if cfg.Program == "" {
		return errors.New("no Chromium is installed")
	}
	if leak > 0 {
		cfg.Browser.RecycleAfter = 10 * leak // recycling would hide a leak
	}
	site := httptest.NewServer(pages())
	defer site.Close()
	var allowed guard.Rule
	route, err := egress.New(egress.Config{NoProxy: "*"})
	err = errors.Join(err, allowed.UnmarshalText([]byte(site.Listener.Addr().String())))
	if err != nil {
		return err
	}
	b := bench{site.URL, render.New(cfg, guard.New(guard.Config{AllowPrivate: []guard.Rule{allowed}}, route))}
	defer b.renderer.Close()
	if leak > 0 {
		return b.checkLeaks(leak)
	}
	return b.compare(cfg.Program, runs)
}

type bench struct {
	site     string
	renderer *render.Renderer
}

func (b bench) render(ctx context.Context, path string) (string, error) {
	u, err := weburl.Parse(b.site + path)
	if err != nil {
		return "", err
	}
	page, err := b.renderer.Render(ctx, render.Request{URL: u, From: guard.Direct})
	if err != nil {
		return "", err
	}
	defer page.Memory.Release()
	return string(page.HTML), nil
}
