// Command baseline writes what go-trafilatura, with its fallbacks, takes from
// each page of a corpus to OUT/SET/ID.md, to be scored beside extractbench's.
//
//	go run ./extractbench/baseline CORPUS OUT
package main

import (
	"bytes"
	"log"
	"os"

	"github.com/markusmobius/go-trafilatura"

	"porthole/tools/train/corpus"
)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: baseline CORPUS OUT")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func run(dir, out string) error {
	pages, err := corpus.Read(dir)
	if err != nil {
		return err
	}
	for _, p := range pages {
		source, err := p.HTML()
		if err != nil {
			return err
		}
		text := "" // a page that it fails on scores as empty
		opt := trafilatura.Options{OriginalURL: p.Address(), EnableFallback: true, ExcludeComments: true, HtmlDateMode: trafilatura.Disabled}
		if res, err := trafilatura.Extract(bytes.NewReader(source), opt); err == nil {
			text = res.ContentText
		}
		if err := p.Save(out, text); err != nil {
			return err
		}
	}
	return nil
}
