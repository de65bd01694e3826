package passage

import (
	"context"
	"math"
)

// judging gives the units of some sources their chances of holding the answer.
type judging struct {
	Question
	sources  []Source
	weights  *Weights
	meanings *meanings // nil when it goes by words alone

	layouts  []*layout
	chances  [][]float64 // of each unit of each source; they add up to 1 at most
	verdicts []Verdict
	// surveys are those of the last query.
	surveys []*survey
}

// candidate is a unit with the chance that it holds the answer.
type candidate struct {
	source, unit int
	chance       float64
	// byMeaning is its odds if the words are misleading, and zero if the model has not read it.
	byMeaning float64
}

// negligible is the chance, beside the best, below which room is better left unused.
const negligible = 1.0 / 30_000

// unlike is the confidence under which a text that shares no word with a query gives no passage.
const unlike = 0.02

func (j *judging) run(ctx context.Context, maxUnits int) {
	for _, s := range j.sources {
		l := divide(ctx, s, j.MaxChars, maxUnits)
		j.layouts, j.chances = append(j.layouts, l), append(j.chances, make([]float64, len(l.units)))
	}
	j.verdicts = make([]Verdict, len(j.sources))
	for i := range j.Queries {
		share := 1 / float64(min(len(j.Queries), 2))
		if i > 0 {
			share /= float64(len(j.Queries) - 1)
		}
		j.addChances(ctx, i, share)
	}
}

// addChances parts a share among the units by one query.
func (j *judging) addChances(ctx context.Context, query int, share float64) {
	r := read(ctx, j.Queries[query], j.layouts)
	if r == nil {
		return
	}
	likenesses := j.meanings.compare(query, r, len(j.sources))
	var scored []candidate
	j.surveys = j.surveys[:0]
	for n, l := range j.layouts {
		if ctx.Err() != nil {
			return
		}
		s := r.survey(l, j.sources[n].Title, likenesses[n])
		j.surveys = append(j.surveys, s)
		first := len(scored)
		scored = s.score(j.unitWeights(), n, scored)
		verdict := s.verdict(j.weights, scored[first:], query == 0)
		j.verdicts[n].add(verdict, query == 0)
		// The likest of the unlike is no answer. But a server's model may have found one in another language, which the verdict cannot tell.
		if verdict.Confidence < unlike && !s.matches && s.likenesses.hasTokens {
			scored = scored[:first]
		}
		for i, weight := first, verdict.Confidence*j.prior(n); i < len(scored); i++ {
			scored[i].chance, scored[i].byMeaning = weight*scored[i].chance, weight*scored[i].byMeaning
		}
	}
	best := normalise(scored)
	for _, c := range scored {
		if c.chance >= negligible*best {
			j.chances[c.source][c.unit] += share * c.chance
		}
	}
}

const (
	// misleading is the chance that the words lead astray altogether, as "roll back" does to a sentence that
	// has just that. One set of weights would leave next to nothing for the passage that the model prefers.
	misleading = 0.15
	// meaningAlone sharpens the weights of meaning, which were fitted to share the work with those of the words.
	meaningAlone = 2
)

// normalise turns odds into chances, and gives the best.
func normalise(scored []candidate) (best float64) {
	var total, byMeaning float64
	for _, c := range scored {
		total, byMeaning = total+c.chance, byMeaning+c.byMeaning
	}
	for i := range scored {
		c := &scored[i]
		c.chance /= total
		if byMeaning > 0 {
			c.chance += misleading * (c.byMeaning/byMeaning - c.chance)
		}
		best = max(best, c.chance)
	}
	return best
}

// prior is what a source's odds count for. The search engines' order says a little about where the answer is.
func (j *judging) prior(source int) float64 {
	const asideWeight = 0.2
	prior := 1 / math.Sqrt(float64(source+1))
	if j.sources[source].IsAside {
		prior *= asideWeight
	}
	return prior
}

func (j *judging) unitWeights() *Features {
	switch {
	case j.meanings == nil:
		return &j.weights.Words
	case j.meanings.hasTokens():
		return &j.weights.Tokens
	}
	return &j.weights.Stretches
}

// score adds the units on which the query has a bearing, each with its odds.
func (s *survey) score(weights *Features, source int, scored []candidate) []candidate {
	var f Features
	for i := range s.units {
		if !s.describe(i, &f) {
			continue
		}
		c := candidate{source: source, unit: i, chance: math.Exp(Sum(weights[:], f[:]))}
		if f[fRead] > 0 {
			c.byMeaning = math.Exp(meaningAlone * Sum(weights[fRead:], f[fRead:]))
		}
		scored = append(scored, c)
	}
	return scored
}
