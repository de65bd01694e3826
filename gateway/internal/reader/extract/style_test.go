package extract_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"porthole/internal/reader/extract"
)

func TestRaisedAndLoweredText(t *testing.T) {
	expectMarkdown(t,
		`10<span style="vertical-align:super;font-size:smaller">6</span> cycles`, "10<sup>6</sup> cycles",
		`<style>.c4{vertical-align:super}.c5{vertical-align:sub}</style><span>2</span><span class=c4>8</span> H<i class=c5>2</i>O`, "2<sup>8</sup> H*<sub>2</sub>*O",
		`10<span style="position:relative;top:-.5em">-3</span> CO<span style="position:relative;bottom:-4px">2</span>`, "10<sup>-3</sup> CO<sub>2</sub>",
		`m<span style="vertical-align:30%">2</span> x<span class=sup>n</span> y<span class=subscript>i</span>`, "m<sup>2</sup> x<sup>n</sup> y<sub>i</sub>",
		`<style>.a{vertical-align:super}.a.b{vertical-align:baseline}</style>1<span class="a b">0</span>`, "10",
		`Boats <span style="position:relative;top:-4px">New</span> <span style="position:relative;top:1px">x</span>`, "Boats New x",
		`Boats<span class=sub>For hire by the hour</span>`, "BoatsFor hire by the hour",
		`<code>2<sup>32</sup> 2<sup>n-1</sup> a<sub>i</sub></code>`, "'2^32 2^(n-1) a_i'",
		`250<sup><a href="#">1</a></sup>`, "250<sup>1</sup>",
	)
}

func TestRaisedCentsJoinTheirPrice(t *testing.T) {
	expectMarkdown(t,
		`$14<sup>60</sup> each`, "$14.60 each",
		`<span>$14</span><span class=cents>60</span>`, "$14.60",
		`<sup>$</sup><span>14</span> <span style="vertical-align:top;font-size:50%" class=price-cents>05</span>`, "$14.05",
		`<span>$14</span><span style="vertical-align:top;font-size:50%">60</span>`, "$14.60",
		`$<b>459</b><sup>.99</sup>`, "$**459.99**",
		`1.299<sup>95</sup> €`, "1.299,95 €",
		`<div class=price__integer>303</div> <div class=price__fraction>95</div>`, "303.95",
		`<span>21<span>.</span></span><span class=a-price-fraction>86</span>`, "21.86",
		`2<sup>64</sup>, $10<sup>12</sup>, $9.50<sup>14</sup>`, "2<sup>64</sup>, $10<sup>12</sup>, $9.50<sup>14</sup>",
	)
	var notes strings.Builder
	for i := range 12 {
		fmt.Fprintf(&notes, "<p>$500<sup>%d</sup>", i+1)
	}
	expect(t, full(t, notes.String()), []string{"$500<sup>12</sup>"}, []string{"500."})
}

func TestStruckText(t *testing.T) {
	expectMarkdown(t,
		`<span style="text-decoration: line-through">310</span> 265`, "~~310~~ 265",
		`<style>.p .was{text-decoration:red line-through}</style><p class=p><b class=was>900</b> 840<p><b class=was>5</b>`, "**~~900~~** 840\n\n**5**",
		`<span class=line-through>990</span> <span class="hover:line-through">930</span>`, "~~990~~ 930",
		`<span class=product-price--old>$9</span> <span class=bold-price>$8</span> <span class=has-old-price>$7</span>`, "~~$9~~ $8 $7",
		`<p class=price-strike-wrapper>$9 $8`, "$9 $8",
		`<ul style="text-decoration-line:line-through"><li>a<li>b</ul>`, "- ~~a~~\n- ~~b~~",
		`<code style="text-decoration:line-through">f</code> g`, "~~'f'~~ g",
		`<table><tr><th>a<th>b<tr style="text-decoration:line-through"><td>1<td>2</table>`, "| a | b |\n|---|---|\n| ~~1~~ | ~~2~~ |",
	)
}

func TestListsKeepTheirLetters(t *testing.T) {
	expectMarkdown(t,
		`<ol type=a><li>x<li>y<ol type=I start=4><li>z</ol></ol>`, "- a. x\n- b. y\n\n  - IV. z",
		`<ol style="list-style:upper-latin inside" start=26><li>x<li>y</ol>`, "- Z. x\n- AA. y",
		`<style>ol ol{list-style-type:lower-roman}</style><ol><li>x<ol><li>y<li>z</ol></ol>`, "1. x\n   - i. y\n   - ii. z",
		`<ol class=loweralpha><li><h2>x</h2>y</ol>`, "## a. x\n\ny",
		`<ul style="list-style-type:decimal"><li>x<li><li>z</ul>`, "1. x\n3. z",
	)
}

