package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestVendorsOwnSDKs(t *testing.T) {
	w := newWorld(t, "PORTHOLE_TOKEN=sesame")
	node(t, w.env, "vendors.mjs", w.serve().URL, w.site.URL)
}

func TestDropInsAsTheirOtherClientsCallThem(t *testing.T) {
	w := newWorld(t, "PORTHOLE_TOKEN=sesame")
	g, bearer := w.serve(), "Authorization: Bearer sesame"
	article, missing := w.site.URL+"/article", w.site.URL+"/missing"
	w.site.page("/long", strings.Repeat("A line of a very long plain text.\n\n", 10_000)+"The end.")
	post := func(path, body string) reply { return g.call(http.MethodPost, path, body, bearer) }

	g.call(http.MethodPost, "/tavily/search", `{"api_key": "sesame", "query": "lighthouse"}`).want(t, http.StatusOK, article)
	post("/tavily/search", `{"query": "lighthouse", "topic": "general", "days": 3}`).want(t, http.StatusOK, article)
	post("/tavily/search", `{"query": "lighthouse", "topic": "news", "days": 3}`).want(t, http.StatusBadRequest, "days must be")
	post("/tavily/extract", fmt.Sprintf(`{"urls": %q}`, w.site.URL+"/long")).want(t, http.StatusOK, "The end.", `"failed_results":[]`)
	post("/firecrawl/v2/scrape", fmt.Sprintf(`{"url": %q, "formats": ["markdown", "rawHtml"], "timeout": 7500}`, article)).want(t, http.StatusOK, `"success":true`, fact)

	post("/openwebui/search", `{"query": "lighthouse", "count": 3}`).want(t, http.StatusOK, `[{"link":"`+article+`","title":"Gullrock lighthouse","snippet":"A lighthouse on a rock."}]`)
	post("/openwebui/loader", fmt.Sprintf(`{"urls": [%q, %q]}`, article, missing)).want(t, http.StatusOK, fact, `{"page_content":"","metadata":{"source":"`+missing+`","error":"not_found`)
	g.call(http.MethodPost, "/openwebui/search", `{}`, "Authorization: Bearer").want(t, http.StatusUnauthorized)

	searx := func(query string) reply {
		return g.call(http.MethodGet, "/searxng/search?"+query, "", "X-API-Key: sesame")
	}
	searx("q=lighthouse&format=json&pageno=1&safesearch=1&language=en-US&time_range=&categories=&theme=simple&image_proxy=0").
		want(t, http.StatusOK, `"content":"A lighthouse on a rock."`, `"engine":"stub"`, `"unresponsive_engines":[]`)
	searx("q=lighthouse&format=json&categories=general&language=all&engines=google,stub").want(t, http.StatusOK, article, `[["google","unknown engine"]]`)
	searx("q=lighthouse&format=json&pageno=51").want(t, http.StatusBadRequest, "pageno 51")
	searx("q=lighthouse").want(t, http.StatusBadRequest, "format=json")
	searx("q=outage&format=json").want(t, http.StatusBadGateway, `"error":"`, "CAPTCHA")
	g.call(http.MethodPost, "/searxng/", "q=rock&format=json&categories=images", bearer, "Content-Type: application/x-www-form-urlencoded").want(t, http.StatusOK, `"img_src":"`)
}
