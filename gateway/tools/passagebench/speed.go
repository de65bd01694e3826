package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"porthole/internal/reader/extract"
	"porthole/internal/text/passage"
	"porthole/internal/text/window"
)

// largePage, in bytes of Markdown, is the least that speed compares with extraction.
const largePage = 40_000

var byWords = inProcess(func(question) passage.Ranker { return passage.Ranker{} })

// fastest is the best of several runs, which is what a quiet machine would give.
func fastest(work func()) time.Duration {
	best := time.Hour
	for range 9 {
		start := time.Now()
		work()
		best = min(best, time.Since(start))
	}
	return best
}

// speed compares choosing with extracting on every large page of the corpus,
// then times choosing in each language and at ten and a hundred times the size.
func speed(questions []question) error {
	paths, err := filepath.Glob(filepath.Join(*corpusDir, "pages", "*.html.gz"))
	if err != nil {
		return err
	}
	var ratios []float64
	for _, path := range paths {
		d, err := loadPage(path)
		if err != nil {
			return err
		}
		if len(d.Markdown) < largePage {
			continue
		}
		q := question{Question: "what are the limits and how does it work: " + d.Title, document: d}
		extracting := fastest(func() { _, _ = extract.HTML(context.Background(), d.html, extract.Options{}) })
		ratios = append(ratios, float64(fastest(func() { byWords(q, 2000) }))/float64(extracting))
	}
	slices.Sort(ratios)
	if len(ratios) > 0 {
		fmt.Printf("Choosing over extracting, %d pages of %d KB or more: median %.2f, worst %.2f\n", len(ratios), largePage/1000, ratios[len(ratios)/2], ratios[len(ratios)-1])
	}

	texts, asked := map[string]string{}, map[string]question{}
	for i, q := range questions {
		if q.Lang != "" && (i == 0 || q.Doc != questions[i-1].Doc) {
			texts[q.Lang], asked[q.Lang] = texts[q.Lang]+q.document.Markdown+"\n\n", q
		}
	}
	for _, language := range slices.Sorted(maps.Keys(texts)) {
		fmt.Printf("  %-8s", language)
		for _, size := range []int{100e3, 1e6, 10e6} {
			md := texts[language]
			for len(md) < size {
				md += md
			}
			md = window.Cut(md, 0, window.Length(md[:size])).Text
			fmt.Printf("  %5d KB %7.1f ms", size/1000, fastest(func() { byWords(question{Question: asked[language].Question, document: &document{Markdown: md}}, 2000) }).Seconds()*1000)
		}
		fmt.Println()
	}
	return nil
}
