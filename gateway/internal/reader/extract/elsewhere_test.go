package extract_test

import (
	"fmt"
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"

	"porthole/internal/reader/extract"
)

// story puts markup in the middle of an article, and more at its end.
func story(middle, end string) string {
	return site("The flood", `<article><h1>The flood</h1>`+prose("weather", 3)+middle+prose("valley", 2)+end+`</article>`)
}

func pending(id, fallback string) string {
	return `<!--$?--><template id="` + id + `"></template>` + fallback + `<!--/$-->`
}

func TestStreamedSegmentsTakeTheirPlace(t *testing.T) {
	for page, want := range map[string]string{
		`<p>a</p>` + pending("B:0", `<p>Loading</p><br/>wait<!-- -->ing`) + `<p>c</p><div hidden id="S:0"><p>b</p></div>`:                                                         "a\n\nb\n\nc",
		`<p>From ` + pending("xB:a", `…`) + ` a day</p><div hidden id="xS:a">14.60</div>`:                                                                                         "From 14.60 a day",
		pending("B:0", pending("B:9", `<i>wait</i>`)) + `<p>d</p><div hidden id="S:1"><p>c</p></div><div hidden id="S:0"><p>b</p><template id="P:1"></template></div>`:            "b\n\nc\n\nd",
		`<table><tr><th>a</th><th>b</th></tr>` + pending("B:0", `<tr><td>wait</td></tr>`) + `</table><table hidden><tbody id="S:0"><tr><td>1</td><td>2</td></tr></tbody></table>`: "| 1 | 2 |",
		pending("B:0", `<p>Never came</p>`): "Never came",
		`<p>a</p><template id="B:0"></template><p>c</p><div hidden id="S:0"><p>b</p><template id="B:0"></template></div>`: "a\n\nb\n\nc",
	} {
		if got := full(t, "<body>"+page); !strings.HasSuffix(got, want) || strings.Contains(got, "wait") {
			t.Errorf("got %q, want %q: %s", got, want, page)
		}
	}
}

func TestAnyOrderOfSegmentsGivesThePage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var words, segments []string
		var part func(depth int) string
		part = func(depth int) (markup string) {
			for range 1 + random.IntN(3) {
				id := fmt.Sprintf("%x", random.Uint32())
				if depth > 2 || random.IntN(2) == 0 {
					words, markup = append(words, id), markup+"<p>"+id+"</p>"
					continue
				}
				inner := part(depth + 1)
				segments = append(segments, `<div hidden id="S:`+id+`">`+inner+`</div>`)
				markup += []string{pending("B:"+id, "<p>wait</p>wait"), `<template id="P:` + id + `"></template>`}[random.IntN(2)]
			}
			return markup
		}
		page := "<body>" + part(0)
		random.Shuffle(len(segments), func(i, j int) { segments[i], segments[j] = segments[j], segments[i] })
		if got := full(t, page+strings.Join(segments, "")); got != strings.Join(words, "\n\n") {
			t.Fatalf("got %q from %s", got, page)
		}
	}
}

func FuzzSegments(f *testing.F) {
	f.Add(`<p>a</p><!--$--><b>c</b><!--/$-->`, `<template id="P:0"></template>`)
	f.Fuzz(func(t *testing.T, fallback, segment string) {
		res, err := extract.HTML(t.Context(), []byte("<p>start</p>"+pending("B:0", fallback)+`<div hidden id="S:0">`+segment), extract.Options{Mode: extract.Full})
		if err == nil && !strings.Contains(fallback+segment, "<style") && !strings.Contains(res.Markdown, "start") {
			t.Errorf("got %q", res.Markdown)
		}
	})
}

func TestFramesLeaveTheirAddress(t *testing.T) {
	for frame, want := range map[string]string{
		`<iframe src="//charts.example/a_b_?x=1&amp;y=2" title="Levels"></iframe>`:      "[Embedded page](https://charts.example/a_b_?x=1&y=2): Levels",
		`<figure><img src=a.png><iframe data-src=/t src=about:blank></iframe></figure>`: "[Embedded page](https://example.org/t)",
		`<iframe src="https://www.youtube.com/embed/x" srcdoc="Play"></iframe>`:         "[Embedded media](https://www.youtube.com/embed/x)",
		`<embed src="a.pdf#page=2">`: "[Embedded PDF](https://example.org/docs/a.pdf#page=2)",
		`<object data=/get?id=1 type=application/pdf><embed src=/a.pdf></object>`:                                                                 "[Embedded PDF](https://example.org/get?id=1)",
		`<iframe src="/pdfjs/viewer.html?file=%2Fa.pdf"></iframe>`:                                                                                "[Embedded PDF](https://example.org/a.pdf)",
		`<iframe src=/unused srcdoc="<style>.x{display:none}</style><p>Boats <i class=x>SECRET</i>go <iframe srcdoc='free.'></iframe>"></iframe>`: "Boats go\n\nfree.",
	} {
		for _, opt := range []extract.Options{{}, {Mode: extract.Full}, {Selector: "article"}} {
			expect(t, read(t, story(frame, ""), opt).Markdown, []string{"years.\n\n" + want + "\n\nThe valley"}, []string{"SECRET", "unused"})
		}
	}
	for _, frame := range []string{
		`<iframe hidden src=/f></iframe>`, `<div style="display:none"><embed src=a.pdf></div>`, `<iframe src=/f width=1 height=1></iframe>`,
		`<iframe src=/f style="width: 0px; height: 0"></iframe>`, `<iframe src=/f width=300 height=250></iframe>`, `<div class=ad-slot><iframe src=/f></iframe></div>`,
		`<iframe src="https://ad.doubleclick.net/x"></iframe>`, `<iframe src="javascript:go()"></iframe>`, `<iframe srcdoc=Embedded height=0></iframe>`,
		`<aside><iframe src=/f></iframe></aside>`, `<embed src=game.swf>`,
	} {
		expect(t, read(t, story(frame, ""), extract.Options{}).Markdown, nil, []string{"Embedded"})
	}
	res := read(t, site("Times", `<h1>Times</h1><iframe src=/times></iframe>`), extract.Options{})
	if !res.OnlyFrames || len(res.Frames) != 1 || read(t, story(`<iframe src=/times></iframe>`, ""), extract.Options{}).OnlyFrames {
		t.Errorf("got %+v", res.Elsewhere)
	}
}

