// Command train makes the model that chooses a page's main content. The same
// corpus and seed give the same model.
//
//	go run ./train -out ../internal/reader/extract/choose/model.gob CORPUS
//	go run ./train -folds DIR CORPUS
package main

import (
	"bytes"
	"encoding/gob"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"porthole/internal/reader/extract/choose"
	"porthole/tools/train/corpus"
)

func main() {
	out := flag.String("out", "", "write a model trained on every page to this `file`")
	folds := flag.String("folds", "", "write to this `folder` a model for each fold of sites, trained without it")
	seed := flag.Uint64("seed", 1, "seed of the random choices")
	flag.Parse()
	if flag.NArg() != 1 || *out == "" && *folds == "" {
		log.Fatal("usage: train [-out FILE] [-folds DIR] [-seed N] CORPUS")
	}
	if err := run(flag.Arg(0), *out, *folds, *seed); err != nil {
		log.Fatal(err)
	}
}

func run(dir, out, folds string, seed uint64) error {
	examples, err := readExamples(dir)
	if err != nil {
		return err
	}
	for fold := 0; folds != "" && fold < corpus.Folds; fold++ {
		if err := os.MkdirAll(folds, 0o755); err != nil {
			return err
		}
		_, others := partition(examples, func(e *example) bool { return e.fold == fold })
		model := train(others, firstStage, secondStage, seed)
		if err := save(corpus.ModelFile(folds, fold), model); err != nil {
			return err
		}
	}
	if out == "" {
		return nil
	}
	return save(out, train(examples, firstStage, secondStage, seed))
}

// Each stage learns from what the one before says of sites that it has not
// seen, since that is how it will be used. These are the numbers of parts.
const (
	lexiconParts = 4
	firstParts   = 2
)

func train(examples []*example, first, second stage, seed uint64) *choose.Model {
	random := rand.New(rand.NewPCG(seed, 0))
	model := &choose.Model{Columns: choose.Columns, Lexicon: vocabulary(examples)}
	for part := range lexiconParts {
		held, others := partition(examples, inPart(part, lexiconParts))
		fitLexicon(&model.Lexicon, others, random)
		for _, e := range held {
			e.Describe(&model.Lexicon)
		}
	}
	fitLexicon(&model.Lexicon, examples, random)
	for part := range firstParts {
		held, others := partition(examples, inPart(part, firstParts))
		trees := boost(others, choose.FirstColumns, first, random)
		for _, e := range held {
			e.Relate(e.Chances(trees))
		}
		for _, tree := range trees { // in use, the parts' forests are averaged
			for i := range tree.Leaf {
				tree.Leaf[i] /= firstParts
			}
			model.First = append(model.First, tree)
		}
	}
	model.Second = boost(examples, choose.Columns, second, random)
	return model
}

func inPart(part, parts int) func(*example) bool {
	return func(e *example) bool { return int(e.site/corpus.Folds)%parts == part }
}

func partition(examples []*example, in func(*example) bool) (inside, outside []*example) {
	return slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return !in(e) }), slices.DeleteFunc(slices.Clone(examples), in)
}

func save(path string, model *choose.Model) error {
	var file bytes.Buffer
	if err := gob.NewEncoder(&file).Encode(model); err != nil {
		return err
	}
	log.Printf("%s: %d tokens, %d trees, %d bytes", path, len(model.Lexicon.Hashes), len(model.First)+len(model.Second), file.Len())
	return os.WriteFile(path, file.Bytes(), 0o644)
}
