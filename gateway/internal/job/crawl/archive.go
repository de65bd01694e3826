package crawl

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/walk"
	"porthole/internal/library/archive"
	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/text/markdown"
	"porthole/internal/web/guard"
	"porthole/internal/web/media"
	"porthole/internal/web/weburl"
)

const (
	// maxArchiveCall bounds a call that has no deadline.
	maxArchiveCall = 24 * time.Hour
	// maxPageAssets bounds the images and documents taken from one page.
	maxPageAssets = 1000
)

func trailName() string { return fmt.Sprintf("trail-%d.jsonl", walk.TrailVersion) }

func (s *Service) archive(ctx context.Context, req Request, start *url.URL) (*Response, error) {
	work, cancel := working(ctx, maxArchiveCall)
	defer cancel()
	out, err := s.parts.Archives.Open(work, site.LooseKey(site.Clean(start)), site.Clean(start).String())
	if err != nil {
		return nil, err
	}
	result, err := s.fill(work, req, start, out)
	size, closeErr := out.Close(err == nil && result.Finished, err != nil)
	if err = cmp.Or(err, closeErr); err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, nothingFound(result)
	}
	resp := s.newResponse(req, result)
	resp.describeArchive(out, size, result)
	if req.Query != "" {
		resp.Notes = append(resp.Notes, "query was ignored, as it only ranks a map. To archive less, give a deeper url.")
	}
	return resp, nil
}

// fill takes the pass as far as time allows: pages, then assets, then the links between them.
func (s *Service) fill(ctx context.Context, req Request, start *url.URL, out *archive.Writer) (*walk.Result, error) {
	trail, err := resumeTrail(out)
	if err != nil {
		return nil, err
	}
	options := s.walkOptions(ctx, start, req.MaxPages, trail)
	options.Keeper = keeper{out}
	walker := walk.New(options)
	result, err := walker.Run(ctx)
	// An archive that has assets keeps its links to them, in pages that changed too.
	if err != nil || !result.Finished || !req.Assets && len(out.Manifest().Assets) == 0 {
		return result, err
	}
	if req.Assets {
		err = (&collector{Service: s, session: options.Session, out: out}).run(ctx, result.Nodes)
	}
	if err == nil {
		err = relink(ctx, out, walker, result.Nodes)
	}
	result.Finished = err == nil
	result.Wait, err = walk.Interrupted(ctx, err)
	return result, err
}

func resumeTrail(out *archive.Writer) ([]walk.Node, error) {
	log, err := archive.Trail[walk.Node](out, trailName())
	if err != nil {
		return nil, err
	}
	trail := walk.Latest(log)
	if !out.Resumed {
		walk.Rewind(trail)
	}
	for i := range trail {
		if n := &trail[i]; n.Outcome == walk.Kept && !out.Has(out.Page(n.URL)) {
			n.Forget()
		}
	}
	return trail, archive.Begin(out, trailName(), trail)
}

// keeper puts what a walk finds into an archive.
type keeper struct{ out *archive.Writer }

func (k keeper) Log(nodes []walk.Node) error { return archive.Log(k.out, trailName(), nodes) }

func (k keeper) Settle(n walk.Node, page *reader.Page) error {
	e := k.out.Page(n.URL)
	e.Order, e.SameAs, e.Error, e.Skipped = n.ID, n.SameAs, n.Error, ""
	if n.Outcome != walk.Kept && n.Outcome != walk.Failed {
		e.Skipped = string(n.Outcome)
	}
	if n.Outcome != walk.Kept || page == nil {
		return k.out.NotePage(e)
	}
	if page.Thin && !e.Thin && k.out.Has(e) {
		e.Error = fault.New(fault.NoText, "Scripts draw this page and no browser read it, so the earlier copy is kept. Archive again once the browser works.")
		return k.out.NotePage(e)
	}
	md := page.Markdown
	if base, err := url.Parse(page.URL); err == nil && page.ContentType == media.Markdown {
		md = markdown.Relink(md, func(link markdown.Link) string {
			if target, err := weburl.Resolve(base, link.URL); err == nil && !strings.HasPrefix(link.URL, "#") {
				return target.String()
			}
			return ""
		})
	}
	e.Title, e.Date, e.Type = cmp.Or(page.Title, n.Title), n.Day(), page.ContentType
	e.Links, e.Private, e.Thin = assetsOf(md, page.Links), page.Origin == guard.Direct, page.Thin
	return k.out.SavePage(e, md)
}

// assetsOf lists the images in a page's text, and the files that any part of the page links to.
func assetsOf(md string, links []content.Link) (addresses []string) {
	add := func(link string) {
		address, _, _ := strings.Cut(link, "#")
		if strings.HasPrefix(address, "http") && len(addresses) < maxPageAssets && !slices.Contains(addresses, address) {
			addresses = append(addresses, address)
		}
	}
	if strings.Contains(md, "![") || len(links) == 0 {
		for _, link := range markdown.Links(md) {
			if link.IsImage || site.NamesFile(link.URL) {
				add(link.URL)
			}
		}
	}
	for _, link := range links {
		if site.NamesFile(link.URL) {
			add(link.URL)
		}
	}
	return addresses
}
