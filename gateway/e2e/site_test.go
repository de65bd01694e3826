package e2e

import (
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// site is a small fictional web site with a stand-in SearXNG under /searxng.
// A test may add pages to it.
type site struct {
	*httptest.Server
	*http.ServeMux
	// held gets a value when /held is asked for, which then answers once release is closed.
	held, release chan struct{}
}

const fact = "The lamp of the Gullrock lighthouse was first lit in 1874."

func article(title, text string) string {
	filler := strings.Repeat("<p>The keepers wrote down the wind, the tide and every ship that passed, and sent the book ashore each spring.</p>", 8)
	return fmt.Sprintf(`<!doctype html><html lang="en"><title>%s</title><nav><a href="/">Home</a> <a href="/article">Lighthouse</a></nav>
		<article><h1>%[1]s</h1><h2>History</h2><p>%s</p><h2>Keepers</h2>%s</article>`, title, text, filler)
}

func newSite(t *testing.T) *site {
	s := &site{ServeMux: http.NewServeMux(), held: make(chan struct{}, 1000), release: make(chan struct{})}
	s.Server = httptest.NewServer(s.ServeMux)
	t.Cleanup(func() { s.CloseClientConnections(); s.Close() })
	s.page("/{$}", article("Gullrock", `A rock with a <a href="/article">lighthouse</a>.`))
	s.page("/article", article("Gullrock lighthouse", fact))
	s.page("/app", `<!doctype html><title>Tides</title><div id="root"></div>
		<script>setTimeout(() => { root.innerHTML = "<article><p>High water is at " + (3 * 2) + ":42.</p></article>" }, 50)</script>`)
	s.HandleFunc("/picture", func(w http.ResponseWriter, _ *http.Request) { png.Encode(w, image.NewGray(image.Rect(0, 0, 8, 8))) })
	s.HandleFunc("/held", func(w http.ResponseWriter, r *http.Request) {
		s.held <- struct{}{}
		select {
		case <-s.release:
			io.WriteString(w, "released")
		case <-r.Context().Done():
		}
	})
	s.HandleFunc("/searxng/healthz", func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, "OK") })
	s.HandleFunc("/searxng/config", func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `{"categories": ["general", "news", "images"], "engines": [{"name": "stub", "enabled": true, "categories": ["general", "news", "images"], "time_range_support": true, "timeout": 3}]}`)
	})
	s.HandleFunc("/searxng/autocompleter", func(w http.ResponseWriter, r *http.Request) {
		json.NewEncoder(w).Encode([]any{r.FormValue("q"), []string{r.FormValue("q") + "house"}})
	})
	s.HandleFunc("/searxng/search", s.search)
	return s
}

func (s *site) page(pattern, html string) {
	s.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { io.WriteString(w, html) })
}

// search finds the article for any query but "outage", on which its engine fails.
func (s *site) search(w http.ResponseWriter, r *http.Request) {
	type object = map[string]any
	answer := object{"results": []object{{
		"url": s.URL + "/article", "title": "Gullrock lighthouse", "content": "A lighthouse on a rock.", "engines": []string{"stub"}, "score": 1,
	}}}
	if r.FormValue("categories") == "images" {
		answer["results"] = []object{{"url": s.URL, "title": "The rock", "template": "images.html", "img_src": s.URL + "/picture", "resolution": "8x8", "engines": []string{"stub"}}}
	}
	if r.FormValue("q") == "outage" {
		answer = object{"results": []object{}, "unresponsive_engines": [][]string{{"stub", "CAPTCHA"}}}
	}
	w.Header().Set("Content-Type", "application/json")
	json.NewEncoder(w).Encode(answer)
}
