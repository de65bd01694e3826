package passage

import (
	"math"
	"strings"

	"porthole/internal/window"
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
	closeAnswers   uint16 // of those, the ones within a few words of a term
	numbers, links uint16
}

// nearby is how many words apart two may be and still belong together.
const nearby = 4

// gather reads a text for the query.
func (q *query) gather(text string) (e evidence) {
	var previous, lastTerms set
	at, lastTerm, lastAnswer := 0, -2*nearby, -2*nearby
	scan(text, func(token string, kind tokenKind) {
		if kind == address {
			e.links++
			return
		}
		m := q.match(token, kind)
		found := m.same | m.alike | m.kin
		e.twice |= e.has & found
		e.has, e.same, e.exact = e.has|found, e.same|m.same, e.exact|m.exact
		if kind != word && kind != gram {
			return
		}
		at++
		if token[0]-'0' < 10 {
			e.numbers++
		}
		for s := found; s != 0; s &= s - 1 {
			if before := q.terms[s.first()].after & previous; before != 0 {
				e.phrase |= before | s&-s
			}
		}
		previous = found
		if found &= q.subject; found != 0 {
			if e.matched++; at-lastTerm <= nearby && found != lastTerms {
				e.near |= found | lastTerms
			}
			if at-lastAnswer <= nearby {
				e.closeAnswers++
			}
			lastTerm, lastTerms = at, found
		} else if m.cue || q.asks.fits(token, at == 1) {
			if e.answers++; at-lastTerm <= nearby {
				e.closeAnswers++
			}
			lastAnswer = at
		}
	})
	e.words = uint16(min(at, math.MaxUint16))
	return e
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
	for t.found |= s; s != 0; s &= s - 1 {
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
}

// sampleSize is how many bytes of a document vote on its language.
const sampleSize = 1500

// read fills in the evidence of every unit. It returns nil when nothing matches.
func read(question string, layouts []*layout) *reading {
	var sample strings.Builder
	for _, l := range layouts {
		middle := max(0, len(l.md)-sampleSize) / 3
		sample.WriteString(l.md[middle:min(len(l.md), middle+sampleSize)] + " ")
	}
	q := newQuery(question, sample.String())
	var t tally
	var spelled set
	for _, l := range layouts {
		for i := range l.blocks {
			l.blocks[i].has = 0
		}
		for i := range l.units {
			u := &l.units[i]
			u.evidence = q.gather(l.md[u.start:u.end])
			l.blocks[u.block].has |= u.has
			t.count(u.has)
		}
	}
	for _, m := range q.known {
		spelled |= m.same | m.alike
	}
	if !q.answered(spelled & t.found) {
		return nil
	}
	r := &reading{query: q, weights: t.weigh(q.subject&t.found, q.minor), all: t.weigh(t.found, q.minor)}
	for s := q.subject & t.found; s != 0; s &= s - 1 {
		if t.with[s.first()] <= rareCount {
			r.rare |= s & -s
		}
	}
	return r
}

const rareCount = 3

func (l *layout) kind(i int) window.Kind { return l.blocks[l.units[i].block].Kind }
