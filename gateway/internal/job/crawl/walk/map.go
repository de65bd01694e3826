package walk

import (
	"context"
	"net/url"
	"path"
	"slices"

	"porthole/internal/job"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/site"
	"porthole/internal/reader"
)

// maxNames bounds the link texts kept for ranking, and maxPageNames those of one page.
const maxNames, maxPageNames = 100_000, 1000

// mapper finds as many pages as it can by reading as few.
type mapper struct {
	walk
	// folders are the places that have pages under them.
	folders         map[string]bool
	names, maxNames int
	// chosen are read even if their family is exhausted.
	chosen []*frontier.Node
}

// Map lists a site's pages. Once it has, it goes on from those that choose picks.
// With an error, the result is what was found until then, or nil.
func Map(ctx context.Context, opt Options, choose func(*frontier.Frontier) ([]*frontier.Node, error)) (*Result, error) {
	m := &mapper{folders: map[string]bool{}, maxNames: min(maxNames, frontier.NameRoom(ctx))}
	if err := m.init(ctx, opt, m); err != nil {
		return nil, err
	}
	for _, n := range m.frontier.Nodes()[1:] {
		m.names += len(n.Names)
		m.noteFolder(n)
	}
	if err := m.run(ctx); err != nil {
		return m.result(ctx, err)
	}
	chosen, err := choose(m.frontier)
	if err != nil || len(chosen) == 0 {
		return m.result(ctx, err)
	}
	m.chosen = chosen
	for _, n := range m.frontier.Nodes() { // what the chosen give may make a skipped family worth reading again
		m.frontier.Queue(n)
	}
	return m.result(ctx, m.readQueue(ctx))
}

// Key guesses, since most pages will not be read.
func (*mapper) Key(u *url.URL) string { return site.LooseKey(u) }

// Rank prefers what is likely to list the most.
func (*mapper) Rank(n *frontier.Node) int {
	return rankByKind(n.Kind, n.IsList || n.Kind == site.Paged)
}

func (m *mapper) choose(n *frontier.Node, _ running) choice {
	hasEnough := m.frontier.Counts().Pages >= m.MaxPages || m.frontier.IsFull()
	switch {
	case hasEnough && (n.Kind != site.Source || isFarSource(n)):
		return wait
	case slices.Contains(m.chosen, n):
		return read
	case n.Kind == site.Page && n.Listed != n.IsList: // a sitemap spares us its pages, and a list that it lacks may have more
		return readIf(n.IsList)
	}
	return readIf(!m.frontier.IsExhausted(n))
}

func (*mapper) followsLists(site.Kind) bool { return true }

func (m *mapper) note(mention frontier.Mention) bool {
	n := mention.Node
	if mention.IsNew {
		m.noteFolder(n)
	}
	m.addName(n, mention.OtherName)
	return mention.IsNew || mention.IsNewToList && !n.Listed
}

// noteFolder marks as lists the page that a new one lies under, and the new one if pages lie under it.
func (m *mapper) noteFolder(n *frontier.Node) {
	if n.Kind == site.Source {
		return
	}
	place := site.Place(n.Address)
	if above := path.Dir(place); !m.folders[above] {
		m.folders[above] = true
		m.markAsList(m.frontier.FindKey(above))
	}
	if m.folders[place] && n.Address.RawQuery == "" {
		m.markAsList(n)
	}
}

func (m *mapper) markAsList(n *frontier.Node) {
	if n != nil && !n.IsList {
		m.frontier.Change(n, func() { n.IsList = true })
	}
}

func (m *mapper) addName(n *frontier.Node, text string) {
	hasRoom := m.names < m.maxNames && len(n.Names) < maxPageNames
	if !hasRoom || text == n.Title || slices.Contains(n.Names, text) {
		return
	}
	if name := frontier.AsName(text); name != "" {
		m.frontier.AddName(n, name)
		m.names++
	}
}

// A map stores nothing as it goes.
func (*mapper) log() error                                                { return nil }
func (*mapper) save(context.Context, frontier.Record, *reader.Page) error { return nil }

func (m *mapper) report(ctx context.Context) {
	_, visits := m.progress()
	job.ReportProgress(ctx, visits, 0, "addresses read")
}
