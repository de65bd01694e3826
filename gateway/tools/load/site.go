package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
)

// A subject, such as "id17x10", names one call's data and its size: 1 is usual,
// 10 is ten times that. Everything served for it holds the subject and no other.
func subject(n int64, size int) string { return fmt.Sprintf("id%dx%d", n, size) }

func sizeOf(subject string) int {
	_, text, _ := strings.Cut(subject, "x")
	size, _ := strconv.Atoi(text)
	return size
}

const (
	sectionsPerPage = 12 // about 15,000 characters
	pagesPerSite    = 10
	resultsPerQuery = 60
)

// site is the web and its SearXNG.
type site struct {
	*httptest.Server
	// release ends the requests that wait at /held.
	release chan struct{}
}

func startSite(pdf string) *site {
	s, mux := &site{release: make(chan struct{})}, http.NewServeMux()
	s.Server = httptest.NewServer(mux)
	mux.HandleFunc("/{subject}/page/{n}", page)
	mux.HandleFunc("/heavy/copy/{n}/{file}", heavy)
	mux.HandleFunc("/{subject}/{$}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><title>Index</title><main><p>The pages of %s.</p>", r.PathValue("subject"))
		for n := range pagesPerSite * sizeOf(r.PathValue("subject")) {
			fmt.Fprintf(w, `<li><a href="page/%d">Chapter %[1]d</a>`, n)
		}
	})
	mux.HandleFunc("/{subject}/app", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><div id="root"></div><script>root.innerHTML = "<p>" + "Drawn for %s. ".repeat(60)</script>`, r.PathValue("subject"))
	})
	mux.HandleFunc("/{subject}/table.csv", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "name;depth\n", strings.Repeat(r.PathValue("subject")+";4,5\n", 200))
	})
	mux.HandleFunc("/{subject}/file.pdf", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, pdf) })
	mux.HandleFunc("/{subject}/held", func(w http.ResponseWriter, r *http.Request) {
		select {
		case <-s.release:
			fmt.Fprint(w, r.PathValue("subject"))
		case <-r.Context().Done():
		}
	})
	mux.HandleFunc("/config", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"categories": ["general"], "engines": [{"name": "stub", "enabled": true, "categories": ["general"], "timeout": 3}]}`)
	})
	mux.HandleFunc("/autocompleter", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, `[%q, [%[1]q]]`, r.FormValue("q")) })
	mux.HandleFunc("/search", s.search)
	return s
}

var words = strings.Fields("tide lamp keeper harbour signal chart reef beacon anchor current fog mast cargo pilot buoy channel storm rope dock gull")

// sentence is the same for the same seed.
func sentence(seed int) string {
	var out strings.Builder
	for i := range 14 {
		seed = (seed*1103515245 + 12345 + i) % 2147483647
		out.WriteString(words[seed/7%len(words)] + " ")
	}
	return "The " + out.String() + "was noted. "
}

func page(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("subject")
	n, _ := strconv.Atoi(r.PathValue("n"))
	var html strings.Builder
	fmt.Fprintf(&html, `<!doctype html><title>Log %d of %s</title><nav>%s</nav><article>`, n, name, strings.Repeat(`<a href="../">Index</a> `, 40))
	for section := range sectionsPerPage * sizeOf(name) {
		fmt.Fprintf(&html, "<h2>Part %d</h2><p>This is %s. ", section, name)
		for line := range 12 {
			html.WriteString(sentence(n*100_000+section*100+line) + map[bool]string{true: "</p><p>"}[line%4 == 3])
		}
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, html.String())
}

func (s *site) search(w http.ResponseWriter, r *http.Request) {
	name, _, _ := strings.Cut(r.FormValue("q"), " ")
	results := make([]map[string]any, resultsPerQuery)
	for n := range results {
		results[n] = map[string]any{
			"url": fmt.Sprintf("%s/%s/page/%d", s.URL, name, n), "title": fmt.Sprint("Log ", n, " of ", name),
			"content": sentence(n) + sentence(n+resultsPerQuery), "engines": []string{"stub"}, "score": 1 / float64(n+1),
		}
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{"results": results})
}
