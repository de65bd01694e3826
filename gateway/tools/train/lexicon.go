package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"porthole/internal/reader/extract/choose"
)

// minSites is how many sites must use a token, so that none can fit a single site.
const minSites = 5

// use is a token of the vocabulary in a block or box.
type use struct{ entry, owner int32 }

// vocabulary returns a lexicon without weights, and notes its tokens in the examples.
func vocabulary(examples []*example) choose.Lexicon {
	type support struct {
		sites    int
		lastSite uint32
	}
	supports := map[uint32]support{}
	var lexicon choose.Lexicon
	for _, e := range slices.SortedStableFunc(slices.Values(examples), func(a, b *example) int { return int(a.site) - int(b.site) }) {
		for _, t := range slices.Concat(e.Marks, e.Words) {
			if s := supports[t.Hash]; s.lastSite != e.site {
				supports[t.Hash] = (support{s.sites + 1, e.site})
				if s.sites+1 == minSites {
					lexicon.Hashes = append(lexicon.Hashes, t.Hash)
				}
			}
		}
	}
	lexicon.Index()
	known := func(tokens []choose.Token) (uses []use) {
		for _, t := range tokens {
			if entry := lexicon.Entry(t.Hash); entry >= 0 {
				uses = append(uses, use{entry, t.Owner})
			}
		}
		return uses
	}
	for _, e := range examples {
		e.marks, e.words = known(e.Marks), known(e.Words)
	}
	return lexicon
}

// head is one logistic regression, fitted by AdaGrad a page at a time.
type head struct {
	weights, squares, slopes []float32
	rate, inertia            float32
}

func newHead(size int, rate, inertia float32) *head {
	return &head{make([]float32, size), make([]float32, size), make([]float32, size), rate, inertia}
}

// says returns each owner's damped sum of weights, and the damping.
func (h *head) says(uses []use, owners int) (sums, damps []float32) {
	sums, damps = make([]float32, owners), make([]float32, owners)
	for _, u := range uses {
		sums[u.owner] += h.weights[u.entry]
		damps[u.owner]++
	}
	for i := range sums {
		damps[i] = choose.Damp(damps[i])
		sums[i] *= damps[i]
	}
	return sums, damps
}

// learn takes a step, given the loss's slope at each owner's say.
func (h *head) learn(uses []use, slopes, damps []float32) {
	for _, u := range uses {
		h.slopes[u.entry] += slopes[u.owner] * damps[u.owner]
	}
	for _, u := range uses {
		if slope := h.slopes[u.entry]; slope != 0 {
			h.squares[u.entry] += slope * slope
			h.weights[u.entry] -= h.rate * slope / float32(math.Sqrt(float64(h.squares[u.entry]+h.inertia)))
			h.slopes[u.entry] = 0
		}
	}
}

const epochs = 3

func fitLexicon(lexicon *choose.Lexicon, examples []*example, random *rand.Rand) {
	size := len(lexicon.Hashes)
	text, near, far := newHead(size, 0.5, 1e-4), newHead(size, 0.4, 1e-3), newHead(size, 0.2, 1e-2)
	heading := newHead(size, 0.25, 1e-2)
	var kinds [choose.Kinds]*head
	for k := range kinds {
		kinds[k] = newHead(size, 0.25, 1e-3)
	}
	for range epochs {
		for _, i := range random.Perm(len(examples)) {
			examples[i].teachBlocks(text, near, far)
			examples[i].teachHeadings(heading)
			examples[i].teachKind(kinds, size)
		}
	}
	lexicon.Weights = make([][choose.Heads]int8, size)
	store := func(w float32) int8 { return int8(max(-127, min(127, math.Round(float64(w))))) }
	for i := range lexicon.Weights {
		w := &lexicon.Weights[i]
		// A token is a word or a mark, never both.
		w[choose.Near] = store((text.weights[i] + near.weights[i]) * choose.BlockUnit)
		w[choose.Far] = store((heading.weights[i] + far.weights[i]) * choose.BlockUnit)
		for k, h := range kinds {
			w[choose.FirstKind+k] = store(h.weights[i] * choose.KindUnit)
		}
	}
}

func (e *example) teachBlocks(text, near, far *head) {
	textSays, textDamps := text.says(e.words, len(e.Blocks))
	nearSays, damps := near.says(e.marks, len(e.Boxes))
	farSays, _ := far.says(e.marks, len(e.Boxes))
	nearSays[0], farSays[0], damps[0] = 0, 0, 0
	for i := 1; i < len(e.Boxes); i++ {
		farSays[i] += farSays[e.Boxes[i].Parent]
	}
	textSlopes, nearSlopes, farSlopes := make([]float32, len(e.Blocks)), make([]float32, len(e.Boxes)), make([]float32, len(e.Boxes))
	for i, weight := range e.weight {
		if box := e.Blocks[i].Box; weight > 0 {
			textSlopes[i] = weight * (choose.Logistic(textSays[i]) - e.label[i])
			nearSlopes[box] += weight * (choose.Logistic(nearSays[box]) - e.label[i])
			farSlopes[box] += weight * (choose.Logistic(farSays[box]) - e.label[i])
		}
	}
	e.SumUp(farSlopes)
	text.learn(e.words, textSlopes, textDamps)
	near.learn(e.marks, nearSlopes, damps)
	far.learn(e.marks, farSlopes, damps)
}

// teachHeadings learns what a heading's words say of the blocks under it.
func (e *example) teachHeadings(h *head) {
	says, damps := h.says(e.words, len(e.Blocks))
	slopes := make([]float32, len(e.Blocks))
	for i, weight := range e.weight {
		var sum float32
		for above := e.Blocks[i].Heading; above >= 0; above = e.Blocks[above].Heading {
			sum += says[above]
		}
		for above := e.Blocks[i].Heading; above >= 0; above = e.Blocks[above].Heading {
			slopes[above] += weight * (choose.Logistic(sum) - e.label[i])
		}
	}
	h.learn(e.words, slopes, damps)
}

func (e *example) teachKind(kinds [choose.Kinds]*head, size int) {
	seen := make([]bool, size)
	var distinct []use
	for _, uses := range [][]use{e.marks, e.words} {
		for _, u := range uses {
			if !seen[u.entry] {
				seen[u.entry], distinct = true, append(distinct, use{entry: u.entry})
			}
		}
	}
	var chances [choose.Kinds]float32
	var damps []float32
	for k, h := range kinds {
		var says []float32
		says, damps = h.says(distinct, 1)
		chances[k] = says[0]
	}
	choose.Softmax(chances[:])
	chances[e.kind]--
	for k, h := range kinds {
		h.learn(distinct, chances[k:], damps)
	}
}
