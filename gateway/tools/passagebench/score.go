package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"porthole/internal/text/passage"
	"porthole/internal/text/window"
)

// usualChars is fetch's default max_chars.
const usualChars = 20_000

// answer is what fetch gives for a query.
type answer struct {
	content  string
	passages []string
	weak     bool
}

type asker func(q question, maxChars int) answer

func inProcess(rankerFor func(question) passage.Ranker) asker {
	return func(q question, maxChars int) answer {
		found, _, err := rankerFor(q).SelectFrom(context.Background(), q.source(), passage.Question{Queries: []string{q.Question}, MaxChars: maxChars})
		if err != nil {
			log.Fatal(err)
		}
		a := answer{content: passage.Join(found.Passages), weak: found.Weak()}
		for _, p := range found.Passages {
			a.passages = append(a.passages, p.Text)
		}
		return a
	}
}

// fetch measures the built gateway.
func fetch(questions []question) error {
	g, err := serve(http.NotFoundHandler())
	if err != nil {
		return err
	}
	defer g.stop()
	measure(questions, func(q question, maxChars int) answer {
		page := g.fetch(q, maxChars)
		a := answer{content: page.Get("content").String(), weak: page.Get("weak_match").Bool()}
		for _, text := range page.Get("passages.#.text").Array() {
			a.passages = append(a.passages, text.String())
		}
		return a
	})
	return nil
}

func (g *gateway) fetch(q question, maxChars int) gjson.Result {
	reply, err := g.call("fetch", "application/json", map[string]any{"url": g.siteOf(q.document), "query": q.Question, "max_chars": maxChars})
	if err != nil {
		log.Fatal(err)
	}
	return gjson.Get(reply, "pages.0")
}

// each maps the questions on all cores.
func each[T any](questions []question, work func(question) T) []T {
	results := make([]T, len(questions))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, q := range questions {
		group.Go(func() error {
			results[i] = work(q)
			return nil
		})
	}
	_ = group.Wait() // none fails
	return results
}

// table has, for each group of questions and each column, a figure for every question that counts there.
type table map[string]map[string][]float64

func (t table) add(q question, column string, figure float64) {
	for _, group := range q.groups() {
		if t[group] == nil {
			t[group] = map[string][]float64{}
		}
		t[group][column] = append(t[group][column], figure)
	}
}

func percent(is bool) float64 {
	if is {
		return 100
	}
	return 0
}

// print gives each column's mean, or its median if its name says so.
func (t table) print(columns ...string) {
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintf(out, "\tcount\t%s\t\n", strings.Join(columns, "\t"))
	for _, group := range slices.Sorted(maps.Keys(t)) {
		fmt.Fprintf(out, "%s\t%d\t", group, len(t[group][columns[0]]))
		for _, column := range columns {
			figure := mean(t[group][column])
			if len(t[group][column]) == 0 {
				fmt.Fprint(out, "\t")
				continue
			}
			if strings.HasPrefix(column, "median") {
				figure = median(t[group][column])
			}
			fmt.Fprintf(out, "%.1f\t", figure)
		}
		fmt.Fprintln(out)
	}
	_ = out.Flush() // standard output
}

func mean(figures []float64) (mean float64) {
	for _, f := range figures {
		mean += f / float64(len(figures))
	}
	return mean
}

func median(figures []float64) float64 { return slices.Sorted(slices.Values(figures))[len(figures)/2] }

// measure prints how many questions are answered and at what length, and how often right and wrong pages are called weak.
func measure(questions []question, ask asker) {
	t := table{}
	budgets := []int{1000, 2000, usualChars}
	answers := each(questions, func(q question) (answers []answer) {
		for _, maxChars := range budgets {
			answers = append(answers, ask(q, maxChars))
		}
		return answers
	})
	for i, q := range questions {
		for b, a := range answers[i] {
			if window.Length(a.content) > budgets[b] {
				log.Fatalf("the answer to %q is over its budget", q.Question)
			}
			t.add(q, fmt.Sprint("in ", budgets[b]), percent(q.answeredBy(a.content)))
		}
		usual := answers[i][len(budgets)-1]
		t.add(q, "median length", float64(window.Length(usual.content)))
		if q.answeredBy(usual.content) {
			t.add(q, "weak: answered", percent(usual.weak))
		} else if *verbose {
			fmt.Printf("missed %s: %s %q\n", q.Doc, q.Question, q.Answers)
		}
		for _, text := range usual.passages {
			t.add(q, "ends at a colon", percent(strings.HasSuffix(text, ":")))
		}
	}
	for column, wrong := range map[string][]question{
		"random page": onRandomPages(questions), "other's page": onWrongPages(questions, anyPage), "nearest page": onWrongPages(questions, nearestPage),
	} {
		for i, a := range each(wrong, func(q question) answer { return ask(q, usualChars) }) {
			t.add(wrong[i], column, percent(a.weak))
		}
	}
	t.print("in 1000", "in 2000", "in 20000", "median length", "weak: answered", "random page", "other's page", "nearest page", "ends at a colon")
}
