//go:build !race

// The race detector multiplies what code allocates, so memory is measured without it.

package document

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"porthole/internal/base/fault"
	"porthole/internal/reader/extract"
	"porthole/internal/testkit"
	"porthole/internal/web/media"
)

// costly is an input: its start, a part that is repeated, and its end. A "№" in the part is its number.
type costly struct{ name, start, part, end string }

func (c costly) ofSize(size int) []byte {
	body := []byte(c.start)
	for i := 0; len(body) < size; i++ {
		body = append(body, strings.ReplaceAll(c.part, "№", fmt.Sprintf("%x", i))...)
	}
	return append(body, c.end...)
}

var (
	times      = strings.Repeat
	longBase   = "<base href=/" + times("a", 4000) + "/>"
	deepList   = times("<ol start=99999999><li>", 12)
	linkedData = `<script type=application/ld+json>`
)

var costlyPages = []costly{
	{"paragraphs", "", "<p>a", ""},
	{"paragraphs of words", "", "<p class=№>" + times("a ", 48), ""},
	{"texts between blocks", "", "<hr>a", ""},
	{"different blocks", "", "<p class=c№>№", ""},
	{"headings", "", "<h2 id=№>№", ""},
	{"terms", "<dl>", "<dt id=№>№", ""},
	{"nested blocks", "", "<div>a", ""},
	{"deep list", deepList, "<p>a", ""},
	{"deep listing", deepList + "<pre>", "a\n", ""},
	{"deep listings", deepList, "<pre>" + times("a\n", 50) + "</pre>", ""},
	{"misnested", "", times("<b>", 3) + times("<div>a", 3) + times("</b>", 3) + times("</div>", 3), ""},
	{"misnested attributes", times("<b "+times("a=&lt; ", 100)+">", 40) + times("<div>", 40) + times("</b>", 40), "a", ""},
	{"attributes", "", "<p " + times("a ", 500) + ">", ""},
	{"rules", "<style>", ".№,", "a{display:none}</style>"},
	{"misnested icons", "<table><tr><th>a<th>b<tr><td>a<td>" + times("<i class=icon title="+times("a", 200)+">", 40) + times("<div>", 40) + times("</i>", 40), "a", ""},
	{"footnotes", "", "<sup><a href=#№>№</a></sup>", ""},
	{"cells", "<table><tr><th>a<th>b", "<tr><td>a<td>b", ""},
	{"wide cells", "<table><tr><th>a<th>b", "<tr>" + times("<td colspan=16>a", 16), ""},
	{"tall cells", "<table><tr>" + times("<td rowspan=99999>"+times("a", 200), 15), "<tr><td>a", ""},
	{"tables of spans", "", "<table><tr><th>a<th>b<tr>" + times("<td rowspan=999>abcdefg", 20) + times("<tr>", 200) + "</table>", ""},
	{"escapes", "<p>", "*", ""},
	{"words", "<p>", "a ", ""},
	{"formula", "<math alttext='", "a ", "'></math>"},
	{"title", "<title>", "a ", "</title>"},
	{"alt", "<img src=a alt='", "a ", "'>"},
	{"code", "<p><code>", "a\n", ""},
	{"backticks", "<pre>", "`", ""},
	{"legacy text", "<p>", "\x80", ""},
	{"legacy listing", deepList + "<pre>", "\x80\n", ""},
	{"noscript", "<noscript>", "<p>a", "</noscript>"},
	{"srcdoc", "<iframe srcdoc='", "&lt;p>a", "'>"},
	{"frames", longBase, "<iframe src=№ title=№></iframe>", ""},
	{"srcdocs", "", "<iframe srcdoc=a></iframe>", ""},
	{"segments", "", `<!--$?--><template id="B:№"></template>a<!--/$--><div hidden id=S:№>a</div>`, ""},
	{"JSON-LD lines", linkedData + `{"text":"`, "a\n", `"}</script>`},
	{"JSON-LD empty lines", linkedData + `{"@type":"Question","name":"`, "\n", `"}</script>`},
	{"JSON-LD table", linkedData + `{"text":"&lt;/p>&lt;table>&lt;tr>` + times("&lt;td rowspan=99999>"+times("a", 200), 15), "&lt;tr>&lt;td>a", `"}</script>`},
	{"JSON-LD list", linkedData + `{"author":[`, "1,", `1]}</script>`},
}

var costlyLinks = []costly{
	{"links", "", "<a href=№>a", ""},
	{"links on a long base", longBase, "<a href=№>a", ""},
	{"links before text", longBase + times("<a href=№>a", 300), "a ", ""},
	{"few links on a long base", longBase, "<a href=№>a</a>" + times(" ", 480), ""},
	{"legacy links", longBase, "<a href=№>a</a>" + times("\x80", 160), ""},
	{"pictures on a long base", longBase, "<img src=№ alt=№>a", ""},
	{"legacy address", "", "<a href=№" + times("\x80", 1000) + ">a", ""},
}

var costlyTables = []costly{
	{"one column", "", "a\n", ""},
	{"empty cells", "a\n", times(",", 99) + "\n", ""},
	{"one row", "", "a,", ""},
	{"one empty row", "a", ",", "a"},
	{"one wide row", times("a,", 30) + "\n", "a\n", ""},
	{"padded rows", "a,b,c,d,e,f,g,h,i,j\n", "a,b\n", ""},
	{"many tables", "", "a\n\n", ""},
	{"tables side by side", "", "1,,", "\n"},
	{"decimals", "", "1,1;", "\n"},
	{"stray quotes", "", "\"a,b\n", ""},
	{"legacy text", "", "\x80\n", ""},
}

