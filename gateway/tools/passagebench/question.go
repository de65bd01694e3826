package main

import (
	"slices"
	"strings"
	"unicode/utf8"

	"porthole/internal/base/spell"
	"porthole/internal/text/passage"
	"porthole/internal/text/window"
)

type question struct {
	Doc, Source, Lang, Question string
	Answers                     []string

	document *document
	// answeringPages are all the pages of a manual that are known to answer it.
	answeringPages []string
}

func (q question) isOwn() bool { return q.Source == "own-check" || q.Source == "own-train" }

func (q question) isOnManual() bool { return len(q.answeringPages) > 0 }

// groups are the rows of a table in which the question counts.
func (q question) groups() []string {
	switch {
	case q.isOwn():
		return []string{q.Source}
	case !q.isOnManual():
		return []string{"public", "public: " + q.Source}
	case manuals[q.Source].isTarget:
		return []string{"three manuals", "three manuals: " + q.Source}
	}
	return []string{"other manuals"}
}

func (q question) source() passage.Source {
	return passage.Source{Title: q.document.Title, Markdown: q.document.Markdown, Drop: q.document.drop()}
}

func (d *document) drop() window.Drop {
	if d.html == nil {
		return window.DropAll
	}
	return window.DropAbsolute
}

// answeredBy compares the public answers exactly. The others must hold however the page's Markdown is wrapped and escaped.
func (q question) answeredBy(text string) bool {
	reduce := func(s string) string { return s }
	if q.isOnManual() {
		reduce = spell.Fold
	} else if q.isOwn() {
		reduce = func(s string) string { return strings.Join(strings.Fields(strings.ReplaceAll(s, `\`, "")), " ") }
	}
	text = reduce(text)
	return slices.ContainsFunc(q.Answers, func(answer string) bool { return strings.Contains(text, reduce(answer)) })
}

// answerMiddles gives the byte of the document at the middle of each place that has an answer.
func (q question) answerMiddles() (middles []int) {
	letters, places := q.document.letters()
	for _, answer := range q.Answers {
		answer = spell.Fold(answer)
		for at := 0; answer != "" && strings.Contains(letters[at:], answer); at++ {
			at += strings.Index(letters[at:], answer)
			middles = append(middles, places[at+len(answer)/2])
		}
	}
	return middles
}

// letters reduces the text that is shown to its letters and digits, and gives the place of each byte of those.
func (d *document) letters() (string, []int) {
	d.reducing.Do(func() {
		shown := window.Show(d.Markdown, d.drop())
		var letters strings.Builder
		for at, r := range d.Markdown {
			if shown.SpanBytes(at, min(at+utf8.RuneLen(r), len(d.Markdown))) > 0 {
				letters.WriteString(spell.Fold(string(r)))
			}
			for len(d.places) < letters.Len() {
				d.places = append(d.places, at)
			}
		}
		d.reduced = letters.String()
	})
	return d.reduced, d.places
}
