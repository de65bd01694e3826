package embedding_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"porthole/internal/testkit"
	"porthole/internal/text/embedding"
)

func embed(t testing.TB, e *embedding.Embedder, texts ...string) []embedding.Embedding {
	t.Helper()
	embeddings, err := e.Embed(t.Context(), texts)
	if err != nil {
		t.Fatal(err)
	}
	return embeddings
}

func TestMeaningCountsForMoreThanWords(t *testing.T) {
	got := embed(t, testkit.Embedder(t), "roll back a migration", "Reversing migrations", "Roll the dough back into a ball")
	if near, far := got[0].Vector.Dot(got[1].Vector), got[0].Vector.Dot(got[2].Vector); near < far+0.2 {
		t.Errorf("the answer has %v, the same words %v", near, far)
	}
}

func TestTokensPointIntoTheirText(t *testing.T) {
	const text = "Café, unpickled 東京"
	got := embed(t, testkit.Embedder(t), text, "", strings.Repeat("word ", 100_000))
	var pieces []string
	for _, token := range got[0].Tokens {
		pieces = append(pieces, text[token.Start:token.End])
	}
	if want := []string{"Café", ",", "un", "pic", "kled", "東", "京"}; !slices.Equal(pieces, want) {
		t.Errorf("got %q", pieces)
	}
	if empty, long := len(got[1].Tokens), len(got[2].Tokens); empty != 0 || long != 254 {
		t.Errorf("got %d and %d tokens", empty, long)
	}
}

func TestATextHasOneVectorInAnyCompany(t *testing.T) {
	e := testkit.Embedder(t)
	alone := embed(t, e, "a text")[0]
	e.Forget()
	together := embed(t, e, "another, and a longer one", "a text", "a text")
	if !reflect.DeepEqual(together[1:], []embedding.Embedding{alone, alone}) {
		t.Error("they differ")
	}
}

// paragraphs have about 100 tokens each.
func paragraphs(n int) (texts []string) {
	for i := range n {
		texts = append(texts, fmt.Sprint(i, strings.Repeat(" The server closes a connection that has been idle too long.", 5+i%8)))
	}
	return texts
}

func BenchmarkCall(b *testing.B) {
	e, texts := testkit.Embedder(b), paragraphs(24)
	embed(b, e, "load")
	for b.Loop() {
		e.Forget()
		embed(b, e, texts...)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		e := testkit.Embedder(b)
		embed(b, e, "load")
		e.Close()
	}
}

func BenchmarkDot(b *testing.B) {
	got := embed(b, testkit.Embedder(b), "one", "two")
	for b.Loop() {
		got[0].Vector.Dot(got[1].Vector)
	}
}
