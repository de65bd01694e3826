package extract_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
)

// expectMarkdown takes pairs of HTML and its Markdown, in which ' stands for a backtick.
func expectMarkdown(t *testing.T, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got, want := full(t, pairs[i]), strings.ReplaceAll(pairs[i+1], "'", "`"); got != want {
			t.Errorf("%s\n got %q\nwant %q", pairs[i], got, want)
		}
	}
}

func TestBlocks(t *testing.T) {
	expectMarkdown(t,
		`<h1>A <b>b</b><br>c</h1><h6>d<a href="#d">¶</a></h6>`, "# A b c\n\n###### d",
		`<p>a<br>b<br><br>c</p><hr><div>d<div>e</div>f</div>`, "a\nb\n\nc\n\nd\n\ne\n\nf",
		`<ul><li>a<ol><li>b<li><p>c<p>d</ol><li><li>e</ul><p>f`, "- a\n  1. b\n  2. c\n\n     d\n- e\n\nf",
		`<ol start=9><li>a<li>b<pre>x`+"\n\n"+` y</pre></ol>`, "9. a\n10. b\n\n    '''\n    x\n\n     y\n    '''",
		`<ul><li>a</li><ul><li>b</li></ul></ul>`, "- a\n  - b",
		`<ul><li><input type=checkbox disabled checked> a<li><input type=checkbox disabled> b</ul>`, "- [x] a\n- [ ] b",
		`<blockquote><p>a<blockquote>b</blockquote><ul><li>c</ul></blockquote>d`, "> a\n>\n> > b\n>\n> - c\n\nd",
		`<a href=/p><img src=/i.png alt="Pump X"></a><p><a href=/p>Pump X</a>`, "[Pump X](https://example.org/p)",
		`<h2><a role=doc-backlink href=#toc>Playbook syntax</a><a href=#s>&#xf0c1;</a></h2>`, "## Playbook syntax",
		`<dl><dt>a<dd>b<dd>c<dt>d<dd><pre>e</pre></dl>`, "a\n: b\n: c\n\nd\n\n'''\ne\n'''",
		`<ul><li><a href=/p><img src=/i.png alt="A red one"><h3>Pump</h3><p>$5</p></a></ul>`, "![A red one](https://example.org/i.png)\n\n### [Pump](https://example.org/p)\n\n$5",
	)
}

func TestInline(t *testing.T) {
	expectMarkdown(t,
		`a<b> b </b>c <i>d</i><i>e</i> <del>f</del> <b></b>`, "a **b** c *de* ~~f~~",
		`<b>one<p>two</p></b>`, "**one**\n\n**two**",
		`10<sup>2</sup> H<sub>2</sub>O 1<sup>st</sup>`, "10<sup>2</sup> H<sub>2</sub>O 1st",
		"<code>a`b</code> <code><a href=f>f</a></code> <kbd>*</kbd>", "'' a'b '' ['f'](https://example.org/docs/f) '*'",
		`snake_case 2 * 3 *a* _b_ [c](d) &lt;e&gt; a &lt; b &amp;amp; R&amp;D`, `snake_case 2 * 3 \*a\* \_b\_ [c\](d) \<e> a < b \&amp; R&D`,
		`<p># a<p>&gt; b<p>---<p>#tag`, "\\# a\n\n\\> b\n\n\\---\n\n#tag",
		`<a href="../a b(.html">[x]</a>!<a href="//other.example">y</a> <a href="javascript:f()">z</a>`, `[\[x\]](https://example.org/a%20b%28.html)\![y](https://other.example) z`,
		`<span>Price</span><span>$5</span> <span>T</span><span>he</span> <span>un</span><span>usual</span> soft&shy;ly&nbsp;so`, "Price $5 The unusual softly so",
	)
}

