package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"porthole/internal/text/passage"
)

// descent is a minimisation by Adam over small batches. Its order is seeded, so it always gives the same weights.
type descent struct {
	epochs int
	decay  float64
}

const (
	batch     = 16
	firstRate = 0.1
)

// minimise calls addGradient for each of count cases, once an epoch.
func (d descent) minimise(weights []float32, count int, addGradient func(i int, gradient []float64)) {
	random := rand.New(rand.NewPCG(1, 2))
	mean, square := make([]float64, len(weights)), make([]float64, len(weights))
	step, steps := 0.0, float64(d.epochs*(count/batch+1))
	for range d.epochs {
		for cases := range slices.Chunk(random.Perm(count), batch) {
			gradient := make([]float64, len(weights))
			for _, i := range cases {
				addGradient(i, gradient)
			}
			rate := firstRate * (1 - step/steps)
			step++
			for i := range weights {
				g := gradient[i]/batch + d.decay*float64(weights[i])
				mean[i], square[i] = 0.9*mean[i]+0.1*g, 0.999*square[i]+0.001*g*g
				weights[i] -= float32(rate * mean[i] / (1 - math.Pow(0.9, step)) / (math.Sqrt(square[i]/(1-math.Pow(0.999, step))) + 1e-8))
			}
		}
	}
}

// fitUnits maximises the chance that the weights give to the right units.
func fitUnits(lessons []lesson) (weights passage.Features) {
	lessons = slices.DeleteFunc(slices.Clone(lessons), func(l lesson) bool { return !slices.Contains(l.right, true) })
	descent{epochs: 20, decay: 0.001}.minimise(weights[:], len(lessons), func(i int, gradient []float64) {
		lessons[i].addGradient(&weights, gradient)
	})
	return weights
}

func (l lesson) addGradient(weights *passage.Features, gradient []float64) {
	const noticeable = 1e-6
	odds := make([]float64, len(l.examples))
	var all, right float64
	for i := range l.examples {
		odds[i] = math.Exp(passage.Sum(weights[:], l.examples[i].Features[:]))
		all += odds[i]
		if l.right[i] {
			right += odds[i]
		}
	}
	for i := range l.examples {
		excess := odds[i] / all
		if l.right[i] {
			excess -= odds[i] / right
		} else if excess < noticeable {
			continue
		}
		for j, f := range &l.examples[i].Features {
			gradient[j] += excess * float64(f)
		}
	}
}

// falseWarnings is the share of the manuals' right pages that are to be called weak. Many of those go unanswered anyway.
const falseWarnings = 0.045

// fitSigns tells right pages from wrong ones by logistic regression, then moves the line between them to falseWarnings.
func fitSigns(right, wrong []lesson) (weights passage.Signs) {
	all := slices.Concat(right, wrong)
	descent{epochs: 200, decay: 0.0002}.minimise(weights[:], len(all), func(i int, gradient []float64) {
		excess := 1 / (1 + math.Exp(-passage.Sum(weights[:], all[i].signs[:])))
		if i < len(right) {
			excess--
		}
		for j, sign := range all[i].signs {
			gradient[j] += excess * float64(sign)
		}
	})
	var scores []float64
	for _, l := range right {
		if l.isOnManual() {
			scores = append(scores, passage.Sum(weights[:], l.signs[:]))
		}
	}
	slices.Sort(scores)
	weights[0] -= float32(scores[int(falseWarnings*float64(len(scores)))]) // the first sign is always 1
	return weights
}
