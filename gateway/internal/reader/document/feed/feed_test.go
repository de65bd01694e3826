package feed

import (
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
)

var base = &url.URL{Scheme: "https", Host: "example.org", Path: "/news/feed"}

var samples = map[string]string{
	"RSS": "<?xml version='1.0' encoding='ISO-8859-1'?><rss><channel><itunes:title>No</itunes:title><title>Caf\xe9 & tides</title><atom:link rel='next' href='?page=2'/>" +
		`<item><title>High&nbsp;water</title><guid>https://example.org/1</guid><dc:creator>Keeper</dc:creator><pubDate>Tue, 5 Mar 2024 23:00 EST</pubDate>
		<description><![CDATA[<p>Very <b>high</b></p>]]></description><enclosure url="/1.mp3"/></item></channel></rss>`,
	"RSS 1.0": `<rdf:RDF><channel><title>Café &amp; tides</title><atom:link rel="next" href="?page=2"/></channel><item><title>High&#160;water</title><link> /1 </link>
		<dc:creator>Keeper</dc:creator><dc:date>2024-03-05</dc:date><content:encoded>&lt;p>Very &lt;b>high&lt;/b>&lt;/p></content:encoded><enclosure url="/1.mp3"/></item></rdf:RDF>`,
	"Atom": `<feed><title type="html">&lt;i>Café&lt;/i> &amp;amp; tides</title><link rel="next" href="?page=2"/><entry xml:base="/"><title>High&#xa0;water</title>
		<link rel="enclosure" href="1.mp3"/><link href="1"/><author><name>Keeper</name></author><updated>2024-03-05T23:00:00-05:00</updated>
		<content type="xhtml"><p>Very <b>high</b></p></content></entry></feed>`,
	"JSON": `{"title":"Café & tides","next_url":"?page=2","items":[{"title":"High\u00a0water","url":"/1","authors":[{"name":"Keeper"}],
		"date_published":"2024-03-05T23:00:00-05:00","content_html":"<p>Very <b>high</b></p>","attachments":[{"url":"/1.mp3"}]}]}`,
}

func TestFormatsAgree(t *testing.T) {
	want := &Feed{Title: "Café & tides", Next: "https://example.org/news/feed?page=2", Entries: []Entry{{
		Title: "High\u00a0water", URL: "https://example.org/1", Author: "Keeper", Date: "2024-03-05",
		Summary: "<p>Very <b>high</b></p>", Attachment: "https://example.org/1.mp3",
	}}}
	for format, text := range samples {
		got, err := Parse([]byte(text), base)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", format, err, diff)
		}
	}
}

func TestConvert(t *testing.T) {
	text := `<rss><channel><item><title>One</title><link>/1</link><pubDate>March 5, 2024</pubDate><description>&lt;h1>Inner&lt;/h1>` + strings.Repeat("x", 2000) +
		`</description></item><item><title>Two</title><link>javascript:x()</link></item><item><title>Cut`
	doc, err := Convert(t.Context(), []byte(text), base, limits.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	want := "## One\n\n2024-03-05 · https://example.org/1\n\nInner\n" + strings.Repeat("x", maxSummary-8) + "…\n\n## Two\n\n## Cut"
	if diff := cmp.Diff(want, doc.Markdown); diff != "" || len(doc.Notes) != 2 {
		t.Errorf("notes %q\n%s", doc.Notes, diff)
	}
}

func TestDeclaredEntitiesAreNotExpanded(t *testing.T) {
	f, err := Parse([]byte(`<!DOCTYPE rss [<!ENTITY a "boom">]><rss><channel><title>&a;</title></channel></rss>`), base)
	if err != nil || f.Title != "&a;" {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestDepthAndTagsAreLimited(t *testing.T) {
	for _, text := range []string{strings.Repeat("<a>", 1000), `<a b="` + strings.Repeat("x", 5<<20) + `"/>`} {
		if _, err := Parse([]byte("<rss>"+text), base); !fault.Is(err, fault.TooLarge) {
			t.Errorf("got %v", err)
		}
	}
}

func TestALongBaseCannotMultiplyAFeed(t *testing.T) {
	long := &url.URL{Scheme: "https", Host: "example.org", Path: "/" + strings.Repeat("a", 4000) + "/"}
	for _, item := range []string{"<link>b</link>", "<description><a href='b'>c</a></description>"} {
		text := "<rss><channel>" + strings.Repeat("<item>"+item+"</item>", 1000) + "</channel></rss>"
		if _, err := Convert(t.Context(), []byte(text), long, limits.Limits{}); !fault.Is(err, fault.TooLarge) {
			t.Errorf("%s: got %v", item, err)
		}
	}
}

func TestAnEndlessBaseIsNotIgnored(t *testing.T) {
	text := `<feed xml:base="/` + strings.Repeat("a", 9000) + `/"><entry><link href="b"/></entry></feed>`
	if f, err := Parse([]byte(text), &url.URL{Scheme: "https", Host: "example.org"}); !fault.Is(err, fault.TooLarge) {
		t.Errorf("got %+v, %v", f, err)
	}
}

func TestAWeekdayInAnyLanguage(t *testing.T) {
	for _, text := range []string{"Di, 5 Mar 2024 23:00 +0100", "Tue 5 Mar 24 23:00", "mar,5 March 2024", "Tue , 5 Mar 2024"} {
		if got := day(text); got != "2024-03-05" {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range samples {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		feed, err := Parse([]byte(text), base)
		if err != nil {
			return
		}
		for _, e := range feed.Entries {
			if e.URL != "" && !strings.HasPrefix(e.URL, "http") || strings.Contains(e.Title, "\n") {
				t.Fatalf("got %+v", e)
			}
		}
	})
}
