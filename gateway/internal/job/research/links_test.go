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
	got, err := passage.Trained().Select(t.Context(), []passage.Source{l.document()}, []string{"how deep is Lake Veil"}, len(want))
	if err != nil || passage.Join(got[0]) != want || got[0][0].Offset != len("Birds nest.\n\n") {
		t.Errorf("got %+v, %v", got, err)
	}
}