func TestLineNumbersStayOutOfCode(t *testing.T) {
	const want = "'''\nif a:\n  b\n'''"
	expectMarkdown(t,
		"<pre><span class=n>1</span>if a:\n<span class=n>2</span>  b</pre>", want,
		"<pre><div><span>9</span><span>if a:</span></div><div><span>10</span><span>  b</span></div></pre>", want,
		"<pre><span style='user-select:none'>1 </span>if a:\n<span style='user-select:none'>2 </span>  b</pre>", want,
		"<div><div class=side><div>1</div><div>2</div></div><pre>if a:\n  b</pre></div>", want,
		"<pre><span class=mi>1</span> pear\n<span class=mi>2</span> figs</pre>", "'''\n1 pear\n2 figs\n'''",
		"<pre>1\n2</pre><pre>if a:\n  b</pre>", "'''\n1\n2\n'''\n\n"+want,
	)
}

func TestTablesMadeOfOtherElements(t *testing.T) {
	const want = "| Boat | Seats | Cars |\n|---|---|---|\n| Skua |  | 16 |"
	const header = `<div role=row><span role=columnheader>Boat</span><span role=columnheader>Seats</span><span role=columnheader>Cars</span></div>`
	expectMarkdown(t,
		`<div role=table>`+header+`<div role=row><span role=cell>Skua</span><span role=cell></span><span role=cell>16</span></div></div>`, want,
		`<div role=grid><p>Fleet</p><div role=rowgroup>`+header+`</div><div><div role=row><div><b role=rowheader>Skua</b></div><p role=gridcell aria-colindex=3>16</div></div></div>`, "Fleet\n\n"+want,
		`<div role=table>`+header+`<div role=row><span role=cell aria-colspan=2>Skua</span><span role=cell>16</span></div></div>`, want,
		`<style>.t{display:table}.t>div{display:table-row}.t span{display:table-cell}</style><div class=t><div><span>Boat</span><span>Seats</span><span>Cars</span></div><div><span>Skua</span><span></span><span>16</span></div></div>`, want,
		`<div><table><tr><th>Boat<tr><td>Skua</table></div><div><table><tr><th>Seats<th>Cars<tr><td><td>16</table></div>`, want,
		`<table><tr><th>Boat<th>Seats<th>Cars</table><div><table><tr><td>Skua<td><td>16</table></div>`, want,
		`<table><tr><th>a<th>b<th>c<tr><td><i class="fa fa-check"></i><td><svg class=cross></svg><td><svg></svg></table>`, "| a | b | c |\n|---|---|---|\n| ✓ | ✗ | (icon) |",
		`<table><tr><td>a<tr><td>b</table>and<table><tr><td>1<td>2<tr><td>3<td>4</table>`, "a\n\nb\n\nand\n\n| 1 | 2 |\n|---|---|\n| 3 | 4 |",
	)
}

func TestFormulasWithoutMathML(t *testing.T) {
	stack := func(class, rows string, layers ...string) string {
		return `<span class="` + class + `"><span class="` + rows + `"><span class=vlist-r><span class=vlist><span>` +
			strings.Join(layers, "</span><span>") + `</span></span><span class=vlist-s>&#x200b;</span></span></span></span>`
	}
	katex := func(parts string) string {
		return `<span class=katex><span class=katex-html>` + parts + `</span></span>`
	}
	fraction := stack("mfrac", "vlist-t", "7", "<span class=frac-line></span>", "84")
	expectMarkdown(t,
		`<span data-math="84 \over 7">`+katex(fraction)+`</span>`, `$84 \over 7$`,
		katex(fraction), `$\frac{84}{7}$`,
		katex("a<span class=rlap><span class=mrel>\ue020</span></span>=3"), `$a\not =3$`,
		katex(`<span class="mord sqrt">`+stack("katex-root", "vlist-t", "3")+stack("", "vlist-t", "8")+`</span>`), `$\sqrt[3]{8}$`,
		`<mjx-container><mjx-mover><mjx-over>~</mjx-over><mjx-base>x</mjx-base></mjx-mover></mjx-container>`, `$\overset{~}{x}$`,
		katex("("+stack("mfrac", "vlist-t", "3", "9")+")"), `$({9 \atop 3})$`,
		katex("x"+stack("msupsub", "vlist-t", "2")+"+y"+stack("msupsub", "vlist-t vlist-t2", "i")), `$x^{2}+y_{i}$`,
		katex(stack("mord sqrt", "vlist-t", fraction, "<span class=hide-tail><svg></svg></span>")), `$\sqrt{\frac{84}{7}}$`,
		katex(`<span class=mtable>`+stack("col-align-c", "vlist-t", "1", "3")+stack("col-align-c", "vlist-t", "2", "4")+`</span>`), `$\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}$`,
		`<mjx-container><mjx-mfrac><mjx-num><mjx-msup><mjx-c class="mjx-c1D465 TEX-I"></mjx-c><mjx-script><mjx-c class=mjx-c32></mjx-c></mjx-script></mjx-msup></mjx-num><mjx-den>7</mjx-den></mjx-mfrac></mjx-container>`, `$\frac{x^{2}}{7}$`,
		`<span class=MathJax data-mathml="<math><msup><mi>x</mi><mn>2</mn></msup></math>">x2</span>`, `$x^{2}$`,
		`<span class=katex>\(a_{1}\)</span>`, `$a_{1}$`,
		`<mjx-container><svg></svg></mjx-container>`, `$\text{(a formula that the page gives only as a drawing)}$`,
	)
}

