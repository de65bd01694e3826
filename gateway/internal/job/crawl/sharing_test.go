package crawl

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/library/archive"
	"porthole/internal/testkit"
)

const mapCall = `{"url": "SITE"}`

// header has the answers for one path carry more headers.
func (f *fixture) header(path string, header http.Header) {
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == path {
			maps.Copy(w.Header(), header)
		}
		return false
	}
}

func TestOverlappingCrawlsLoseNoPages(t *testing.T) {
	for name, tokens := range map[string][]string{"one token": {"ada", "ada", "ada"}, "two tokens": {"ada", "bo", "ada"}} {
		for _, call := range []string{mapCall, archiveCall} {
			t.Run(name+call, func(t *testing.T) {
				f := newFixture(t)
				// Each page is the only one to link to the next, so a page that is lost takes the rest with it.
				want := []string{"/"}
				for i := range 25 {
					next := fmt.Sprint("/part-", i)
					f.page(want[i], fmt.Sprint("Part ", i), next)
					want = append(want, next)
				}
				f.page(want[len(want)-1], "End")
				leaving, leave := context.WithCancel(f.as(tokens[2]))
				f.hook = func(_ http.ResponseWriter, r *http.Request) bool {
					if r.URL.Path == "/part-9" {
						leave()
					}
					return false
				}
				service := f.restart()
				var group sync.WaitGroup
				group.Go(func() { _, _ = f.call(leaving, service, call) }) // its end must not be that of the others
				for _, token := range tokens[:2] {
					group.Go(func() {
						resp, err := f.call(f.as(token), service, call)
						if err != nil || !resp.Complete {
							t.Errorf("got %+v, %v", resp, err)
							return
						}
						f.wantPages(resp, want...)
					})
				}
				group.Wait()
				f.wantPages(f.runAs(f.as("bo"), call), want...)
			})
		}
	}
}

func TestAMapIsSharedOnlyAsItsSiteAllows(t *testing.T) {
	for _, path := range []string{"/", "/post/2", "/moved", "/sitemap.xml", "/robots.txt"} {
		for control, isShared := range map[string]bool{"max-age=600": true, "no-store": false, "private, max-age=600": false, "no-cache": false, "max-age=0": false} {
			t.Run(path+" "+control, func(t *testing.T) {
				f := newFixture(t)
				f.page("/", "Home", append(f.posts(2), "/moved")...)
				f.set("/moved", "-> /post/1")
				f.set("/sitemap.xml", urlset("/"))
				f.set("/robots.txt", "User-agent: *\nDisallow: /admin\n")
				f.header(path, http.Header{"Cache-Control": {control}})
				f.runAs(f.as("ada"), mapCall)
				for _, token := range []string{"ada", "bo"} {
					if resp := f.runAs(f.as(token), mapCall); resp.Cached != isShared || slices.Contains(f.asked, path) == isShared {
						t.Errorf("%s: cached is %v, after asking for %v", token, resp.Cached, f.asked)
					}
				}
			})
		}
	}
}

func TestAMapEndsWithItsShortestMaxAge(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", f.posts(2)...)
	f.header("/post/1", http.Header{"Cache-Control": {"max-age=1"}})
	f.run(mapCall)
	f.page("/", "Home", f.posts(3)...)
	testkit.Eventually(t, "the new page is listed", func() bool { return f.run(mapCall).Found == 4 })
}

func TestWhatScriptsLoadKeepsAMapFromBeingShared(t *testing.T) {
	f := newFixture(t)
	f.withBrowser()
	f.set("/", `<!doctype html><title>App</title><main id="root"></main><script>fetch("/data").then(r => r.json()).then(t => root.innerHTML = t)</script>`)
	f.set("/data", strconv.Quote(prose("the app")+links(f.posts(5)...)))
	f.header("/data", http.Header{"Cache-Control": {"private"}, "Content-Type": {"application/json"}})
	for _, token := range []string{"ada", "bo"} {
		if resp := f.runAs(f.as(token), mapCall); resp.Cached || resp.Found != 6 {
			t.Errorf("%s got %+v", token, resp)
		}
	}
}

func TestAnUnfinishedMapOfAPrivateSiteGoesOnForItsTokenAlone(t *testing.T) {
	f := newFixture(t)
	posts := f.posts(2)
	f.page("/", "Home", posts...)
	var later atomic.Bool
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		w.Header().Set("Cache-Control", "no-store")
		if r.URL.Path == "/post/2" && !later.Load() {
			<-r.Context().Done()
		}
		return false
	}
	f.timeout = 2 * time.Second
	if resp := f.runAs(f.as("ada"), mapCall); resp.Complete {
		t.Fatalf("got %+v", resp)
	}
	later.Store(true)
	f.timeout = time.Minute
	for i, step := range []struct {
		token  string
		isAnew bool
	}{{"bo", true}, {"ada", false}, {"ada", true}} {
		resp := f.runAs(f.as(step.token), mapCall)
		f.wantPages(resp, append(posts, "/")...)
		if !resp.Complete || slices.Contains(f.asked, "/") != step.isAnew {
			t.Errorf("call %d: complete is %v, after asking for %v", i, resp.Complete, f.asked)
		}
	}
}

func TestASitemapThatFailsIsNamedAndTriedAgain(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home")
	f.set("/sitemap.xml", urlset(f.posts(2)...))
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/sitemap.xml" {
			w.WriteHeader(http.StatusBadGateway)
		}
		return r.URL.Path == "/sitemap.xml"
	}
	testkit.WantText(t, strings.Join(f.run(mapCall).Notes, ""), "1 of the site's sitemaps and feeds could not be read")
	f.hook = nil
	if resp := f.run(mapCall); resp.Found != 3 || len(resp.Notes) > 0 {
		t.Errorf("got %+v", resp)
	}
}

