package crawl

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gabriel-vasile/mimetype"
	"golang.org/x/sync/errgroup"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/polite"
	"porthole/internal/library/archive"
	"porthole/internal/web/download"
	"porthole/internal/web/guard"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

// maxAssetWait is the longest that a file's host may hold up an archive. Past it, the file is left to the next pass.
const maxAssetWait = 2 * time.Minute

// collector saves the images and documents of an archive's pages.
type collector struct {
	*Service
	session *polite.Session
	out     *archive.Writer

	mu    sync.Mutex
	count int
	bytes int64
}

type asset struct {
	address string
	from    guard.Origin
}

// wanted lists the pages' assets, and the links that turned out to be files, each once.
func wanted(m *archive.Manifest, nodes []*frontier.Node) (assets []asset) {
	seen := map[string]bool{}
	add := func(address string, from guard.Origin) {
		if !seen[address] {
			seen[address], assets = true, append(assets, asset{address, from})
		}
	}
	for _, page := range m.Pages {
		from := guard.Public
		if page.Private {
			from = guard.Direct
		}
		for _, address := range page.Links {
			add(address, from)
		}
	}
	for _, n := range nodes {
		if n.Outcome == frontier.File {
			add(n.URL, n.From)
		}
	}
	return assets
}

func (c *collector) run(ctx context.Context, nodes []*frontier.Node) error {
	m := c.out.Manifest()
	for _, e := range m.Assets {
		if e.Path != "" {
			c.count, c.bytes = c.count+1, c.bytes+e.Size
		}
	}
	assets := wanted(m, nodes)
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(c.workers())
	var done atomic.Int64
	for _, a := range assets {
		if running.Err() != nil {
			break
		}
		group.Go(func() error {
			_, err := fault.Contain(func() (any, error) { return nil, c.collect(budget.Anew(ctx), a, m.Pass) })
			job.ReportProgress(ctx, len(m.Pages)+int(done.Add(1)), len(m.Pages)+len(assets), "pages and files saved")
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// collect records an asset's own failure. Its error ends the call.
func (c *collector) collect(ctx context.Context, a asset, pass int) error {
	e := c.out.Asset(a.address)
	if e.Checked == pass {
		return nil
	}
	e.Error = nil
	resp, err := c.download(ctx, a, e)
	if err == nil {
		defer resp.Close()
		if resp.Status == http.StatusNotModified {
			return c.out.NoteAsset(e)
		}
		kind := assetType(resp)
		err = c.admit(e, resp, kind)
		if err == nil {
			return c.save(ctx, e, resp, kind)
		}
	}
	if later, ok := errors.AsType[*polite.Later](err); ok && time.Until(later.Until) > maxAssetWait {
		err = fault.New(fault.SiteRateLimited, "The file's host asks for a long wait. Archive again later.").RetryIn(time.Until(later.Until))
	} else if polite.Interrupts(ctx, err) {
		return err
	}
	e.Error = fault.From(err)
	return c.out.NoteAsset(e)
}

// assetType calls an SVG a picture, though to a reader it is XML.
func assetType(resp *download.Response) media.Type {
	const svg = "image/svg+xml"
	kind := media.Detect(resp.Body, resp.Header.Get("Content-Type"), resp.FileName())
	if kind.Name == media.XML && mimetype.Detect(resp.Body).Is(svg) {
		kind.Name = svg
	}
	return kind
}

func (c *collector) download(ctx context.Context, a asset, e archive.Entry) (*download.Response, error) {
	u, err := weburl.Parse(a.address)
	if err != nil {
		return nil, err
	}
	req := download.Request{URL: u, From: a.from, MaxBytes: int64(c.cfg.MaxAssetSize)}
	if c.out.Has(e) {
		req.Header = e.Conditional()
	} else if err := c.reserve(e, 1, false); err != nil {
		return nil, err
	}
	return c.session.Get(ctx, req)
}

func (c *collector) admit(e archive.Entry, resp *download.Response, kind media.Type) error {
	if err := resp.Err(); err != nil {
		return err
	}
	if kind.IsHTML() {
		return fault.New(fault.UnsupportedType, "The address gives a web page, not a file.")
	}
	return c.reserve(e, int64(len(resp.Body)), true)
}

// reserve checks that the archive has room for an asset of that size and, if told to, takes it.
func (c *collector) reserve(e archive.Entry, size int64, take bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	count, bytes := c.count, c.bytes+size-e.Size
	if e.Path == "" {
		count++
	}
	switch {
	case e.Path == "" && count > c.cfg.MaxAssets:
		return fault.New(fault.TooLarge, "The archive has its limit of %d files (PORTHOLE_ARCHIVE_MAX_ASSETS).", c.cfg.MaxAssets)
	case bytes > int64(c.cfg.MaxAssetBytes):
		return fault.New(fault.TooLarge, "The archive's files would pass their limit of %s (PORTHOLE_ARCHIVE_MAX_ASSETS_SIZE).", c.cfg.MaxAssetBytes)
	case take:
		c.count, c.bytes = count, bytes
	}
	return nil
}

// save keeps a document even if its text cannot be had.
func (c *collector) save(ctx context.Context, e archive.Entry, resp *download.Response, kind media.Type) error {
	e.Type, e.Validators, e.TextError = kind.Name, resp.Validators(), nil
	var markdown string
	if archive.IsDocument(kind.Name) {
		doc, err := c.parts.Converter.ConvertFile(ctx, resp, kind)
		defer doc.Release()
		if polite.Interrupts(ctx, err) {
			return err
		}
		e.TextError = fault.From(err)
		if err == nil {
			e.Title, e.Date, markdown = c.session.WithoutLogin(doc.Title), doc.Date, c.session.WithoutLogin(doc.Markdown)
		}
	}
	return c.out.SaveAsset(e, resp.Body, markdown)
}
