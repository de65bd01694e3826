package reader_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"porthole/internal/base/budget"
	"porthole/internal/reader"
	"porthole/internal/reader/document"
	"porthole/internal/reader/extract"
	"porthole/internal/reader/render"
	"porthole/internal/reader/render/browser"
	"porthole/internal/testkit"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

func TestMain(m *testing.M) {
	document.ServeIfWorker()
	os.Exit(m.Run())
}

const (
	home        = "http://www.site.example"
	hiddenShell = `<title>Log</title><p id=s>The keepers' news</p><div id=r style="visibility:hidden;position:absolute;top:-9999px"><main><h1>Log</h1><p>` +
		prose + prose + prose + `</main></div><script>s.remove();r.removeAttribute("style")</script>`
)

var routed = article + `<script>if (location.hash == "#/tides") document.body.innerHTML = "<p>High water is at noon."</script>`

// around puts markup in the middle of an article.
func around(markup string) string {
	return "<!doctype html><title>Log</title><article>" + strings.Repeat("<p>"+prose+"</p>", 4) + markup + "<p>At last. " + prose + "</p></article>"
}

func wantNote(t *testing.T, page *reader.Page, phrase string) {
	t.Helper()
	if notes := strings.Join(page.Notes, " "); !strings.Contains(notes, phrase) || phrase == "" && notes != "" {
		t.Errorf("%s: want a note with %q, got %q", page.URL, phrase, notes)
	}
}

func (w *web) serveFrames() {
	w.page("/inner/times", http.StatusOK, `<p>The first boat leaves at 07:10. <a href=fares>Fares</a></p>`)
	w.page("/sister", http.StatusOK, `<p>The last boat leaves at 17:40.`)
	w.page("/foreign", http.StatusOK, `<title>Accounts</title><p>Fuel cost 310.`)
	w.page("/host", http.StatusOK, around(`<iframe src=/inner/times></iframe><iframe src="http://boats.site.example/sister"></iframe>`+
		`<iframe src="http://other.example/foreign"></iframe><iframe srcdoc="<p>Bicycles go free."></iframe><iframe hidden src=/article></iframe>`))
}

func (w *web) wantFramesInPlace(src reader.Source, extractor string) {
	w.t.Helper()
	page := w.want(home+"/host", src, extractor, "07:10. [Fares]("+home+"/inner/fares)")
	rest := page.Markdown
	for _, phrase := range []string{"07:10", "17:40", "[Embedded page](http://other.example/foreign)", "Bicycles go free.", "At last."} {
		_, after, found := strings.Cut(rest, phrase)
		if !found {
			w.t.Fatalf("%q is not in its place in %s", phrase, page.Markdown)
		}
		rest = after
	}
	if len(w.requests("/foreign"))+len(w.requests("/inner/fares")) > 0 {
		w.t.Errorf("more was read than the site's own frames: %s", page.Markdown)
	}
}

func TestASitesOwnFramesAreReadInPlace(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.serveFrames()
	w.wantFramesInPlace(reader.Source{}, "html")
	if len(w.requests("/article")) > 0 {
		t.Error("a hidden frame was read")
	}
}

