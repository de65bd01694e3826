package main

import (
	"math"
	"math/rand/v2"

	"porthole/internal/reader/extract/choose"
	"porthole/internal/reader/extract/forest"
)

// stage says how to grow one forest.
type stage struct {
	trees int
	rate  float32
	// rows is about how many rows each tree learns from.
	rows float32
}

var (
	firstStage  = stage{trees: 200, rate: 0.08, rows: 8000}
	secondStage = stage{trees: 650, rate: 0.035, rows: 14000}
)

const (
	// ridge pulls a leaf towards zero, in units of one page's weight.
	ridge = 1
	// columnShare is the share of the features that each question is chosen from.
	columnShare = 0.12
)

// pull is the slope and curvature of the loss.
type pull struct{ slope, curve float32 }

func (p pull) gain() float32 { return p.slope * p.slope / (p.curve + ridge) }

// booster fits trees to the weighted logistic loss of a table of blocks.
type booster struct {
	forest.Matrix
	columns       int
	label, weight []float32
	sums          []int32
	random        *rand.Rand
	// The sample for the current tree.
	rows   []int32
	pulls  []pull
	leaves []uint8
}

func boost(examples []*example, columns int, s stage, random *rand.Rand) forest.Forest {
	b := tabulate(examples, columns)
	b.random = random
	trees := make(forest.Forest, s.trees)
	for i := range trees {
		b.sample(s.rows)
		trees[i] = b.grow(s.rate)
		trees[i:i+1].Add(&b.Matrix, b.sums)
	}
	return trees
}

func tabulate(examples []*example, columns int) *booster {
	b := &booster{columns: columns}
	for _, e := range examples {
		for i, weight := range e.weight {
			if weight > 0 {
				b.label, b.weight = append(b.label, e.label[i]), append(b.weight, weight)
			}
		}
	}
	b.Reset(len(b.label), columns)
	b.sums = make([]int32, b.Stride)
	for c := range columns {
		cells := b.Column(c)[:0]
		for _, e := range examples {
			for i, value := range e.Features.Column(c)[:len(e.weight)] {
				if e.weight[i] > 0 {
					cells = append(cells, value)
				}
			}
		}
	}
	return b
}

// chances tabulates the logistic function, in steps of chanceStep Units.
var chances = func() (table [1024]float32) {
	for i := range table {
		table[i] = choose.Logistic((float32(i-len(table)/2) + 0.5) * chanceStep / forest.Unit)
	}
	return table
}()

const chanceStep = 32

// sample draws rows in proportion to their pull and weighs them back, so that
// the many blocks that are already settled cost little.
func (b *booster) sample(rows float32) {
	pullOf := func(i int) (p pull, size float32) {
		chance := chances[max(0, min(len(chances)-1, int(b.sums[i]+int32(len(chances))/2*chanceStep)/chanceStep))]
		p = pull{b.weight[i] * (chance - b.label[i]), b.weight[i] * chance * (1 - chance)}
		return p, float32(math.Abs(float64(p.slope))) + p.curve
	}
	const stride = 7 // the total need only be rough
	var total float32
	for i := 0; i < len(b.label); i += stride {
		_, size := pullOf(i)
		total += stride * size
	}
	b.rows, b.pulls = b.rows[:0], b.pulls[:0]
	step := total / rows
	due := step * b.random.Float32()
	for i := range b.label {
		p, size := pullOf(i)
		if size < step {
			due -= size
			if due > 0 {
				continue
			}
			due += step * (0.5 + b.random.Float32())
			p = pull{p.slope * step / size, p.curve * step / size}
		}
		b.rows, b.pulls = append(b.rows, int32(i)), append(b.pulls, p)
	}
}

func (b *booster) grow(rate float32) (tree forest.Tree) {
	b.leaves = append(b.leaves[:0], make([]uint8, len(b.rows))...)
	for depth := range forest.Depth {
		best := float32(-1)
		for _, c := range b.random.Perm(b.columns)[:int(columnShare*float32(b.columns))] {
			if least, gain := b.split(c, 1<<depth); gain > best {
				best, tree.Feature[depth], tree.Least[depth] = gain, uint8(c), least
			}
		}
		cells := b.Column(int(tree.Feature[depth]))
		for i, row := range b.rows {
			if cells[row] >= tree.Least[depth] {
				b.leaves[i] |= 1 << depth
			}
		}
	}
	var sums [len(tree.Leaf)]pull
	for i, p := range b.pulls {
		sums[b.leaves[i]].slope += p.slope
		sums[b.leaves[i]].curve += p.curve
	}
	for i, p := range sums {
		tree.Leaf[i] = int16(math.Round(float64(-rate * p.slope / (p.curve + ridge) * forest.Unit)))
	}
	return tree
}

// split finds the threshold on a column that best divides all the leaves.
func (b *booster) split(column, leaves int) (least uint8, gain float32) {
	var histogram [1 << (forest.Depth - 1)][forest.Bins]pull
	cells, pulls, leafOf := b.Column(column), b.pulls[:len(b.rows)], b.leaves[:len(b.rows)]
	for i, row := range b.rows {
		h := &histogram[int(leafOf[i])%len(histogram)][cells[row]%forest.Bins]
		h.slope += pulls[i].slope
		h.curve += pulls[i].curve
	}
	var gains [forest.Bins]float32
	for leaf := range leaves {
		var below, all pull
		for _, p := range histogram[leaf] {
			all = pull{all.slope + p.slope, all.curve + p.curve}
		}
		for bin, p := range histogram[leaf] {
			gains[bin] += below.gain() + pull{all.slope - below.slope, all.curve - below.curve}.gain()
			below = pull{below.slope + p.slope, below.curve + p.curve}
		}
	}
	for bin, g := range gains {
		if g > gain {
			least, gain = uint8(bin), g
		}
	}
	return least, gain
}