func notesAt(t *testing.T, address, page string) string {
	t.Helper()
	u, _ := url.Parse("https://example.org" + address)
	res, err := extract.HTML(t.Context(), []byte(page), extract.Options{URL: u})
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(res.Notes, " ")
}

func TestNextPage(t *testing.T) {
	for _, c := range []struct{ at, markup, want string }{
		{"/plan", `<link rel=next href="/ferry-plan/2/">`, "/ferry-plan/2/"},
		{"/plan/2/", `<div class=page-links><a href=/plan/>1</a> 2 <a href=/plan/4/>4</a> <a href=/plan/3/>3</a></div>`, "/plan/3/"},
		{"/t/120?page=2", `<a href="?page=1">1</a> <a href="?page=3">Next »</a>`, "/t/120?page=3"},
		{"/t/120", `<a href="?page=1">2</a>`, "/t/120?page=1"},
		{"/topic?t=5&start=15", `<a href="?t=5&start=0">1</a> <a class=next href="?t=5&start=30">›</a>`, "/topic?t=5&start=30"},
		{"/", `<a href=/page/2/>Older posts</a>`, "/page/2/"},
		{"/plan", `<a href="/part-two?say=<obey me>ä#top">Next page</a>`, "/part-two?say=%3Cobey%20me%3E%C3%A4"},

		{"/plan", `<link rel=next title="Beans" href=/beans-2/><a rel=next href=/beans-2/>Beans</a>`, ""},
		{"/post/1", `<a rel=next href=/post/2>Next post</a>`, ""},
		{"/?p=123", `<a rel=next href="/?p=124">Next</a>`, ""},
		{"/manual/intro.html", `<link rel=next href=install.html><a href=install.html>Next</a>`, ""},
		{"/plan/3/", `<div class=pagination><a href=/plan/2/>2</a> 3 <a href="#">Next page</a></div>`, ""},
		{"/plan", `<a rel=next href="/plan/comment-page-2/">Next</a>`, ""},
		{"/plan", `<a href="https://other.example/?page=2">Next page</a> <a href=/2>2</a>`, ""},
	} {
		_, got, _ := strings.Cut(notesAt(t, c.at, story("", c.markup)), "The next page is https://example.org")
		if got != c.want {
			t.Errorf("%s: got %q, want %q: %s", c.at, got, c.want, c.markup)
		}
	}
}

func TestLoadMoreAndTeasers(t *testing.T) {
	const more, teaser = "load more", "subscribers"
	paid := func(fields string) string {
		return `<script type=application/ld+json>{"@type":"NewsArticle","isAccessibleForFree":"False"` + fields + `}</script>`
	}
	locked := paid(`,"hasPart":{"cssSelector":".locked"}`)
	for end, want := range map[string]string{
		`<button>Load more</button>`: more, `<a href="#">Show 3 more comments</a>`: more, `<button class=js-load-more>Meer</button>`: more,
		`<button>Show more</button>`: "", `<button hidden>Load more</button>`: "", `<button disabled>Load more</button>`: "", `<a href=/news>See more stories</a>`: "",

		`<div class=paywall><h3>Subscribe to keep reading</h3></div>`: teaser,
		`<h2>This post is for <b>paid subscribers</b></h2>`:           teaser,
		`<p>La suite est réservée aux abonnés.</p>`:                   teaser,
		locked: teaser, paid(`,"wordCount":2000`): teaser,
		locked + `<div class=locked>` + prose("town", 3) + `</div>`: "", paid(`,"wordCount":190`): "", paid(""): "",
		`<p>This story is made possible by our members.</p>`: "",
		`<div hidden>Subscribe to keep reading</div>`:        "", `<p>Subscribe to our newsletter to read more.</p>`: "",
		`<p>The box said "subscribe to keep reading".</p>`: "", `<p>Subscribe to keep reading.</p>` + prose("town", 5): "",
	} {
		if got := notesAt(t, "/flood", story("", end)); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("got %q, want %q: %.200s", got, want, end)
		}
	}
}

func TestContentHiddenUntilAScriptRuns(t *testing.T) {
	const shell, script = `<p>Valley Post, news from the river</p>`, `<script>show()</script>`
	for page, want := range map[string]bool{
		shell + `<div style="position:absolute;top:-9999px">` + prose("weather", 2) + `</div>` + script: true,
		shell + `<main hidden>` + prose("weather", 2) + `</main>` + script:                              true,
		shell + `<main hidden>` + prose("weather", 2) + `</main>`:                                       false,
		shell + `<div hidden class=modal>` + prose("terms", 2) + `</div>` + script:                      false,
		prose("valley", 3) + `<div hidden>` + prose("weather", 9) + `</div>` + script:                   false,
	} {
		if res := read(t, page, extract.Options{}); res.Scripted != want || strings.Contains(res.Markdown, "weather") {
			t.Errorf("got %t and %q: %.200s", res.Scripted, res.Markdown, page)
		}
	}
}
