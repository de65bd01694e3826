package research

import (
	"testing"

	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/text/passage"
)

func TestASourcesPassagesHaveNoAddresses(t *testing.T) {
	const want = "Lake Veil is 412 metres deep."
	page := &reader.Page{Document: content.Document{Markdown: "Birds nest.\n\n[Lake Veil](https://lakes.example/veil) is 412 metres deep."}}
	l := &lead{outcome: outcome{Reading: reader.Reading{Page: page}}}
	got, _, err := passage.Ranker{}.SelectFrom(t.Context(), l.document(), passage.Question{Queries: []string{"how deep is Lake Veil"}, MaxChars: len(want)})
	if err != nil || passage.Join(got.Passages) != want || got.Passages[0].Offset != len("Birds nest.\n\n") {
		t.Errorf("got %+v, %v", got, err)
	}
}
