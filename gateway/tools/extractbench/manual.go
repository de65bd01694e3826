package main

import (
	"context"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"porthole/internal/reader/extract"
	"porthole/internal/web/media"
)

// maxPagesWith is the most pages of a manual that a paragraph is on if it is not part of their frame.
const maxPagesWith = 3

// measureManual counts the paragraphs lost from a folder of HTML files, which needs no labels.
func measureManual(dir string) error {
	type lostParagraph struct {
		page string
		paragraph
	}
	var total loss
	var lost []lostParagraph
	pagesWith := map[string]int{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".html" || !entry.Type().IsRegular() {
			return err
		}
		paragraphs, kept, err := readManualPage(path)
		for _, p := range paragraphs {
			pagesWith[p.letters]++
			if kept(p) {
				total.all++
			} else {
				lost = append(lost, lostParagraph{path, p})
			}
		}
		return err
	})
	for _, p := range lost {
		if pagesWith[p.letters] <= maxPagesWith {
			total.add(p.page, p.paragraph, "")
		}
	}
	fmt.Println("paragraphs lost:", total)
	return err
}

func readManualPage(path string) (paragraphs []paragraph, kept func(paragraph) bool, err error) {
	body, err := os.ReadFile(path)
	if err != nil {
		return nil, nil, err
	}
	j := job{opt: extract.Options{URL: &url.URL{Scheme: "https", Host: "manual.example", Path: "/" + filepath.Base(path)}}}
	j.source, err = media.Detect(body, "text/html", "").Text(body)
	if err != nil {
		return nil, nil, err
	}
	res, err := extract.HTML(context.Background(), j.source, j.opt)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	letters := keptLetters(res)
	paragraphs, err = paragraphsOf(j)
	return paragraphs, func(p paragraph) bool { return strings.Contains(letters, p.letters) }, err
}
