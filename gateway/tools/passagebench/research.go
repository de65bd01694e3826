package main

import (
	"cmp"
	"encoding/json"
	"flag"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"

	"porthole/internal/text/passage"
	"porthole/internal/text/window"
)

const (
	listed       = 10
	compared     = 10_000 // bytes of a document
	snippetChars = 160
	topped       = 5 // the pages that an agent reads after a search
)

var places = flag.Int("places", topped, "how far down the results the answering page may be, for research")

// resultsFor stands in for the engines: the documents most like the question,
// with the one that answers it among the first few. Five favours reading the top five.
func resultsFor(q question, documents []*document) []*document {
	others := slices.DeleteFunc(slices.Clone(documents), func(d *document) bool { return d == q.document })
	texts := make([]string, len(others))
	for i, d := range others {
		texts[i] = d.Title + " " + d.Markdown[:min(len(d.Markdown), compared)]
	}
	scores := map[*document]float64{}
	for i, score := range passage.Rank(q.Question, texts) {
		scores[others[i]] = score
	}
	slices.SortStableFunc(others, func(a, b *document) int { return cmp.Compare(scores[b], scores[a]) })
	return slices.Insert(others[:listed-1], int(crc32.ChecksumIEEE([]byte(q.Question)))%*places, q.document)
}

// research compares one call of research with a search and five reads, by the text that a model gets.
func research(questions []question) error {
	var documents []*document
	for _, q := range questions {
		if !slices.Contains(documents, q.document) {
			documents = append(documents, q.document)
		}
	}
	results := make(chan []map[string]any, 1)
	g, err := serve(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/search" {
			http.NotFound(w, r)
			return
		}
		list := <-results
		results <- list
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(map[string]any{"results": list}) // the gateway may have left
	}))
	if err != nil {
		return err
	}
	defer g.stop()
	text := func(tool string, arguments map[string]any) string {
		answer, callErr := g.call(tool, "text/plain", arguments)
		err = cmp.Or(err, callErr)
		return answer
	}
	t := table{}
	add := func(q question, way, text string) {
		t.add(q, way, percent(q.answeredBy(text)))
		t.add(q, way+": length", float64(window.Length(text)))
	}
	for _, q := range questions {
		var list []map[string]any
		for rank, d := range resultsFor(q, documents) {
			snippet := byWords(question{Question: q.Question, document: d}, snippetChars).content
			list = append(list, map[string]any{"url": g.siteOf(d), "title": d.Title, "content": snippet, "score": 1 / float64(rank+1), "engines": []string{"bench"}})
		}
		results <- list
		add(q, "research", text("research", map[string]any{"query": q.Question}))
		first := []string{text("search", map[string]any{"query": q.Question})}
		whole := slices.Clone(first)
		for _, result := range list[:topped] {
			first = append(first, text("fetch", map[string]any{"url": result["url"]}))
			whole = append(whole, text("fetch", map[string]any{"url": result["url"], "max_chars": 200_000}))
		}
		add(q, "five windows", strings.Join(first, ""))
		add(q, "five pages", strings.Join(whole, ""))
		<-results
	}
	t.print("research", "research: length", "five windows", "five windows: length", "five pages", "five pages: length")
	return err
}
