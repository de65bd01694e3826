package crawl

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/library/archive"
	"porthole/internal/testkit"
)

const (
	archiveCall = `{"url": "SITE", "mode": "archive"}`
	assetsCall  = `{"url": "SITE", "mode": "archive", "assets": true}`
	png         = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"
)

func TestALaterPassFetchesOnlyWhatChangedAndDeletesNothing(t *testing.T) {
	f := newFixture(t)
	posts := f.posts(6)
	f.page("/", "Home", posts...)
	first := f.run(archiveCall)
	testkit.WantText(t, f.read(first, f.find(first, "/post/1").Path), "---\nurl: \""+f.site.URL+"/post/1\"\ntitle: \"Post 1\"\n---\n", "explains Post 1")

	f.page("/post/2", "Rewritten", "/new")
	f.page("/new", "New")
	delete(f.files, "/post/3")
	os.Remove(filepath.Join(first.Archive.Path, f.find(first, "/post/4").Path))
	second := f.run(archiveCall)
	if slices.Sort(f.sent); !slices.Equal(f.sent, []string{"/new", "/post/2", "/post/4"}) {
		t.Errorf("downloaded %v", f.sent)
	}
	testkit.WantText(t, f.read(second, archive.CombinedFile), "explains Rewritten", "explains New", "explains Post 3", "explains Post 4")
	testkit.WantText(t, second.Text(), "8 saved (4 unchanged)", "1 failed", "/post/3 (not_found)")
}

func TestPagesOfAnEarlierEditionAreReadAgainOnce(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", f.posts(2)...)
	first := f.run(archiveCall)
	trail := ".work/" + trailName()
	earlier := regexp.MustCompile(`,"edition":\d+`).ReplaceAllString(f.read(first, trail), "")
	if err := os.WriteFile(filepath.Join(first.Archive.Path, trail), []byte(earlier), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, downloads := range []int{3, 0} {
		if f.run(archiveCall); len(f.sent) != downloads {
			t.Errorf("downloaded %v", f.sent)
		}
	}
}

func TestMaxPagesHoldsAndCanBeRaised(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", f.posts(30)...)
	for _, limit := range []int{10, 10, 25} {
		resp := f.run(fmt.Sprintf(`{"url": "SITE", "mode": "archive", "max_pages": %d}`, limit))
		testkit.WantText(t, resp.Text(), fmt.Sprintf("31 found, %d saved", limit), "Stopped at max_pages")
	}
}

func TestAssetsAreSavedAndLinked(t *testing.T) {
	f := newFixture(t)
	f.cfg.MaxAssetSize = 2000
	var strayed atomic.Bool
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayed.Store(true) }))
	defer unlisted.Close()
	f.set("/blog/", html("Home", prose("pictures")+`<p><img src="/i/a.png" alt="A chart"><img data-src="/i/late.png?v=1" src="data:," alt="Late"><img srcset="/i/s.png 1x, /i/b(2).png 2x" alt="Set"></p>`+
		`<p>See the <a href="/d/table.csv">table</a>, the <a href="/i/huge.png">poster</a>, a <a href="/d/gone.pdf">lost file</a>, <a href="`+unlisted.URL+`/x.png">another host</a>, a <a href="get?id=1">download</a> and <a href="two#end">more</a>.</p><pre>![x](SITE/i/a.png)</pre>`))
	f.page("/blog/two", "Two", "/d/table.csv")
	for _, path := range []string{"/i/a.png", "/i/b(2).png", "/i/b%282%29.png", "/blog/get?id=1", "/i/late.png?v=1"} {
		f.set(path, png+path)
	}
	f.set("/i/huge.png", png+strings.Repeat("x", 3000))
	f.set("/d/table.csv", "name,size\nheron,90\nwren,10\n")
	f.run(`{"url": "SITE/blog/", "mode": "archive"}`)
	for _, bird := range []string{"heron", "egret"} {
		f.set("/d/table.csv", "name,size\n"+bird+",90\nwren,10\n")
		resp := f.run(`{"url": "SITE/blog/", "mode": "archive", "assets": true}`)
		testkit.WantText(t, resp.Text(), "3 failed", "huge.png (too_large)", "x.png (private_address)")
		home, all := f.read(resp, f.find(resp, "/blog/").Path), f.read(resp, archive.CombinedFile)
		testkit.WantText(t, home, "![A chart](../files/i-a-", "![Late](../files/i-late-", "![Set](../files/i-b-2-", "[table](../files/d-table-", "[download](../files/blog-get-", ".md#end)", "| "+bird+" | 90 |", "![x]("+f.site.URL, "("+f.site.URL+"/d/gone.pdf)")
		if strings.Count(all, "| wren |") != 1 || strings.Contains(all, "../") || strayed.Load() {
			t.Errorf("strayed %v, combined:\n%s", strayed.Load(), all)
		}
		for _, match := range regexp.MustCompile(`\]\(((?:files|pages)/[^)#]+)`).FindAllStringSubmatch(all, -1) {
			f.read(resp, match[1])
		}
	}
	if slices.Sort(f.sent); !slices.Equal(f.sent, []string{"/d/table.csv", "/i/huge.png"}) {
		t.Errorf("the last pass downloaded %v", f.sent)
	}
}

