package choose

const relatedColumns = 24 + 3*len(ancestors{})

// relations is what the first scores say of the page as a whole.
type relations struct {
	*Page
	chance []float32
	// These are the expected numbers of words of main content, and all of a section's words.
	boxExpected, groupExpected, sectionExpected, sectionWords []float32
	total                                                     float32
	// core is the box, and from..to the run of blocks, that best hold those words.
	core, from, to int
	// commonBox holds, for each box, the smallest box with both it and the core.
	commonBox []int32
	// smoothed holds the last columns, from the very last backwards, for every block.
	smoothed [4][]uint8
	// before sums the expected words of the blocks before the next batch.
	before float32
}

// Relate fills the features that follow from each block's first chance of being main content.
func (p *Page) Relate(chance []float32) { p.relations(chance).fill(0, len(p.Blocks)) }

// fill adds those features to the rows in Features, which are of the blocks after the last batch.
func (rel *relations) fill(first, end int) {
	p, chance := rel.Page, rel.chance
	core, page := &p.Boxes[rel.core], &p.Boxes[0]
	near := func(i int) uint8 {
		if i < 0 || i >= len(p.Blocks) {
			return 0
		}
		return fraction(chance[i])
	}
	for i := first; i < end; i++ {
		b, r := &p.Blocks[i], p.row(i-first, FirstColumns)
		own, words := chance[i]*float32(b.Length), float32(b.Length)
		section := b.Heading + 1
		if b.role >= roleH6 {
			section = int32(i + 1)
		}
		commonBox := rel.commonBox[b.Box]
		r.put(near(i), near(i-1), near(i+1), near(i-2), near(i+2), near(int(b.Heading)),
			fraction(rel.before/rel.total), fraction((rel.total-rel.before-own)/rel.total), textSize(int32(rel.total))/2,
			fraction(rel.groupExpected[b.Group]/float32(p.groups[b.Group].words)), fraction(rel.groupExpected[b.Group]/rel.total),
			fraction(rel.sectionExpected[section]/rel.sectionWords[section]),
			distance(i-int(core.First)), distance(int(core.End)-1-i), distance(i-rel.from), distance(rel.to-i),
			magnitude(p.Boxes[b.Box].depth-p.Boxes[commonBox].depth), magnitude(core.depth-p.Boxes[commonBox].depth),
			fraction(rel.boxExpected[rel.core]/float32(core.Length))/2, fraction(rel.total/float32(page.Length))/2)
		for _, box := range p.ancestors[b.Box] {
			expected, length := rel.boxExpected[box], float32(p.Boxes[box].Length)
			r.put(fraction(expected/length), fraction(expected/rel.total), fraction((expected-own)/(length-words+0.01)))
		}
		rel.before += own
	}
	for i, cells := range rel.smoothed {
		copy(p.Features.Column(Columns-1-i), cells[first:end])
	}
}

// smooth gives the mean chance of about reach words on one side of each block.
func (p *Page) smooth(chance []float32, reach float32, start, step int) []uint8 {
	cells, mean := make([]uint8, len(p.Blocks)), float32(0)
	for i := start; i >= 0 && i < len(p.Blocks); i += step {
		cells[i] = uint8(mean * top)
		words := float32(p.Blocks[i].Length)
		mean += (chance[i] - mean) * words / (words + reach)
	}
	return cells
}

func (p *Page) relations(chance []float32) *relations {
	boxes, sections := len(p.Boxes), len(p.Blocks)+1
	p.floats = sized(p.floats, boxes+len(p.groups)+2*sections)
	p.entries = sized(p.entries, boxes)
	rel := &relations{
		Page: p, chance: chance,
		boxExpected: p.floats[:boxes], sectionExpected: p.floats[boxes:][:sections], sectionWords: p.floats[boxes+sections:][:sections],
		groupExpected: p.floats[boxes+2*sections:], commonBox: p.entries,
	}
	for i, reach := range [...]float32{30, 200} {
		rel.smoothed[2*i] = p.smooth(chance, reach, 0, 1)
		rel.smoothed[2*i+1] = p.smooth(chance, reach, len(p.Blocks)-1, -1)
	}
	var run, bestRun float32
	from, section := 0, 0
	for i := range p.Blocks {
		b := &p.Blocks[i]
		words := float32(b.Length)
		expected := chance[i] * words
		if b.role >= roleH6 {
			section = i + 1
		}
		rel.boxExpected[b.Box] += expected
		rel.groupExpected[b.Group] += expected
		rel.sectionExpected[section] += expected
		rel.sectionWords[section] += words
		if run <= 0 {
			run, from = 0, i
		}
		run += expected - 0.4*words
		if run > bestRun {
			bestRun, rel.from, rel.to = run, from, i
		}
	}
	p.SumUp(rel.boxExpected)
	rel.total = rel.boxExpected[0] + 0.01
	var bestFit float32
	for i := range p.Boxes {
		if fit := rel.boxExpected[i] / (rel.total + float32(p.Boxes[i].Length)); fit >= bestFit {
			rel.core, bestFit = i, fit
		}
	}
	core := &p.Boxes[rel.core]
	for i := 1; i < boxes; i++ {
		b := &p.Boxes[i]
		rel.commonBox[i] = rel.commonBox[b.Parent]
		if b.First <= core.First && core.End <= b.End {
			rel.commonBox[i] = int32(i)
		}
	}
	return rel
}
