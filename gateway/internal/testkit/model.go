package testkit

import (
	"context"
	"testing"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/text/embedding"
)

// Any test binary can be the model's process, with no TestMain for it.
func init() { embedding.ServeIfWorker() }

// Model gives the settings of the real built-in model: PORTHOLE_MODEL_DIR and PORTHOLE_ONNXRUNTIME.
func Model(t testing.TB) embedding.Config {
	t.Helper()
	var cfg embedding.Config
	if err := config.Load(&cfg, ""); err != nil {
		t.Fatal(err)
	}
	cfg.Ranker = embedding.Auto
	if !NewEmbedder(t, cfg, budget.New(budget.Config{})).Available() {
		Missing(t, "the model in PORTHOLE_MODEL_DIR, and ONNX Runtime")
	}
	return cfg
}

// Embedder gives the real built-in model until the test ends.
func Embedder(t testing.TB) *embedding.Embedder {
	t.Helper()
	return NewEmbedder(t, Model(t), budget.New(budget.Config{}))
}

// NewEmbedder makes an Embedder that is closed when the test ends.
func NewEmbedder(t testing.TB, cfg embedding.Config, b *budget.Budget) *embedding.Embedder {
	t.Helper()
	e, err := embedding.New(cfg, b, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(e.Close)
	return e
}

// Patient is a model that takes what time it needs, so that on a busy machine the words do not answer in its place.
type Patient struct{ *embedding.Embedder }

// PatientEmbedder is Embedder, for a test of what the model finds.
func PatientEmbedder(t testing.TB) Patient { return Patient{Embedder(t)} }

// Embed ignores the deadline.
func (p Patient) Embed(ctx context.Context, texts []string) ([]embedding.Embedding, error) {
	return p.Embedder.Embed(context.WithoutCancel(ctx), texts)
}
