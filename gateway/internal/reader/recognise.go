package reader

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document"
	"porthole/internal/reader/document/pdf"
	"porthole/internal/reader/scan"
	"porthole/internal/text/content"
	"porthole/internal/web/download"
	"porthole/internal/web/weburl"
)

// Need is the part of a scan that a caller waits for. The zero Need is all of a PDF, for a short while.
type Need struct {
	// Span gives the part's bounds in the text as it is so far.
	Span func(*content.Document) Span
	Wait time.Duration
}

// Span is in characters of the whole text. The caller reads From one To another.
type Span struct {
	// From holds only once the pages from Origin on are recognised.
	Origin, From, To int
	// IsWindow is false for a search, which can do without the page at From.
	IsWindow bool
}

const (
	// briefWait is that of the zero Need, and embeddedWait that for a scan in a crawl or a frame, which no later call completes.
	briefWait, embeddedWait = 4 * time.Second, 30 * time.Second
	// maxAnswerTime is the most of a call's time that is kept back from the wait, to answer with what there is.
	maxAnswerTime = 4 * time.Second
)

// beginScan starts on the scanned pages of a draft, while its file is in hand.
func (a *attempt) beginScan(ctx context.Context, d *draft, file document.File, resp *download.Response) error {
	isEmbedded := a.forCrawl || a.host != nil
	if d.Image != nil && (isEmbedded || a.src.Pictures.Count > 0) {
		d.Scanned = nil
		return nil
	}
	local := resp.Freshness.Personal || weburl.HoldsSecret(a.src.URL.String()) || weburl.HoldsSecret(resp.URL.String())
	d.Scan = scan.KeyOf(file, cache.Terms{Lifetime: a.lifetime(d), Local: local})
	scan.MarkPending(&d.Document)
	a.scans.Begin(ctx, d.Scan, file, d.Scanned, resp.ShareBody())
	if !isEmbedded {
		return nil
	}
	d.memory.Release() // Tesseract waits for a pool that comes before this one
	text, err := a.await(ctx, d.Page, Need{Wait: embeddedWait}, false, func(context.Context) error { return nil })
	if err == nil {
		d.memory, err = budget.Document(ctx, int64(text.Size()))
	}
	if err != nil {
		return err
	}
	a.held, d.Document = append(a.held, d.memory), text.Document
	if len(text.Pending) > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("Not recognised yet: %s. Fetch the file itself for that text.", pdf.PageList(d.Scanned)))
		d.Scanned, d.keepable = nil, false
	}
	return nil
}

// recognise gives a reading the text of its scanned pages: those that are known, and those of src.Need that come in time.
func (r *Reader) recognise(ctx context.Context, src Source, reading Reading) (Reading, error) {
	reading.Release() // Tesseract waits for a pool that comes before this one
	getFile := func(ctx context.Context) error {
		again := src
		again.forFile, again.Fresh = true, false
		present, err := r.readPresent(ctx, again)
		present.Release()
		if err == nil && present.Scan.File != reading.Scan.File {
			return fault.New(fault.InvalidArgument, "The file has changed since its first pages were read. Fetch it again, without offset.")
		}
		return err
	}
	isPart := reading.text.PartOf != ""
	text, err := r.await(ctx, reading.Page, src.Need, isPart, getFile)
	if err != nil {
		return Reading{}, err
	}
	page := *reading.Page
	page.Document = text.Document
	if reading.memory, err = budget.Document(ctx, int64(page.size())); err != nil {
		return Reading{}, err
	}
	if isPart {
		text.Stable = 0
	}
	if text.Stable < math.MaxInt {
		reading.partial = &partialText{new(page), text.Stable}
	}
	if len(text.Pending) > 0 {
		page.Notes = append(slices.Clip(page.Notes), fmt.Sprintf("Not recognised yet: %s of this scan. That text is missing here, also from any search, count or length. "+
			`Recognition goes on: repeat the call later for more, or give a section such as "Page %d" to have that first.`, pdf.PageList(text.Scanned), text.Scanned[0]))
	}
	reading.Page, reading.Pending = &page, text.Pending
	return reading, nil
}

