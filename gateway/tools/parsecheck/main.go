// Command parsecheck compares the trees of Porthole's HTML parser with those of
// x/net/html, on every .html and .html.gz file under some folders. It prints
// each difference, and fails if there is one.
//
//	go run ./parsecheck FOLDER...
package main

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"strings"

	"porthole/internal/reader/extract/dom/reference"
	"porthole/internal/web/media"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: parsecheck FOLDER...")
	}
	var count tally
	for _, folder := range os.Args[1:] {
		if err := filepath.WalkDir(folder, count.add); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Printf("%d pages are equal, %d differ, %d have no reference\n", count.equal, count.different, count.unjudged)
	if count.different > 0 || count.equal == 0 {
		os.Exit(1)
	}
}

type tally struct{ equal, different, unjudged int }

func (t *tally) add(path string, entry fs.DirEntry, err error) error {
	if err != nil || entry.IsDir() || !strings.HasSuffix(strings.TrimSuffix(path, ".gz"), ".html") {
		return err
	}
	page, err := readPage(path)
	if err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	switch err = reference.Compare(string(page)); {
	case err == nil:
		t.equal++
		return nil
	case errors.Is(err, reference.ErrNoReference):
		t.unjudged++
	default:
		t.different++
	}
	fmt.Printf("%s: %v\n", path, err)
	return nil
}

// readPage returns a page in UTF-8, decoded as a download without a charset is.
func readPage(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		content, err = gzip.NewReader(file)
		if err != nil {
			return nil, err
		}
	}
	body, err := io.ReadAll(content)
	if err != nil {
		return nil, err
	}
	return media.Detect(body, "text/html", "").Text(body)
}
