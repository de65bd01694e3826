package embedding

import (
	"context"
	"errors"
	"fmt"

	"porthole/internal/base/fault"
)

// Try has the model embed a few texts, whatever is kept, and says what answered.
func (e *Embedder) Try(ctx context.Context) (string, error) {
	if e == nil {
		return "", errOff
	}
	texts := []string{"How do I undo a change?", "Reverting an earlier edit", "The tide rises twice a day"}
	vectors := make([]Vector, len(texts))
	err := e.source.embed(ctx, texts, func(i int, found Embedding) { vectors[i] = found.Vector })
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return "", fault.New(fault.Timeout, "The model is still loading, or busy. Try again.")
	case err != nil:
		return "", fault.From(err)
	case vectors[0].Dot(vectors[1]) <= vectors[0].Dot(vectors[2]):
		return "", fault.New(fault.ProviderFailed, "The ranker, %s, does not tell like from unlike. Use a model that is made for embeddings.", e.source)
	}
	return fmt.Sprintf("%s gives vectors of %d dimensions", e.source, len(vectors[0].values)), nil
}