func TestImages(t *testing.T) {
	expectMarkdown(t,
		`<img alt="a [b]" src="data:image/gif;base64,AAAA" data-src="a.png">`, `![a \[b\]](https://example.org/docs/a.png)`,
		`<img alt=a src="placeholder.gif" srcset="w_1,h_1/s.png 1x,l.png 2x">`, "![a](https://example.org/docs/l.png)",
		`<img alt=a src="blank.gif" data-src="/placeholder.png">`, "![a](https://example.org/placeholder.png)",
		`<picture><source srcset="/w.webp"><img alt=a></picture>`, "![a](https://example.org/w.webp)",
		`x<img alt=a src="data:image/png;base64,AAAA"><img src=bare.png><img alt="Obey" src=p.gif width=1 height=1>`, "x",
		`ok <img class=emoji alt=🙂 src=e.png>`, "ok 🙂",
	)
}

func TestCode(t *testing.T) {
	expectMarkdown(t,
		"<pre><code class=\"hljs language-Go\">\n\tif a &lt; b {\r\n\t\t<span class=k>return</span>  \n\t}\n</code><button>Copy</button></pre>", "'''go\n\tif a < b {\n\t\treturn  \n\t}\n'''",
		"<div class=highlight-python><div class=highlight><pre><span class=linenos>1</span>a\n<span class=linenos>2</span>  b</pre></div></div>", "'''python\na\n  b\n'''",
		"<table><tr><td><pre>1\n2</pre><td><pre lang=c>a\nb</pre></table>", "'''c\na\nb\n'''",
		`<table data-lang=js><tr><td class=blob-num><td class=blob-code>a<tr><td class=blob-num><td class=blob-code>  <b>b</b></table>`, "'''js\na\n  b\n'''",
		`<pre class="brush: sql;"><div>a</div><div></div><div>  b<br></div></pre>`, "'''sql\na\n\n  b\n'''",
		`<pre><span class=line>a</span><span class=line> b</span></pre>`, "'''\na\n b\n'''",
		"<div><code>a\n  b</code></div>", "'''\na\n  b\n'''",
		"<pre class=language-none>```\nx\n```</pre>", "''''\n'''\nx\n'''\n''''",
	)
}

func TestTables(t *testing.T) {
	expectMarkdown(t,
		`<table><caption>C</caption><tr><th>a<th>b<tr><td>x|y<td><ul><li>p<li>q</ul></table>`, "C\n\n| a | b |\n|---|---|\n| x\\|y | - p<br>- q |",
		`<table><tr><th rowspan=2>k<th colspan=2>v<tr><th>min<th>max<tr><td rowspan=2>a<td>1<td>2<tr><td colspan=2>none</table>`,
		"| k | v / min | v / max |\n|---|---|---|\n| a | 1 | 2 |\n| a | none |  |",
		`<table><tr><th>a<th>b<tr><td>1<td><pre>f()</pre></table>`, "| a | b |\n|---|---|\n| 1 | 'f()' |",
		`<table><tr><td><h2>Menu</h2><td><table><tr><td>a<td>b<tr><td>c<td>d</table></table>`, "## Menu\n\n| a | b |\n|---|---|\n| c | d |",
		`<table role=presentation><tr><td>a<td>b<tr><td>c<td>d</table>`, "a\n\nb\n\nc\n\nd",
		`<table><tr><th>a<th>b<tr><td colspan=99999 rowspan=99999>c<td>d</table>`, "| a | b | |\n|---|---|---|\n| c |  | d |",
	)
}

func TestFormulasComeOutOnceAsTeX(t *testing.T) {
	const mathML = `<math><semantics><msup><mi>x</mi><mn>2</mn></msup><annotation encoding="application/x-tex">x^2</annotation></semantics></math>`
	expectMarkdown(t,
		`a <span class=katex><span class=katex-mathml>`+mathML+`</span><span class=katex-html aria-hidden=true>x2</span></span> b`, "a $x^2$ b",
		`a<span class=katex-display><span class=katex>`+mathML+`</span></span>b`, "a\n\n$$x^2$$\n\nb",
		`<p><span class=MathJax_Preview>x2</span><span class=MathJax>x2`+mathML+`</span><script type="math/tex">x^2</script>`, "$x^2$",
		`<mjx-container display=true><svg><path/></svg><mjx-assistive-mml><math><mfrac><mi>a</mi><mrow><mi>b</mi><mo>−</mo><mn>1</mn></mrow></mfrac></math></mjx-assistive-mml></mjx-container>`, `$$\frac{a}{b-1}$$`,
		`<span class=mwe-math-element><span style="display:none"><math alttext="{\displaystyle a_1}"><mi>a</mi></math></span><img alt="a_1" src=a.svg></span>`, "$a_1$",
		`<math><msqrt><msubsup><mi>x</mi><mi>i</mi><mn>2</mn></msubsup></msqrt><mspace/><mover><mi>v</mi><mo>→</mo></mover><mi>sin</mi></math>`, `$\sqrt{x_{i}^{2}}\ \vec{v}\mathrm{sin}$`,
		`<math><mfenced open="[" close="]"><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr></mtable></mfenced></math>`, `$[\begin{matrix}1 & 2\end{matrix}]$`,
		`<span class="math notranslate">\(a_*\)</span> and \(b_{1}*c\)`, `$a_*$ and \(b_{1}*c\)`,
	)
}

