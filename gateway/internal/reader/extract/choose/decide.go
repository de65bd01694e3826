package choose

// decide keeps the blocks that give the best expected overlap with the main
// content: those whose chance is above about half of that overlap's F1.
func (p *Page) decide(chance []float32) []bool {
	var total, prose float32
	for i := range p.Blocks {
		total += chance[i] * float32(p.Blocks[i].Length)
		prose += chance[i] * float32(p.Blocks[i].prose)
	}
	// Beside an article or a product lie large parts, such as comments and
	// reviews, that are wanted whole or not at all. They must clear a higher bar.
	article := p.kinds[Article]
	if prose < 0.8*total {
		article = 0
	}
	var threshold float32
	for range 6 { // the F1 and the threshold depend on each other, and soon settle
		var right, words float32
		for i := range p.Blocks {
			if chance[i] >= threshold {
				right += chance[i] * float32(p.Blocks[i].Length)
				words += float32(p.Blocks[i].Length)
			}
		}
		f1 := 2 * right / (words + total)
		threshold = max(0.54*f1, min(0.45, 0.8*f1)*article, min(0.55, f1)*p.kinds[Product])
	}
	keep := make([]bool, len(chance))
	for i := range keep {
		keep[i] = chance[i] >= threshold
	}
	return keep
}
