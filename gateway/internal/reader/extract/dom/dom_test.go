package dom_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"porthole/internal/reader/extract/dom/reference"
)

var samples = []string{
	`<html lang=en><title>a<b></title><meta charset=utf-8><body class=x>text</body></html><p>late`,
	`<DIV A=1 b='2"' c = "3>" d e=f/ /g>x</DIV >`, `<a href="?a=1&copy=2&amp;b=&lt;">&copy &notit; &#x41;&#66</a>`,
	`a < b <3 <?pi?><!x><!--><!--->c<!-- -- > --!>d</ x>e`, `<p>a<div>b</div></p>c</br>`, `<div/>a<br/>b<p`,
	`<script>a</scriptx><b></SCRIPT >c`, `<script><!-- <script>a</script> b --></script>c`, `<script><!-- a --><script></script>c`, `<style>a`,
	`<ul><li>a<ul><li>b</ul><li>c</li></li></ul>`, `<dl><dt>a<dd>b<dt>c</dl>`, `<h1>a<h2>b</h1>c`, `<select><option>a<option>b</select>`,
	`<table><caption>c<tr><td>a<td><div>b<tr><th>c</div>d</table>e`, `<table><thead><td>a<tbody><tr><td><table><td>b</table>c</table>`, `<td>a</td>`,
	`<b>a<p>b</b>c</p>`, `<a href=1>a<a href=2>b`, `<a href=1><div>a</a>b</div>`, `<span><div>a</span>b</div>c`, `<form><div>a</form>b</div>c`,
	`<svg><svg><path d="M0"/></svg><title>t</title></svg>a<svg/>b<svg><g><p>c`, `<math><mi/><mn>1</mn></math>a`, `<button>a<button>b`,
	`<svg><symbol><desc/><svg/></symbol></svg>a`, `<svg><foreignObject><p>a</p></foreignObject><style/></svg>b`, `<svg><!-- </svg> --><a b="></svg>"/><![CDATA[</svg>]]></svg>a`,
	`<math><mi><b>a</b></mi><annotation-xml encoding=text/html><p>b</p></annotation-xml><![CDATA[c]]><p>d`,
	`<table hidden>a<b>b<tr><td>c</td>d</table>e`, `<p><b hidden>a<p>b</b>c`, `<a><b><i><u><s><div>a</a>b</div>c`, `<form><form hidden>a</form>b`,
	`<p>a<table>`, `<!doctype html><p>a<table>`, `<template><tr><td>a</template>b`, `<frameset><frame src=a></frameset>b`,
	`<font><table><object><font size=1></table></font>a`, `<template><template><b><object></template>a<col>`, `<b><frameset></frameset></html> <noframes>a`,
	"<script>a\r\nb</script><p a='\r'><textarea>\r\n&#13;\r</textarea><xmp>\r</xmp>",
	"<pre>\r\n\ra\x00</pre><a b='\x00&copy &notit;&#1=&semi;'>",
}

func TestSamplesAgreeWithTheReference(t *testing.T) {
	for _, page := range samples {
		if err := reference.Compare(page); err != nil {
			t.Errorf("%q: %v", page, err)
		}
	}
}

// tally fails a test for each difference, and counts the pages that have no reference.
type tally struct {
	pages  int
	faults map[string]int
}

func (c *tally) compare(t *testing.T, page string) {
	t.Helper()
	c.pages++
	switch err := reference.Compare(page); {
	case errors.Is(err, reference.ErrNoReference):
		c.faults[err.Error()]++
	case err != nil:
		t.Errorf("%q: %v", page, err)
	}
}

func (c *tally) wantFaultsAtMost(t *testing.T, most int) {
	t.Helper()
	total := 0
	for _, count := range c.faults {
		total += count
	}
	t.Logf("%d pages, %d without a reference: %v", c.pages, total, c.faults)
	if total > most {
		t.Errorf("more than %d pages have no reference", most)
	}
}

var testInput = regexp.MustCompile(`(?ms)^#data\n(.*?)\n?^#errors$`)

