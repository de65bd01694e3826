package passage

import (
	"context"
	"math"
)

// Model weighs features. The weighted sum is the log of the odds, up to a
// constant, that a unit holds the answer.
type Model Features

// Trained returns the model that Select uses.
func Trained() *Model { return &trained }

// Score is the weighted sum.
func (m *Model) Score(f *Features) float64 {
	var sum float32
	for i, w := range m {
		sum += w * f[i]
	}
	return float64(sum)
}

// candidate is a unit with the chance that it holds the answer.
type candidate struct {
	source, unit int
	chance       float64
}

// negligible is the chance, beside the best, below which room is better left unused.
const negligible = 1.0 / 3000

// judge adds to chances, which has an entry for each unit of each source, the
// query's verdict: weight in all.
func (m *Model) judge(ctx context.Context, r *reading, weight float64, sources []Source, layouts []*layout, chances [][]float64) {
	var scored []candidate
	var f Features
	total, best := 0.0, 0.0
	for n, l := range layouts {
		s := r.survey(l, sources[n].Title)
		if s.best == 0 || ctx.Err() != nil {
			continue
		}
		for i := range l.units {
			if s.describe(i, &f) {
				// The search engines' order says a little about where the answer is.
				odds := math.Exp(m.Score(&f)) / math.Sqrt(float64(n+1))
				scored, total, best = append(scored, candidate{n, i, odds}), total+odds, max(best, odds)
			}
		}
	}
	for _, c := range scored {
		if c.chance >= negligible*best {
			chances[c.source][c.unit] += weight * c.chance / total
		}
	}
}

// Example is a unit as the trainer sees it, with its bounds in bytes.
type Example struct {
	Start, End int
	Features   Features
}

// Examples describes the units of a source among which Select would choose.
func Examples(ctx context.Context, source Source, query string, maxChars int) []Example {
	l := divide(ctx, source, maxChars, maxUnits)
	r := read(ctx, query, []*layout{l})
	if r == nil {
		return nil
	}
	var examples []Example
	s := r.survey(l, source.Title)
	for i, u := range l.units {
		if e := (Example{Start: int(u.start), End: int(u.end)}); s.describe(i, &e.Features) {
			examples = append(examples, e)
		}
	}
	return examples
}
