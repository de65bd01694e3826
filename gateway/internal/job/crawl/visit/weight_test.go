package visit

import (
	"bytes"
	"net/url"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/robots"
	"porthole/internal/job/crawl/sitemap"
	"porthole/internal/testkit"
	"porthole/internal/web/media"
)

func filled(before, part, after string) []byte {
	const size = 250_000
	return []byte(before + strings.Repeat(part, size/len(part)) + after)
}

func TestWeightsCoverTheCostliestFiles(t *testing.T) {
	base := &url.URL{Scheme: "https", Host: "site.example", Path: "/"}
	check := func(body []byte, weight int64, leads Leads) {
		t.Helper()
		peak := testkit.PeakMemory(func() { _ = leads(t.Context(), func(frontier.Lead) error { return nil }) })
		if peak > weight {
			t.Errorf("%.80q took %d bytes, and declared %d", body, peak, weight)
		}
	}
	for _, part := range []string{"<item><link>/a</link></item>", "<item/>", `<item a="" b="" c=""/>`, "<item><description>Some text. Some more.</description></item>"} {
		body := filled("<rss><channel>", part, "</channel></rss>")
		check(body, feedWeight(body), feedLeads(body, base))
	}
	for _, part := range []string{"[a](b)", "- [a](b)\n", "a\n\n", "- - - a\n", "`a` ", "*a* ", "> > a\n\n"} {
		body := filled("[a](b)\n\n", part, "")
		check(body, llmsWeight(body), llmsLeads(body, media.Type{Name: media.Markdown}, base))
	}
	for _, part := range []string{"<url><loc>/a</loc></url>", "<a" + strings.Repeat(" b", 60_000) + ">"} {
		body := filled("<urlset>", part, "")
		check(body, sitemap.Weight(body), sitemapLeads(body, base, ""))
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		_, _ = packer.Write(bytes.Repeat(body, 2))
		packer.Close()
		check(body, sitemap.Weight(packed.Bytes()), sitemapLeads(packed.Bytes(), base, ""))
	}
	for _, part := range []string{"allow:a\n", "allow:" + strings.Repeat("*", 1000) + "\n"} {
		body := filled("User-agent: *\n", part, "")
		if peak := testkit.PeakMemory(func() { robots.Parse(body) }); peak > robots.Weight(body) {
			t.Errorf("%.80q took %d bytes, and declared %d", body, peak, robots.Weight(body))
		}
	}
}