func TestFootnotes(t *testing.T) {
	expectMarkdown(t,
		`<p>a<sup id=r><a href="#n">[1]</a></sup></p><ol><li id=n><p>Note. <a href="#r">↩</a></ol>`, "a[^1]\n\n[^1]: Note.",
		`<p>a<a role=doc-noteref href="page.html#n">2</a></p><aside id=n><span class=label>[<a role=doc-backlink href=#r>2</a>]</span><p>Note.</aside>`, "a[^2]\n\n[^2]: Note.",
	)
	page := site("The flood", `<article><h1>The flood</h1>`+strings.Replace(prose("weather", 4), "saw.", `saw.<sup><a href="#n">1</a></sup>`, 1)+`</article><footer><ol><li id=n>Parish book.</ol></footer>`)
	expect(t, read(t, page, extract.Options{}).Markdown, []string{"saw.[^1]", "[^1]: Parish book."}, nil)
}

func TestAnchors(t *testing.T) {
	got := read(t, `<section id=a><h2>Use <code>x_y</code></h2><p id=p>text</section><a name=b></a><h2>Notes</h2><h3><a id=c></a>Notes</h3><dl><dt id=f>f()</dl>`, extract.Options{Mode: extract.Full}).Anchors
	want := map[string]content.Anchor{"a": {Heading: "Use x_y"}, "p": {Line: 3}, "b": {Heading: "Notes"}, "c": {Heading: "Notes", Repeat: 1}, "f": {Heading: "Notes", Repeat: 1, Term: "f()"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestShadowRootsAndXHTML(t *testing.T) {
	expectMarkdown(t,
		`<x-a><template shadowrootmode=open><h2><slot name=t>none</slot></h2><x-b><template shadowrootmode=open>[<slot></slot>]</template><slot></slot></x-b><slot name=u>, spare</slot></template>body<span slot=t>Title</span><i slot=v>unslotted</i></x-a>`,
		"## Title\n\n[body], spare",
		`<?xml version="1.0"?><html><head><title/><script src="a"/></head><body><p><a id="x"/>one</p><div hidden=""/><p>two</p></body></html>`, "one\n\ntwo",
	)
}

func TestValuesThatOnlyAttributesHold(t *testing.T) {
	for page, want := range map[string]string{
		`<ol reversed><li>c<li>b<li>a</ol>`: "3. c\n2. b\n1. a",
		`<ol><li>a<li value=5>e<li>f</ol>`:  "1. a\n5. e\n6. f",
		`<table><tr><th>Plan<th>Backup<tr><td>Pro <svg aria-label=Help></svg><td><div><svg aria-label=Yes><title>Tick</title></svg></div>
<tr><td>Free<td><i class=cross aria-label=No></i><i class=tick aria-label=Yes hidden></i></table>`: "| Plan | Backup |\n|---|---|\n| Pro | Yes |\n| Free | No |",
	} {
		if got := full(t, page); got != want {
			t.Errorf("%s gives %q, want %q", page, got, want)
		}
	}
}

func TestATeXCommentEndsWithItsLine(t *testing.T) {
	expect(t, full(t, "<p>So <script type=math/tex>a % the first\n+ 5\\% b\n+ c</script>"), []string{`$a + 5\% b + c$`}, nil)
}