func TestAssetLimits(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", "/a.png", "/b.png", "/c.png")
	for _, name := range "abc" {
		f.set(fmt.Sprintf("/%c.png", name), png+strings.Repeat("x", 1000))
	}
	f.cfg.MaxAssets = 1
	testkit.WantText(t, f.run(assetsCall).Text(), "1 saved, 2 failed")
	f.cfg.MaxAssets, f.cfg.MaxAssetBytes, f.service = 10, 2500, nil
	testkit.WantText(t, f.run(assetsCall).Text(), "2 saved, 1 failed")
}

func TestHostileAddressesGetFilesOfTheirOwn(t *testing.T) {
	f := newFixture(t)
	paths := []string{"/a", "/A", "/a/", "/a.html", "/a?x=1", "/..%2F..%2Fescape", "/con", "/%E6%97%A5", "/%00", "/" + strings.Repeat("long", 200)}
	for i, path := range paths {
		f.page(path, fmt.Sprint("Page ", i))
	}
	f.page("/", "Home", paths...)
	resp := f.run(archiveCall)
	for i, path := range paths {
		page := f.find(resp, path)
		if testkit.WantText(t, f.read(resp, page.Path), fmt.Sprint("explains Page ", i)); !regexp.MustCompile(`^pages/[a-z0-9-]{10,80}\.md$`).MatchString(page.Path) {
			t.Errorf("%s is saved as %s", path, page.Path)
		}
	}
}

func TestAKilledCrawlResumes(t *testing.T) {
	f := newFixture(t)
	posts := f.posts(60)
	f.page("/", "Home", posts...)
	// A copy of the folder in mid-crawl is what a kill leaves.
	killed := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	var once sync.Once
	f.hook = func(_ http.ResponseWriter, _ *http.Request) bool {
		if f.count("/post/") > 40 {
			once.Do(func() {
				for os.CopyFS(killed, os.DirFS(f.data)) != nil {
					os.RemoveAll(killed)
				}
				cancel()
			})
		}
		return false
	}
	_, err := f.call(ctx, f.restart(), archiveCall)
	testkit.WantFault(t, err, fault.Cancelled)
	f.data = killed
	f.restart()
	resp := f.run(archiveCall)
	if f.wantPages(resp, append(posts, "/")...); f.count("/post/") > 35 {
		t.Errorf("asked again for %d posts", f.count("/post/"))
	}
	if files, _ := os.ReadDir(filepath.Join(resp.Archive.Path, "pages")); len(files) != 61 {
		t.Errorf("%d files", len(files))
	}
}

func TestTheSameCallGoesOnWhenTimeRanOut(t *testing.T) {
	f := newFixture(t)
	posts := f.posts(5)
	f.page("/", "Home", posts...)
	var open atomic.Bool
	f.hook = func(_ http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/post/5" && !open.Load() {
			<-r.Context().Done()
		}
		return false
	}
	f.timeout = 2 * time.Second
	testkit.WantText(t, f.run(archiveCall).Text(), "Not finished", "Repeat the same call")
	open.Store(true)
	f.timeout = time.Minute
	resp := f.run(archiveCall)
	if f.wantPages(resp, append(posts, "/")...); !resp.Complete || resp.Archive.Unchanged > 0 {
		t.Errorf("got %+v", resp.Archive)
	}
}

