package testkit

import (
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
