package crawl

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

func urlset(paths ...string) string {
	return "<urlset><url><loc>SITE" + strings.Join(paths, "</loc><lastmod>2020-03-04T10:00:00Z</lastmod></url><url><loc>SITE") + "</loc></url></urlset>"
}

func TestSourcesAreCombinedWithoutReadingEveryPage(t *testing.T) {
	f := newFixture(t)
	posts := f.posts(60)
	f.set("/", strings.Replace(html("Blog", links(posts[:5]...)+`<a href="/page/2">Older</a>`), "</head>", `<link rel=alternate type="application/rss+xml" href="/meta/news"></head>`, 1))
	f.set("/page/2", html("Blog", links(posts[5:10]...)+`<a href="/page/3">Older</a>`))
	f.set("/page/3", html("Blog", links(posts[10:15]...)))
	f.set("/meta/news", `<?xml version="1.0"?><rss><channel><item><title>From the feed</title><link>SITE/post/16</link><pubDate>Tue, 02 Jan 2024 10:00:00 GMT</pubDate></item></channel></rss>`)
	f.set("/llms.txt", "# Blog\n\n- [For models](/post/17)\n- [A twin](/post/1.md)\n")
	f.set("/robots.txt", "Sitemap: SITE/meta/maps\n")
	f.set("/meta/maps", "<sitemapindex><sitemap><loc>SITE/meta/posts.xml.gz</loc></sitemap></sitemapindex>")
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	io.WriteString(packer, strings.ReplaceAll(urlset(posts[17:]...), "SITE", f.site.URL))
	packer.Close()
	f.set("/meta/posts.xml.gz", packed.String())

	resp := f.run(`{"url": "SITE"}`)
	f.wantPages(resp, append(posts, "/")...)
	if p := f.find(resp, "/post/16"); p.Date != "2024-01-02" || f.find(resp, "/post/30").Date != "2020-03-04" {
		t.Errorf("dates are lost: %+v", resp.Pages)
	}
	if read := f.count("/post/"); read > 17 {
		t.Errorf("read %d posts, some of which the sitemap lists", read)
	}
	testkit.WantText(t, resp.Text(), "Base: "+f.site.URL+"/\n", "\npost/30 2020-03-04\n", "61 pages.")
	if again := f.run(`{"url": "SITE", "max_pages": 3}`); !again.Cached || f.count("/") > 0 || len(again.Pages) != 3 || !again.Truncated {
		t.Errorf("a second map made %d requests and gave %+v", f.count("/"), again)
	}
	if files, _ := os.ReadDir(f.data); len(files) > 0 {
		t.Errorf("a map wrote %v", files)
	}
}

func TestEachPageCountsOnceAndInScope(t *testing.T) {
	for _, mode := range []string{ModeMap, ModeArchive} {
		t.Run(mode, func(t *testing.T) {
			f := newFixture(t)
			f.set("/docs", "-> /docs/")
			f.page("/docs/", "Docs", "a", "a#part", "a?utm_source=x", "/docs/%61", "b/", "b", "b/index.html", "old", "away", "gone", "secret/x", "/docs-old/", "/blog", "c.zip")
			f.page("/docs/a", "A", "/docs/")
			f.page("/docs/b/", "B")
			f.page("/docs/b/index.html", "B")
			f.set("/docs/b", "-> /docs/b/")
			f.set("/docs/old", "-> /docs/a")
			f.set("/docs/away", "-> /blog")
			f.set("/robots.txt", "User-agent: *\nDisallow: /docs/secret\n")
			resp := f.run(`{"url": "SITE/docs", "mode": "` + mode + `"}`)
			for i := range resp.Pages {
				resp.Pages[i].URL = strings.TrimSuffix(resp.Pages[i].URL, "index.html")
			}
			f.wantPages(resp, "/docs/", "/docs/a", "/docs/b/")
			testkit.WantFault(t, f.find(resp, "/docs/gone").Error, fault.NotFound)
			if f.count("/blog")+f.count("/docs-old")+f.count("/docs/secret")+f.count("/docs/c.zip") > 0 {
				t.Errorf("asked for %v", f.asked)
			}
		})
	}
}

