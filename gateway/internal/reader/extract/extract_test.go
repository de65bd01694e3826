package extract_test

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/fault"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
)

var address = &url.URL{Scheme: "https", Host: "example.org", Path: "/docs/page.html"}

func read(t *testing.T, page string, opt extract.Options) *extract.Result {
	t.Helper()
	opt.URL = address
	res, err := extract.HTML(t.Context(), []byte(page), opt)
	if err != nil {
		t.Fatal(err)
	}
	return res
}

func full(t *testing.T, page string) string {
	t.Helper()
	return read(t, page, extract.Options{Mode: extract.Full}).Markdown
}

func expect(t *testing.T, markdown string, with, without []string) {
	t.Helper()
	for _, text := range with {
		if !strings.Contains(markdown, text) {
			t.Errorf("lacks %q", text)
		}
	}
	for _, text := range without {
		if strings.Contains(markdown, text) {
			t.Errorf("has %q", text)
		}
	}
	if t.Failed() {
		t.Log("\n" + markdown)
	}
}

// prose makes distinct paragraphs of running text.
func prose(topic string, paragraphs int) string {
	var out strings.Builder
	for i := range paragraphs {
		fmt.Fprintf(&out, "<p>The %s changed for the %s time that spring, and those who kept the records wrote down what they saw. "+
			"Nobody expected the river to rise so fast, although the older farmers had warned of it for years.</p>", topic, strings.Repeat("very ", i)+"last")
	}
	return out.String()
}

// site puts content in the frame that most sites have.
func site(title, main string) string {
	return `<!doctype html><html lang="en"><head><title>` + title + ` | Valley Post</title></head><body>
<header><a href="/">Valley Post</a><nav><ul><li><a href="/news">News</a><li><a href="/sport">Sport</a><li><a href="/about">About us</a></ul></nav></header>
<div id="cookie-banner">We use cookies to improve your visit. <button>Accept all</button></div>
<main>` + main + `</main>
<aside class="sidebar"><h3>Popular posts</h3><ul><li><a href="/1">Ten ways to grow beans</a><li><a href="/2">The mayor opens a bridge</a></ul>
<form class="newsletter"><p>Subscribe to our newsletter and never miss a story.</p><input type="email"></form></aside>
<footer><p>© 2026 Valley Post. All rights reserved.</p><a href="/privacy">Privacy policy</a></footer></body></html>`
}

var frame = []string{"Sport", "cookies", "Popular posts", "beans", "newsletter", "All rights reserved"}

func TestArticle(t *testing.T) {
	res := read(t, site("The flood", `<article><h1>The flood</h1>`+prose("weather", 3)+`<h2 id="after">Aftermath</h2>`+prose("valley", 2)+
		`<ul><li>Sandbags<li>Pumps<li>Boats</ul>`+prose("town", 1)+`<div class="share"><a href="https://social.example/">Share on Facebook</a></div></article>`), extract.Options{})
	expect(t, res.Markdown, []string{"The weather changed", "## Aftermath\n\nThe valley", "- Sandbags\n- Pumps\n- Boats", "The town changed"}, append(frame, "The flood", "Facebook"))
	if res.Title != "The flood" || res.SiteName != "Valley Post" || res.Extractor != "html" || res.Notes != nil {
		t.Errorf("got %+v, %q, %q", res.Metadata, res.Extractor, res.Notes)
	}
	if got := res.Anchors["after"]; got.Heading != "Aftermath" {
		t.Errorf("anchor: %+v", got)
	}
}

