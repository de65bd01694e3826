package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"porthole/internal/reader/extract"
	"porthole/internal/reader/extract/choose"
	"porthole/internal/reader/extract/dom"
	"porthole/tools/train/corpus"
)

// example is a page with, for each block, the share of it that is main content
// and how much that matters.
type example struct {
	*choose.Page
	label, weight []float32
	kind          choose.Kind
	site          uint32
	fold          int
	// marks and words are the page's tokens that the vocabulary has.
	marks, words []use
}

var kinds = map[string]choose.Kind{
	"forum": choose.Forum, "documentation": choose.Documentation, "product": choose.Product,
	"service": choose.Service, "listing": choose.Listing, "collection": choose.Listing,
}

func readExamples(dir string) ([]*example, error) {
	pages, err := corpus.Read(dir)
	if err != nil {
		return nil, err
	}
	var examples []*example
	for _, p := range pages {
		source, err := p.HTML()
		if err != nil {
			return nil, err
		}
		blocks, err := extract.Blocks(context.Background(), source, p.Address())
		if err != nil {
			return nil, fmt.Errorf("%s/%s: %w", p.Set, p.ID, err)
		}
		e := newExample(blocks)
		e.kind, e.site, e.fold = kinds[p.Type], p.Site(), p.Fold()
		if p.Metric == "snippets" {
			e.labelByPassages(e.texts(), p.With, p.Without)
		} else {
			e.labelByText(e.texts(), p.Text, p.Metric == "shingles")
		}
		if slices.ContainsFunc(e.weight, func(w float32) bool { return w > 0 }) {
			examples = append(examples, e)
		}
	}
	return examples, nil
}

func newExample(p *choose.Page) *example {
	return &example{Page: p, label: make([]float32, len(p.Blocks)), weight: make([]float32, len(p.Blocks))}
}

func (e *example) texts() []string {
	texts := make([]string, len(e.Blocks))
	for i := range texts {
		texts[i] = textOf(e.Leaves(i))
	}
	return texts
}

func textOf(leaves []*dom.Node) string {
	var text strings.Builder
	for _, n := range leaves {
		switch {
		case n.Is&(dom.Text|dom.Formula) == 0:
			text.WriteString(n.Line(1 << 20))
		case n.Prev != nil && !n.Prev.IsText() && n.Prev.Size == 0: // after a line break
			text.WriteString(" " + n.Data)
		default:
			text.WriteString(n.Data)
		}
	}
	return text.String()
}

// blockCost is added to a block's words in its weight: a heading or an author's
// name is worth more to a reader than its few words.
const blockCost = 2

// Weights, in pages: of a page scored on runs of words, of a labelled passage,
// and of a page whose labels are guessed from its passages.
const (
	strictWeight  = 1.5
	passageWeight = 0.06
	guessWeight   = 0.15
)

// labelByText weighs a block by its share of the main text, so that every page
// counts about the same, as in the scores.
func (e *example) labelByText(texts []string, truth string, strict bool) {
	shares, found, wanted := align(texts, truth)
	if found < wanted/3 || wanted == 0 { // the text is not in this HTML
		return
	}
	e.label = shares
	scale := max(float32(found), 100, float32(e.Boxes[0].Length)/8)
	if strict {
		scale /= strictWeight
	}
	for i := range e.Blocks {
		e.weight[i] = min(0.4, float32(e.Blocks[i].Length+blockCost)/scale)
	}
	e.ignoreUnlabelledEnd()
}

// ignoreUnlabelledEnd learns nothing from the rest of a text whose labels stop early, as those of long pages often do:
// from several paragraphs after the last labelled one that stand in the same kind of place as labelled ones.
func (e *example) ignoreUnlabelledEnd() {
	const minParagraph, several = 20, 4 // words, paragraphs
	labelledIn := map[int32]int{}
	var lastLabelled int
	var rest []int
	for i, b := range e.Blocks {
		switch {
		case b.Length < minParagraph:
		case e.label[i] > 0.5:
			labelledIn[b.Group]++
			lastLabelled, rest = i, nil
		case labelledIn[b.Group] >= several:
			rest = append(rest, i)
		}
	}
	if len(rest) >= several && (e.kind == choose.Article || e.kind == choose.Documentation) {
		clear(e.weight[lastLabelled+1 : rest[len(rest)-1]+1])
	}
}

// labelByPassages is sure of the blocks that hold a passage. It guesses, with
// less weight, that those between the wanted passages are main content and that
// those outside their container are not.
func (e *example) labelByPassages(texts, with, without []string) {
	for i := range texts {
		texts[i] = strings.Join(wordsOf(texts[i]), " ")
	}
	holders := func(passage string) (blocks []int) {
		passage = strings.Join(wordsOf(passage), " ")
		for i, text := range texts {
			if passage != "" && strings.Contains(text, passage) {
				blocks = append(blocks, i)
			}
		}
		return blocks
	}
	var wanted []int
	for _, passage := range with {
		if blocks := holders(passage); len(blocks) == 1 {
			wanted = append(wanted, blocks[0])
		}
	}
	if len(wanted) > 1 {
		e.guess(slices.Min(wanted), slices.Max(wanted))
	}
	for _, passage := range without {
		blocks := holders(passage)
		for _, i := range blocks {
			e.label[i], e.weight[i] = 0, max(e.weight[i], passageWeight/float32(len(blocks)))
		}
	}
	for _, i := range wanted {
		e.label[i], e.weight[i] = 1, max(e.weight[i], passageWeight)
	}
}

func (e *example) guess(first, last int) {
	box := &e.Boxes[e.Blocks[first].Box]
	for box.Parent >= 0 && (int(box.End) <= last || box.End-box.First < 2) {
		box = &e.Boxes[box.Parent]
	}
	scale := max(float32(box.Length), 200, float32(e.Boxes[0].Length)/4) / guessWeight
	for i := range e.Blocks {
		weight := float32(e.Blocks[i].Length+blockCost) / scale
		switch {
		case i < int(box.First)-3 || i >= int(box.End):
			e.weight[i] = weight
		case i >= first && i <= last && e.Blocks[i].Length >= 20:
			e.label[i], e.weight[i] = 1, weight
		}
	}
}