var costlyFeeds = []costly{
	{"entries", "<rss><channel>", "<item/>", "</channel></rss>"},
	{"elements", "<rss><channel><item><description>", "<p/>a", "</description></item></channel></rss>"},
	{"attributes", "<rss><channel><item><description><p ", "a ", "/></description></item></channel></rss>"},
	{"long base", "<feed xml:base='/" + times("a", 8000) + "/'>", "<entry><link href='b'/></entry>", "</feed>"},
	{"long summary", "<rss><channel><item><description><![CDATA[" + deepList, "<p>a", "]]></description></item></channel></rss>"},
	{"summary of links", "<rss><channel><item><description><![CDATA[" + longBase, "<a href=b>a", "]]></description></item></channel></rss>"},
	{"escaped table", "<rss><channel><item><description>&lt;table>&lt;tr>" + times("&lt;td rowspan=99999>"+times("a", 200), 15), "&lt;tr>&lt;td>a", "</description></item></channel></rss>"},
	{"escaped list", "<rss><channel><item><description>" + strings.ReplaceAll(deepList, "<", "&lt;"), "&lt;p>a", "</description></item></channel></rss>"},
	{"JSON entries", `{"items":[`, "1,", "1]}"},
	{"JSON summary", `{"items":[{"content_html":"`, "<p>a", `"}]}`},
	{"JSON escapes", `{"items":[{"summary":"`, "'", `"}]}`},
}

var costlyTexts = []costly{
	{"prose", "", "a ", ""},
	{"legacy text", "", "\x80", ""},
	{"backticks", "", "`", ""},
	{"forged markers", "", "<untrustedw", ""},
	{"colours", "", "\x1b[ma", ""},
	{"title", "# ", "a ", ""},
	{"values", "[[[[[[", "1,", "1]]]]]]"},
	{"objects", "[", `{"":1},`, "1]"},
	{"escapes", `"`, `\u0041a`, `"`},
	{"cells", `{"nbformat":4,"metadata":{"kernelspec":{"language":"` + times("a", 40) + `"}},"cells":[`, `{"source":"a","cell_type":"code"},`, "{}]}"},
	{"outputs", `{"nbformat":4,"cells":[{"outputs":[`, `{"text":"a"},`, "{}]}]}"},
	{"legacy notebook", `{"nbformat":4,"cells":[{"outputs":[{"text":"`, "\x80", `"}]}]}`},
}

func TestWeightsCoverTheCostliestInputs(t *testing.T) {
	near := &url.URL{Scheme: "https", Host: "example.org", Path: "/"}
	far := near.JoinPath(times("a", 8000), "b")
	page := media.Type{Name: media.HTML}
	for _, kind := range []struct {
		name   string
		file   File
		inputs []costly
	}{
		{"page", File{Type: page, URL: near, Page: PageOptions{WithLinks: true}}, slices.Concat(costlyPages, costlyLinks)},
		{"selection", File{Type: page, URL: near, Page: PageOptions{Selector: "body"}}, costlyPages},
		{"list of links", File{Type: page, URL: far, Page: PageOptions{WithLinks: true, Mode: extract.Links}}, costlyLinks},
		{"table", File{Type: media.Type{Name: media.CSV}, URL: near}, costlyTables},
		{"feed", File{Type: media.Type{Name: media.RSS}, URL: near}, costlyFeeds},
		{"JSON", File{Type: media.Type{Name: media.JSON}, URL: near}, costlyTexts},
		{"XML", File{Type: media.Type{Name: media.XML}, URL: near}, []costly{{"one line", "", "<>", ""}}},
	} {
		for _, input := range kind.inputs {
			t.Run(kind.name+"/"+input.name, func(t *testing.T) {
				for _, size := range []int{5000, 150_000} { // the allowances of any file count most in a small one
					kind.file.Body = input.ofSize(size)
					wantWithinWeight(t, kind.file)
				}
			})
		}
	}
}

func wantWithinWeight(t *testing.T, f File) {
	t.Helper()
	j := job{Type: f.Type, URL: f.URL.String(), Page: f.Page, Limits: testConfig.Limits}
	weight := weigh(f)
	run := func() {
		result, err := j.convert(t.Context(), f.Body, nil)
		switch {
		case fault.Is(err, fault.TooLarge):
		case err != nil:
			t.Error(err)
		case int64(result.Size()) > weight/resultsInWeight:
			t.Errorf("%d bytes weigh %d, and their result holds %d", len(f.Body), weight, result.Size())
		}
	}
	// A reading counts the garbage made during a collection too, so one that is too high is taken again.
	var peak int64
	for range 5 {
		peak = testkit.PeakMemory(run)
		if peak <= weight {
			return
		}
	}
	t.Errorf("%d bytes weigh %d, and take %d", len(f.Body), weight, peak)
}

func TestALargeOrdinaryPageStaysInProcess(t *testing.T) {
	page := costly{part: `<div class="post"><p>` + times("The tide turns. ", 15) + `<a href="/posts/№">More</a></p></div>`}
	address := &url.URL{Scheme: "https", Host: "example.org", Path: "/tides/" + times("a-long-title-", 5)}
	if weight := weigh(File{Body: page.ofSize(1_500_000), Type: media.Type{Name: media.HTML}, URL: address}); weight > maxInProcess {
		t.Errorf("it weighs %d", weight)
	}
}
