package main

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"porthole/internal/base/untrusted"
)

// codeTally counts the <pre> elements of the labelled main text. It reads the
// page with x/net/html and the Markdown with goldmark, to share no code with
// what it measures.
type codeTally struct{ listings, intact, named, labelled int }

func (t codeTally) String() string {
	return fmt.Sprintf("%d of %d <pre> blocks of the main text are fenced and intact (%.1f%%); %d of the %d of those that name a language have it",
		t.intact, t.listings, 100*float64(t.intact)/float64(t.listings), t.labelled, t.named)
}

var (
	languageClass = regexp.MustCompile(`(?:^| )(?:language|lang|highlight)-(\w+)`)
	noLanguage    = regexp.MustCompile(`^(?:default|none|plain|plaintext|undefined|auto)$`)
)

// minListing keeps out a <pre> so short that the main text has it by chance.
const minListing = 10

func (t *codeTally) add(j job, markdown string) {
	root, err := html.Parse(bytes.NewReader(j.source))
	if err != nil || j.Text == "" {
		return
	}
	truth, fences := squeeze(j.Text), fencesOf([]byte(markdown))
	for n := range root.Descendants() {
		if n.DataAtom != atom.Pre {
			continue
		}
		code, classes := contentOf(n)
		lineNumbers := strings.Trim(squeeze(code), "0123456789") == ""
		if lineNumbers || len(squeeze(code)) < minListing || !strings.Contains(truth, squeeze(code)) {
			continue
		}
		code = untrusted.Clean(code) // no answer has control characters
		t.listings++
		language, found := fences[lines(code)]
		if !found && !strings.Contains(strings.TrimSpace(code), "\n") { // its lines are made by a style sheet
			language, found = fences[squeeze(code)]
		}
		if !found {
			if *verbose {
				fmt.Printf("lost %s/%s %.80q\n", j.Set, j.ID, code)
			}
			continue
		}
		t.intact++
		if name := languageClass.FindStringSubmatch(classes); name != nil && !noLanguage.MatchString(name[1]) {
			t.named++
			if language != "" {
				t.labelled++
			}
		}
	}
}

// contentOf returns a <pre>'s text, and its classes with those next to it in the tree.
func contentOf(pre *html.Node) (code, classes string) {
	var out strings.Builder
	for n := range pre.Descendants() {
		if n.Type == html.TextNode {
			out.WriteString(n.Data)
		} else if n.DataAtom == atom.Br {
			out.WriteByte('\n')
		}
	}
	for _, n := range []*html.Node{pre.FirstChild, pre, pre.Parent, pre.Parent.Parent} {
		for i := 0; n != nil && i < len(n.Attr); i++ {
			if n.Attr[i].Key == "class" {
				classes += " " + n.Attr[i].Val
			}
		}
	}
	return out.String(), classes
}

// fencesOf maps the code of each fence, with and without its white space, to its language.
func fencesOf(markdown []byte) map[string]string {
	fences := map[string]string{}
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(markdown)), func(n ast.Node, _ bool) (ast.WalkStatus, error) { // never fails
		if fence, ok := n.(*ast.FencedCodeBlock); ok {
			code, language := string(fence.Lines().Value(markdown)), string(fence.Language(markdown))
			fences[lines(code)], fences[squeeze(code)] = max(language, fences[lines(code)]), max(language, fences[squeeze(code)])
		}
		return ast.WalkContinue, nil
	})
	return fences
}

// lines keeps the line breaks and indentation of code, and drops the white space that cannot be seen.
func lines(code string) string {
	var kept []string
	for line := range strings.Lines(strings.ReplaceAll(code, "\u00a0", " ")) {
		kept = append(kept, strings.TrimRight(line, " \t\r\n"))
	}
	return strings.Trim(strings.Join(kept, "\n"), "\n")
}

func squeeze(s string) string { return strings.Join(strings.Fields(s), "") }
