package main

import (
	"cmp"
	"encoding/json"
	"hash/crc32"
	"net/http"
	"slices"
	"strings"

	"porthole/internal/text/passage"
)

const (
	listed = 10
	topped = 5 // the pages that an agent reads after a search
)

// resultsFor stands in for the engines: the documents most like the question,
// with the one that answers it somewhere in the top five, which favours reading all five.
func resultsFor(q question, documents []*document) []*document {
	others := slices.DeleteFunc(slices.Clone(documents), func(d *document) bool { return d == q.document })
	texts := make([]string, len(others))
	for i, d := range others {
		texts[i] = d.Markdown
	}
	scores := map[*document]float64{}
	for i, score := range passage.Rank(q.Question, texts) {
		scores[others[i]] = score
	}
	slices.SortStableFunc(others, func(a, b *document) int { return cmp.Compare(scores[b], scores[a]) })
	return slices.Insert(others[:listed-1], int(crc32.ChecksumIEEE([]byte(q.Question))%topped), q.document)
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
	g, err := serve(questions, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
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
	oneCall, firstWindows, wholePages := table{}, table{}, table{}
	for _, q := range questions {
		var list []map[string]any
		for rank, d := range resultsFor(q, documents) {
			list = append(list, map[string]any{"url": g.sites[d].URL + "/", "title": d.Title, "score": 1 / float64(rank+1), "engines": []string{"bench"}})
		}
		results <- list
		oneCall.add(q, text("research", map[string]any{"query": q.Question}))
		first := []string{text("search", map[string]any{"query": q.Question})}
		whole := slices.Clone(first)
		for _, result := range list[:topped] {
			first = append(first, text("fetch", map[string]any{"url": result["url"]}))
			whole = append(whole, text("fetch", map[string]any{"url": result["url"], "max_chars": 200_000}))
		}
		firstWindows.add(q, strings.Join(first, ""))
		wholePages.add(q, strings.Join(whole, ""))
		<-results
	}
	oneCall.print("research")
	firstWindows.print("search, then fetch of the top five")
	wholePages.print("search, then each of the top five to its end")
	return err
}
