package main

import (
	"embed"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

var manualsDir = flag.String("manuals", "/usr/share/doc", "where Debian's packages put the manuals")

// manuals gives each site's Debian package and its folder under -manuals.
var manuals = map[string]struct {
	debianPackage, folder string
	fold                  int
	// isTarget marks the three for which the goals are set. Each is in a fold of its own.
	isTarget bool
}{
	"python":     {"python3-doc", "python3/html", 0, true},
	"git":        {"git-doc", "git-doc", 1, true},
	"sqlite":     {"sqlite3-doc", "sqlite3", 2, true},
	"postgresql": {"postgresql-doc-15", "postgresql-doc-15/html", 0, false},
	"django":     {"python-django-doc", "python-django-doc/html", 1, false},
	"handbook":   {"debian-handbook", "debian-handbook/html/en-US", 2, false},
	"apache":     {"apache2-doc", "apache2-doc/manual/en", 2, false},
	"bash":       {"bash-doc", "bash", 0, false},
	"postfix":    {"postfix-doc", "postfix/html", 1, false},
	"reference":  {"debian-reference-en", "../debian-reference", 1, false},
	"pytest":     {"python-pytest-doc", "python-pytest-doc/html", 2, false},
	"node":       {"nodejs-doc", "nodejs-doc/api", 2, false},
}

func folderOf(site string) string { return filepath.Join(*manualsDir, manuals[site].folder) }

// manualQuestions are model-labelled, in the words that people use. A file has one manual's.
//
//go:embed questions/*.jsonl
var manualQuestions embed.FS

type manualQuestion struct {
	Site, Question string
	Answers        []struct {
		Page    string
		Phrases []string
	}
}

// loadManuals puts each question to the best page that answers it.
func loadManuals() ([]question, error) {
	names, err := fs.Glob(manualQuestions, "questions/*.jsonl")
	if err != nil {
		return nil, err
	}
	var lines strings.Builder
	for _, name := range names {
		data, err := manualQuestions.ReadFile(name)
		if err != nil {
			return nil, err
		}
		lines.Write(data)
	}
	written, err := decodeLines[manualQuestion](lines.String())
	if err != nil {
		return nil, err
	}
	var questions []question
	pages := map[string]*document{}
	for _, w := range written {
		q := question{Source: w.Site, Doc: w.Site + "/" + w.Answers[0].Page, Question: w.Question, Answers: w.Answers[0].Phrases}
		for _, answer := range w.Answers {
			q.answeringPages = append(q.answeringPages, w.Site+"/"+answer.Page)
		}
		if pages[q.Doc] == nil {
			pages[q.Doc], err = loadPage(filepath.Join(folderOf(w.Site), w.Answers[0].Page))
			if os.IsNotExist(err) {
				return nil, fmt.Errorf("%w: install %s", err, manuals[w.Site].debianPackage)
			} else if err != nil {
				return nil, err
			}
			pages[q.Doc].ID = q.Doc
		}
		q.document = pages[q.Doc]
		questions = append(questions, q)
	}
	return questions, nil
}