func TestTrapsEndAndRealPagesNamedLikeThemStay(t *testing.T) {
	for _, mode := range []string{ModeMap, ModeArchive} {
		t.Run(mode, func(t *testing.T) {
			f := newFixture(t)
			posts := f.posts(3)
			f.page("/", "Home", append(posts, "/calendar/2027/1", "/tag/1", "/list?page=1", "/shop?token=1", "/tags/include", "/2020/05/06/", "/wiki/Node.js")...)
			f.page("/tags/include", "The include tag")
			f.page("/2020/05/06/", "A walk by the river")
			f.page("/wiki/Node.js", "Node")
			f.hook = func(w http.ResponseWriter, r *http.Request) bool {
				stem := strings.TrimRight(r.RequestURI, "0123456789")
				if !slices.Contains([]string{"/calendar/2027/", "/tag/", "/list?page=", "/shop?token="}, stem) {
					return false
				}
				n, _ := strconv.Atoi(r.RequestURI[len(stem):])
				io.WriteString(w, html(r.RequestURI, links("/post/1", fmt.Sprint(stem, 2*n), fmt.Sprint(stem, 2*n+1))))
				return true
			}
			resp := f.run(`{"url": "SITE", "mode": "` + mode + `"}`)
			f.wantPages(resp, "/", "/post/1", "/post/2", "/post/3", "/tags/include", "/2020/05/06/", "/wiki/Node.js", "/shop?token=1")
			if !resp.Complete || f.count("/") > 130 {
				t.Errorf("complete %v after %d requests", resp.Complete, f.count("/"))
			}
		})
	}
}

func TestALongFeedDoesNotEndThePagination(t *testing.T) {
	f := newFixture(t)
	posts, feed := f.posts(40), ""
	for i, post := range posts {
		f.set(fmt.Sprint("/page/", i+2), html("Blog", links(post, fmt.Sprint("/page/", i+3))))
		if i < 30 {
			feed += "<item><link>SITE" + post + "</link></item>"
		}
	}
	f.page("/", "Blog", "/page/2")
	f.set("/feed.xml", `<?xml version="1.0"?><rss><channel>`+feed+"</channel></rss>")
	f.wantPages(f.run(`{"url": "SITE"}`), append(posts, "/")...)
	if resp := f.run(`{"url": "SITE/feed.xml"}`); resp.Found < 30 {
		t.Errorf("starting at the feed found %d", resp.Found)
	}
}

func TestQueryRanksPastMaxPages(t *testing.T) {
	f := newFixture(t)
	f.set("/", html("Manual", links(f.posts(40)...)+`<a href="/post/33#x">Rotating log files</a>`))
	f.set("/sitemap.xml", urlset("/guide/connection-pooling"))
	for query, want := range map[string]string{"how to pool connections": "/guide/connection-pooling", "rotate logs": "/post/33"} {
		f.wantPages(f.run(`{"url": "SITE", "max_pages": 1, "query": "`+query+`"}`), want)
	}
	testkit.WantText(t, strings.Join(f.run(`{"url": "SITE", "query": "zebra"}`).Notes, ""), "not ranked")
}

func TestQueryLooksBehindTheBestMatch(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", append(f.posts(60), "/post/pumps")...)
	f.page("/post/pumps", "Pumps", "/post/pumps-priming")
	f.page("/post/pumps-priming", "Priming")
	if best := f.run(`{"url":"SITE/","query":"priming pumps"}`).Pages[0]; !strings.HasSuffix(best.URL, "/pumps-priming") {
		t.Errorf("got %+v", best)
	}
}

func TestLinksThatScriptsDraw(t *testing.T) {
	const script = `<script>document.body.insertAdjacentHTML("beforeend", '<nav><a href="/post/1">One</a> <a href="/post/2">Two</a></nav>')</script>`
	f := newFixture(t)
	f.withBrowser()
	f.set("/", html("App", prose("the app")+script))
	posts := f.posts(2)
	f.wantPages(f.run(`{"url": "SITE"}`), append(posts, "/")...)
}

func TestRobotsThatFailsOrForbidsAllStopsTheCrawl(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home")
	f.set("/robots.txt", "User-agent: *\nAllow: /\n\nUser-agent: Porthole\nDisallow: /\n")
	for range 2 {
		_, err := f.try(`{"url": "SITE"}`)
		testkit.WantFault(t, err, fault.RobotsDisallowed)
		if f.count("/") != 1 {
			t.Errorf("asked for %v", f.asked)
		}
		f.hook = func(w http.ResponseWriter, _ *http.Request) bool { w.WriteHeader(http.StatusBadGateway); return true }
	}
}

