package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/reader/extract"
	"porthole/internal/reader/extract/choose"
)

func TestAlign(t *testing.T) {
	blocks := []string{"Home", "Results", "The river rose by two metres.", "Share this", "Results", "It fell again within a week.", "The river rose by two metres."}
	shares, found, wanted := align(blocks, "The river rose by two metres.\n\nResults\n\nIt fell again within a week.")
	if diff := cmp.Diff([]float32{0, 0, 1, 0, 1, 1, 0}, shares); diff != "" || found != 13 || wanted != 13 {
		t.Errorf("found %d of %d\n%s", found, wanted, diff)
	}
}

// story makes a page in which only a class tells the main text from the rest.
func story(t *testing.T, site int) *example {
	t.Helper()
	random := rand.New(rand.NewPCG(uint64(site), 0))
	var page, truth strings.Builder
	for i := range 8 {
		text, class := fmt.Sprintf("Sentence %d tells of day %d here.", i, i), "promo"
		if i == 0 || random.IntN(2) == 0 {
			class = "story"
			truth.WriteString(text + "\n")
		}
		fmt.Fprintf(&page, `<p class=%s>%s</p>`, class, text)
	}
	blocks, err := extract.Blocks(t.Context(), []byte(page.String()), nil)
	if err != nil {
		t.Fatal(err)
	}
	e := newExample(blocks)
	e.site = uint32(site + 1)
	e.labelByText(e.texts(), truth.String(), false)
	return e
}

func TestTrainingLearnsAndRepeats(t *testing.T) {
	fit := func() *choose.Model {
		var examples []*example
		for site := range 60 {
			examples = append(examples, story(t, site))
		}
		quick := stage{trees: 15, rate: 0.5, rows: 300}
		return train(examples, quick, quick, 1)
	}
	model := fit()
	unseen := story(t, 1000)
	for i, chance := range model.Score(unseen.Page) {
		if (chance > 0.5) != (unseen.label[i] > 0.5) {
			t.Errorf("block %d: chance %.2f, label %.0f", i, chance, unseen.label[i])
		}
	}
	if again := fit(); !cmp.Equal(model.Second, again.Second) || !cmp.Equal(model.Lexicon.Weights, again.Lexicon.Weights) {
		t.Error("the same seed gave another model")
	}
}