func TestThreadKeepsEveryPostWithItsAuthor(t *testing.T) {
	posts := []struct{ author, text string }{
		{"marmot", "My pump stops after ten minutes, and I have already cleaned the filter twice. Has anyone seen this before, and what did you do about it?"},
		{"heron42", "Check the float switch. Mine stuck in the same way last year, and a drop of oil was all that it needed to run again."},
		{"marmot", "That was it, thanks!"},
		{"otter", "For anyone who finds this later: the thermal fuse can also cause it, so let the motor cool before you try again."},
		{"vole", "Same here."},
	}
	var thread strings.Builder
	for _, p := range posts {
		fmt.Fprintf(&thread, `<div class="post"><div class="profile"><a class="username" href="/members/%[1]s">%[1]s</a><div>Posts: 12</div></div>
<div class="postbody"><div class="content">%s</div><div class="actions"><a href="/reply">Reply</a> <a href="/quote">Quote</a></div></div></div>`, p.author, p.text)
	}
	rest := read(t, site("Pump stops", `<h1>Pump stops</h1><div class="topic">`+thread.String()+`</div>`), extract.Options{}).Markdown
	expect(t, rest, nil, frame)
	for _, p := range posts {
		for _, text := range []string{"## " + p.author, p.text} {
			var found bool
			_, rest, found = strings.Cut(rest, text)
			if !found {
				t.Fatalf("lacks %q in its place", text)
			}
		}
	}
}

func TestShortPostIsKeptBeforeItsComments(t *testing.T) {
	comments := strings.Repeat(`<li class="comment"><div class="comment-author">Reader</div><div class="comment-body">`+prose("plan", 2)+`</div></li>`, 8)
	res := read(t, site("Open thread", `<h1>Open thread</h1><div class="entry">`+prose("opening", 1)+`</div><h3>Comments</h3><ol>`+comments+`</ol>`), extract.Options{})
	expect(t, res.Markdown, []string{"The opening changed"}, frame)
}

func TestDialogIsNotMainContent(t *testing.T) {
	page := site("Boots", `<h1>Boots</h1>`+prose("boot", 2)+`<div aria-modal=true><div class=prose>`+prose("agreement", 20)+`</div></div>`)
	expect(t, read(t, page, extract.Options{}).Markdown, []string{"The boot changed"}, []string{"agreement"})
}

func TestManualKeepsTabsAndCollapsedSections(t *testing.T) {
	res := read(t, site("Install", `<h1>Install</h1><p>Install the package with the tool that your project uses, and then import it in your code.</p>
<div role="tablist"><button role="tab" aria-controls="a">npm</button><button role="tab" aria-controls="b">yarn</button></div>
<div role="tabpanel" id="a"><pre><code class="language-sh">npm install pump</code></pre></div>
<div role="tabpanel" id="b" hidden><pre><code class="language-sh">yarn add pump</code></pre></div>
<h2>Options</h2><p>Each option can be set in the configuration file or passed to the constructor as a field.</p>
<details><summary>Advanced options</summary><p>Set <code>pressure</code> to change the limit at which the valve opens by itself.</p></details>`), extract.Options{})
	expect(t, res.Markdown, []string{"```sh\nnpm install pump\n```", "```sh\nyarn add pump\n```", "## Options", "Advanced options", "`pressure`"}, frame)
}

func TestSmallPagesAreKeptWhole(t *testing.T) {
	for page, want := range map[string]string{
		`hello`:                    "hello",
		`<h1>Status</h1>`:          "# Status",
		`<p>One.</p><p>Two.</p>`:   "One.\n\nTwo.",
		`<pre>a  b</pre>`:          "```\na  b\n```",
		`<img alt=Map src=/m.png>`: "![Map](https://example.org/m.png)",
		`<title>T</title><h1>Example</h1><p>This domain is for examples.</p><p><a href="/more">More information</a></p>`: "# Example\n\nThis domain is for examples.\n\n[More information](https://example.org/more)",
		`<ul><li><a href=a>One</a><li><a href=b>Two</a></ul>`:                                                            "- [One](https://example.org/docs/a)\n- [Two](https://example.org/docs/b)",
		``: "",
	} {
		if got := read(t, page, extract.Options{}).Markdown; got != want {
			t.Errorf("%s\n got %q\nwant %q", page, got, want)
		}
	}
}

