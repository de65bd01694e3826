package passage

import (
	"context"
	"math"
	"slices"
	"sort"
	"strings"

	"porthole/internal/text/embedding"
)

// meanings are the embeddings of a call's queries and of the stretches that were shortlisted for them.
type meanings struct {
	queries   []string
	stretches []stretch
	// embeddings has the queries', then the stretches'.
	embeddings []embedding.Embedding
}

func (r Ranker) meaningsOf(ctx context.Context, queries []string, stretches []stretch) *meanings {
	texts := slices.Clone(queries)
	for _, s := range stretches {
		texts = append(texts, s.text)
	}
	embeddings := r.embed(ctx, texts)
	if embeddings == nil {
		return nil
	}
	return &meanings{queries, stretches, embeddings}
}

func (m *meanings) hasTokens() bool { return m.embeddings[0].Tokens != nil }

// The ways in which a unit can be like a query. Each is a cosine.
const (
	byStretch       = iota // of its stretch as a whole
	byUnit                 // of its own tokens' mean
	byStretchTokens        // of each word of the query with the likest in the stretch, on average
	byUnitTokens           // the same within the unit
	ways
)

// likeness is how like a query one unit is.
type likeness struct {
	cosines [ways]float32
	// behind is how far its own cosine is under the best of its stretch.
	behind float32
}

// likenesses are those of one source's units that the model has read.
type likenesses struct {
	of map[int]likeness
	// mean and spread are those of all that it has read, in any source.
	mean, spread [ways]float32
	hasTokens    bool
}

// compare gives each source's likenesses to one query. They are empty when m is nil.
func (m *meanings) compare(query int, r *reading, sources int) []likenesses {
	all := make([]likenesses, sources)
	if m == nil {
		return all
	}
	asked := newProbe(m.queries[query], m.embeddings[query], r.language)
	asked.weigh(r)
	var sum, squares [ways]float64
	count := 0.0
	for i, s := range m.stretches {
		if all[s.source].of == nil {
			all[s.source].of = map[int]likeness{}
		}
		for unit, l := range asked.compare(m.embeddings[len(m.queries)+i], s.bounds) {
			all[s.source].of[s.first+unit] = l
			for way, cosine := range l.cosines {
				sum[way], squares[way] = sum[way]+float64(cosine), squares[way]+float64(cosine*cosine)
			}
			count++
		}
	}
	for n := range all {
		all[n].hasTokens = m.hasTokens()
		for way := range ways {
			mean := sum[way] / count
			all[n].mean[way], all[n].spread[way] = float32(mean), float32(math.Sqrt(max(squares[way]/count-mean*mean, 0)))
		}
	}
	return all
}

// probe is a query's meaning: as a whole, and word by word.
type probe struct {
	whole embedding.Vector
	words []embedding.Vector
	// spelled has the whole word of which each is a part, and weights its share.
	spelled []string
	weights []float32
}

// maxProbeTokens bounds the comparisons, of which each takes every token of every stretch.
const maxProbeTokens = 16

func newProbe(query string, e embedding.Embedding, language languageID) probe {
	p := probe{whole: e.Vector}
	for _, t := range e.Tokens {
		word := strings.ToLower(query[t.Start:t.End])
		if word != "" && !strings.ContainsFunc(word, isNotInWord) && !language.isFunctionWord(word) && len(p.words) < maxProbeTokens {
			start := len(strings.TrimRightFunc(query[:t.Start], isInWord))
			end := len(query) - len(strings.TrimLeftFunc(query[t.End:], isInWord))
			p.words, p.spelled = append(p.words, t.Vector), append(p.spelled, query[start:end])
		}
	}
	for range p.words {
		p.weights = append(p.weights, 1/float32(len(p.words)))
	}
	return p
}

// weigh gives the rarer words more weight, and parts a word's among its tokens.
func (p probe) weigh(r *reading) {
	rarity := r.tally.weigh(r.subject, r.minor)
	var total float32
	for i, word := range p.spelled {
		tokens := 0
		for _, other := range p.spelled {
			tokens += int(flag(other == word))
		}
		p.weights[i] = (0.01 + rarity.of(r.gather(word).same)) / float32(tokens)
		total += p.weights[i]
	}
	for i := range p.weights {
		p.weights[i] /= total
	}
}

// compare gives the likeness of each part of a text, from one of bounds to the next.
func (p probe) compare(e embedding.Embedding, bounds []int) []likeness {
	from := func(at int) int {
		return sort.Search(len(e.Tokens), func(i int) bool { return e.Tokens[i].Start >= at })
	}
	parts := make([]likeness, len(bounds)-1)
	inText := p.likest(e.Tokens[:from(bounds[0])])
	var best float32
	for i := range parts {
		tokens := e.Tokens[from(bounds[i]):from(bounds[i+1])]
		inPart := p.likest(tokens)
		parts[i].cosines[byUnit], parts[i].cosines[byUnitTokens] = embedding.Mean(tokens).Dot(p.whole), p.average(inPart)
		best = max(best, parts[i].cosines[byUnit])
		for w, cosine := range inPart {
			inText[w] = max(inText[w], cosine)
		}
	}
	whole := e.Vector.Dot(p.whole)
	for i := range parts {
		parts[i].cosines[byStretch], parts[i].cosines[byStretchTokens] = whole, p.average(inText)
		parts[i].behind = best - parts[i].cosines[byUnit]
	}
	return parts
}

// likest gives, for each word of the query, its cosine with the likest of the tokens.
func (p probe) likest(tokens []embedding.Token) []float32 {
	cosines := make([]float32, len(p.words))
	for _, t := range tokens {
		for w, word := range p.words {
			cosines[w] = max(cosines[w], word.Dot(t.Vector))
		}
	}
	return cosines
}

func (p probe) average(cosines []float32) float32 { return float32(Sum(p.weights, cosines)) }

// cosineScale brings differences of cosines to the size of the other features.
const cosineScale = 10

// describe fills in the features of a unit that the model has read.
func (ls likenesses) describe(l likeness, f *Features) {
	above := func(way int) float32 { return l.cosines[way] - ls.mean[way] }
	f[fRead] = 1
	if !ls.hasTokens {
		// Some models' cosines all lie within a tenth of each other.
		f[fStretchLike] = above(byStretch) / max(ls.spread[byStretch], 0.005)
		return
	}
	f[fStretchLike], f[fUnitLike] = cosineScale*above(byStretch), cosineScale*above(byUnit)
	f[fStretchWordsLike], f[fUnitWordsLike] = cosineScale*above(byStretchTokens), cosineScale*above(byUnitTokens)
	f[fUnitBehind] = cosineScale * l.behind
}
