package crawl

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/job"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/job/crawl/walk"
	"porthole/internal/library/archive"
	"porthole/internal/reader"
)

// maxArchiveCall bounds a call that has no deadline.
const maxArchiveCall = 24 * time.Hour

func (s *Service) archive(ctx context.Context, req Request, start *url.URL) (*Response, error) {
	work, cancel := working(ctx, maxArchiveCall)
	defer cancel()
	out, err := s.parts.Archives.Open(work, site.Clean(start).String(), archiveKey)
	if err != nil {
		return nil, err
	}
	result, err := s.fill(work, req, start, out)
	if result == nil {
		return nil, cmp.Or(err, out.Leave())
	}
	size, closeErr := out.Close(err == nil && result.Finished, err != nil)
	if err := cmp.Or(err, closeErr); err != nil {
		return nil, err
	}
	if size == 0 {
		return nil, nothingFound(result)
	}
	resp := newResponse(req, result)
	resp.describeArchive(out, size, result)
	if job.KeepAnswer(ctx, resp.size()) != nil { // the work is done, and a retry would only repeat it
		resp.Pages = []Page{}
		resp.Notes = append(resp.Notes, "The gateway has no memory to list the pages in this answer. The archive's manifest lists them all.")
	}
	if req.Query != "" {
		resp.Notes = append(resp.Notes, "query was ignored, as it only ranks a map. To archive less, give a deeper url.")
	}
	return resp, nil
}

// archiveKey is equal for the starts that share an archive.
func archiveKey(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return site.LooseKey(site.Clean(u))
}

// fill takes the pass as far as time allows: pages, then assets, then the links between them. Without a result, it did not begin.
func (s *Service) fill(ctx context.Context, req Request, start *url.URL, out *archive.Writer) (*walk.Result, error) {
	trail := &archiveTrail{out: out}
	records, err := trail.resume()
	if err != nil {
		return nil, err
	}
	options := s.walkOptions(ctx, start, req.MaxPages, records)
	result, err := walk.Archive(ctx, options, trail, pageSaver{out}.save)
	if err != nil || !result.Finished {
		return result, err
	}
	if req.Assets {
		err = (&collector{Service: s, session: options.Visitor.Session, out: out}).run(ctx, result.Nodes())
	}
	// An archive that has assets keeps its links to them, in pages that changed too.
	if err == nil && (req.Assets || len(out.Manifest().Assets) > 0) {
		err = relink(ctx, out, result.Frontier)
	}
	return result, result.End(ctx, err)
}

func trailName() string { return fmt.Sprintf("trail-%d.jsonl", frontier.TrailVersion) }

// archiveTrail is a walk.Trail in an archive's folder.
type archiveTrail struct {
	out *archive.Writer
	// failure ends the trail, since a record after a gap would be dropped.
	failure error
}

// resume gives the last state of each record, ready for this call.
func (t *archiveTrail) resume() (records []frontier.Record, err error) {
	err = archive.Trail(t.out, trailName(), func(r frontier.Record) {
		switch {
		case r.ID == len(records):
			records = append(records, r)
		case r.ID >= 0 && r.ID < len(records):
			records[r.ID] = r
		}
	})
	for i := range records {
		r := &records[i]
		if !t.out.Resumed {
			r.Rewind()
		}
		saved := t.out.Page(r.URL)
		lacksLinks := !r.Done && saved.Error != nil && saved.Error.Code == fault.TooLarge
		isOutdated := !r.Done && r.Edition < reader.Edition
		if r.Outcome == frontier.Kept && (lacksLinks || isOutdated || !t.out.Has(saved)) {
			r.Forget()
		}
	}
	return records, err
}

func (t *archiveTrail) Begin(records iter.Seq[frontier.Record]) error {
	return archive.Begin(t.out, trailName(), records)
}

func (t *archiveTrail) Append(records iter.Seq[frontier.Record]) error {
	if t.failure == nil {
		t.failure = archive.Log(t.out, trailName(), records)
	}
	return t.failure
}