func TestAPageThatIsOneFrameIsFollowed(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.serveFrames()
	t.Cleanup(w.Documents.Close)
	accounts := string(testkit.PDF([]string{testkit.PDFText("Plain", 12, 72, 100, "Fuel cost 310.")}, ""))
	w.mux.HandleFunc("/accounts.pdf", func(out http.ResponseWriter, _ *http.Request) { io.WriteString(out, accounts) })
	w.page("/wrapper", http.StatusOK, `<main><h1>Accounts</h1><iframe src="http://other.example/foreign"></iframe></main><script src=/menu.js></script>`)
	w.page("/viewer", http.StatusOK, `<main><h1>Accounts</h1><embed src=accounts.pdf type=application/pdf></main>`)
	w.page("/frameset", http.StatusOK, `<frameset cols="20%,*"><frame src=/sister><frame src=/foreign></frameset>`)
	w.page("/broken", http.StatusOK, `<main><h1>Accounts</h1><iframe src=/gone></iframe></main>`)
	w.page("/inward", http.StatusOK, `<iframe src="`+w.private+`/article"></iframe>`)

	wantNote(t, w.want(home+"/wrapper", reader.Source{}, "html", "Fuel cost 310."), "")
	w.want(home+"/viewer", reader.Source{}, "html", "Fuel cost 310.")
	testkit.WantText(t, w.want(home+"/frameset", reader.Source{}, "html", "17:40").Markdown, "Fuel cost 310.")
	wantNote(t, w.want(home+"/broken", reader.Source{}, "html", home+"/gone"), "not_found")
	wantNote(t, w.want(home+"/inward", reader.Source{}, "html", w.private), "private_address")
	if len(w.requests("/article")) > 0 {
		t.Error("a public page's frame reached a private address")
	}
}

func TestFramesHaveLimits(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.mux.HandleFunc("/deep/", func(out http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(out, "<!doctype html><p>%s<iframe src=%s/x></iframe>", prose, r.URL.Path)
	})
	var many strings.Builder
	for i := range 30 {
		fmt.Fprintf(&many, "<iframe src=/article?%d></iframe>", i)
	}
	w.page("/many", http.StatusOK, around(many.String()))
	w.page("/self", http.StatusOK, around(`<iframe src=/self></iframe>`))
	wantNote(t, w.want(home+"/self", reader.Source{}, "html", "At last."), "")
	deep := w.want(home+"/deep/x", reader.Source{}, "html", prose[:20])
	wantNote(t, deep, "too_large")
	wantNote(t, w.want(home+"/many", reader.Source{}, "html", "/article?29"), "20 of the page's frames")
	if pages, asked := strings.Count(deep.Markdown, prose[:20]), len(w.requests("/article")); pages != 1+extract.MaxFrameDepth || asked != 10 {
		t.Errorf("read %d pages in depth, and %d frames", pages, asked)
	}
}

func TestAFrameCountsInThePagesVersion(t *testing.T) {
	w := newWeb(t, noBrowser)
	var fare atomic.Int64
	w.mux.HandleFunc("/fare", func(out http.ResponseWriter, r *http.Request) {
		out.Header().Set("Cache-Control", r.URL.RawQuery)
		fmt.Fprintf(out, "<!doctype html><p>The fare is %d.", fare.Load())
	})
	w.page("/kept", http.StatusOK, around(`<iframe src=/fare></iframe>`))
	w.page("/live", http.StatusOK, around(`<iframe src=/fare?no-cache></iframe>`))
	w.want(home+"/kept", reader.Source{}, "html", "is 0.")
	w.want(home+"/live", reader.Source{}, "html", "is 0.")
	fare.Add(1)
	w.want(home+"/live", reader.Source{}, "html", "is 1.")
	w.want(home+"/kept", reader.Source{}, "html", "is 0.")
	w.want(home+"/kept", reader.Source{Mode: extract.Full}, "html", "is 1.")
	w.want(home+"/kept", reader.Source{}, "html", "is 1.")
	fare.Add(1)
	w.want(home+"/fare", reader.Source{Fresh: true}, "html", "is 2.")
	w.want(home+"/kept", reader.Source{}, "html", "is 2.")
}

func TestFramesGiveTheirMemoryBack(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.serveFrames()
	memory := budget.New(budget.Config{Memory: 256_000_000})
	var calls sync.WaitGroup
	for i := range 40 {
		calls.Go(func() {
			ctx, end := memory.Begin(t.Context(), fmt.Sprint(i%4), false)
			defer end()
			address, _ := weburl.Parse(fmt.Sprint(home, "/host?", i))
			reading, err := w.Read(ctx, reader.Source{URL: address, From: guard.Direct})
			defer reading.Release()
			if err != nil || !strings.Contains(reading.Markdown, "17:40") {
				t.Errorf("got %+v, %v", reading.Page, err)
			}
		})
	}
	calls.Wait()
	for _, use := range memory.Uses() {
		if use.Held != 0 {
			t.Errorf("still held: %+v", use)
		}
	}
}

