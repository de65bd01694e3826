package passage

import (
	"context"
	"math"
	"strings"

	"porthole/internal/text/window"
)

// evidence is what a unit has of the query.
type evidence struct {
	has    set // terms that it has in any form
	same   set // by their stem
	exact  set // as they were typed
	twice  set
	phrase set // next to their neighbour in the query
	near   set // within a few words of another term

	words, matched uint16 // counts of words, and of those that are terms
	answers        uint16 // words that could be the answer
	numbers, links uint16
}

// nearby is how many words apart two may be and still belong together.
const nearby = 4

// gather reads a text for the query.
func (q *query) gather(text string) evidence {
	g := gatherer{query: q, lastTerm: -2 * nearby}
	scan(text, g.take)
	g.words = uint16(min(g.at, math.MaxUint16))
	return g.evidence
}

// gatherer follows a text word by word. Its positions count words.
type gatherer struct {
	*query
	evidence
	at, lastTerm int
	previous     set // the terms of the word before
	lastTerms    set // the subject's terms at lastTerm
}

func (g *gatherer) take(token string, kind tokenKind) {
	if kind == address {
		g.links++
		return
	}
	var found set
	cue := false
	if g.mayMatch(token, kind) {
		m := g.match(token, kind)
		found, cue = m.same|m.alike|m.kin, m.cue
		g.twice |= g.has & found
		g.has, g.same, g.exact = g.has|found, g.same|m.same, g.exact|m.exact
	}
	if kind != word && kind != gram {
		return
	}
	g.at++
	if token[0]-'0' < 10 {
		g.numbers++
	}
	for s := found; s != 0; s &= s - 1 {
		if before := g.terms[s.first()].after & g.previous; before != 0 {
			g.phrase |= before | s&-s
		}
	}
	g.previous = found
	found &= g.subject
	if found != 0 {
		g.matched++
		if g.at-g.lastTerm <= nearby && found != g.lastTerms {
			g.near |= found | g.lastTerms
		}
		g.lastTerm, g.lastTerms = g.at, found
	} else if cue || g.asks.fits(token, g.at == 1) {
		g.answers++
	}
}

// weighing gives each term its share of the query: the rarer, the larger.
type weighing [maxTerms]float32

func (w *weighing) of(s set) (sum float32) {
	for ; s != 0; s &= s - 1 {
		sum += w[s.first()]
	}
	return sum
}

// tally counts the texts that have each term.
type tally struct {
	texts int
	with  [maxTerms]int
	found set
}

func (t *tally) count(s set) {
	t.texts++
	t.found |= s
	for ; s != 0; s &= s - 1 {
		t.with[s.first()]++
	}
}

// minorWeight is what a minor term counts for, beside another as rare.
const minorWeight = 0.5

// weigh shares one out among the terms, by BM25's inverse document frequency.
func (t *tally) weigh(terms, minor set) *weighing {
	var w weighing
	for s := terms; s != 0; s &= s - 1 {
		n := float64(t.with[s.first()])
		w[s.first()] = float32(math.Log(1 + (float64(t.texts)-n+0.5)/(n+0.5)))
		if s&-s&minor != 0 {
			w[s.first()] *= minorWeight
		}
	}
	total := w.of(terms)
	for s := terms; s != 0; s &= s - 1 {
		w[s.first()] /= total
	}
	return &w
}

// reading is a query's evidence over one or more documents.
type reading struct {
	*query
	weights *weighing // of the subject's terms that occur
	all     *weighing // of every term that occurs, function words too
	rare    set       // the terms that few units have
	spelled set       // the terms that occur as more than a synonym
	tally   tally
}

// sampleSize is how many bytes of a document vote on its language.
const sampleSize = 1500

func (l *layout) sample() string {
	middle := max(0, len(l.md)-sampleSize) / 3
	return l.shown.Span(middle, min(len(l.md), middle+sampleSize))
}

// read fills in the evidence of every unit. It returns nil when the query has no words, or ctx ends.
func read(ctx context.Context, question string, layouts []*layout) *reading {
	var sample strings.Builder
	for _, l := range layouts {
		sample.WriteString(l.sample() + " ")
	}
	q := newQuery(question, sample.String())
	if q.subject == 0 {
		return nil
	}
	var t tally
	var spelled set
	for _, l := range layouts {
		for i := range l.blocks {
			l.blocks[i].has = 0
		}
		for i := range l.units {
			if ctx.Err() != nil {
				return nil
			}
			u := &l.units[i]
			u.evidence = q.gather(l.md[u.start:u.end])
			l.blocks[u.block].has |= u.has
			t.count(u.has)
		}
	}
	for _, m := range q.known {
		spelled |= m.same | m.alike
	}
	r := &reading{query: q, tally: t, spelled: spelled, weights: t.weigh(q.subject&t.found, q.minor), all: t.weigh(t.found, q.minor)}
	for s := q.subject & t.found; s != 0; s &= s - 1 {
		if t.with[s.first()] <= rareCount {
			r.rare |= s & -s
		}
	}
	return r
}

const rareCount = 3

func (l *layout) kind(i int) window.Kind { return l.blocks[l.units[i].block].Kind }
