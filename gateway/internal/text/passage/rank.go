package passage

import "strings"

// languageSample is how many texts vote on the language.
const languageSample = 20

// The parts of a short text's score, which add up to 1.
const (
	anyFormWeight = 0.4 // it has the query's terms in some form
	stemWeight    = 0.3 // by their stem
	exactWeight   = 0.1 // as they were typed
	phraseWeight  = 0.1 // in the query's order
	densityWeight = 0.1 // and little else
)

// Rank scores short texts, such as titles, snippets and addresses, from 0 to 1.
// Zero means that a text shares no word with the query, function words aside.
func Rank(query string, texts []string) []float64 {
	q := newQuery(query, strings.Join(texts[:min(len(texts), languageSample)], " "))
	found := make([]evidence, len(texts))
	var t tally
	for i, text := range texts {
		found[i] = q.gather(text)
		t.count(found[i].has)
	}
	share := t.weigh(q.subject&t.found, q.minor).of
	scores := make([]float64, len(texts))
	for i, e := range found {
		if q.answered(e.has) {
			density := float32(e.matched) / float32(max(e.words, 1))
			scores[i] = float64(anyFormWeight*share(e.has) + stemWeight*share(e.same) + exactWeight*share(e.exact) +
				phraseWeight*share(e.phrase) + densityWeight*density)
		}
	}
	return scores
}
