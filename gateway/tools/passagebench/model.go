package main

import (
	"context"
	"errors"
	"log"
	"sync"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/text/embedding"
	"porthole/internal/text/passage"
)

// model is the built-in one, with no deadline and a memory for all that it has read.
type model struct {
	*embedding.Embedder
	known sync.Map
}

func newModel() (*model, error) {
	var cfg embedding.Config
	if err := config.Load(&cfg, ""); err != nil {
		return nil, err
	}
	e, err := embedding.New(cfg, budget.New(budget.Config{}), nil)
	if err == nil && (!e.BuiltIn() || !e.Available()) {
		err = errors.New("the built-in model is needed; see porthole doctor")
	}
	return &model{Embedder: e}, err
}

func (m *model) Embed(ctx context.Context, texts []string) ([]embedding.Embedding, error) {
	embeddings := make([]embedding.Embedding, len(texts))
	for i, text := range texts {
		known, ok := m.known.Load(text)
		if !ok {
			made, err := m.Embedder.Embed(context.WithoutCancel(ctx), texts[i:i+1])
			if err != nil {
				log.Fatal(err) // or the words would answer, unnoticed
			}
			known, _ = m.known.LoadOrStore(text, made[0])
		}
		embeddings[i] = known.(embedding.Embedding)
	}
	return embeddings, nil
}

// server gives only what an embeddings server would: one vector for each text. It keeps the model's limit to English.
type server struct{ passage.Embedder }

func (s server) Embed(ctx context.Context, texts []string) ([]embedding.Embedding, error) {
	embeddings, err := s.Embedder.Embed(ctx, texts)
	for i := range embeddings {
		embeddings[i].Tokens = nil
	}
	return embeddings, err
}