// The inputs of fragment tests are read as whole pages, which is all that dom parses.
func TestTheReferencesOwnTestsAgree(t *testing.T) {
	dir, err := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Dir}}", "golang.org/x/net/html").Output()
	if err != nil {
		t.Fatal(err)
	}
	c := tally{faults: map[string]int{}}
	for _, pattern := range []string{"go/*.dat", "html5lib-tests/tree-construction/*.dat", "html5lib-tests/tree-construction/*/*.dat"} {
		files, _ := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), "testdata", pattern))
		if len(files) == 0 {
			t.Fatalf("x/net/html has no %s", pattern)
		}
		for _, file := range files {
			tests, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			for _, input := range testInput.FindAllStringSubmatch(string(tests), -1) {
				c.compare(t, input[1])
			}
		}
	}
	c.wantFaultsAtMost(t, 1)
}

// families are tags whose rules bear on each other. A "+" stands for a space.
var families = [][]string{
	strings.Fields("div p ul ol li dl dt dd h1 h2 span section x-y br hr img pre button form address dialog search"),
	strings.Fields("table tbody thead tr td th caption colgroup col form input input+type=hidden"),
	strings.Fields("a a+href=1 b b+hidden i font font+size=1 nobr code em div p object"),
	strings.Fields("svg math g desc title foreignObject mi mtext mglyph annotation-xml annotation-xml+encoding=text/html"),
	strings.Fields("select option optgroup input hr button datalist ruby rb rt rtc rp"),
	strings.Fields("template template div td"),
	strings.Fields("html html+a=1 head body body+b=2 frameset frame meta image param marquee listing"),
	strings.Fields("script style textarea xmp iframe noscript noframes title"),
}

var texts = []string{" ", "\n", " a ", "\x00", "&amp;", "&#32;", "<!--c-->", "<![CDATA[d]]>", "<!doctype html>", "<"}

// soup makes a page of tags from a few families. pick returns a number below its argument.
func soup(pick func(int) int, length int) string {
	var tags []string
	for range 1 + pick(4) {
		tags = append(tags, families[pick(len(families))]...)
	}
	var page strings.Builder
	page.WriteString([]string{"", "<!doctype html>"}[pick(2)])
	for i := range length {
		tag := strings.ReplaceAll(tags[pick(len(tags))], "+", " ")
		switch kind := pick(20); {
		case kind < 9:
			page.WriteString("<" + tag + ">")
		case kind < 14:
			page.WriteString("</" + tag + ">")
		case kind < 15:
			page.WriteString("<" + tag + " />")
		case kind < 18:
			fmt.Fprint(&page, i)
		default:
			page.WriteString(texts[pick(len(texts))])
		}
	}
	return page.String()
}

func TestTagSoupAgreesWithTheReference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	c := tally{faults: map[string]int{}}
	for i := 0; i < 20_000 && !t.Failed(); i++ {
		c.compare(t, soup(random.IntN, 4+random.IntN(40)))
	}
	c.wantFaultsAtMost(t, c.pages/500)
}

func TestDeepTagSoupAgreesWithTheReference(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	openings := []string{"<div>", "<span>", "<b>", "<font size=1>", "<ul><li>", "<table><td>", "<svg><desc>", "<div hidden>"}
	c := tally{faults: map[string]int{}}
	for i := 0; i < 300 && !t.Failed(); i++ {
		var page strings.Builder
		for range 150 + random.IntN(130) {
			page.WriteString(openings[random.IntN(len(openings)-i%2*2)])
		}
		c.compare(t, page.String()+soup(random.IntN, 100))
	}
	c.wantFaultsAtMost(t, c.pages/20)
}

func fuzzAgainstReference(t *testing.T, page string) {
	t.Helper()
	const maxPage = 1000 // a longer one can use up its copies of formatting elements
	if len(page) > maxPage {
		t.Skip()
	}
	if err := reference.Compare(page); err != nil && !errors.Is(err, reference.ErrNoReference) {
		t.Fatalf("%q: %v", page, err)
	}
}

// FuzzBytes tries the scanner.
func FuzzBytes(f *testing.F) {
	for _, page := range samples {
		f.Add(page)
	}
	f.Fuzz(fuzzAgainstReference)
}

// FuzzTags tries the tree builder: each byte is a choice in making a page of tags.
func FuzzTags(f *testing.F) {
	for family := range byte(len(families)) {
		f.Add(append([]byte{2, family, 1, 2}, "the quick brown fox jumps over the lazy dog"...))
	}
	f.Fuzz(func(t *testing.T, choices []byte) {
		next := 0
		pick := func(below int) int {
			next++
			if next > len(choices) {
				return 0
			}
			return int(choices[next-1]) % below
		}
		fuzzAgainstReference(t, soup(pick, len(choices)/2))
	})
}
