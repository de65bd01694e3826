package main

import (
	"fmt"
	"maps"
	"slices"

	"porthole/internal/passage"
	"porthole/internal/window"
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
	return passage.Join(m.Select([]passage.Source{q.source()}, []string{q.Question}, *maxChars)[0])
}

// score measures the model that is built in.
func score(questions []question) error {
	t := table{}
	for _, q := range questions {
		t.add(q, q.ask(passage.Trained()))
	}
	t.print("Built-in model")
	return nil
}
