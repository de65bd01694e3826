package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"net/http"
	"slices"

	"github.com/tidwall/gjson"

	"porthole/internal/text/passage"
	"porthole/internal/text/window"
)

// table counts, for each source of questions, those asked and answered.
type table map[string]*row

type row struct{ asked, answered, chars int }

func (t table) add(q question, text string) {
	hit := q.answeredBy(text)
	if !hit && *verbose {
		fmt.Printf("missed %s %s: %s %q\n", q.Source, q.Doc, q.Question, q.Answers)
	}
	names := []string{q.Source}
	if !q.isOwn() {
		names = append(names, "all public")
	}
	for _, name := range names {
		if t[name] == nil {
			t[name] = &row{}
		}
		t[name].asked++
		t[name].chars += window.Length(text)
		if hit {
			t[name].answered++
		}
	}
}

func (t table) print(title string) {
	fmt.Println(title)
	for _, name := range slices.Sorted(maps.Keys(t)) {
		r := t[name]
		fmt.Printf("  %-12s %3d of %3d  %5.1f%%  %6d characters each\n", name, r.answered, r.asked, 100*float64(r.answered)/float64(r.asked), r.chars/r.asked)
	}
}

func (q question) isOwn() bool { return q.Source == "own-check" || q.Source == "own-train" }

func (q question) source() passage.Source {
	return passage.Source{Title: q.document.Title, Markdown: q.document.Markdown}
}

func (q question) ask(m *passage.Model) string {
	return passage.Join(choose(m, q.source(), q.Question))
}

func choose(m *passage.Model, source passage.Source, question string) []passage.Passage {
	chosen, err := m.Select(context.Background(), []passage.Source{source}, []string{question}, *maxChars)
	if err != nil {
		log.Fatal(err)
	}
	return chosen[0]
}

// fetch measures the built gateway, by the content that fetch gives for a query.
func fetch(questions []question) error {
	g, err := serve(questions, http.NotFoundHandler())
	if err != nil {
		return err
	}
	defer g.stop()
	t := table{}
	for _, q := range questions {
		answer, err := g.call("fetch", "application/json", map[string]any{"url": g.sites[q.document].URL, "query": q.Question, "max_chars": *maxChars})
		if err != nil {
			return err
		}
		content := gjson.Get(answer, "pages.0.content").String()
		if window.Length(content) > *maxChars {
			return fmt.Errorf("the answer to %q is over its budget", q.Question)
		}
		t.add(q, content)
	}
	t.print("Through fetch")
	return nil
}
