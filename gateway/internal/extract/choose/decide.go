package choose

// minChance is the least threshold for an article or a product. Around these
// lie large parts, such as reviews, that are wanted all together or not at all.
const minChance = 0.45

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
		f1 := 2 * right / (words + total)
		threshold = max(f1/2, min(minChance, 0.8*f1)*(p.kinds[Article]+p.kinds[Product]))
	}
	keep := make([]bool, len(chance))
	for i := range keep {
		keep[i] = chance[i] >= threshold
	}
	return keep
}
