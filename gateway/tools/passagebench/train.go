package main

import (
	"context"
	"flag"
	"fmt"
	"hash/crc32"
	"log"
	"slices"

	"porthole/internal/text/passage"
)

var weightsFile = flag.String("o", "", "where train writes the weights: ../internal/text/passage/weights.go")

const folds = 3

// foldOf keeps a manual, or any other document, in one fold.
func foldOf(q question) int {
	if q.isOnManual() {
		return manuals[q.Source].fold
	}
	return int(crc32.ChecksumIEEE([]byte(q.Doc)) % folds)
}

// train reports how weights do on manuals and documents that they were not fitted to, then fits them to all.
func train(questions []question) error {
	model, err := newModel()
	if err != nil {
		return err
	}
	defer model.Close()
	var heldOut [folds]*passage.Weights
	for fold := range folds {
		heldOut[fold] = fit(model, slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return foldOf(q) == fold }))
	}
	for name, embedder := range map[string]passage.Embedder{"words": nil, "the model": model, "its vectors alone, as from a server": server{model}} {
		fmt.Println("== Held out, by", name)
		measure(questions, inProcess(func(q question) passage.Ranker {
			return passage.Ranker{Embedder: embedder, Weights: heldOut[foldOf(q)]}
		}))
	}
	if *weightsFile == "" {
		return nil
	}
	return writeWeights(fit(model, questions))
}

// fit starts with the words, since those choose what the model reads.
func fit(model passage.Embedder, questions []question) *passage.Weights {
	questions = slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return q.Source == "own-check" })
	english := slices.DeleteFunc(slices.Clone(questions), func(q question) bool { return q.Lang != "" && q.Lang != "en" })
	w := &passage.Weights{}
	// Until they are fitted, the signs must not cost a source its units.
	w.WordSigns[0], w.TokenSigns[0] = 1, 1

	byWords := passage.Ranker{Weights: w}
	lessons := prepare(byWords, questions)
	w.Words, w.WordSigns = fitUnits(lessons), fitSigns(lessons, prepare(byWords, onWrongPages(questions, anyPage)))

	byTokens := passage.Ranker{Embedder: model, Weights: w}
	lessons = prepare(byTokens, english)
	w.Tokens, w.TokenSigns = fitUnits(lessons), fitSigns(lessons, prepare(byTokens, onWrongPages(english, anyPage)))

	w.Stretches = fitUnits(prepare(passage.Ranker{Embedder: server{model}, Weights: w}, english))
	return w
}

// lesson is a question with the units to choose from, and which of them answer it.
type lesson struct {
	question
	examples []passage.Example
	right    []bool
	signs    passage.Signs
}

func prepare(r passage.Ranker, questions []question) []lesson {
	return each(questions, func(q question) lesson {
		l := lesson{question: q}
		var err error
		l.examples, l.signs, err = r.Examples(context.Background(), q.source(), passage.Question{Queries: []string{q.Question}, MaxChars: usualChars})
		if err != nil {
			log.Fatal(err)
		}
		if len(q.Answers) == 0 {
			l.examples = nil
		}
		middles := q.answerMiddles()
		for _, e := range l.examples {
			l.right = append(l.right, slices.ContainsFunc(middles, func(at int) bool { return e.Start <= at && at < e.End }))
		}
		return l
	})
}