func TestWithoutABrowserAStandInIsNamed(t *testing.T) {
	w := newWeb(t, noBrowser)
	w.page("/shell", http.StatusOK, hiddenShell)
	w.page("/app", http.StatusOK, routed)
	wantNote(t, w.want(home+"/shell", reader.Source{}, "html", "news"), "has no browser")
	wantNote(t, w.want(home+"/app#/tides", reader.Source{}, "html", "keepers"), "#route")
	wantNote(t, w.want(home+"/app#/", reader.Source{}, "html", "keepers"), "")
	wantNote(t, w.want(home+"/article#/tides", reader.Source{}, "html", "keepers"), "")
}

func TestTheBrowserDrawsWhatLiesElsewhere(t *testing.T) {
	if browser.Find() == "" {
		testkit.Missing(t, "Chromium")
	}
	w := newWeb(t, render.Where{})
	always := reader.Source{Render: reader.Always}
	w.serveFrames()
	w.page("/shell", http.StatusOK, hiddenShell)
	w.page("/app", http.StatusOK, routed)
	w.want(home+"/shell", reader.Source{}, "browser", "The keepers wrote")
	w.want(home+"/app#/tides", reader.Source{}, "browser", "High water")
	w.wantFramesInPlace(always, "browser")
	w.mux.HandleFunc("/a.pdf", func(out http.ResponseWriter, _ *http.Request) { io.WriteString(out, "%PDF-1.4") })
	w.page("/pdfs", http.StatusOK, around(`<iframe src=/a.pdf></iframe><embed src=/a.pdf?b><object data=/a.pdf?c></object>`))
	testkit.WantText(t, w.want(home+"/pdfs", always, "browser", "/a.pdf)").Markdown, "/a.pdf?b)", "/a.pdf?c)")

	const (
		far  = `<div style="height:6000px"></div><div id=late style="height:50px"></div><div style="height:6000px"></div>`
		draw = `fetch("/sister").then((r) => r.text()).then((text) => late.innerHTML = text)`
		seen = `Math.abs(late.getBoundingClientRect().top - innerHeight / 2) <= innerHeight / 2 && `
	)
	for name, markup := range map[string]string{
		"observed":  around(far + `<script>new IntersectionObserver((e) => e[0].isIntersecting && ` + draw + `).observe(late)</script>`),
		"debounced": around(far + `<script>let t; addEventListener("scroll", () => { clearTimeout(t); t = setTimeout(() => ` + seen + draw + `, 200) })</script>`),
		"in-a-pane": around(`<style>body {margin: 0} article {height: 100vh; overflow: auto}</style>` + far + `<script>late.parentNode.onscroll = () => ` + seen + draw + `</script>`),
		"frame":     around(far + far + `<iframe loading=lazy src=/sister></iframe>`),
	} {
		w.page("/"+name, http.StatusOK, markup)
		wantNote(t, w.want(home+"/"+name, reader.Source{Render: reader.Always, Mode: extract.Full}, "browser", "17:40"), "")
	}
	feed := func(batches int) string {
		return around(fmt.Sprintf(`<div id=list></div><hr id=end><script>let n = 0; const more = () => list.insertAdjacentHTML("beforeend", "<p style=height:3000px>Batch " + ++n + " came."); more();
			new IntersectionObserver((e) => e[0].isIntersecting && n < %d && setTimeout(more, 500)).observe(end)</script>`, batches))
	}
	w.page("/finite", http.StatusOK, feed(3))
	w.page("/endless", http.StatusOK, feed(1e6))
	always.Mode = extract.Full
	wantNote(t, w.want(home+"/finite", always, "browser", "Batch 3 came."), "")
	wantNote(t, w.want(home+"/endless", always, "browser", "Batch 2 came."), "stopped scrolling")
}