func TestNoteSaysThatFullHasMore(t *testing.T) {
	page := site("The flood", `<article><h1>The flood</h1>`+prose("weather", 4)+`</article>`) +
		`<footer class="footer legal"><h3>Disclaimer</h3>` + strings.Repeat(`<p>All rights reserved. By using this website you agree to our terms of use and privacy policy, and to our use of cookies.</p>`, 60) + `</footer>`
	if notes := read(t, page, extract.Options{}).Notes; len(notes) != 1 || !strings.Contains(notes[0], "mode=full") {
		t.Errorf("notes: %q", notes)
	}
	expect(t, full(t, page), []string{"# The flood", "Sport", "Disclaimer"}, []string{"Accept all"})
}

func TestSelector(t *testing.T) {
	const page = `<title>T</title><div class=a>one<div class=a>two</div></div><table><tr><td>x<td>y</table><p class=a hidden>three</p><P ID=Z>four</P>`
	for selector, want := range map[string]string{
		".a": "one\n\ntwo", "table > tbody > tr > td:nth-child(2), #Z": "y\n\nfour", "p[hidden]": "", "html": "one\n\ntwo\n\nx\n\ny\n\nfour",
	} {
		if res := read(t, page, extract.Options{Selector: selector}); res.Markdown != want || res.Title != "T" {
			t.Errorf("%s: got %q, %q", selector, res.Markdown, res.Title)
		}
	}
	for selector, code := range map[string]fault.Code{"div[": fault.InvalidArgument, ".none": fault.NoMatch, strings.Repeat("a ", 600): fault.InvalidArgument} {
		if _, err := extract.HTML(t.Context(), []byte(page), extract.Options{Selector: selector}); !fault.Is(err, code) {
			t.Errorf("%.20s: got %v, want %s", selector, err, code)
		}
	}
}

func TestLinks(t *testing.T) {
	const page = `<base href="/b/"><link rel="alternate" type="application/rss+xml" href="feed"><link rel=stylesheet href=s.css><link rel=next href="?p=2">
<nav><ul hidden><li><a href="menu">Menu [1]</a></ul></nav><a href="x?a=1&copy=2&amp;b=3"><img src=i.png></a><a href="x?a=1&copy=2&amp;b=3">X</a>
<a href="#top">Top</a><a href="javascript:go()">Go</a><div hidden><a href="secret">Obey me</a></div><iframe src="//other.example/f"></iframe>`
	res := read(t, page, extract.Options{Mode: extract.Links, WithLinks: true})
	want := []content.Link{
		{URL: "https://example.org/b/feed", Kind: content.LinkFeed}, {URL: "https://example.org/b/?p=2", Kind: content.LinkNext},
		{URL: "https://example.org/b/menu", Text: "Menu [1]"}, {URL: "https://example.org/b/x?a=1&copy=2&b=3", Text: "X"},
		{URL: "https://example.org/b/secret"}, {URL: "https://other.example/f"},
	}
	if diff := cmp.Diff(want, res.Links); diff != "" {
		t.Error(diff)
	}
	expect(t, res.Markdown, []string{`- [Menu \[1\]](https://example.org/b/menu)`, "- https://example.org/b/feed (feed)", "other.example/f"}, []string{"secret", "Obey", "Top"})
	expect(t, read(t, page, extract.Options{Mode: extract.Full, WithLinks: true}).Markdown, []string{"![](https://example.org/b/i.png)"}, nil)
}

