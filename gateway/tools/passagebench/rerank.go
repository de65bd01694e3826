package main

import (
	"cmp"
	"context"
	"log"
	"slices"

	"porthole/internal/text/passage"
	"porthole/internal/text/window"
)

// chunks cuts a page as the clients of a reranker do.
func (d *document) chunks(size int) (chunks []string) {
	text := window.Show(d.Markdown, d.drop()).Span(0, len(d.Markdown))
	for text != "" {
		chunk := window.Cut(text[:min(len(text), 8*size)], 0, size).Text
		chunks, text = append(chunks, chunk), text[len(chunk):]
	}
	return chunks
}

// rerank measures the scores of /v1/rerank: how often the best chunks of a manual's page have the answer.
func rerank(questions []question) error {
	const chunkSize = 500
	model, err := newModel()
	if err != nil {
		return err
	}
	defer model.Close()
	questions = slices.DeleteFunc(questions, func(q question) bool { return !q.isOnManual() })
	t := table{}
	for name, r := range map[string]passage.Ranker{"words": {}, "model": {Embedder: model}} {
		for i, place := range each(questions, func(q question) int { return q.placeAmong(r, q.document.chunks(chunkSize)) }) {
			t.add(questions[i], name+": first", percent(place == 0))
			t.add(questions[i], name+": top five", percent(place >= 0 && place < 5))
		}
	}
	t.print("words: first", "words: top five", "model: first", "model: top five")
	return nil
}

// placeAmong is the rank of the first chunk that answers, or -1.
func (q question) placeAmong(r passage.Ranker, chunks []string) int {
	scores, _, err := r.Rank(context.Background(), q.Question, chunks)
	if err != nil {
		log.Fatal(err)
	}
	order := make([]int, len(chunks))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return slices.IndexFunc(order, func(i int) bool { return q.answeredBy(chunks[i]) })
}
