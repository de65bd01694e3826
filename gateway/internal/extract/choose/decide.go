package choose

import (
	"os"
	"strconv"
)

func knob(name string, v float32) float32 {
	if f, err := strconv.ParseFloat(os.Getenv(name), 32); err == nil {
		return float32(f)
	}
	return v
}

var kT = knob("T", 0.5)

// decide keeps the blocks that give the best expected overlap with the main
// content: those whose chance is above about half of that overlap's F1.
func (p *Page) decide(chance []float32) []bool {
	var total float32
	for i := range p.Blocks {
		total += chance[i] * float32(p.Blocks[i].Length)
	}
	threshold := float32(0)
	for range 6 {
		var right, words float32
		for i := range p.Blocks {
			if chance[i] >= threshold {
				right += chance[i] * float32(p.Blocks[i].Length)
				words += float32(p.Blocks[i].Length)
			}
		}
		threshold = kT * 2 * right / (words + total)
	}
	keep := make([]bool, len(chance))
	for i := range keep {
		keep[i] = chance[i] >= threshold
	}
	return keep
}