func TestPicturesInSentences(t *testing.T) {
	expectMarkdown(t,
		`is <img src="https://latex.example/svg.latex?%5Cfrac%7B84%7D%7B7%7D"> knots`, `is $\frac{84}{7}$ knots`,
		`<img src="/png.latex?\dpi{110}&space;a+b">`, `$a+b$`,
		`<img src="/latex.php?latex=a+%2B+b&bg=fff">`, `$a + b$`,
		`<img src=1.png alt="$x^2$" height=12> <img src=2.png title="\sqrt{2}">`, `$x^2$ $\sqrt{2}$`,
		`<img src="/math/photo.png?w=1+2" alt="Cheap: $$$">`, `![Cheap: $$$](https://example.org/math/photo.png?w=1+2)`,
		`is <img src=/7.png height=14> knots`, `is ![](https://example.org/7.png) knots`,
		`is <img src="data:image/png;base64,AAAA"> knots`, `is (picture) knots`,
		`<figure><div><img src=/ledge.jpg></div><figcaption>212 nests</figcaption></figure>`, "![](https://example.org/ledge.jpg)\n\n212 nests",
	)
}

func TestNotesKeepTheirTextAndMarks(t *testing.T) {
	const marks = `a<sup><a href=#n1>1</a></sup> b<sup><a href=#n2>2</a></sup></p>`
	article := `<article><h1>The flood</h1>` + prose("weather", 4) + "<p>The boats are surveyed each year by the council, which keeps a book of them: " + marks + `</article>`
	for _, notes := range []string{
		`<h4>Footnotes</h4><h5><a id=n1 href=#r1>(1)</a></h5><p>First.</p><h5><a id=n2 href=#r2>(2)</a></h5><p>Second.</p>`,
		`<dl><dt id=n1><span>1</span><dd><p>First.<dt id=n2><span>2</span><dd><p>Second.</dl>`,
		`<p><a name=n1>1.</a> First.<br><a name=n2>2.</a> Second.</p>`,
		`<p><sup><a id=n1 href=#r1>1</a></sup> First.<p> <sup id=n2>2</sup> Second.`,
		`<a name=n1></a><p>First.</p><a name=n2></a><p>Second.</p>`,
		`<table id=n1><tr><td>[1]<td>First.</table><table id=n2><tr><td>[2]<td>Second.</table>`,
	} {
		got := read(t, site("The flood", article)+"<footer>"+notes, extract.Options{}).Markdown
		t.Run(notes, func(t *testing.T) { expect(t, got, []string{"a[^1] b[^2]", "[^1]: First.", "[^2]: Second."}, nil) })
	}
	expectMarkdown(t,
		`a<sup><a href=#all>1</a></sup> b<sup><a href=#all>2</a></sup><h2 id=all>Sources</h2><ol><li>First.<li>Second.</ol>`,
		"a[^1] b[^2]\n\n## Sources\n\n[^1]: First.\n\n[^2]: Second.",
		`a<sup><a href=#all>1</a></sup><div><a name=all></a></div><div><h2>Sources</h2></div><ol><li>First.</ol>`, "a[^1]\n\n## Sources\n\n[^1]: First.",
		`a<sup><a href=#n>1</a></sup> b<sup><a href=#n>5</a></sup><ul><li id=n>Both.</ul>`, "a[^1] b[^5]\n\n[^5]: See [^1].\n\n[^1]: Both.",
	)
}

