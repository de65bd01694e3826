package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"porthole/internal/reader/extract"
	"porthole/internal/text/markdown"
)

// paragraph is running text that mode=full shows. It is found with x/net/html, to share no code with what is measured.
type paragraph struct {
	text string
	// letters are the text as it is sought in Markdown.
	letters string
	// place is the names and first classes of the elements around it.
	place string
}

// minParagraph is in bytes of letters outside links: about twelve words.
const minParagraph = 60

func paragraphsOf(j job) ([]paragraph, error) {
	root, err := html.Parse(bytes.NewReader(j.source))
	if err != nil {
		return nil, err
	}
	j.opt.Mode = extract.Full
	full, err := extract.HTML(context.Background(), j.source, j.opt)
	if err != nil {
		return nil, err
	}
	shown := lettersOf(markdown.Plain(full.Markdown))
	var found []paragraph
	for n := range root.Descendants() {
		if n.DataAtom != atom.P && firstClass(n) != "para" { // DocBook's
			continue
		}
		var text, unlinked strings.Builder
		for c := range n.Descendants() {
			if c.Type == html.TextNode {
				text.WriteString(c.Data)
			}
			if c.Type == html.TextNode && !isLinked(c) {
				unlinked.WriteString(c.Data)
			}
		}
		p := paragraph{text: strings.Join(strings.Fields(text.String()), " "), letters: lettersOf(text.String())}
		for outer := range n.Ancestors() {
			p.place += " " + outer.Data + "." + lettersOf(strings.TrimRight(firstClass(outer), "0123456789"))
		}
		p.place += " " + firstClass(n)
		if len(lettersOf(unlinked.String())) >= minParagraph && strings.Contains(shown, p.letters) {
			found = append(found, p)
		}
	}
	return found, nil
}

func isLinked(n *html.Node) bool {
	for outer := range n.Ancestors() {
		if outer.DataAtom == atom.A {
			return true
		}
	}
	return false
}

func firstClass(n *html.Node) string {
	for _, a := range n.Attr {
		if a.Key == "class" {
			first, _, _ := strings.Cut(a.Val, " ")
			return first
		}
	}
	return ""
}

func lettersOf(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// loss counts paragraphs, and those that the main content lacks.
type loss struct{ all, lost int }

func (l *loss) add(page string, p paragraph, kept string) {
	l.all++
	if strings.Contains(kept, p.letters) {
		return
	}
	l.lost++
	if *verbose {
		fmt.Printf("lost %s %.100q\n", page, p.text)
	}
}

func (l loss) String() string {
	return fmt.Sprintf("%d of %d (%.2f%%)", l.lost, l.all, 100*float64(l.lost)/float64(l.all))
}

// articleTally counts the paragraphs of articles and documentation. The labels of a long page often stop
// early, so a paragraph also counts if it stands in the same kind of place as several labelled ones.
type articleTally struct{ labelled, alike loss }

const minAlike = 3

func (t *articleTally) add(j job, res *extract.Result) error {
	if j.Text == "" || j.Type != "article" && j.Type != "documentation" {
		return nil
	}
	paragraphs, err := paragraphsOf(j)
	truth, kept := lettersOf(j.Text), keptLetters(res)
	labelledAt := map[string]int{}
	for _, p := range paragraphs {
		if strings.Contains(truth, p.letters) {
			labelledAt[p.place]++
		}
	}
	for _, p := range paragraphs {
		switch {
		case strings.Contains(truth, p.letters):
			t.labelled.add("labelled "+j.Set+"/"+j.ID, p, kept)
		case labelledAt[p.place] >= minAlike:
			t.alike.add("alike "+j.Set+"/"+j.ID, p, kept)
		}
	}
	return err
}

func keptLetters(res *extract.Result) string {
	return lettersOf(res.Title + markdown.Plain(res.Markdown))
}

func (t articleTally) String() string {
	return fmt.Sprintf("paragraphs lost: %s; of the labelled ones alone, %s", loss{t.labelled.all + t.alike.all, t.labelled.lost + t.alike.lost}, t.labelled)
}
