package pdf

import (
	"encoding/binary"
	"math"
	"regexp"
)

// styleAt makes the style of a character the current one.
func (r *pageReader) styleAt(index int) style {
	object := uint64(uint32(r.at(r.objectAt, index)))
	if object == r.object || object == 0 {
		return r.style
	}
	r.at(r.matrixAt, index)
	m := r.floats()
	// The font's own size is often 1, with the scale in the matrix.
	scale := math.Abs(float64(m[0]*m[3]-m[1]*m[2])) / math.Hypot(float64(m[0]), float64(m[1]))
	size := math.Abs(math.Float64frombits(r.at(r.sizeAt, index))) * scale
	if !(size > 0.1 && size < 1e4) {
		size = 1
	}
	r.object, r.style = object, style{size: float32(size), font: r.fontAt(object)}
	switch upright := abs(m[0]) >= abs(m[1]); {
	case upright && m[0] < 0:
		r.style.turn = 2
	case !upright && m[1] > 0:
		r.style.turn = 1
	case !upright:
		r.style.turn = 3
	}
	if r.style.bitmap && size < 2 { // its glyphs carry the scale
		left, right := r.extent(index)
		r.style.size = max(r.style.size, 2*(right-left))
	}
	return r.style
}

// Few fonts set the flags for these, but their names tell.
var (
	boldName = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi(ital)?$|(cm|sf)(ss)?bx|cmb\d|libertine.?B`)
	monoName = regexp.MustCompile(`(?i)mono($|[^t])|monl|courier|consol|menlo|monaco|typewriter|code(pro|-)|(cm|sf|tx)(sl|i)?tt|cursor`)
)

func (r *pageReader) fontAt(object uint64) font {
	handle := uint64(uint32(r.fontOf(object, 0, 0, 0, 0, 0)))
	f, known := r.fonts[handle]
	if known {
		return f
	}
	var name []byte
	if size := r.number("FPDFFont_GetBaseFontName", handle, r.scratch, scratchSize); size > 1 && size <= scratchSize {
		name = r.written(size - 1)
	}
	f, known = r.fontNames[string(name)]
	if !known {
		f = font{bold: boldName.Match(name), mono: monoName.Match(name), bitmap: len(name) == 0}
		r.fontNames[string(name)] = f
	}
	r.fonts[handle] = f
	return f
}

// extent is where a character starts and ends along its line.
func (r *pageReader) extent(index int) (left, right float32) {
	r.at(r.boxAt, index)
	box := r.floats()
	a, _ := r.view(box[0], box[1])
	b, _ := r.view(box[2], box[3])
	return min(a, b), max(a, b)
}

// baseline is how far below the top a character stands.
func (r *pageReader) baseline(index int) float32 {
	r.originAt(r.textPage, uint64(index), r.scratch, r.scratch+8, 0, 0)
	origin := r.written(16)
	x, y := math.Float64frombits(binary.LittleEndian.Uint64(origin)), math.Float64frombits(binary.LittleEndian.Uint64(origin[8:]))
	_, depth := r.view(float32(x), float32(y))
	return depth
}

// view turns a point of the page as the current style is turned.
func (r *pageReader) view(x, y float32) (across, depth float32) {
	left, top, right, bottom := r.box[0], r.box[1], r.box[2], r.box[3]
	switch r.style.turn {
	case 1:
		return y - bottom, x - left
	case 2:
		return right - x, y - bottom
	case 3:
		return top - y, right - x
	}
	return x - left, top - y
}

// height is the page's, as seen by text with so many quarter turns.
func (r *pageReader) height(turn int8) float32 {
	if turn%2 == 1 {
		return r.box[2] - r.box[0]
	}
	return r.box[1] - r.box[3]
}

func abs(x float32) float32 { return max(x, -x) }
