package extract_test

import (
	"runtime"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/fault"
	"porthole/internal/reader/extract"
	"porthole/internal/reader/extract/choose"
	"porthole/internal/reader/extract/dom"
)

func FuzzHTML(f *testing.F) {
	for _, seed := range []string{
		site("T", "<h1>T</h1>"+prose("weather", 1)),
		`<table><tr><th rowspan=2 colspan=3>a<td><pre>1</pre><tr><td><ol start=3><li>b</table>`,
		`<a href=/a><h2><b>x<p>y</a></b><img alt=a srcset="a.png 1x, b.png 2x"><sup><a href=#n>1</a></sup><li id=n><code>z</code>`,
		`<style>.a>b.c{display:none}@media x{#d{left:-1e9px}}</style><p class=a style="font:0/0 a"><b class=c>é河</b>`,
		`<math><mover><mi>a</mi></mover><mfrac/></math><span class=math>\(a\)</span><span class=MathJax></span><script type=math/tex>b</script>`,
		`<x-y><template shadowrootmode=open><slot name=a></slot></template><i slot=a>b</i></x-y><svg><title><p></svg><!--a--!>`,
		`<meta http-equiv=refresh content="0;url=a"><base href=//b><script type=application/ld+json>[{"@type":"Question","text":"<p>a</p>","author":["b"]}]</script><noscript>c</noscript>`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, page string) {
		for _, opt := range []extract.Options{{WithLinks: true}, {Mode: extract.Full}, {Mode: extract.Links}, {Selector: "*:not(html,body)"}} {
			opt.URL = address
			res, err := extract.HTML(t.Context(), []byte(page), opt)
			switch {
			case fault.Is(err, fault.NoMatch, fault.TooLarge):
			case err != nil:
				t.Fatal(err)
			case utf8.ValidString(page) && !utf8.ValidString(res.Markdown+res.Title):
				t.Fatalf("broke a character: %q", res.Markdown+res.Title)
			}
		}
	})
}

// Each page here would take minutes, or gigabytes, if any step were quadratic.
func TestLargeAndDeepPages(t *testing.T) {
	const n = 40_000
	repeat := strings.Repeat
	for name, page := range map[string]string{
		"nested blocks":     repeat("<div>", n) + "needle",
		"nested quotations": repeat("<blockquote><ul><li>", n) + repeat("<p>needle", 1000),
		"nested tables":     repeat("<table><tr><td>", n) + "needle",
		"nested inline":     repeat("<b><code><sup><span class=katex>", n) + "needle",
		"nested notices":    repeat("<div class=cookie-bar>", 500) + repeat("<i>needle</i>", n),
		"one line":          repeat("needle ", 10*n),
		"one word":          "needle" + repeat("&<*", 4*n),
		"siblings":          repeat("<p>needle</p>", n),
		"hidden siblings":   repeat("x<p hidden>a</p>", n) + "needle",
		"misnested":         repeat("<b><div>needle</b>", n),
		"open formatting":   repeat("<p><font face=a><font size=1><b class=a><i style=color:red>needle", n/4),
		"open fonts":        numbered("<p><font color=№>needle", 5000),
		"open posts":        numbered("<div class='post post-№' id=p№><p>needle</p></span></p>", n/4),
		"open comments":     "needle<script>" + repeat("<!--<script>", n),
		"open drawings":     repeat("<svg><p>needle", n),
		"spans":             "<table>" + repeat("<tr><th rowspan=9999 colspan=999>needle<td>b", n/10),
		"repeated cells":    "<table><tr>" + repeat("<td rowspan=99999>"+repeat("needle ", 28), 30) + repeat("<tr><td>a<td>b", n/10),
		"indented listing":  repeat("<ol start=99999999><li>", 12) + "<pre>needle" + repeat("\na", n),
		"pictures":          repeat("<a href=/a><img alt=needle src=/a.png></a>", n),
		"rules":             "<style>" + repeat("a b c .x{display:none}", n) + "</style>" + repeat("<div class=x>", 500) + repeat("<i class=x>needle</i>", n/10),
		"long address":      "<base href=/" + repeat("a", 4000) + "/>" + repeat("<a href=b>needle</a>", n/10),
		"shadow roots":      repeat("<p><template shadowrootmode=open><slot></slot></template>", n/10) + "needle",
	} {
		t.Run(name, func(t *testing.T) {
			got := read(t, page, extract.Options{WithLinks: true}).Markdown
			if !strings.Contains(got, "needle") || len(got) > 1<<20+20*len(page) {
				t.Errorf("%d bytes gave %d: %.100q", len(page), len(got), got)
			}
		})
	}
}

