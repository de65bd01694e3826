package choose

import "slices"

// scratch is working memory that is pooled with a page.
type scratch struct {
	groups []group
	// ancestors holds, for each box, the boxes around it that its blocks' features describe.
	ancestors []ancestors
	// commonBox holds, for each box, the smallest box with both it and the headline.
	commonBox []int32
	// lexical holds the lexicon's scores, which are read while floats is in use.
	lexical []float32
	floats  []float32
	sums    []int32
	entries []int32
	bytes   []uint8
}

// group sums the blocks that sit in the same kind of place.
type group struct{ blocks, words, linked int32 }

// ancestors names the three nearest boxes with several blocks, and then the
// largest that have under a tenth and under a half of the page's words.
type ancestors [5]int32

// summarise derives what depends on the whole page.
func (p *Page) summarise() {
	for i := range p.Blocks {
		p.Boxes[p.Blocks[i].Box].add(&p.Blocks[i].tally)
	}
	for i := len(p.Boxes) - 1; i > 0; i-- {
		box, parent := &p.Boxes[i], &p.Boxes[p.Boxes[i].Parent]
		parent.add(&box.tally)
		parent.headings += box.headings
		parent.pictures += box.pictures
		parent.fields += box.fields
	}
	p.countAlike()
	p.countCopies()
	p.formGroups()
	p.findHeadline()
	p.findAncestors()
}

func (p *Page) countAlike() {
	counts := map[uint64]int32{}
	key := func(b *Box) uint64 { return uint64(b.Parent)<<32 | uint64(b.shape) }
	for i := range p.Boxes {
		counts[key(&p.Boxes[i])]++
	}
	for i := range p.Boxes {
		p.Boxes[i].alike = counts[key(&p.Boxes[i])]
	}
}

func (p *Page) countCopies() {
	counts := map[uint32]int32{}
	for i := range p.Blocks {
		b := &p.Blocks[i]
		b.earlier = counts[b.hash]
		counts[b.hash] = b.earlier + 1
	}
	for i := range p.Blocks {
		p.Blocks[i].copies = counts[p.Blocks[i].hash]
	}
}

// formGroups groups blocks by the shapes of their three nearest boxes.
func (p *Page) formGroups() {
	indexes := map[uint64]int32{}
	p.groups = p.groups[:0]
	for i := range p.Blocks {
		b := &p.Blocks[i]
		key := uint64(p.Boxes[b.Box].depth)
		for box, n := b.Box, 0; box > 0 && n < 3; box, n = p.Boxes[box].Parent, n+1 {
			key = mixShape(key, p.Boxes[box].shape)
		}
		index, seen := indexes[key]
		if !seen {
			index = int32(len(p.groups))
			indexes[key], p.groups = index, append(p.groups, group{})
		}
		b.Group = index
		c := &p.groups[index]
		c.blocks, c.words, c.linked = c.blocks+1, c.words+b.Length, c.linked+b.linked
	}
}

func mixShape(hash uint64, shape uint32) uint64 { return (hash ^ uint64(shape)) * 1099511628211 }

// findHeadline prefers a high heading that shares the title's words.
func (p *Page) findHeadline() {
	p.headline = -1
	best := float32(0.7)
	for i := range p.Blocks {
		b := &p.Blocks[i]
		score := 2 * float32(min(b.titled, p.topic.title.size)) / float32(b.Length+p.topic.title.size)
		if b.role == roleH1 {
			score += 0.75
		} else if b.role >= roleH6 {
			score += 0.3
		}
		if b.linked > 0 || p.Boxes[b.Box].zone&(inNav|inFooter|inAside) != 0 {
			score -= 0.2
		}
		if score > best {
			p.headline, best = i, score
		}
	}
}

func (p *Page) findAncestors() {
	p.ancestors = sized(p.ancestors, len(p.Boxes))
	p.commonBox = sized(p.commonBox, len(p.Boxes))
	total := p.Boxes[0].Length
	for i := int32(1); int(i) < len(p.Boxes); i++ {
		b := &p.Boxes[i]
		line, outer := p.ancestors[b.Parent], &p.Boxes[b.Parent]
		if b.End-b.First > 1 {
			line[0], line[1], line[2] = i, line[0], line[1]
		}
		if outer.Length*10 >= total {
			line[3] = i
		}
		if outer.Length*2 >= total {
			line[4] = i
		}
		p.ancestors[i] = line
		p.commonBox[i] = p.commonBox[b.Parent]
		if b.holds(p.headline) {
			p.commonBox[i] = i
		}
	}
}

func (b *Box) holds(block int) bool { return int(b.First) <= block && block < int(b.End) }

// sized returns n zeros, in s's memory if they fit.
func sized[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
