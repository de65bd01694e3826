package choose

import (
	"math/bits"

	"porthole/internal/reader/extract/forest"
)

// A feature is a byte below forest.Bins. These functions scale values to that.
const top = forest.Bins - 1

// magnitude has two steps for each doubling.
func magnitude(n int32) uint8 {
	if n < 4 {
		return uint8(max(n, 0))
	}
	size := bits.Len32(uint32(n))
	return uint8(min(top, 2*size-2+int(n>>(size-2)&1)))
}

// Beyond these, in words and in blocks, all is simply long. Few labelled pages are longer, and their labels
// often stop early, so that trees which could tell would learn to drop the end of a long text.
const longText, manyBlocks = 2000, 64

func textSize(words int32) uint8 { return magnitude(min(words, longText)) }

func blockCount(blocks int32) uint8 { return magnitude(min(blocks, manyBlocks)) }

// signed is a magnitude with one step for each doubling, on either side of zero.
func signed(n int32) uint8 {
	if n < 0 {
		return uint8(15 - min(15, bits.Len32(uint32(-n))))
	}
	return uint8(15 + min(16, bits.Len32(uint32(n))))
}

func distance(blocks int) uint8 { return signed(int32(min(blocks, manyBlocks))) }

// fraction keeps 0 for none at all.
func fraction(f float32) uint8 {
	if !(f > 0) { // also for 0/0
		return 0
	}
	return uint8(min(top, f*(top-1)+1))
}

func share(part, whole int32) uint8 {
	if part <= 0 {
		return 0
	}
	return fraction(float32(part) / float32(max(whole, 1)))
}

func logOdds(x float32) uint8 { return uint8(max(0, min(top, 16+4*x))) }

func flag(b bool) uint8 {
	if b {
		return 1
	}
	return 0
}

// row writes one block's features, a column at a time.
type row struct {
	data       []uint8
	at, stride int
}

func (p *Page) row(index, firstColumn int) row {
	return row{p.Features.Data, firstColumn*p.Features.Stride + index, p.Features.Stride}
}

func (r *row) put(values ...uint8) {
	at := r.at
	for _, v := range values {
		r.data[at] = v
		at += r.stride
	}
	r.at = at
}