// numbered repeats a part, with its number in the place of each "№".
func numbered(part string, count int) string {
	var page strings.Builder
	for i := range count {
		page.WriteString(strings.ReplaceAll(part, "№", strconv.Itoa(i)))
	}
	return page.String()
}

func TestHiddenTextStaysHiddenAtAnyDepth(t *testing.T) {
	const sheet = "<style>.gone,.c77x,#i77x{display:none}</style>"
	hiders := []string{"div hidden", "div style=display:none", "div class=gone", "div class=c77x", "div id=i77x", "div class=sr-only", "template", "dialog", "object"}
	for _, opening := range []string{"<div>", "<span>", "<b>", "<div class=c№>", "<table><tr><td>"} {
		for _, depth := range []int{260, 510, 1200} {
			for _, hider := range hiders {
				name, _, _ := strings.Cut(hider, " ")
				inside := strings.Repeat("<section>SECRET", depth) + strings.Repeat("</section>SECRET", depth)
				page := sheet + numbered(opening, depth) + "before <" + hider + "><p>SECRET</p>" + inside + "</" + name + "> after"
				got := read(t, page, extract.Options{Mode: extract.Full}).Markdown
				if strings.Join(strings.Fields(strings.ReplaceAll(got, "*", "")), " ") != "before after" {
					t.Errorf("<%s> under %d of %s gives %.80q", hider, depth, opening, got)
				}
			}
		}
	}
}

func TestADeepPageKeepsItsTextInOrder(t *testing.T) {
	const depth = 2000
	page := numbered("<div>a№", depth) + "<ul><li>one<li>two</ul>" + numbered("b№</div>", depth)
	want := numbered("a№\n\n", depth) + "- one\n- two" + numbered("\n\nb№", depth)
	if got := read(t, page, extract.Options{Mode: extract.Full}).Markdown; got != want {
		t.Error(cmp.Diff(want, got))
	}
}

func TestMisnestedMarkupShowsWhatABrowserDoes(t *testing.T) {
	for page, want := range map[string]string{
		`<p>a</p><svg><symbol><desc/><svg/></symbol></svg><h2>Counting</h2><pre>nests = 212</pre>`: "a\n\n## Counting\n\n```\nnests = 212\n```",
		`<svg><foreignObject><div><svg/></div></foreignObject><!-- <svg> --></svg>a`:               "a",
		`<table hidden>a<tr><td>SECRET</table>`:                                                    "a",
		`<p>a<b hidden>SECRET<p>SECRET</b>b`:                                                       "a\n\nb",
		`<p>a<svg><?xml version="1.0"?></svg><div hidden/>SECRET</div>`:                            "a",
		`<script><!-- if (a < b) write("<script></script>SECRET") --></script>a`:                   "a",
		`<svg><foreignObject><template></template></foreignObject></svg>a`:                         "a",
		`<table><td><svg><tr><desc><table></table></desc></tr></svg>a</table>b`:                    "a\n\nb",
	} {
		if got := read(t, page, extract.Options{Mode: extract.Full}).Markdown; got != want {
			t.Errorf("%s gives %q", page, got)
		}
	}
}

func TestSelectorThatWouldBacktrackIsRefused(t *testing.T) {
	page := []byte(strings.Repeat("<div>", 200) + "x")
	if _, err := extract.HTML(t.Context(), page, extract.Options{Selector: "p" + strings.Repeat(" div", 12)}); !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %v", err)
	}
	if got := read(t, string(page), extract.Options{Selector: "body div" + strings.Repeat(" > div", 12)}).Markdown; got != "x" {
		t.Errorf("got %q", got)
	}
}