func TestCrawlDelayAndRetryAfter(t *testing.T) {
	f := newFixture(t)
	posts := f.posts(3)
	f.page("/", "Home", posts...)
	f.set("/robots.txt", "User-agent: *\nCrawl-delay: 0.1\n")
	var refused atomic.Bool
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path != "/post/2" || refused.Swap(true) {
			return false
		}
		w.Header().Set("Retry-After", "1")
		w.WriteHeader(http.StatusTooManyRequests)
		return true
	}
	began := time.Now()
	f.wantPages(f.run(`{"url": "SITE"}`), append(posts, "/")...)
	if took, least := time.Since(began), 900*time.Millisecond+time.Duration(f.count("/")-1)*100*time.Millisecond; took < least {
		t.Errorf("%d requests took %s, under %s", f.count("/"), took, least)
	}
}

func TestALongRetryAfterEndsTheCall(t *testing.T) {
	f := newFixture(t)
	f.page("/", "Home", f.posts(1)...)
	f.hook = func(w http.ResponseWriter, r *http.Request) bool {
		if r.URL.Path == "/post/1" {
			w.Header().Set("Retry-After", "600")
			w.WriteHeader(http.StatusTooManyRequests)
		}
		return r.URL.Path == "/post/1"
	}
	testkit.WantText(t, f.run(`{"url": "SITE", "mode": "archive"}`).Text(), "1 saved", "Repeat the same call in 10m")
	if resp := f.run(`{"url": "SITE", "mode": "archive"}`); resp.Complete || f.count("/") > 0 {
		t.Errorf("during the pause, asked for %v", f.asked)
	}
}

func TestPagesNamedLikeAFeedOrAScheme(t *testing.T) {
	for _, mode := range []string{ModeMap, ModeArchive} {
		t.Run(mode, func(t *testing.T) {
			f := newFixture(t)
			f.page("/", "Home", "/api/feed", "/sdk")
			f.page("/api/feed", "The feed endpoint", "/api/feed/items")
			f.page("/api/feed/items", "Items")
			f.page("/sdk", "Kit", "/sdk/feed/", "/comments/feed")
			f.page("/sdk/feed/", "The feed class")
			f.set("/comments/feed", `<?xml version="1.0"?><rss><channel><item><title>A comment</title></item></channel></rss>`)
			f.set("/llms.txt", "# Home\n\n- [The client](http-client)\n")
			f.page("/http-client", "Client")
			f.wantPages(f.run(`{"url": "SITE", "mode": "`+mode+`"}`), "/", "/api/feed", "/api/feed/items", "/sdk", "/sdk/feed/", "/http-client")
			f.wantPages(f.run(`{"url": "SITE/api/feed", "mode": "`+mode+`"}`), "/api/feed", "/api/feed/items")
		})
	}
}

func TestACachedMapStillSaysThatScriptsDrawTheSite(t *testing.T) {
	f := newFixture(t)
	f.set("/", `<!doctype html><title>App</title><div id="root">Loading the application</div><script src="/app.js"></script>`)
	for range 2 {
		testkit.WantText(t, strings.Join(f.run(`{"url": "SITE"}`).Notes, " "), "no browser read it")
	}
}

func TestCostlyRulesDoNotOutlastTheCall(t *testing.T) {
	f := newFixture(t)
	f.cfg.MapTimeout = 500 * time.Millisecond
	paths := make([]string, 10_000)
	for i := range paths {
		paths[i] = fmt.Sprint("/", strings.Repeat("a", 100), i)
	}
	f.page("/", "Home")
	f.set("/robots.txt", "User-agent: *\n"+strings.Repeat("Disallow:/"+strings.Repeat("*a", 80)+"b\n", 3000))
	f.set("/sitemap.xml", urlset(paths...))
	if resp := f.run(`{"url": "SITE"}`); resp.Complete || resp.Found >= len(paths) {
		t.Errorf("complete %v with %d pages", resp.Complete, resp.Found)
	}
}
