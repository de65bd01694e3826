package app

import (
	"context"

	"porthole/internal/base/budget"
	"porthole/internal/text/passage"
)

// wordRanker gives rerank the scores of passage.Rank.
type wordRanker struct{}

func (wordRanker) Rank(ctx context.Context, query string, texts []string) (scores []float64, by string, err error) {
	// Rank copies the first texts, and keeps what it found in each.
	const perByte, perText = 2, 200
	var memory int64
	for _, text := range texts {
		memory += perByte*int64(len(text)) + perText
	}
	turn, err := budget.Work(ctx, memory)
	if err != nil {
		return nil, "", err
	}
	defer turn.Release()
	return passage.Rank(query, texts), "words", ctx.Err()
}
