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

// Match says how much of a query a text has in one place: a unit with its heading, under the title.
// The zero Match is that of a text with nothing of the query.
type Match struct {
	// weights has each term's share of the query. One that the text lacks is the rarest, and weighs most.
	weights map[string]float32
	// cover is the largest share that any place has.
	cover float32
	// likeliest has the terms of each place that is likely to hold the answer.
	likeliest [][]string
}

// Empty reports whether the text has nothing of the query.
func (m Match) Empty() bool { return m.weights == nil }

// Weak reports whether another text is worth trying.
func (m Match) Weak() bool { return m.cover < goodCover }

// Beats reports whether the ranker's choice has clearly more of the query than any place in the other text.
func (m Match) Beats(other Match) bool {
	if other.Empty() {
		return !m.Empty()
	}
	return slices.ContainsFunc(m.likeliest, func(terms []string) bool {
		var cover float32
		for _, term := range terms {
			cover += other.weights[term]
		}
		return cover >= other.cover+betterCover
	})
}

func (r *reading) matchOf(l *layout, title string, chances []float64) Match {
	topic := r.gather(title).has
	terms := r.subject &^ r.straddling()
	// What the title says is the topic, which is common however seldom the text repeats it.
	counts := r.tally
	for s := topic; s != 0; s &= s - 1 {
		counts.with[s.first()] = max(counts.with[s.first()], counts.texts/2)
	}
	weights := counts.weigh(terms, r.minor)
	m := Match{weights: map[string]float32{}}
	for s := terms; s != 0; s &= s - 1 {
		m.weights[r.terms[s.first()].form] = weights[s.first()]
	}
	for i, u := range l.units {
		has := u.has | topic
		if u.heading >= 0 {
			has |= l.units[u.heading].has
		}
		m.cover = max(m.cover, weights.of(has))
		if chances[i] >= likely {
			m.likeliest = append(m.likeliest, r.forms(has))
		}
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
