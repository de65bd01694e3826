package passage

import "slices"

const (
	// goodCover is the share of a query that a text must have in one place to match it well.
	goodCover = 0.6
	// likely is the least chance at which a unit stands for its text.
	likely = 0.1
	// betterCover is how much more of the query another text must have in one place to be better.
	betterCover = 0.15
)

// coverage says how much of a query a text has in one place: a unit with its heading, under the title.
// The zero coverage is that of a text with nothing of the query.
type coverage struct {
	// weights has each term's share of the query. One that the text lacks is the rarest, and weighs most.
	weights map[string]float32
	// cover is the largest share that any place has.
	cover float32
	// likeliest has the terms of each place that is likely to hold the answer.
	likeliest [][]string
}

// LacksWords reports whether another text is worth trying. One that defines what the query names has what counts, though a table of contents spells it out more fully.
func (v Verdict) LacksWords() bool {
	return len(v.Absent) > 0 || v.coverage.cover < goodCover && !v.namesCode
}

// Beats reports whether the ranker's choice has clearly more of the query than any place in the other text, or a name that it lacks.
func (v Verdict) Beats(other Verdict) bool {
	hasName := slices.ContainsFunc(other.Absent, func(name string) bool { return !slices.Contains(v.Absent, name) })
	return hasName || v.coverage.beats(other.coverage)
}

func (m coverage) beats(other coverage) bool {
	if other.weights == nil {
		return m.weights != nil
	}
	return slices.ContainsFunc(m.likeliest, func(terms []string) bool {
		var cover float32
		for _, term := range terms {
			cover += other.weights[term]
		}
		return cover >= other.cover+betterCover
	})
}

// coverWeights weighs the query's terms, with those that the text lacks as the rarest.
func (s *survey) coverWeights() *weighing {
	// What the title says is the topic, which is common however seldom the text repeats it.
	counts := s.tally
	for t := s.topic; t != 0; t &= t - 1 {
		counts.with[t.first()] = max(counts.with[t.first()], counts.texts/2)
	}
	return counts.weigh(s.subject&^s.straddling(), s.minor)
}

// inPlace is the terms of a unit with its heading and term, under the title.
func (s *survey) inPlace(i int) set {
	u := &s.units[i]
	has := u.has | s.topic
	for _, above := range [...]int32{u.heading, u.term} {
		if above >= 0 {
			has |= s.units[above].has
		}
	}
	return has
}

func (s *survey) coverageOf(covers *weighing, likeliest []int) coverage {
	m := coverage{weights: map[string]float32{}}
	for t := s.subject; t != 0; t &= t - 1 {
		m.weights[s.terms[t.first()].form] = covers[t.first()]
	}
	for i := range s.units {
		m.cover = max(m.cover, covers.of(s.inPlace(i)))
	}
	for _, i := range likeliest {
		m.likeliest = append(m.likeliest, s.forms(s.inPlace(i)))
	}
	return m
}

// straddling is the pairs of characters that the text lacks though it has the pair before.
// In a script without spaces, most of those lie across two words.
func (r *reading) straddling() (pairs set) {
	for s := r.grams &^ r.tally.found; s != 0; s &= s - 1 {
		if r.terms[s.first()].after&r.tally.found != 0 {
			pairs |= s & -s
		}
	}
	return pairs
}

// forms names terms as the query writes them, since two texts may stem and number them differently.
func (q *query) forms(terms set) (forms []string) {
	for s := terms; s != 0; s &= s - 1 {
		forms = append(forms, q.terms[s.first()].form)
	}
	return forms
}
