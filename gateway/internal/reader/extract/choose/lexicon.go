package choose

import (
	"math"
	"math/bits"
)

// Kind is a type of page.
type Kind int

// The kinds that the lexicon tells apart.
const (
	Article Kind = iota
	Forum
	Documentation
	Product
	Service
	Listing
	Kinds
)

// The weights of a token: its effect on the block or box that has it, on all that
// is inside that box or under that heading, and on the kind of page.
const (
	Near = iota
	Far
	FirstKind
	Heads = FirstKind + int(Kinds)
)

// Scales of the stored weights.
const (
	BlockUnit = 32
	KindUnit  = 16
)

// Lexicon holds linear models over the words and names that many sites use.
type Lexicon struct {
	Hashes  []uint32
	Weights [][Heads]int8

	slots []slot // open addressing
	shift int
}

type slot struct {
	hash  uint32
	entry int32 // counted from 1
}

// Index prepares the lexicon for use, once Hashes is filled.
func (l *Lexicon) Index() {
	size := bits.Len(uint(2*len(l.Hashes) + 1))
	l.slots, l.shift = make([]slot, 1<<size), 32-size
	for i, hash := range l.Hashes {
		*l.slot(hash) = slot{hash, int32(i + 1)}
	}
}

func (l *Lexicon) slot(hash uint32) *slot {
	for at := int(hash * 0x9e3779b1 >> l.shift); ; at = (at + 1) & (len(l.slots) - 1) {
		if s := &l.slots[at]; s.hash == hash || s.entry == 0 {
			return s
		}
	}
}

// Entry returns the index of a token's weights, or -1.
func (l *Lexicon) Entry(hash uint32) int32 { return l.slot(hash).entry - 1 }

// Damp is what the sum of a block's or box's n known tokens is multiplied by.
func Damp(n float32) float32 { return 1 / float32(math.Sqrt(float64(n+1))) }

// tokenScores is the lexicon's log-odds that text is main content.
type tokenScores struct {
	text, heading   []float32 // for each block: its words' score for it, and for what they head
	near, far, path []float32 // for each box: its own score, and the sum of the far scores down to it
	worst, best     []float32 // for each box: the extremes of the far scores down to it
	boxText         []float32 // for each box: its blocks' scores, weighted by their words
}

// weigh scores the page's tokens and guesses its kind.
func (l *Lexicon) weigh(p *Page) tokenScores {
	blocks, boxes := len(p.Blocks), len(p.Boxes)
	p.lexical, p.floats = sized(p.lexical, 2*blocks+6*boxes), sized(p.floats, blocks+boxes)
	free := p.lexical
	take := func(n int) []float32 {
		s := free[:n]
		free = free[n:]
		return s
	}
	o := tokenScores{take(blocks), take(blocks), take(boxes), take(boxes), take(boxes), take(boxes), take(boxes), take(boxes)}
	knownWords, knownMarks := p.floats[:blocks], p.floats[blocks:]
	p.bytes = sized(p.bytes, len(l.Hashes))
	var kindSums [Kinds]int32
	distinct := 0
	known := func(t Token) *[Heads]int8 {
		entry := l.Entry(t.Hash)
		if entry < 0 {
			return nil
		}
		w := &l.Weights[entry]
		if p.bytes[entry] == 0 {
			p.bytes[entry] = 1
			distinct++
			for k := range kindSums {
				kindSums[k] += int32(w[FirstKind+k])
			}
		}
		return w
	}
	for _, t := range p.Words {
		if w := known(t); w != nil && int(t.Owner) < blocks {
			o.text[t.Owner] += float32(w[Near])
			o.heading[t.Owner] += float32(w[Far])
			knownWords[t.Owner]++
		}
	}
	for _, t := range p.Marks {
		if w := known(t); w != nil {
			o.near[t.Owner] += float32(w[Near])
			o.far[t.Owner] += float32(w[Far])
			knownMarks[t.Owner]++
		}
	}
	for i := range p.Blocks {
		o.text[i] *= Damp(knownWords[i]) / BlockUnit
		o.heading[i] *= Damp(knownWords[i]) / BlockUnit
		o.boxText[p.Blocks[i].Box] += o.text[i] * float32(p.Blocks[i].Length)
	}
	p.SumUp(o.boxText)
	o.sumDown(p, knownMarks)
	for k, sum := range kindSums {
		p.kinds[k] = float32(sum) * Damp(float32(distinct)) / KindUnit
	}
	Softmax(p.kinds[:])
	return o
}

func (o *tokenScores) sumDown(p *Page, knownMarks []float32) {
	o.near[0], o.far[0] = 0, 0
	for i := 1; i < len(p.Boxes); i++ {
		scale, parent := Damp(knownMarks[i])/BlockUnit, p.Boxes[i].Parent
		o.near[i] *= scale
		o.far[i] *= scale
		o.path[i] = o.path[parent] + o.far[i]
		o.worst[i], o.best[i] = min(o.worst[parent], o.far[i]), max(o.best[parent], o.far[i])
	}
}

// SumUp adds each box's value to those of the boxes around it.
func (p *Page) SumUp(values []float32) {
	for i := len(p.Boxes) - 1; i > 0; i-- {
		values[p.Boxes[i].Parent] += values[i]
	}
}

// Softmax turns scores into probabilities, in place.
func Softmax(scores []float32) {
	top, sum := scores[0], float32(0)
	for _, s := range scores {
		top = max(top, s)
	}
	for i, s := range scores {
		scores[i] = float32(math.Exp(float64(s - top)))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}
