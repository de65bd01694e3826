// Command tablebench writes the Markdown of PDF files for a scorer of tables, and
// prints the processor time that a page took. peer.py does the same with PyMuPDF4LLM.
//
//	go run ./tablebench -out DIR FILE...
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/pdf"
)

func main() {
	out := flag.String("out", ".", "folder for NAME.md")
	cache := flag.String("cache", filepath.Join(os.TempDir(), "tablebench"), "folder for the compiled engine")
	flag.Parse()
	if err := run(*out, *cache, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(out, cache string, paths []string) error {
	if err := os.MkdirAll(out, 0o700); err != nil {
		return err
	}
	engine, pages := pdf.NewEngine(1), 0
	var start time.Duration
	for i, path := range append(paths[:min(1, len(paths)):min(1, len(paths))], paths...) {
		body, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		doc, err := engine.Convert(body, config.Defaults[limits.Limits](), cache)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if i == 0 { // it loaded the engine
			start = processorTime()
			continue
		}
		pages += doc.Pages
		name := strings.TrimSuffix(filepath.Base(path), ".pdf") + ".md"
		if err := os.WriteFile(filepath.Join(out, name), []byte(doc.Markdown), 0o600); err != nil {
			return err
		}
	}
	fmt.Printf("%d pages, %.2f ms of processor time a page\n", pages, (processorTime()-start).Seconds()*1000/float64(pages))
	return nil
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
