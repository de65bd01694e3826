// Command extractbench measures extraction on a corpus of labelled pages. It
// prints the time beside that of html.Parse and the share of code listings that
// survive, and writes each page's Markdown to OUT/SET/ID.md for scoring.
//
//	go run ./extractbench [-folds DIR] [-out OUT] CORPUS
//	go run ./extractbench -manual FOLDER
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"runtime/pprof"
	"slices"

	"porthole/internal/base/untrusted"
	"porthole/internal/reader/extract"
	"porthole/internal/reader/extract/choose"
	"porthole/tools/train/corpus"
)

var (
	folds    = flag.String("folds", "", "read each page with the model in this `folder` that has not seen its site")
	out      = flag.String("out", "", "write the Markdown under this `folder`")
	set      = flag.String("set", "", "read only the set of this `name`")
	mode     = flag.String("mode", "main", "main, full or links")
	timed    = flag.Bool("time", false, "time extraction and html.Parse")
	listings = flag.Bool("code", false, "count the code listings that come out fenced and intact")
	articles = flag.Bool("paragraphs", false, "count the paragraphs of articles that are lost")
	prices   = flag.Bool("prices", false, "count the product pages that give the price which they declare")
	manual   = flag.Bool("manual", false, "count the paragraphs lost from a folder of HTML files, instead of reading a corpus")
	verbose  = flag.Bool("v", false, "print each page's metadata and verdicts, and each listing or paragraph lost")
	profile  = flag.String("profile", "", "write a CPU profile of the timed extraction to this `file`")
)

func main() {
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: extractbench [flags] CORPUS; -h lists the flags")
	}
	measure := run
	if *manual {
		measure = measureManual
	}
	if err := measure(flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

// job is a page with the options to read it by.
type job struct {
	corpus.Page
	source []byte
	opt    extract.Options
}

func run(dir string) error {
	pages, err := corpus.Read(dir)
	if err != nil {
		return err
	}
	models, err := readModels()
	if err != nil {
		return err
	}
	var code codeTally
	var prose articleTally
	var price priceTally
	var clock stopwatch
	for _, p := range slices.DeleteFunc(pages, func(p corpus.Page) bool { return *set != "" && p.Set != *set }) {
		j := job{Page: p, opt: extract.Options{URL: p.Address(), Mode: extract.Mode(*mode), Model: models[p.Fold()]}}
		j.source, err = p.HTML()
		if err != nil {
			return err
		}
		res, err := j.read()
		if err == nil && *articles {
			err = prose.add(j, res)
		}
		if err != nil {
			return fmt.Errorf("%s/%s: %w", p.Set, p.ID, err)
		}
		if *listings {
			code.add(j, res.Markdown)
		}
		if *prices {
			price.add(j, res.Markdown)
		}
		if *timed {
			clock.jobs = append(clock.jobs, j)
		}
	}
	if *listings {
		fmt.Println(code)
	}
	if *prices {
		fmt.Println(price)
	}
	if *articles {
		fmt.Println(prose)
	}
	if *timed {
		return clock.report()
	}
	return nil
}

func readModels() (models [corpus.Folds]*choose.Model, err error) {
	for fold := 0; *folds != "" && fold < len(models); fold++ {
		file, err := os.Open(corpus.ModelFile(*folds, fold))
		if err != nil {
			return models, err
		}
		models[fold], err = choose.ReadModel(file)
		file.Close()
		if err != nil {
			return models, err
		}
	}
	return models, nil
}

// read returns, and saves, the body that fetch would give: none for a wall.
func (j job) read() (*extract.Result, error) {
	res, err := extract.HTML(context.Background(), j.source, j.opt)
	if err != nil {
		return nil, err
	}
	if *verbose {
		fmt.Printf("%s/%s\t%s\t%d\twall=%s\tscripted=%t\trefresh=%s\tnotes=%d\t%s\t%s\t%s\t%s\t%s\n", j.Set, j.ID, res.Extractor, len(res.Markdown),
			res.Wall, res.Scripted, res.Refresh, len(res.Notes), res.Title, res.Author, res.Date, res.SiteName, res.Language)
	}
	res.Markdown = untrusted.Clean(res.Markdown)
	if res.Wall != "" {
		res.Markdown = ""
	}
	if *out == "" {
		return res, nil
	}
	return res, j.Save(*out, res.Markdown)
}

func startProfile() (stop func(), err error) {
	if *profile == "" {
		return func() {}, nil
	}
	file, err := os.Create(*profile)
	if err != nil {
		return nil, err
	}
	return func() { pprof.StopCPUProfile(); file.Close() }, pprof.StartCPUProfile(file)
}
