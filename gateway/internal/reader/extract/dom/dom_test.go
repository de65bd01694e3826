package dom_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"porthole/internal/reader/extract/dom"
)

func ours(t *testing.T, page string) string {
	t.Helper()
	doc, err := dom.Parse([]byte(page))
	if err != nil {
		t.Fatal(err)
	}
	defer doc.Release()
	var out strings.Builder
	var walk func(*dom.Node)
	walk = func(n *dom.Node) {
		if n.IsText() {
			out.WriteString(strings.TrimSpace(n.Data))
			return
		}
		out.WriteString("<" + n.Data)
		for key := range n.RawAttrs() {
			fmt.Fprintf(&out, " %s=%q", key, n.Attr(key))
		}
		out.WriteString(">")
		for c := range n.Children() {
			walk(c)
		}
		out.WriteString("</>")
	}
	walk(doc.Root)
	return out.String()
}

func reference(t *testing.T, page string) string {
	t.Helper()
	root, err := html.Parse(strings.NewReader("<!doctype html>" + page))
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	var walk func(*html.Node)
	walk = func(n *html.Node) {
		if n.Type == html.TextNode {
			out.WriteString(strings.TrimSpace(n.Data))
		}
		if n.Type != html.ElementNode {
			return
		}
		out.WriteString("<" + n.Data)
		for _, a := range n.Attr {
			fmt.Fprintf(&out, " %s=%q", a.Key, a.Val)
		}
		out.WriteString(">")
		for c := n.FirstChild; c != nil && n.Data != "svg"; c = c.NextSibling {
			walk(c)
		}
		out.WriteString("</>")
	}
	walk(root.LastChild)
	return out.String()
}

func TestTreeAgreesWithTheReferenceParser(t *testing.T) {
	for _, page := range []string{
		`<html lang=en><title>a<b></title><meta charset=utf-8><body class=x>text</body></html><p>late`,
		`<DIV A=1 b='2"' c = "3>" d e=f/ /g>x</DIV >`, `<a href="?a=1&copy=2&amp;b=&lt;">&copy &notit; &#x41;&#66</a>`,
		`a < b <3 <?pi?><!x><!--><!--->c<!-- -- > --!>d</ x>e`, `<p>a<div>b</div></p>c</br>`, `<div/>a<br/>b<p`,
		`<script>a</scriptx><b></SCRIPT >c`, `<script><!-- <script>a</script> b --></script>c`, `<script><!-- a --><script></script>c`, `<style>a`,
		`<ul><li>a<ul><li>b</ul><li>c</li></li></ul>`, `<dl><dt>a<dd>b<dt>c</dl>`, `<h1>a<h2>b</h1>c`, `<select><option>a<option>b</select>`,
		`<table><caption>c<tr><td>a<td><div>b<tr><th>c</div>d</table>e`, `<table><thead><td>a<tbody><tr><td><table><td>b</table>c</table>`, `<td>a</td>`,
		`<b>a<p>b</b>c</p>`, `<a href=1>a<a href=2>b`, `<a href=1><div>a</a>b</div>`, `<span><div>a</span>b</div>c`, `<form><div>a</form>b</div>c`,
		`<svg><svg><path d="M0"/></svg><title>t</title></svg>a<svg/>b<svg><g><p>c`, `<math><mi/><mn>1</mn></math>a`, `<button>a<button>b`,
	} {
		if got, want := ours(t, page), reference(t, page); got != want {
			t.Errorf("%s\n got %s\nwant %s", page, got, want)
		}
	}
}

func TestTagSoupAgreesWithTheReferenceParser(t *testing.T) {
	tags := strings.Fields("div p ul ol li dl dt dd h1 h2 span section blockquote x-y br hr img")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var page strings.Builder
		page.WriteString("<body>")
		for i := range 12 {
			fmt.Fprintf(&page, []string{"<%s>%d", "<%s>%d", "</%s>%d"}[random.IntN(3)], tags[random.IntN(len(tags))], i)
		}
		if got, want := ours(t, page.String()), reference(t, page.String()); got != want {
			t.Fatalf("%s\n got %s\nwant %s", &page, got, want)
		}
	}
}
