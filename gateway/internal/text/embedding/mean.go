package embedding

// Mean is the meaning of a run of tokens, such as one sentence of a text, in the light of the rest.
func Mean(tokens []Token) Vector {
	if len(tokens) == 0 {
		return Vector{}
	}
	sum := make([]float32, len(tokens[0].Vector.values))
	for _, t := range tokens {
		for i, value := range t.Vector.values {
			sum[i] += float32(value) * t.Vector.scale
		}
	}
	return Unit(sum)
}