func TestTwoGatewaysAtOnce(t *testing.T) {
	f := newFixture(t)
	posts := f.posts(30)
	f.page("/", "Home", posts...)
	f.hook = func(http.ResponseWriter, *http.Request) bool { time.Sleep(5 * time.Millisecond); return false }
	var group sync.WaitGroup
	for _, service := range []*Service{f.restart(), f.restart()} {
		group.Go(func() {
			if resp, err := f.call(t.Context(), service, archiveCall); err != nil {
				t.Error(err)
			} else {
				f.wantPages(resp, append([]string{"/"}, posts...)...)
			}
		})
	}
	if group.Wait(); f.mostOpen > f.cfg.Connections {
		t.Errorf("%d requests at once", f.mostOpen)
	}
}

func TestQuotaOffSwitchAndNothingToSave(t *testing.T) {
	f := newFixture(t)
	_, err := f.try(archiveCall)
	testkit.WantFault(t, err, fault.NotFound)
	if left, _ := filepath.Glob(filepath.Join(f.data, "archives", "127*")); len(left) > 0 {
		t.Errorf("left %v", left)
	}
	posts := f.posts(40)
	f.page("/", "Home", posts...)
	f.store.Quota, f.service = 40_000, nil
	_, err = f.try(archiveCall)
	testkit.WantFault(t, err, fault.StorageFull, "PORTHOLE_ARCHIVE_QUOTA")
	f.store.Quota, f.service = 0, nil
	f.wantPages(f.run(archiveCall), append(posts, "/")...)
	f.store.Enabled, f.service = false, nil
	_, err = f.try(archiveCall)
	testkit.WantFault(t, err, fault.Disabled)
}

func TestCredentialsOpenTheSiteAndAreNotStored(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", f.posts(1)...)
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		_, password, _ := r.BasicAuth()
		if password != "sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return password != "sesame"
	}
	resp := f.run(`{"url": "http://ann:sesame@` + f.site.Listener.Addr().String() + `", "mode": "archive"}`)
	f.wantPages(resp, "/", "/post/1")
	if stored := f.read(resp, archive.ManifestFile) + f.read(resp, archive.CombinedFile) + f.read(resp, ".work/"+trailName()) + resp.Text(); strings.Contains(stored, "sesame") {
		t.Error(stored)
	}
}

func TestAFileThatIsPutOffDoesNotHoldUpTheArchive(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", "/a.png")
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/a.png" {
			w.Header().Set("Retry-After", "900")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return r.URL.Path == "/a.png"
	}
	resp := f.run(assetsCall)
	if testkit.WantText(t, resp.Text(), "a.png (site_rate_limited)"); !resp.Complete {
		t.Error("not complete")
	}
}

func TestAPublicSiteLeadsToNothingPrivate(t *testing.T) {
	f := newFixture(t)
	f.public = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/robots.txt":
			fmt.Fprintf(w, "Sitemap: %s/sitemap.xml\n", f.site.URL)
		case "/":
			fmt.Fprint(w, html("Home", prose("home")+links(f.site.URL+"/a.pdf", "/b.pdf")+`<link rel=alternate type="application/rss+xml" href="`+f.site.URL+`/feed">`))
		default:
			http.Redirect(w, r, strings.Replace(f.site.URL, "http:", "https:", 1)+"/moved", http.StatusFound)
		}
	})
	resp := f.run(`{"url": "https://blog.public.example", "mode": "archive", "assets": true}`)
	if testkit.WantText(t, resp.Text(), "a.pdf (private_address)", "b.pdf (private_address)"); f.count("/") > 0 {
		t.Errorf("the private site was asked for %v", f.asked)
	}
	_, err := f.try(`{"url": "https://blog.public.example/moved/"}`)
	testkit.WantFault(t, err, fault.PrivateAddress)
}

func TestAFeedThatIsUnchangedOrMissingDoesNotWidenTheScope(t *testing.T) {
	f := newFixture(t)
	f.set("/blog/feed.xml", `<?xml version="1.0"?><rss><channel><item><link>SITE/blog/a</link></item></channel></rss>`)
	f.set("/sitemap.xml", urlset("/shop", "/blog/a"))
	f.page("/shop", "Shop")
	for i, start := range []string{"feed.xml", "feed.xml", "rss.xml"} {
		f.page("/blog/a", fmt.Sprint("Draft ", i), "/shop")
		f.wantPages(f.run(`{"url": "SITE/blog/`+start+`", "mode": "archive"}`), "/blog/a")
	}
}

