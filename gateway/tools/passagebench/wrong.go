package main

import (
	"hash/crc32"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"porthole/internal/text/passage"
)

// onWrongPages puts each question to another page of its manual or data set, one that answers some other question.
func onWrongPages(questions []question, pick func(q question, others []*document) *document) []question {
	pages := map[string][]*document{}
	for _, q := range questions {
		if set := q.Source + q.Lang; !slices.Contains(pages[set], q.document) {
			pages[set] = append(pages[set], q.document)
		}
	}
	var moved []question
	for _, q := range questions {
		others := slices.DeleteFunc(slices.Clone(pages[q.Source+q.Lang]), func(d *document) bool {
			return d == q.document || slices.Contains(q.answeringPages, d.ID)
		})
		if len(others) > 0 {
			q.document, q.Answers = pick(q, others), nil
			moved = append(moved, q)
		}
	}
	return moved
}

func anyPage(q question, others []*document) *document {
	return others[int(crc32.ChecksumIEEE([]byte(q.Question)))%len(others)]
}

// nearestPage is the one whose title and opening are most like the right page's title.
func nearestPage(q question, others []*document) *document {
	const opening = 500
	texts := make([]string, len(others))
	for i, d := range others {
		texts[i] = d.Title + " " + d.Markdown[:min(len(d.Markdown), opening)]
	}
	scores := passage.Rank(q.document.Title+" "+q.Question, texts)
	return others[slices.Index(scores, slices.Max(scores))]
}

// minPage, in bytes of Markdown, leaves out the stubs and redirects that no one would ask.
const minPage = 2000

// onRandomPages puts each question on a manual to any page of it that is not known to answer.
func onRandomPages(questions []question) (moved []question) {
	paths := map[string][]string{}
	for _, q := range questions {
		if !q.isOnManual() {
			continue
		}
		if paths[q.Source] == nil {
			paths[q.Source] = pagesOf(q.Source)
		}
		pages := paths[q.Source]
		for _, i := range rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(q.Question))), 0)).Perm(len(pages)) {
			if slices.Contains(q.answeringPages, q.Source+"/"+pages[i]) {
				continue
			}
			if page, err := loadPage(filepath.Join(folderOf(q.Source), pages[i])); err == nil && len(page.Markdown) >= minPage {
				q.document, q.Answers = page, nil
				moved = append(moved, q)
				break
			}
		}
	}
	return moved
}

func pagesOf(site string) (pages []string) {
	_ = fs.WalkDir(os.DirFS(folderOf(site)), ".", func(path string, _ fs.DirEntry, _ error) error { // the right pages were read from it
		if filepath.Ext(path) == ".html" {
			pages = append(pages, path)
		}
		return nil
	})
	return pages
}
