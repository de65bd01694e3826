package main

import (
	"compress/gzip"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"porthole/internal/base/untrusted"
	"porthole/internal/reader/extract"
	"porthole/internal/web/media"
)

type document struct {
	ID, Title, Markdown string

	html []byte // set for a web page

	reducing sync.Once
	reduced  string
	places   []int
}

func load() ([]question, error) {
	documents, err := readLines[*document](filepath.Join(*passagesDir, "docs.jsonl.gz"))
	if err != nil {
		return nil, err
	}
	questions, err := readLines[question](filepath.Join(*passagesDir, "questions.jsonl"))
	if err != nil {
		return nil, err
	}
	for i, q := range questions {
		at := slices.IndexFunc(documents, func(d *document) bool { return d.ID == q.Doc })
		if at < 0 {
			return nil, fmt.Errorf("no document %q", q.Doc)
		}
		questions[i].document = documents[at]
	}
	own, ownErr := loadOwn()
	onManuals, err := loadManuals()
	return slices.Concat(questions, own, onManuals), errors.Join(ownErr, err)
}

// ownQuestions are model-labelled, on documentation and forum pages of WCXB.
// Those marked own-check are never trained on, nor are their pages.
//
//go:embed questions.jsonl
var ownQuestions string

func loadOwn() ([]question, error) {
	questions, err := decodeLines[question](ownQuestions)
	if err != nil {
		return nil, err
	}
	pages := map[string]*document{}
	for i, q := range questions {
		if pages[q.Doc] == nil {
			pages[q.Doc], err = loadPage(filepath.Join(*corpusDir, "pages", q.Doc+".html.gz"))
			if err != nil {
				return nil, err
			}
		}
		questions[i].document = pages[q.Doc]
		if !q.answeredBy(pages[q.Doc].Markdown) {
			fmt.Printf("page %s, as extracted, lacks %q\n", q.Doc, q.Answers)
		}
	}
	return questions, nil
}

func loadPage(path string) (*document, error) {
	page, err := readFile(path)
	if err != nil {
		return nil, err
	}
	text, err := media.Detect(page, "text/html", "").Text(page)
	if err != nil {
		return nil, err
	}
	result, err := extract.HTML(context.Background(), text, extract.Options{URL: &url.URL{Scheme: "https", Host: "pages.example", Path: "/"}})
	if err != nil {
		return nil, err
	}
	return &document{Title: result.Title, Markdown: untrusted.Clean(result.Markdown), html: page}, nil
}

// readFile also unpacks a file whose name ends in .gz.
func readFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var r io.Reader = file
	if filepath.Ext(path) == ".gz" {
		r, err = gzip.NewReader(file)
		if err != nil {
			return nil, err
		}
	}
	return io.ReadAll(r)
}

func readLines[T any](path string) ([]T, error) {
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	return decodeLines[T](string(data))
}

func decodeLines[T any](lines string) ([]T, error) {
	var values []T
	for decoder := json.NewDecoder(strings.NewReader(lines)); ; {
		var v T
		if err := decoder.Decode(&v); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
}
