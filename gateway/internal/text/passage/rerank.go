package passage

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"porthole/internal/base/budget"
	"porthole/internal/base/untrusted"
)

// The parts of a text's score by the model, which add up to 1.
const (
	wordsPart  = 0.2
	wholePart  = 0.5 // its cosine with the query
	tokensPart = 0.3 // that of each word of the query with its likest; from a server, the whole counts for this too
)

// maxTextRead, in bytes, is about what the model reads of one text. Of a longer one it gets the best passages.
const maxTextRead = 1000

// Rank scores whole texts from 0 to 1, and says by what. The model reads the best by words, as many as
// its allowance holds. The others keep only the words' part of the score.
func (r Ranker) Rank(ctx context.Context, query string, texts []string) (scores []float64, by string, err error) {
	query = untrusted.Clip(query, maxQuery)
	scores, err = rankInTurn(ctx, query, texts)
	if err != nil || len(texts) == 0 || !r.hasModel() {
		return scores, ByWords, err
	}
	listed, excerpts, err := bestExcerpts(ctx, query, texts, scores)
	sample := untrusted.Clip(strings.Join(excerpts, " "), sampleSize)
	if err != nil || len(listed) == 0 || r.Embedder.BuiltIn() && !isEnglish(query, sample) {
		return scores, ByWords, err
	}
	embeddings := r.embed(ctx, append(excerpts, query))
	if embeddings == nil {
		return scores, ByWords, ctx.Err()
	}
	for i := range scores {
		scores[i] *= wordsPart
	}
	asked := newProbe(query, embeddings[len(listed)], detect(query, sample))
	for n, i := range listed {
		whole := embeddings[n].Vector.Dot(asked.whole)
		tokens := whole
		if len(asked.words) > 0 {
			tokens = asked.average(asked.likest(embeddings[n].Tokens))
		}
		scores[i] = min(1, scores[i]+float64(max(0, wholePart*whole+tokensPart*tokens)))
	}
	return scores, ByModel, nil
}

func rankInTurn(ctx context.Context, query string, texts []string) ([]float64, error) {
	// Rank copies the first texts, and keeps what it found in each.
	const perByte, perText = 2, 200
	var memory int64
	for _, text := range texts {
		memory += perByte*int64(len(text)) + perText
	}
	turn, err := budget.Work(ctx, memory)
	if err != nil {
		return nil, err
	}
	defer turn.Release()
	return Rank(query, texts), ctx.Err()
}

// bestExcerpts lists the texts that the model is to read, with what it reads of each.
func bestExcerpts(ctx context.Context, query string, texts []string, scores []float64) (listed []int, excerpts []string, err error) {
	order := make([]int, len(texts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	used := 0
	for _, i := range order {
		excerpt := texts[i]
		if len(excerpt) > maxTextRead {
			found, _, err := Ranker{}.SelectFrom(ctx, Source{Markdown: excerpt}, Question{Queries: []string{query}, MaxChars: maxTextRead / 2})
			if err != nil {
				return nil, nil, err
			}
			excerpt = cmp.Or(Join(found.Passages), untrusted.Clip(excerpt, maxTextRead))
		}
		if strings.TrimSpace(excerpt) != "" {
			listed, excerpts = append(listed, i), append(excerpts, excerpt)
		}
		if used += len(excerpt) + textCost; used >= callAllowance {
			break
		}
	}
	return listed, excerpts, nil
}

// textCost is what one more text costs the model, as bytes.
const textCost = 40
