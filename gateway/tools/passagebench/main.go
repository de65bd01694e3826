// Command passagebench measures the choice of passages and trains its model.
package main

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"porthole/internal/text/embedding"
)

var (
	passagesDir = flag.String("passages", "", "folder with docs.jsonl.gz and questions.jsonl")
	corpusDir   = flag.String("corpus", "", "folder of the WCXB pages, with truth.jsonl and pages/")
	only        = flag.String("only", "", "take only the questions of these rows of the tables, parted by commas")
	verbose     = flag.Bool("v", false, "list the questions that are missed")
)

var commands = map[string]func(questions []question) error{
	"fetch":    fetch,
	"peer":     peer,
	"rerank":   rerank,
	"research": research,
	"speed":    speed,
	"train":    train,
}

func main() {
	embedding.ServeIfWorker()
	flag.Parse()
	run := commands[flag.Arg(0)]
	if run == nil || *passagesDir == "" || *corpusDir == "" {
		fmt.Fprintln(os.Stderr, "usage: passagebench -passages DIR -corpus DIR", slices.Sorted(maps.Keys(commands)))
		flag.PrintDefaults()
		os.Exit(2)
	}
	questions, err := load()
	if err == nil {
		err = run(slices.DeleteFunc(questions, func(q question) bool {
			return *only != "" && !slices.ContainsFunc(strings.Split(*only, ","), func(row string) bool { return slices.Contains(q.groups(), row) })
		}))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "passagebench:", err)
		os.Exit(1)
	}
}
