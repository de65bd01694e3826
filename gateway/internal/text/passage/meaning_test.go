package passage

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"porthole/internal/base/fault"
	"porthole/internal/testkit"
	"porthole/internal/text/embedding"
)

const reversing = "Migrations can be reversed with migrate by passing the number of the previous one."

const manual = `# Migrations

Migrations are the way to carry the changes that you make to your models into the database schema.

## Workflow

Make the changes to your models, then run makemigrations. Your models are compared with the files that exist, and a new set is written.

## Dependencies

A migration can depend on one in another app, since tables and their keys are too entangled to be made one app at a time.

## Reversing migrations

` + reversing + `

## Squashing

You can reduce many migrations to a few which stand for the same changes. The old files may be deleted once every installation has them.

## Backends

PostgreSQL is the most capable of the databases. MySQL lacks transactions around changes to the schema.
`

// failing is a model that is there and gives nothing. It records what it was asked.
type failing struct {
	hangs bool
	texts []string
}

func (f *failing) Embed(ctx context.Context, texts []string) ([]embedding.Embedding, error) {
	f.texts = texts
	if f.hangs {
		<-ctx.Done()
	}
	return nil, fault.New(fault.Busy, "No.")
}

func (*failing) Available() bool         { return true }
func (*failing) BuiltIn() bool           { return true }
func (*failing) Prepare(context.Context) {}

// vectorsOnly gives what an operator's server would.
type vectorsOnly struct{ Embedder }

func (vectorsOnly) BuiltIn() bool { return false }

func (v vectorsOnly) Embed(ctx context.Context, texts []string) ([]embedding.Embedding, error) {
	embeddings, err := v.Embedder.Embed(ctx, texts)
	for i := range embeddings {
		embeddings[i].Tokens = nil
	}
	return embeddings, err
}

func TestFindsByMeaning(t *testing.T) {
	model := testkit.PatientEmbedder(t)
	// One vector for a stretch tells less, so a server has room for two sentences.
	for maxChars, e := range map[int]Embedder{120: model, 260: vectorsOnly{model}} {
		for _, query := range []string{"roll back a migration", "how do I undo the last migration"} {
			found, s, err := Ranker{Embedder: e}.SelectFrom(t.Context(), Source{Markdown: manual}, asking(query, maxChars))
			if err != nil || s.By != ByModel || !strings.Contains(Join(found.Passages), reversing) {
				t.Errorf("%T, %q: got %q by %s, %v", e, query, Join(found.Passages), s.By, err)
			}
		}
	}
}

func TestSaysWhenNothingAnswers(t *testing.T) {
	r := Ranker{Embedder: testkit.PatientEmbedder(t)}
	for query, weak := range map[string]bool{
		"roll back a migration": false, "merge many migrations into one": false,
		"send an email with an attachment from my app": true, "how do I make sourdough bread": true, "Migration.undo_all": true,
	} {
		if found := checkedBy(t, r, manual, query, 20_000); found.Weak() != weak {
			t.Errorf("%q has confidence %.2f", query, found.Confidence)
		}
	}
	if got := checkedBy(t, r, manual, "sourdough bread", 20_000).Passages; got != nil {
		t.Errorf("with no word and no likeness, got %+v", got)
	}
}

func TestOtherLanguagesGoByWords(t *testing.T) {
	for query, md := range map[string]string{
		"Tiefe Baikalsee":  "Der Baikalsee ist mit 1642 Metern der tiefste See der Erde, und er liegt in Sibirien.",
		"глубина Байкала":  "Байкал является самым глубоким озером на планете.",
		"depth of Baikal":  "貝加爾湖是世界上最深的湖泊 (Baikal)。",
		"湖的深度":             manual,
		"kina cha ziwa":    strings.Repeat("Ziwa Baikal ni ziwa lenye kina kirefu kuliko yote duniani na liko Siberia ", 30),
		"dubina Bajkalsko": "Bajkalsko jezero najdublje je jezero na svijetu, što ga čini najvećim spremištem slatke vode.",
	} {
		model := &failing{}
		if checkedBy(t, Ranker{Embedder: model}, md, query, 2000); model.texts != nil {
			t.Errorf("%q went to the model", query)
		}
	}
}

func TestTheWordsAnswerWhenTheModelDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, model := range []*failing{{}, {hangs: true}} {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			found, s, err := Ranker{Embedder: model}.SelectFrom(ctx, Source{Markdown: manual}, asking("reverse migrations", 500))
			if cancel(); err != nil || s.By != ByWords || model.texts == nil || Join(found.Passages) != Join(checked(t, manual, "reverse migrations", 500)) {
				t.Errorf("got %+v, %v", s, err)
			}
		}
	})
}

func TestTheModelReadsABoundedPart(t *testing.T) {
	var long strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&long, "## Part %d\n\nThe tide is high in the harbour on day %d, and the boats are out.\n\n", i, i)
	}
	read := func(query string, batch int) int {
		model := &failing{}
		_, _, _ = Ranker{Embedder: model}.SelectFrom(t.Context(), Source{Markdown: long.String() + manual}, Question{Queries: []string{query}, MaxChars: 2000, Batch: batch})
		return len(strings.Join(model.texts, ""))
	}
	vague, sure, batched := read("high tide", 1), read("squashing old files deleted", 1), read("high tide", 20)
	if vague > 20_000 || sure == 0 || sure > vague/2 || batched > 5000 {
		t.Errorf("it read %d bytes when in doubt, %d when sure, and %d in a batch", vague, sure, batched)
	}
}

func TestRankByMeaning(t *testing.T) {
	texts := []string{"Roll the dough back and forth.", "", filler(40) + manual, "The ferry leaves at noon."}
	scores, by, err := Ranker{Embedder: testkit.PatientEmbedder(t)}.Rank(t.Context(), "roll back a database migration", texts)
	if err != nil || by != ByModel || slices.Max(scores) != scores[2] || scores[1] != 0 || scores[2] > 1 || scores[3] > 0.2 {
		t.Errorf("got %v by %s, %v", scores, by, err)
	}
	if _, by, _ := (Ranker{Embedder: &failing{}}).Rank(t.Context(), "ferry", texts); by != ByWords {
		t.Errorf("a failed model ranked: %s", by)
	}
}

func TestAnyResultByMeaningIsVerbatimAndFits(t *testing.T) {
	r := Ranker{Embedder: testkit.PatientEmbedder(t)}
	piece := rapid.SampledFrom([]string{
		"The tide turns at noon. ", "the harbour ", "é", "ा", "😀", "’", "\n\n", "\n## Tides\n", "\n- ", "\n```\n", "\n\n--tide\n: ", "It is:", "max_tide ",
		"\n| tide | b |\n|---|---|\n| noon | c |\n", "[a](b)", "?",
	})
	text := func(t *rapid.T, most int) string {
		return strings.Join(rapid.SliceOfN(piece, 0, most).Draw(t, "text"), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		found := checkedBy(t, r, text(t, 40), "the tide of the "+text(t, 4), rapid.IntRange(0, 400).Draw(t, "maxChars"))
		if !(found.Confidence >= 0 && found.Confidence <= 1) {
			t.Fatalf("confidence is %v", found.Confidence)
		}
	})
}

func TestAServersModelIsHeardWithoutASharedWord(t *testing.T) {
	found := checkedBy(t, Ranker{Embedder: vectorsOnly{testkit.PatientEmbedder(t)}}, manual, "undo", 300)
	if !found.Weak() || !strings.Contains(Join(found.Passages), reversing) {
		t.Errorf("got %+v", found)
	}
}
