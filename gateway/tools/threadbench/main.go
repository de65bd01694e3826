// Command threadbench counts the scores and comments of a corpus's Stack Exchange
// questions that extraction keeps. It reads what is right with x/net/html and the
// site's own selectors, and so shares no code with what it measures.
//
//	go run ./threadbench CORPUS
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"porthole/internal/reader/extract"
	"porthole/tools/train/corpus"
)

var (
	posts     = cascadia.MustCompile("#question, .answer")
	accepted  = cascadia.MustCompile(".accepted-answer")
	votes     = cascadia.MustCompile(".js-vote-count")
	body      = cascadia.MustCompile(".js-post-body")
	author    = cascadia.MustCompile(".post-signature:last-child .user-details > a")
	comments  = cascadia.MustCompile("li.comment")
	remark    = cascadia.MustCompile(".comment-copy")
	commenter = cascadia.MustCompile(".comment-user")
	upvotes   = cascadia.MustCompile(".comment-score")

	postHeading = regexp.MustCompile(`(?m)^## .* points?( · accepted)?$`)
	// markup is all but the letters and digits that a reader sees.
	markup = regexp.MustCompile(`\]\([^ ]*\)|</?su[bp]>|[^\pL\d]`)
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: threadbench CORPUS")
	}
	if err := run(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

// tally counts, for each kind of fact, those that are kept and all.
type tally map[string][2]int

func (t tally) add(page corpus.Page, kind string, isKept bool) {
	count := t[kind]
	count[1]++
	if isKept {
		count[0]++
	} else {
		fmt.Printf("%s/%s: missing from %s\n", page.Set, page.ID, kind)
	}
	t[kind] = count
}

func run(dir string) error {
	pages, err := corpus.Read(dir)
	if err != nil {
		return err
	}
	counts := tally{}
	for _, page := range pages {
		if err := counts.measure(page); err != nil {
			return fmt.Errorf("%s/%s: %w", page.Set, page.ID, err)
		}
	}
	for _, kind := range []string{"pages", "scores", "authors", "accepted marks", "comments", "comment authors", "comment scores"} {
		fmt.Printf("%s: %d of %d\n", kind, counts[kind][0], counts[kind][1])
	}
	return nil
}

func (t tally) measure(page corpus.Page) error {
	source, err := page.HTML()
	if err != nil || !bytes.Contains(source, []byte("js-vote-count")) {
		return err
	}
	doc, err := html.Parse(bytes.NewReader(source))
	if err != nil {
		return err
	}
	res, err := extract.HTML(context.Background(), source, extract.Options{URL: page.Address()})
	if err != nil {
		return err
	}
	want, headings, sections := posts.MatchAll(doc), postHeading.FindAllString(res.Markdown, -1), postHeading.Split(res.Markdown, -1)[1:]
	t.add(page, "pages", len(want) == len(headings))
	for i, post := range want {
		var heading, section string
		if i < len(headings) {
			heading, section = headings[i], sections[i]
		}
		t.measurePost(page, post, heading, section)
	}
	return nil
}

func (t tally) measurePost(page corpus.Page, post *html.Node, heading, section string) {
	opening := letters(text(body.MatchFirst(post)))
	isItsOwn := strings.Contains(letters(section), opening[:min(len(opening), 20)])
	t.add(page, "scores", isItsOwn && strings.Contains(heading, " · "+text(votes.MatchFirst(post))+" point"))
	t.add(page, "accepted marks", accepted.Match(post) == strings.HasSuffix(heading, "accepted"))
	if name := author.MatchFirst(post); name != nil {
		t.add(page, "authors", strings.HasPrefix(letters(heading), letters(text(name))))
	}
	for _, comment := range comments.MatchAll(post) {
		line := lineWith(section, letters(text(remark.MatchFirst(comment))))
		t.add(page, "comments", line != "")
		t.add(page, "comment authors", strings.HasPrefix(letters(line), letters(text(commenter.MatchFirst(comment)))))
		if score := text(upvotes.MatchFirst(comment)); score != "" {
			t.add(page, "comment scores", strings.Contains(line, " · "+score+" point"))
		}
	}
}

func lineWith(section, wanted string) string {
	for line := range strings.Lines(section) {
		if strings.Contains(letters(line), wanted) {
			return line
		}
	}
	return ""
}

func letters(s string) string { return markup.ReplaceAllString(s, "") }

func text(n *html.Node) string {
	if n == nil {
		return ""
	}
	var out strings.Builder
	for c := range n.Descendants() {
		if c.Type == html.TextNode {
			out.WriteString(c.Data)
		}
	}
	return strings.TrimSpace(out.String())
}
