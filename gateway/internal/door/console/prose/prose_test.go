package prose

import (
	"slices"
	"strings"
	"testing"
)

// sketch writes a tree as tag(children).
func sketch(nodes []Node) string {
	var b strings.Builder
	for _, n := range nodes {
		if b.WriteString(strings.Trim(n.Text, "\n")); n.Tag != "" {
			b.WriteString(n.Tag + n.Attributes["href"] + "(" + sketch(n.Children) + ")")
		}
	}
	return b.String()
}

func TestParse(t *testing.T) {
	for markdown, want := range map[string]string{
		"## A *b*\n\n- `c<d>`":                "h2(A em(b))ul(li(code(c<d>)))",
		"| a |\n|---|\n| b<br>c |":            "table(thead(tr(th(a)))tbody(tr(td(bbr()c))))",
		"<script>alert(1)</script>":           "p(<script>alert(1)</script>)",
		"<div>\n**a** <img src=x onerror=y>":  "p(<div>strong(a) <img src=x onerror=y>)",
		"[a](javascript:alert(1)) &lt; \\*":   "p(a(a) < *)",
		"[1]: a footnote\n\n[2]: b":           "p([1]: a footnote)p([2]: b)",
		"[a](https://a.example/?b=1&c) ~~d~~": "p(ahttps://a.example/?b=1&c(a) del(d))",
	} {
		if got := sketch(Parse(markdown)); got != want {
			t.Errorf("%q gives %s, want %s", markdown, got, want)
		}
	}
}

func TestCostlyTextStaysPlain(t *testing.T) {
	for name, markdown := range map[string]string{
		"open links":   strings.Repeat("[a](", 50_000),
		"emphasis":     strings.Repeat("*a_\n", 50_000),
		"open tags":    strings.Repeat("a<?\n", 50_000),
		"nested lists": strings.Repeat("- ", 200) + "a" + strings.Repeat("\n", 200_000),
		"padded table": strings.Repeat("|a", 10_000) + "\n" + strings.Repeat("|-", 10_000) + "\n" + strings.Repeat("a\n", 50_000),
		"deep quote":   strings.Repeat(">", 600) + "a",
	} {
		if tree := Parse(markdown); len(tree) != 1 || tree[0].Tag != "pre" || tree[0].Children[0].Text != markdown {
			t.Errorf("%s was laid out", name)
		}
	}
}

func TestLongRealTextIsLaidOut(t *testing.T) {
	for name, markdown := range map[string]string{
		"links": strings.Repeat("- [A page of the manual](https://manual.example/some_part/a-page.html)\n", 3000),
		"table": "| a | b | c |\n|---|---|---|\n" + strings.Repeat("| 1 | | 3 |\n", 15_000),
		"code":  strings.Repeat("Some *words*.\n\n```\n"+strings.Repeat(" ", 40)+"x[i] = a_b * c\n```\n\n", 2500),
	} {
		if tree := Parse(markdown); tree[0].Tag == "pre" {
			t.Errorf("%s would stay plain", name)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("# a\n\n<br><svg onload=b> [c](d 'e') ![f](g)\n\n| h |\n|:-:|\n| <br\n/> |\n\n2. i\n\n```j\nk")
	tags := strings.Fields("p h1 h2 h3 h4 h5 h6 ul ol li blockquote pre code em strong del a img hr br table thead tbody tr th td")
	attributes := strings.Fields("href src alt title start align class")
	f.Fuzz(func(t *testing.T, markdown string) {
		for queue := Parse(markdown); len(queue) > 0; queue = append(queue[1:], queue[0].Children...) {
			n := queue[0]
			if n.Tag != "" && !slices.Contains(tags, n.Tag) {
				t.Fatalf("the text made a <%s>", n.Tag)
			}
			for name := range n.Attributes {
				if !slices.Contains(attributes, name) {
					t.Fatalf("the text made an attribute %s", name)
				}
			}
		}
	})
}
