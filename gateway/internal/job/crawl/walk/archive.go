package walk

import (
	"context"
	"iter"
	"net/url"

	"porthole/internal/job"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/reader"
)

// minFailures is the least number of failed pages at which an archive gives up.
const minFailures = 200

// Trail stores an archive's frontier. An error from it ends the walk.
type Trail interface {
	// Begin takes all the records that the walk starts from.
	Begin(iter.Seq[frontier.Record]) error
	// Append takes those that were added or changed. Once it has failed, it takes no more.
	Append(iter.Seq[frontier.Record]) error
}

// Save takes a record that is done, with its page if that was read anew. Calls overlap, and an error ends the walk.
type Save func(context.Context, frontier.Record, *reader.Page) error

// archiver reads every page.
type archiver struct {
	walk
	trail    Trail
	savePage Save
}

// Archive reads a site's pages and has each saved. With an error, the result is what was found until then, or nil.
func Archive(ctx context.Context, opt Options, trail Trail, save Save) (*Result, error) {
	a := &archiver{trail: trail, savePage: save}
	if err := a.init(ctx, opt, a); err != nil {
		return nil, err
	}
	if err := trail.Begin(frontier.Records(a.frontier.Nodes())); err != nil {
		return nil, err
	}
	result, err := a.result(ctx, a.run(ctx))
	result.GaveUp = a.hasGivenUp()
	return result, err
}

// Key need not guess, since the pages will be read.
func (*archiver) Key(u *url.URL) string { return site.Key(u) }

// Rank prefers checking what the archive has already.
func (*archiver) Rank(n *frontier.Node) int { return rankByKind(n.Kind, n.Outcome == frontier.Kept) }

func (a *archiver) choose(n *frontier.Node, now running) choice {
	hasEnough := a.frontier.Counts().Kept+now.pages >= a.MaxPages
	switch {
	case isFarSource(n) && a.frontier.IsFull():
		return skip
	case n.Kind != site.Source && (hasEnough || a.hasGivenUp()):
		return wait
	}
	return readIf(n.Kind == site.Page || n.Outcome == frontier.Kept || !a.frontier.IsExhausted(n))
}

func (a *archiver) hasGivenUp() bool {
	return a.frontier.Counts().Failed >= max(a.MaxPages, minFailures)
}

// followsLists is true only where the page's text is examined anyway, since every page will be read.
func (*archiver) followsLists(kind site.Kind) bool { return kind.IsDoubtful() }

func (*archiver) note(mention frontier.Mention) bool { return mention.IsNew || mention.IsNewToList }

func (a *archiver) log() error { return a.trail.Append(frontier.Records(a.frontier.TakeChanged())) }

func (a *archiver) save(ctx context.Context, r frontier.Record, page *reader.Page) error {
	if r.Kind == site.Source || r.WasSuperseded() {
		return nil
	}
	return a.savePage(ctx, r, page)
}

func (a *archiver) report(ctx context.Context) {
	count, _ := a.progress()
	job.ReportProgress(ctx, count.Kept, min(count.Pages, a.MaxPages), "pages saved")
}
