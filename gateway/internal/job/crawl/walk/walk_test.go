package walk

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/base/config"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/polite"
	"porthole/internal/job/crawl/visit"
	"porthole/internal/reader"
	"porthole/internal/reader/document"
	"porthole/internal/reader/render"
	"porthole/internal/testkit"
	"porthole/internal/web/download"
)

// web is a site on loopback, given as the links of each path.
type web struct {
	*httptest.Server
	links map[string][]string
	// before is called with each request's path.
	before func(string)

	mu    sync.Mutex
	asked map[string]int
}

func newWeb(t *testing.T, links map[string][]string) *web {
	s := &web{links: links, asked: map[string]int{}, before: func(string) {}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *web) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.before(r.URL.Path)
	targets, exists := s.links[r.URL.Path]
	if !exists {
		http.NotFound(w, r)
		return
	}
	s.mu.Lock()
	s.asked[r.URL.Path]++
	s.mu.Unlock()
	fmt.Fprintf(w, "<!doctype html><title>%s</title><main><p>%s</p>", r.URL.Path, strings.Repeat("This page is about "+r.URL.Path+" and nothing else. ", 20))
	for _, target := range targets {
		fmt.Fprintf(w, `<p><a href="%s">On %[1]s</a>`, target)
	}
}

func (s *web) options(ctx context.Context, t *testing.T, trail []frontier.Record) (context.Context, Options) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	t.Cleanup(cancel)
	g, renders := testkit.Guard(t, s.Listener.Addr().String()), config.Defaults[render.Config]()
	renders.Renderer.Off = true
	stages := reader.Stages{
		Guard: g, Cache: cache.New(config.Defaults[cache.Config](), 1<<20, nil), Download: download.New(config.Defaults[download.Config](), g),
		Documents: document.New(config.Defaults[document.Config]()), Renderer: render.New(renders, g),
	}
	t.Cleanup(stages.Download.Close)
	start, _ := url.Parse(s.URL + "/")
	visitor := &visit.Visitor{Session: polite.NewHosts(stages.Download, 4).Session(ctx, start), Converter: reader.New(config.Defaults[reader.Config](), stages)}
	return ctx, Options{Visitor: visitor, Start: start, Workers: 8, MaxPages: 1000, MaxFound: 1000, Trail: trail}
}

// folder links the start to so many pages that lead nowhere.
func folder(pages int) map[string][]string {
	links := map[string][]string{}
	for i := range pages {
		path := fmt.Sprint("/notes/n", i)
		links["/"], links[path] = append(links["/"], path), nil
	}
	return links
}

// store is a Trail, and what was saved.
type store struct {
	records []frontier.Record

	mu    sync.Mutex
	saved map[string]bool
	// room is how many more pages it takes.
	room int
}

var errNoRoom = errors.New("no room")

func (s *store) Begin(records iter.Seq[frontier.Record]) error {
	s.records = slices.Collect(records)
	return nil
}

func (s *store) Append(records iter.Seq[frontier.Record]) error {
	for r := range records {
		if r.ID == len(s.records) {
			s.records = append(s.records, r)
		}
		s.records[r.ID] = r
	}
	return nil
}

func (s *store) save(_ context.Context, r frontier.Record, page *reader.Page) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.room == 0 {
		return errNoRoom
	}
	s.room--
	s.saved[r.URL] = page != nil
	return nil
}

func TestAnArchiveThatIsInterruptedAnywhereSavesEveryPage(t *testing.T) {
	for seed := range uint64(10) {
		random, paths, links := rand.New(rand.NewPCG(seed, 0)), []string{"/"}, map[string][]string{}
		for i := range 40 {
			path, parent := fmt.Sprint("/p", i), paths[random.IntN(len(paths))]
			links[parent], links[path] = append(links[parent], path), []string{paths[random.IntN(len(paths))]}
			paths = append(paths, path)
		}
		site, out := newWeb(t, links), &store{saved: map[string]bool{}}
		for finished := false; !finished; {
			out.room = 1 + random.IntN(15)
			ctx, options := site.options(t.Context(), t, out.records)
			result, err := Archive(ctx, options, out, out.save)
			if err != nil && !errors.Is(err, errNoRoom) {
				t.Fatal(err)
			}
			finished = result.Finished
		}
		for _, path := range paths {
			if !out.saved[site.URL+path] {
				t.Errorf("seed %d: %s was not saved", seed, path)
			}
		}
	}
}