func TestListsKeepTheLabelsThatTellThemApart(t *testing.T) {
	needs := func(label string) string {
		return `<div><ul><strong>` + label + `:</strong><br><ul><li>Memory: 8 GB of it, with as much again free on the disk for the ` + label + ` maps<li>Graphics: any card that was made in the last ten years</ul></ul></div>`
	}
	got := read(t, site("Ferry", `<article><h1>Ferry</h1>`+prose("game", 3)+needs("Minimum")+needs("Recommended")+prose("map", 1)+`</article>`), extract.Options{}).Markdown
	expect(t, got, []string{"**Minimum:**\n\n- Memory", "**Recommended:**\n\n- Memory"}, nil)
}

func TestNoStyleOrRoleLosesAWord(t *testing.T) {
	looks := []string{
		"", "role=table", "role=row", "role=cell", "role=columnheader", "class=line-through", "class=superscript", "class=sub",
		"class=loweralpha", "style=display:table", "style=display:table-row", "style=display:table-cell",
	}
	tags := []string{"div", "span", "b", "ol", "li", "section"}
	random := rand.New(rand.NewPCG(1, 15))
	for range 500 {
		var words []string
		var build func(depth int) string
		build = func(depth int) string {
			if depth == 0 || random.IntN(5) == 0 {
				words = append(words, fmt.Sprintf("w%dx", len(words)))
				return words[len(words)-1]
			}
			tag := tags[random.IntN(len(tags))]
			return "<" + tag + " " + looks[random.IntN(len(looks))] + ">" + build(depth-1) + build(depth-1) + "</" + tag + ">"
		}
		page := "<div role=table>" + build(4) + build(4) + "</div>"
		expect(t, full(t, page), words, nil)
		if t.Failed() {
			t.Fatal(page)
		}
	}
}

func FuzzStyle(f *testing.F) {
	f.Add(`<style>.a,ol>li{vertical-align:top;font-size:9px;list-style:lower-roman}.b{text-decoration:line-through}</style><ol><li class=b>$1<i class=a>60</i></ol>`)
	f.Add(`<div role=grid><p role=row><a role=cell>a</a><b><i role=cell aria-colindex=3><svg></svg></i></b><p role=row>b<p hidden id=x>c</div><a href=#x>d</a><table><tr><td>e<tr><td>f</table><table><tr><td>1<td>2<tr><td>3<td>4</table>`)
	f.Add(`<span class=katex><span class=katex-html><span class=sqrt><span class=root></span><span class="mfrac msupsub"><span class=vlist><i>1</i><i>2</i></span></span></span></span></span><img src="/latex?%5Ca">`)
	f.Add("a<sup><a href=#n>1</a></sup><h5><a id=n>(1)</a></h5><p>b<div>1 2</div><pre><i>1</i>c\n<i>2</i>d<sup>e</sup></pre>")
	f.Fuzz(func(t *testing.T, page string) {
		for _, mode := range []extract.Mode{extract.Main, extract.Full} {
			res, err := extract.HTML(t.Context(), []byte(page), extract.Options{Mode: mode})
			if err == nil && utf8.ValidString(page) && !utf8.ValidString(res.Markdown) {
				t.Fatalf("broke a character: %q", res.Markdown)
			}
		}
	})
}

func TestMainContentKeepsWhatStyleMeans(t *testing.T) {
	for part, want := range map[string]string{
		`<p>The mean speed of the older boat is <img src="/svg.latex?%5Cfrac%7B84%7D%7B7%7D"> knots on a calm day.</p>`:                                                                                                   `is $\frac{84}{7}$ knots`,
		`<p>The mean speed of the older boat is <img src=/1.png> knots on a calm day.</p>`:                                                                                                                                `is ![](https://example.org/1.png) knots`,
		`<div role=table><div role=row><i role=columnheader>Boat</i><i role=columnheader>Seats</i><i role=columnheader>Cars</i></div><div role=row><i role=cell>Skua</i><i role=cell></i><i role=cell>16</i></div></div>`: "| Skua |  | 16 |",
		`<p>A refund is due only in case (b):</p><ol type=a><li>the passenger is late;<li>the sailing is cancelled.</ol>`:                                                                                                 "- b. the sailing",
	} {
		page := site("Ferry", "<article><h1>Ferry</h1>"+prose("weather", 2)+part+prose("valley", 2)+"</article>")
		expect(t, read(t, page, extract.Options{}).Markdown, []string{want}, nil)
	}
}
