// Package forest evaluates boosted oblivious trees. Every node of a level asks
// the same question, so eight rows pass through a tree in one machine word.
package forest

import (
	"encoding/binary"
	"slices"
)

const (
	// Depth is the number of questions that a tree asks.
	Depth = 6
	// Bins is the number of values that a feature has.
	Bins = 32
	// Unit is the leaf value that stands for a log-odds of 1.
	Unit = 2048
)

// Tree sets bit d of a row's leaf index if feature Feature[d] is at least Least[d].
type Tree struct {
	Feature, Least [Depth]uint8
	Leaf           [1 << Depth]int16
}

// Forest is a sum of trees.
type Forest []Tree

// Matrix holds features column by column, each padded to whole words.
type Matrix struct {
	Data   []uint8
	Stride int
}

// Reset makes room for the rows and columns, all zero.
func (m *Matrix) Reset(rows, columns int) {
	m.Stride = (rows + 7) &^ 7
	m.Data = slices.Grow(m.Data[:0], m.Stride*columns)[:m.Stride*columns]
	clear(m.Data)
}

// Column returns one feature of every row.
func (m *Matrix) Column(feature int) []uint8 {
	return m.Data[feature*m.Stride:][:m.Stride]
}

// Add adds the forest's log-odds, in Units, to sums, which has m.Stride entries.
func (f Forest) Add(m *Matrix, sums []int32) {
	const ones, tops = 0x0101010101010101, 0x8080808080808080
	var leaves [64]uint64
	for start := 0; start < m.Stride; start += 8 * len(leaves) {
		words := leaves[:min(len(leaves), (m.Stride-start)/8)]
		for i := range f {
			t := &f[i]
			clear(words)
			for d := 0; d < Depth; d += 2 {
				// Adding 128-least carries into a byte's top bit just when it is at least least.
				a, carryA := m.Column(int(t.Feature[d]))[start:], uint64(128-t.Least[d])*ones
				b, carryB := m.Column(int(t.Feature[d+1]))[start:], uint64(128-t.Least[d+1])*ones
				for w := range words {
					x, y := binary.LittleEndian.Uint64(a[8*w:8*w+8]), binary.LittleEndian.Uint64(b[8*w:8*w+8])
					words[w] = words[w]>>2 | (x+carryA)&tops>>3 | (y+carryB)&tops>>2
				}
			}
			for w, word := range words {
				s := (*[8]int32)(sums[start+8*w:])
				s[0] += int32(t.Leaf[word&63])
				s[1] += int32(t.Leaf[word>>8&63])
				s[2] += int32(t.Leaf[word>>16&63])
				s[3] += int32(t.Leaf[word>>24&63])
				s[4] += int32(t.Leaf[word>>32&63])
				s[5] += int32(t.Leaf[word>>40&63])
				s[6] += int32(t.Leaf[word>>48&63])
				s[7] += int32(t.Leaf[word>>56&63])
			}
		}
	}
}
