package crawl

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/library/archive"
	"porthole/internal/testkit"
)

// everyKind makes a site with each kind of address that a crawl downloads.
func (f *fixture) everyKind() {
	f.page("/", "Home", append(f.posts(12), "/table.csv", "/a.png", "/moved", "/refresh", "/gone", "/get")...)
	f.set("/robots.txt", "User-agent: *\nDisallow: /admin\n")
	f.set("/sitemap.xml", urlset("/post/1"))
	f.set("/feed.xml", `<?xml version="1.0"?><rss><channel><item><link>SITE/post/2</link></item></channel></rss>`)
	f.set("/llms.txt", "# Home\n\n- [Notes](/notes.md)\n")
	f.set("/notes.md", "# Notes\n\nSee [the first](post/1).\n")
	f.set("/moved", "-> /post/3")
	f.set("/refresh", `<!doctype html><meta http-equiv="refresh" content="0; url=/last">`)
	f.page("/last", "Last")
	f.set("/table.csv", "name,size\nheron,90\n")
	f.set("/a.png", png)
	f.set("/get", png)
}

// The fixture checks after each call that the budget is free.
func TestNothingStaysHeldWhereverACrawlIsCancelled(t *testing.T) {
	for _, path := range []string{"/robots.txt", "/", "/sitemap.xml", "/post/6", "/last", "/table.csv", "/a.png"} {
		t.Run(path, func(t *testing.T) {
			f := newFixture(t)
			f.everyKind()
			ctx, cancel := context.WithCancel(t.Context())
			f.hook = func(_ http.ResponseWriter, r *http.Request) bool {
				if r.URL.Path == path {
					cancel()
				}
				return false
			}
			_, err := f.tryAs(ctx, assetsCall)
			testkit.WantFault(t, err, fault.Cancelled)
			testkit.WantText(t, f.run(assetsCall).Text(), "15 saved", "Images and documents: 3 saved, 0 failed")
		})
	}
}

func TestLargeCrawlsAtOnceEndInTheLeastMemory(t *testing.T) {
	f := newFixture(t)
	var targets []string
	for i := range 8 {
		page, picture := fmt.Sprint("/book/", i), fmt.Sprintf("/plate-%d.png", i)
		f.set(page, html(page, strings.Repeat(prose(page), 400)))
		f.set(picture, png+strings.Repeat("x", 5_000_000))
		f.set(fmt.Sprintf("/sitemap-%d.xml", i), urlset(page)+strings.Repeat(" ", 5_000_000))
		f.files["/robots.txt"] += fmt.Sprintf("Sitemap: SITE/sitemap-%d.xml\n", i)
		targets = append(targets, picture)
	}
	f.page("/", "Home", targets...)
	service := f.restart()
	var group sync.WaitGroup
	for _, token := range []string{"ada", "bo", "cy"} {
		group.Go(func() {
			resp, err := f.call(f.as(token), service, assetsCall)
			if err != nil || !resp.Complete || resp.Archive.Saved != 9 || resp.Archive.Assets != 8 {
				t.Errorf("got %+v, %v", resp, err)
			}
		})
	}
	group.Wait()
	f.wantNothingHeld()
}

func TestASiteWithMoreAddressesThanMemoryIsMappedWithANote(t *testing.T) {
	f := newFixture(t)
	paths := make([]string, 20_000)
	for i := range paths {
		paths[i] = fmt.Sprint("/reference/entry-", i)
	}
	f.page("/", "Home")
	f.set("/sitemap.xml", urlset(paths...))
	for range 2 {
		resp := f.runAs(f.as("ada"), `{"url": "SITE", "max_pages": 10000}`)
		testkit.WantText(t, strings.Join(resp.Notes, ""), "addresses that a crawl remembers")
	}
}

func TestAnArchiveThatFindsNoMemoryStaysAsItWas(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", f.posts(2)...)
	first := f.run(archiveCall)
	manifest := f.read(first, archive.ManifestFile)
	f.page("/post/1", "Rewritten")
	for _, left := range []int64{0, 100_000} { // no room for the manifest, and none for the frontier
		other, end := f.budget.Begin(t.Context(), "other", true)
		if err := budget.Keep(other, budget.KeepRoom(other)-left); err != nil {
			t.Fatal(err)
		}
		_, err := f.call(t.Context(), f.service, archiveCall)
		end()
		testkit.WantFault(t, err, fault.Busy, "PORTHOLE_MEMORY")
		if now := f.read(first, archive.ManifestFile); now != manifest {
			t.Errorf("the manifest became %s", now)
		}
	}
	testkit.WantText(t, f.read(f.run(archiveCall), archive.CombinedFile), "explains Rewritten")
}

// Seven of the addresses are the usual places of sitemaps and feeds.
func TestAnArchiveFollowsTheRoomThatItIsGiven(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home")
	f.set("/sitemap.xml", urlset(f.posts(60)...))
	for _, step := range []struct {
		maxFound, maxPages, found int
		isFull                    bool
	}{{30, 10, 23, true}, {100, 10, 61, false}, {30, 10, 23, true}, {100, 100, 61, false}, {30, 100, 61, true}} {
		f.cfg.MaxFound, f.service = step.maxFound, nil
		resp := f.run(fmt.Sprintf(`{"url": "SITE", "mode": "archive", "max_pages": %d}`, step.maxPages))
		if resp.Found != step.found || resp.Archive.Saved != min(step.maxPages, step.found) || (len(resp.Notes) > 0) != step.isFull {
			t.Errorf("%+v: found %d, saved %d, with notes %q", step, resp.Found, resp.Archive.Saved, resp.Notes)
		}
	}
}

func TestAnArchiveWithNoRoomForItsListIsStillAnswered(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", "/a.png")
	f.set("/a.png", png)
	f.run(assetsCall)
	other, end := f.budget.Begin(t.Context(), "other", true)
	defer end()
	f.hook = func(_ http.ResponseWriter, r *http.Request) bool {
		for size := budget.KeepRoom(other); r.URL.Path == "/a.png" && size > 0; size /= 2 { // the last request
			_ = budget.Keep(other, size)
		}
		return false
	}
	resp, err := f.call(t.Context(), f.service, assetsCall)
	if err != nil || !resp.Complete || resp.Archive.Saved != 1 || len(resp.Pages) > 0 {
		t.Fatalf("got %+v, %v", resp, err)
	}
	testkit.WantText(t, strings.Join(resp.Notes, ""), "manifest lists them all")
}