func TestAnArchiveReadsEachPageOnceAndNoMoreThanItKeeps(t *testing.T) {
	site, out := newWeb(t, folder(60)), &store{saved: map[string]bool{}, room: 100}
	ctx, options := site.options(t.Context(), t, nil)
	options.MaxPages = 50
	result, err := Archive(ctx, options, out, out.save)
	if err != nil || !result.Finished || len(out.saved) != 50 || len(site.asked) != 50 || slices.Max(slices.Collect(maps.Values(site.asked))) != 1 {
		t.Errorf("saved %d after asking for %v: %v", len(out.saved), site.asked, err)
	}
}

func TestAMapLeavesAFolderThatGivesNothingNewButForWhatIsChosen(t *testing.T) {
	links := folder(100)
	links["/notes/n99"], links["/notes/hidden"] = []string{"/notes/hidden"}, nil
	for want, chosen := range map[int]string{101: "", 102: "/notes/n99"} {
		site := newWeb(t, links)
		ctx, options := site.options(t.Context(), t, nil)
		options.Workers = 1
		result, err := Map(ctx, options, func(f *frontier.Frontier) ([]*frontier.Node, error) {
			return slices.DeleteFunc(slices.Clone(f.Nodes()), func(n *frontier.Node) bool { return n.Address.Path != chosen }), nil
		})
		if err != nil || result.Counts().Pages != want || len(site.asked) > 30 {
			t.Errorf("with %q: %+v after %d requests: %v", chosen, result.Counts(), len(site.asked), err)
		}
	}
}

func TestACallThatCameLaterGoesBeforeTheNextVisit(t *testing.T) {
	b, turns := budget.New(budget.Config{}), budget.NewPool("turns", 1, budget.Unbounded)
	crawling, endCrawl := b.Begin(t.Context(), "ada", true)
	defer endCrawl()
	later, endLater := b.Begin(t.Context(), "ada", true)
	defer endLater()
	held, _ := turns.Turn(later)
	waiting := func(want int) {
		testkit.Eventually(t, "work waits", func() bool { _, n := turns.Load(); return n == want })
	}
	var order []string
	take := func(ctx context.Context, name string) error {
		turn, err := turns.Turn(ctx)
		defer turn.Release()
		order = append(order, name)
		return err
	}
	var group sync.WaitGroup
	ctx, options := newWeb(t, folder(1)).options(crawling, t, nil)
	group.Go(func() {
		_, _ = Archive(ctx, options, &store{}, func(ctx context.Context, r frontier.Record, _ *reader.Page) error {
			if r.IsStart() {
				return nil
			}
			return take(ctx, "visit")
		})
	})
	waiting(1)
	group.Go(func() { _ = take(later, "later call") })
	waiting(2)
	held.Release()
	group.Wait()
	if !slices.Equal(order, []string{"later call", "visit"}) {
		t.Errorf("got %v", order)
	}
}

func TestAPageThatACancelledCallWasReadingIsNotCalledFailed(t *testing.T) {
	site, out := newWeb(t, folder(1)), &store{saved: map[string]bool{}, room: 100}
	ctx, cancel := context.WithCancel(t.Context())
	site.before = func(path string) {
		if path == "/notes/n0" {
			cancel()
		}
	}
	ctx, options := site.options(ctx, t, nil)
	result, err := Archive(ctx, options, out, out.save)
	if err == nil || result.Finished || out.records[1].Done || out.records[1].Error != nil {
		t.Errorf("finished is %v, with %+v: %v", result.Finished, out.records[1], err)
	}
}

func TestListsAreToldFromProse(t *testing.T) {
	prose := strings.Repeat("The tide turns twice a day. ", 10)
	for text, want := range map[string]bool{
		prose: false, prose + "[More](/a)": false, "![](/a.png)": false,
		"Nothing here.": true, prose + strings.Repeat("[A post on tides](/a)\n", 20): true, "## [A post](/a)\n\n" + prose: true,
	} {
		if isList(text) != want {
			t.Errorf("want %v for %q", want, text)
		}
	}
}