func TestLimits(t *testing.T) {
	repeat := strings.Repeat
	for name, page := range map[string]string{
		"nodes":         repeat("<br>", dom.MaxNodes+10),
		"attributes":    "<p " + repeat("a ", 600) + ">",
		"copies":        numbered("<p><b class=c№>a", 400),
		"long copies":   "<p><b class=" + repeat("a", 10_000) + ">" + repeat("<p>a", 1000),
		"searches":      repeat("<div>", 20_000) + repeat("</section>", 20_000),
		"unlike levels": "<style>" + numbered(".c№,", 600) + "a{display:none}</style>" + numbered("<div class=c№>", 600),
	} {
		if _, err := extract.HTML(t.Context(), []byte(page), extract.Options{}); !fault.Is(err, fault.TooLarge) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestEndlessLinkedDataIsCutWithANote(t *testing.T) {
	for lines, isCut := range map[int]bool{900: false, 100_000: true} {
		page := `<script type="application/ld+json">{"articleBody":"` + strings.Repeat(`a\n`, lines) + `end"}</script>`
		res := read(t, page, extract.Options{})
		hasEnd, hasNote := strings.HasSuffix(res.Markdown, "end"), len(res.Notes) == 1
		if !strings.HasPrefix(res.Markdown, "a\n\na") || hasEnd == isCut || hasNote != isCut {
			t.Errorf("%d lines give %d bytes and the notes %q", lines, len(res.Markdown), res.Notes)
		}
	}
}

func TestAPageTooLongToChooseFromIsGivenWhole(t *testing.T) {
	res := read(t, "<nav>Menu</nav>"+strings.Repeat("<p>a", choose.MaxParts/2), extract.Options{})
	if res.Markdown != "Menu"+strings.Repeat("\n\na", choose.MaxParts/2) || len(res.Notes) != 1 {
		t.Errorf("got %d bytes and the notes %q", len(res.Markdown), res.Notes)
	}
}

func TestNoRowLosesACellThatSpansIt(t *testing.T) {
	const rows = 5000
	long := strings.Repeat("x", 200)
	page := "<table><tr><th>a<th>b<th>c<tr><td rowspan=9999>" + long + "<td rowspan=9999>7<td>1" + strings.Repeat("<tr><td>2", rows-1)
	got := read(t, page, extract.Options{Mode: extract.Full}).Markdown
	whole, marked := strings.Count(got, "| "+long+" | 7 |"), strings.Count(got, "| (same) | 7 |")
	if whole < 1000 || marked == 0 || whole+marked != rows {
		t.Errorf("%d rows have the text and %d the mark", whole, marked)
	}
	page = "<table><tr><th>a<th>b<tr><td rowspan=2>" + long + "x<td>1<tr><td>2"
	if got := read(t, page, extract.Options{Mode: extract.Full}).Markdown; !strings.HasSuffix(got, "x | 1 |\n| (same) | 2 |") {
		t.Errorf("a text too long to repeat gives %q", got)
	}
}

func TestAListingTooLongToIndentKeepsItsPlace(t *testing.T) {
	code := strings.Repeat("a\n", 100_000)
	got := read(t, "<blockquote><ol start=1000><li><pre>"+code+"</pre><li>next", extract.Options{Mode: extract.Full}).Markdown
	if want := "> 1000. (The next block belongs here.)\n\n```\n" + code + "```\n> 1001. next"; got != want {
		t.Errorf("got %.60q … %q", got, got[len(got)-30:])
	}
}

func TestAHugePageLeavesLittleInThePools(t *testing.T) {
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC() // one collection leaves a pool's content alive
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	read(t, "<p>loads the model", extract.Options{})
	before := live()
	read(t, strings.Repeat("<p class=a>b", 100_000), extract.Options{})
	if kept := live() - before; kept > 8<<20 {
		t.Errorf("%d bytes are kept", kept)
	}
}

func BenchmarkManyParagraphs(b *testing.B) {
	page := []byte(strings.Repeat("<p>A short line</p>", choose.MaxParts/2))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := extract.HTML(b.Context(), page, extract.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
