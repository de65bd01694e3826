package passage

// Weights are what training fits. Those of features give the log of the odds, up to a constant, that a unit
// holds the answer. Those of signs give the log of the odds that a source does.
type Weights struct {
	// Words is for when there is no model, Tokens for the built-in one, and
	// Stretches for an operator's server, which gives one vector for a text.
	Words, Tokens, Stretches Features
	// WordSigns also serves with an operator's server, whose cosines have a scale of their own.
	WordSigns, TokenSigns Signs
}

func (r Ranker) weights() *Weights {
	if r.Weights != nil {
		return r.Weights
	}
	return &trained
}

// Sum is the weighted sum of values.
func Sum(weights, values []float32) float64 {
	var sum float32
	for i, w := range weights {
		sum += w * values[i]
	}
	return float64(sum)
}