func TestAPasswordThatTheSiteEchoesIsInNoAnswerOrFile(t *testing.T) {
	f := newFixture(t)
	locked := strings.Replace(f.site.URL, "://", "://ann:sesame@", 1)
	f.set("/", html("Home", prose("home")+links(locked+"/post/1", "/notes.md", "/moved", "/table.csv")+`<p><img src="`+locked+`/a.png" alt="A chart"></p>`))
	f.posts(3)
	f.set("/moved", "-> "+locked+"/post/2")
	f.set("/notes.md", "# Notes\n\nSee [the first](post/1) and <"+locked+"/post/2>.\n")
	f.set("/table.csv", "name,size\nheron,90\n")
	f.set("/a.png", png)
	f.set("/feed.xml", `<?xml version="1.0"?><rss><channel><item><title>At `+locked+`/post/3</title><link>/post/3</link></item></channel></rss>`)
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		_, password, _ := r.BasicAuth()
		if password != "sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return password != "sesame"
	}
	for _, call := range []string{mapCall, assetsCall} {
		resp := f.run(strings.Replace(call, "SITE", locked, 1))
		f.wantPages(resp, "/", "/notes.md", "/post/1", "/post/2", "/post/3")
		if answer := fmt.Sprint(resp.Text(), resp.Pages, resp.Archive); strings.Contains(answer, "sesame") {
			t.Error(answer)
		}
	}
	data := os.DirFS(f.data)
	err := fs.WalkDir(data, ".", func(path string, _ fs.DirEntry, err error) error {
		if text, _ := fs.ReadFile(data, path); strings.Contains(path+string(text), "sesame") {
			t.Errorf("%s: %s", path, text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	_, err = f.try(mapCall)
	testkit.WantFault(t, err, fault.Blocked)
}

func TestEachTokenKeepsAShareOfTheQuota(t *testing.T) {
	f := newFixture(t)
	f.store.Quota = 200_000
	f.page("/", "Home", f.posts(150)...)
	f.page("/small/", "Small")
	const smallCall = `{"url": "SITE/small/", "mode": "archive"}`
	for range 2 {
		_, err := f.tryAs(f.as("ada"), archiveCall)
		testkit.WantFault(t, err, fault.StorageFull, "its share", "DELETE /v1/archives/ID")
		f.page("/post/1", "Rewritten")
	}
	f.wantPages(f.runAs(f.as("bo"), smallCall), "/small/")

	list, err := f.service.parts.Archives.List(f.as("ada"))
	if err != nil || len(list) != 1 || list[0].Complete {
		t.Fatalf("got %+v, %v", list, err)
	}
	saved, err := f.service.parts.Archives.Get(f.as("ada"), list[0].ID)
	if err != nil {
		t.Fatal(err)
	}
	defer saved.Close()
	all, _ := saved.Open(archive.CombinedFile)
	defer all.Close()
	text, _ := io.ReadAll(all)
	testkit.WantText(t, string(text), "explains Rewritten")
}

func TestAnArchiveOverTheShareIsRefreshedAndDeleted(t *testing.T) {
	f := newFixture(t)
	posts := f.posts(40)
	f.page("/", "Home", posts...)
	f.page("/other/", "Other")
	first := f.runAs(f.as("ada"), archiveCall)
	f.store.Quota, f.service = config.Bytes(first.Archive.Bytes*100/76), nil

	const otherCall = `{"url": "SITE/other/", "mode": "archive"}`
	_, err := f.tryAs(f.as("ada"), otherCall)
	testkit.WantFault(t, err, fault.StorageFull, "its share")
	f.page("/post/1", "A longer title than before")
	second := f.runAs(f.as("ada"), archiveCall)
	testkit.WantText(t, f.read(second, archive.CombinedFile), "explains A longer title")
	if err := f.service.parts.Archives.Delete(f.as("ada"), first.Archive.ID); err != nil || !second.Complete {
		t.Fatal(err, second.Complete)
	}
	f.wantPages(f.runAs(f.as("ada"), otherCall), "/other/")
}

func TestAPasswordInTheSitesOwnLinksIsInNoAnswerOrManifest(t *testing.T) {
	f := newFixture(t)
	locked := strings.Replace(f.site.URL, "://", "://ann:sesame@", 1)
	f.set("/", html("Home", prose("home")+links(locked+"/post/1", locked+"/gone.pdf", "/notes.md")+`<p><img src="`+locked+`/a.png" alt="A chart"> <a href="/post/2">See `+locked+`/post/2</a></p>`))
	f.set("/notes.md", "# Notes\n\n![A chart]("+locked+"/gone.png)\n\n    psql postgres://user:example@db/shop\n")
	f.set("/a.png", png)
	f.posts(1)
	testkit.WantText(t, f.run(mapCall).Text(), "See "+f.site.URL+"/post/2")
	resp := f.run(assetsCall)
	testkit.WantText(t, f.read(resp, f.find(resp, "/").Path), "![A chart](../files/a-")
	if all := resp.Text() + f.read(resp, archive.ManifestFile) + f.read(resp, ".work/"+trailName()); strings.Contains(all, "sesame") {
		t.Error(all)
	}
	if all := f.read(resp, archive.CombinedFile); strings.Contains(all, "](http://ann") || !strings.Contains(all, "user:example@db") {
		t.Error(all)
	}
}