func TestPagesThatAPassLeftOutAreNotCalledUnchanged(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", f.posts(9)...)
	f.run(archiveCall)
	testkit.WantText(t, f.run(`{"url": "SITE", "mode": "archive", "max_pages": 3}`).Text(), "10 saved (3 unchanged)", "Stopped at max_pages")
}

func TestADocumentWithNoEndingHasItsTextInThePage(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", "/data")
	f.page("/data", "Data", "/get?id=1")
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/get" {
			w.Header().Set("Content-Type", "text/csv")
			fmt.Fprint(w, "name,size\nheron,90\n")
		}
		return r.URL.Path == "/get"
	}
	resp := f.run(assetsCall)
	testkit.WantText(t, f.read(resp, f.find(resp, "/data").Path), "| heron | 90 |")
}

func TestAPrivateSiteThatMovedIsArchivedAgain(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", f.posts(2)...)
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		moved := strings.HasPrefix(r.Host, "localhost")
		if moved {
			http.Redirect(w, r, f.site.URL+r.RequestURI, http.StatusMovedPermanently)
		}
		return moved
	}
	for range 2 {
		f.wantPages(f.run(strings.Replace(archiveCall, "SITE", strings.Replace(f.site.URL, "127.0.0.1", "localhost", 1), 1)), "/", "/post/1", "/post/2")
	}
}

func TestAnSVGIsSavedAsAPicture(t *testing.T) {
	f := newFixture(t)
	f.set("/", html("Home", prose("drawings")+`<p><img src="/bare.svg" alt="Bare"><img src="/badge" alt="Declared"></p>`))
	const drawing = `<svg xmlns="http://www.w3.org/2000/svg"><title>A</title><circle r="1"/></svg>`
	f.set("/bare.svg", drawing)
	f.set("/badge", `<?xml version="1.0"?>`+drawing)
	resp := f.run(assetsCall)
	if home := f.read(resp, f.find(resp, "/").Path); len(regexp.MustCompile(`\(\.\./files/[\w-]+\.svg\)`).FindAllString(home, -1)) != 2 {
		t.Errorf("want two links to .svg files:\n%s", home)
	}
}

func TestAnArchiveSavedUnderAnotherKeyIsRefreshed(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home")
	const start = "/?gad_source=1" // a parameter that Clean has not always dropped
	out, err := f.restart().parts.Archives.Open(f.as("ada"), f.site.URL+start, strings.ToLower)
	if err != nil {
		t.Fatal(err)
	}
	saveErr := out.SavePage(out.Page(f.site.URL+start), "Earlier.")
	if _, err := out.Close(true, false); err != nil || saveErr != nil {
		t.Fatal(err, saveErr)
	}
	for token, isSame := range map[string]bool{"ada": true, "bo": false} {
		if resp := f.runAs(f.as(token), `{"url": "SITE`+start+`", "mode": "archive"}`); (resp.Archive.ID == out.ID()) != isSame {
			t.Errorf("%s wrote to %s, and the saved archive is %s", token, resp.Archive.ID, out.ID())
		}
	}
}

func TestAThinPageReplacesOnlyAThinCopy(t *testing.T) {
	f := newFixture(t)
	shell := func(text string) {
		f.set("/", `<!doctype html><title>App</title><div id="root">`+text+`</div><script src="/app.js"></script>`)
	}
	for _, text := range []string{"Loading the application", "Starting the application", "Starting the application"} {
		shell(text)
		if testkit.WantText(t, f.read(f.run(archiveCall), archive.CombinedFile), text); !slices.Contains(f.sent, "/") {
			t.Error("a thin page was trusted to be unchanged")
		}
	}
	f.page("/", "Drawn")
	f.run(archiveCall)
	shell("Loading the application")
	resp := f.run(archiveCall)
	testkit.WantText(t, f.read(resp, archive.CombinedFile), "explains Drawn")
	testkit.WantFault(t, f.find(resp, "/").Error, fault.NoText, "earlier copy")
}
