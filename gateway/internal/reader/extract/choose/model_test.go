package choose

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"porthole/internal/reader/extract/dom"
	"porthole/internal/reader/extract/visible"
)

func TestScoringInBatchesAgreesWithTraining(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	tags := []string{"<p>", "<p><a href=/a>", "<h2>", "</h2><li>", "<div class=comments>", "</div><p>", "</a></div><p>"}
	var page strings.Builder
	for range 3 * batchSize {
		page.WriteString(tags[random.IntN(len(tags))] + strings.Repeat("the tide turns, ", 1+random.IntN(9)))
	}
	doc, err := dom.Parse([]byte(page.String()))
	if err != nil {
		t.Fatal(err)
	}
	visible.Prune(doc, false)
	m, p := Trained(), Split(doc.Body, Hints{Title: "The tide"})
	got := m.Score(p)
	p.Describe(&m.Lexicon)
	p.Relate(p.Chances(m.First))
	if want := p.Chances(m.Second); len(want) <= 2*batchSize || !slices.Equal(got, want) {
		t.Errorf("the chances of %d blocks differ", len(want))
	}
}