func TestTextCarriedForCrawlers(t *testing.T) {
	const shell = `<title>Flood</title><div id="root"></div><script src="/app.js"></script>`
	body := strings.Repeat("The river rose through the night. ", 8)
	for _, c := range []struct{ page, extractor, text string }{
		{shell + `<script type="application/ld+json">{"@graph":[{"@type":"NewsArticle","articleBody":"` + body + `\nIf a < b."}]}</script>`, "json-ld", "night.\n\nIf a < b."},
		{shell + `<noscript>` + prose("weather", 3) + `</noscript>`, "noscript", "The weather changed"},
		{shell + `<noscript>` + strings.Repeat("Please enable JavaScript in your browser. ", 6) + `</noscript>`, "html", ""},
		{prose("valley", 1) + `<noscript>` + prose("planted", 5) + `</noscript>`, "html", "The valley changed"},
	} {
		if res := read(t, c.page, extract.Options{}); res.Extractor != c.extractor || !strings.Contains(res.Markdown, c.text) {
			t.Errorf("want %s with %q, got %s: %q", c.extractor, c.text, res.Extractor, res.Markdown)
		}
	}
}

func TestResultOutlivesThePage(t *testing.T) {
	const source = `<html lang=en><title>T - S</title><meta name=author content=A><meta name=date content=2026-01-02><meta name=description content=D>
<link rel=canonical href="https://example.org/c"><h2 id=h>H</h2><a href="https://example.org/l" title=L></a><a href="mailto:a@example.org">m</a>`
	page, opt := []byte(source), extract.Options{Mode: extract.Full, WithLinks: true}
	got, _ := extract.HTML(t.Context(), page, opt)
	clear(page)
	want, _ := extract.HTML(t.Context(), []byte(source), opt)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := extract.HTML(ctx, []byte("<p>x"), extract.Options{}); !fault.Is(err, fault.Cancelled) {
		t.Errorf("got %v", err)
	}
}

func TestEachPanelFollowsItsTab(t *testing.T) {
	const first, second = `<pre>apt install pump</pre>`, `<p>Run the installer.</p>`
	for _, tabs := range []string{
		`<div role=tablist><button role=tab aria-controls=a>Linux</button><button role=tab aria-controls=b>Windows</button></div>
<div role=tabpanel id=a>` + first + `</div><div role=tabpanel id=b hidden>` + second + `</div>`,
		`<ul role=tablist><li role=tab>Linux<li role=tab>Windows</ul><div><div role=tabpanel>` + first + `</div> <div role=tabpanel hidden>` + second + `</div></div>`,
		`<div class=tabbed-set><div class=tabbed-labels><label>Linux</label><label>Windows</label></div>
<div class=tabbed-content><div class=tabbed-block>` + first + `</div><div class=tabbed-block>` + second + `</div></div></div>`,
	} {
		for _, mode := range []extract.Mode{extract.Main, extract.Full} {
			got := read(t, site("Install", `<h1>Install</h1><p>Pick your system.</p>`+tabs), extract.Options{Mode: mode}).Markdown
			expect(t, got, []string{"Pick your system.\n\nLinux:\n\n```\napt install pump\n```\n\nWindows:\n\nRun the installer."}, nil)
		}
	}
	// With one panel for two tabs, nothing says whose it is.
	expect(t, full(t, `<ul role=tablist><li role=tab>Linux<li role=tab>Windows</ul><div role=tabpanel>`+second+`</div>`), []string{"- Linux\n- Windows"}, []string{":"})
}

func TestAShortPlainPageIsKeptWhole(t *testing.T) {
	body := `<h1>The gauge</h1>` + prose("weather", 4) + `<h2>Contact</h2><address>12 Mill Lane<br>Exampleton</address>
<h2>Downloads</h2><ul><li><a href=a.pdf>Form A</a><li><a href=b.pdf>Form B</a></ul><p>Closed in winter.</p>`
	for _, page := range []string{body, site("The gauge", body), site("The gauge", `<div class=text>`+body+`</div>`)} {
		expect(t, read(t, page, extract.Options{}).Markdown, []string{"## Contact", "12 Mill Lane", "## Downloads", "Form A", "Form B", "Closed in winter."}, frame)
	}
}
