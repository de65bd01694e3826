// Package passage chooses the parts of a document that answer a question, with
// no language model. A document is divided into sentences, rows and code
// blocks; a small trained model gives each its chance of holding the answer;
// and the budget is filled with the best chances for their length.
package passage

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"porthole/internal/base/budget"
	"porthole/internal/base/untrusted"
	"porthole/internal/text/window"
)

// Passage is a span of a document, verbatim but for the addresses that its Source drops.
type Passage struct {
	Text string `json:"text"`
	// Offset is where Text starts in the document, in code points.
	Offset int `json:"offset"`
	// Headings are those above it, the outermost first.
	Headings []string `json:"headings,omitempty"`
	// TableHeader is set when Text starts inside a table, below its header.
	TableHeader string `json:"table_header,omitempty"`
	// Score is the estimated chance that the answer is here and not elsewhere.
	Score float64 `json:"-"`
	// Unlinked says that an address was left out of Text.
	Unlinked bool `json:"-"`

	fence    string // set when Text is a part of a code block
	moreRows bool   // the passage before it is of the same table
}

// Source is a document to choose from.
type Source struct {
	// Title tells the document's topic from what a query asks about it. Without
	// one, the document's opening stands in.
	Title    string
	Markdown string
	// Site groups the sources that together may not take the whole budget.
	Site string
	// Drop says which addresses the passages leave out. Those do not count against the budget.
	Drop window.Drop
}

// Select returns the passages that best answer query, in page order, or none
// when nothing matches. Joined, they have at most maxChars code points.
func (s Source) Select(ctx context.Context, query string, maxChars int) ([]Passage, Match, error) {
	passages, match, err := Trained().selectMatching(ctx, []Source{s}, []string{query}, maxChars)
	if err != nil {
		return nil, Match{}, err
	}
	return passages[0], match, nil
}

// Select chooses across sources, the most promising first, and returns each
// one's passages; maxChars is for all together. The first query is the question,
// and counts as much as all the others. What a source repeats of another is left out.
// It waits its turn in the budget, and stops when ctx ends.
func (m *Model) Select(ctx context.Context, sources []Source, queries []string, maxChars int) ([][]Passage, error) {
	passages, _, err := m.selectMatching(ctx, sources, queries, maxChars)
	return passages, err
}

// selectMatching also says how well the first source matches the first query.
func (m *Model) selectMatching(ctx context.Context, sources []Source, queries []string, maxChars int) (_ [][]Passage, match Match, _ error) {
	passages := make([][]Passage, len(sources))
	if len(sources) == 0 || maxChars < 1 {
		return passages, match, nil
	}
	units, weight := plan(sources, budget.WorkRoom(ctx))
	work, err := budget.Work(ctx, weight)
	if err != nil {
		return nil, match, err
	}
	defer work.Release()
	layouts, chances := make([]*layout, len(sources)), make([][]float64, len(sources))
	for n, s := range sources {
		layouts[n] = divide(ctx, s, maxChars, units)
		chances[n] = make([]float64, len(layouts[n].units))
	}
	for i, query := range queries {
		weight := 1 / float64(min(len(queries), 2))
		if i > 0 {
			weight /= float64(len(queries) - 1)
		}
		r := read(ctx, query, layouts)
		if r == nil {
			continue
		}
		m.judge(ctx, r, weight, sources, layouts, chances)
		if i == 0 {
			match = r.matchOf(layouts[0], sources[0].Title, chances[0])
		}
	}
	chosen := choose(ctx, sources, layouts, chances, maxChars)
	if err := ctx.Err(); err != nil { // each step stops short then
		return nil, match, err
	}
	for n := range chosen {
		passages[n] = layouts[n].passages(chosen[n], chances[n])
	}
	return passages, match, nil
}

// passages joins the chosen units that touch. It copies them, so that they do not keep the document in memory.
func (l *layout) passages(chosen []bool, chances []float64) []Passage {
	var passages []Passage
	at, offset, lastBlock := int32(0), 0, int32(-1)
	for i := 0; i < len(chosen); i++ {
		if !chosen[i] {
			continue
		}
		first := l.units[i]
		at, offset = first.start, offset+window.Length(l.md[at:first.start])
		p := Passage{Offset: offset, Headings: l.path(i), Score: chances[i], fence: strings.Clone(l.fence(i))}
		if b := &l.blocks[first.block]; b.Kind == window.KindTable && int(first.start) > b.Start {
			p.TableHeader, p.moreRows = untrusted.Clean(l.header(b)), first.block == lastBlock
		}
		for ; i+1 < len(chosen) && chosen[i+1] && l.continues(i+1); i++ {
			p.Score += chances[i+1]
		}
		text := l.shown.Span(int(first.start), int(l.units[i].end))
		p.Text, p.Unlinked = text, len(text) < int(l.units[i].end-first.start)
		if p.Unlinked {
			p.Text = untrusted.Clean(text)
		}
		passages, lastBlock = append(passages, p), l.units[i].block
	}
	return passages
}

// header is that of a table, as it is shown.
func (l *layout) header(b *block) string { return l.shown.Span(b.Start, b.Start+len(b.frame)) }

func (l *layout) path(i int) []string {
	var path []string
	h := l.units[i].heading
	if l.kind(i) == window.KindHeading {
		h = int32(i)
	}
	for ; h >= 0; h = l.units[h].heading {
		if title := l.blocks[l.units[h].block].Title(l.md); title != "" {
			path = append(path, strings.Clone(title))
		}
	}
	slices.Reverse(path)
	return path
}

// block is the passage as Markdown, with the fence or header that it needs.
func (p Passage) block() string {
	switch {
	case p.fence != "":
		return p.fence + "\n" + p.Text + "\n" + window.OpeningFence(p.fence)
	case p.TableHeader != "" && !p.moreRows:
		return p.TableHeader + "\n" + p.Text
	}
	return p.Text
}

const separator = "\n\n"

// Join makes one Markdown text of the passages.
func Join(passages []Passage) string {
	var out strings.Builder
	for i, p := range passages {
		if p.moreRows {
			out.WriteString("\n")
		} else if i > 0 {
			out.WriteString(separator)
		}
		out.WriteString(p.block())
	}
	return out.String()
}

// Format writes the passages for a model, each under a line with its offset
// and, where it changes, its heading path. All of it is web text.
func Format(passages []Passage) string {
	blocks := make([]string, len(passages))
	for i, p := range passages {
		path := ""
		if len(p.Headings) > 0 && (i == 0 || !slices.Equal(p.Headings, passages[i-1].Headings)) {
			path = " " + strings.Join(p.Headings, " > ")
		}
		blocks[i] = fmt.Sprintf("[offset %d]%s\n%s", p.Offset, path, p.block())
	}
	return strings.Join(blocks, separator)
}