// await fills in a page's scanned pages. With keepStart, those before the caller's offset stay missing, as they were when it was given.
func (r *Reader) await(ctx context.Context, page *Page, need Need, keepStart bool, getFile func(context.Context) error) (scan.Text, error) {
	waiting, cancel := context.WithTimeout(ctx, need.wait(ctx))
	defer cancel()
	file := r.scans.Join(ctx, page.Scan)
	defer func() { file.Leave() }()
	known, text := map[int]scan.Page{}, scan.Fill(page.Document, nil)
	candidates := page.Scanned
	if keepStart {
		span := need.span(&text.Document)
		candidates = pagesBetween(text.Pending, span.From, math.MaxInt)
	}
	for {
		for _, number := range candidates {
			if _, has := known[number]; !has {
				if outcome, found := r.scans.Known(ctx, page.Scan, file, number); found {
					known[number] = outcome
				}
			}
		}
		text = scan.Fill(page.Document, known)
		span := need.span(&text.Document)
		if keepStart {
			span.Origin = span.From
		}
		wanted := pagesBetween(text.Pending, span.Origin, span.To)
		if page.Image != nil && len(known) == 0 && need.Span != nil {
			wanted = page.Scanned
		}
		if len(wanted) == 0 || waiting.Err() != nil {
			return text, checkScan(text, span, known)
		}
		if file == nil {
			if err := getFile(ctx); err != nil {
				return scan.Text{}, err
			}
			if file = r.scans.Join(ctx, page.Scan); file == nil {
				return scan.Text{}, fault.New(fault.Busy, "Porthole has no room for this scan. Retry in a second.").RetryIn(time.Second)
			}
		}
		file.AwaitFirst(waiting, wanted)
	}
}

// checkScan refuses a text that has nothing to read where the caller reads.
func checkScan(text scan.Text, span Span, known map[int]scan.Page) error {
	reached := span.From
	if span.IsWindow {
		reached++
	}
	if before := pagesBetween(text.Pending, span.Origin, reached); len(before) > 0 && reached > span.Origin {
		return fault.New(fault.Timeout, `The file is a scan, and recognition has not reached page %d yet. It goes on: repeat the call, or fetch with mode=image and section "Page %[1]d".`, before[0]).RetryIn(5 * time.Second)
	}
	if !scan.IsBlank(text.Markdown) {
		return nil
	}
	cause := "No text was recognised in it."
	for _, page := range known {
		cause = cmp.Or(page.Failure, cause)
	}
	return fault.New(fault.NoText, "The PDF has no text layer: it is a scan, or its text is drawn as pictures (pages: %d). %s To see its pages, fetch it with mode=image.", text.Pages, cause)
}

func pagesBetween(gaps []scan.Gap, from, to int) (pages []int) {
	for _, gap := range gaps {
		if gap.End > from && gap.Start < to {
			pages = append(pages, gap.Page)
		}
	}
	return pages
}

func (n Need) span(doc *content.Document) Span {
	if n.Span == nil {
		return Span{To: math.MaxInt}
	}
	return n.Span(doc)
}

func (n Need) wait(ctx context.Context) time.Duration {
	wait := cmp.Or(n.Wait, briefWait)
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		wait = min(wait, left-min(left/5, maxAnswerTime))
	}
	return wait
}

// partialText is a scan as one caller got it. Its first stable characters are those of the whole.
type partialText struct {
	page   *Page
	stable int
}

// versionFor is the version that offsets count in. For a scan that is the whole, as it will be,
// unless a page is missing before one of them. Then the text is kept as it was given.
func (r *Reader) versionFor(ctx context.Context, v Version, offsets []int) Version {
	if v.partial == nil || !slices.ContainsFunc(offsets, func(offset int) bool { return offset > v.partial.stable }) {
		return v
	}
	page := v.partial.page
	whole, sum := cmp.Or(v.text.PartOf, v.text.Sum), page.sum()
	v.text = text{Key: digest(sum, page.URL, budget.Token(ctx)), Size: page.size(), Sum: sum, PartOf: whole}
	r.pages.Put(ctx, v.text.Key, page, page.Scan.Terms)
	return v
}
