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
	r.style.turn = matrix(m).turn()
	r.tag = int32(r.tagOf(object, 0, 0, 0, 0, 0))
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
	p := r.viewPoint(point{x, y}, r.style.turn)
	return p.x, p.y
}

// viewPoint takes a point from the file's coordinates to those of text with so many quarter turns.
func (r *pageReader) viewPoint(p point, turn int8) point {
	left, top, right, bottom := r.box[0], r.box[1], r.box[2], r.box[3]
	switch turn {
	case 1:
		return point{p.y - bottom, p.x - left}
	case 2:
		return point{right - p.x, p.y - bottom}
	case 3:
		return point{top - p.y, right - p.x}
	}
	return point{p.x - left, top - p.y}
}

func (r *pageReader) viewBox(b box, turn int8) box {
	return boxOf(r.viewPoint(point{b.left, b.top}, turn), r.viewPoint(point{b.right, b.bottom}, turn))
}

// height is the page's, as seen by text with so many quarter turns.
func (r *pageReader) height(turn int8) float32 {
	if turn%2 == 1 {
		return r.box[2] - r.box[0]
	}
	return r.box[1] - r.box[3]
}

func abs(x float32) float32 { return max(x, -x) }

type point struct{ x, y float32 }

// box is a rectangle whose left and top are its smaller coordinates.
type box struct{ left, top, right, bottom float32 }

func boxOf(a, b point) box { return box{min(a.x, b.x), min(a.y, b.y), max(a.x, b.x), max(a.y, b.y)} }

func (b box) width() float32  { return b.right - b.left }
func (b box) height() float32 { return b.bottom - b.top }

func (b box) union(other box) box {
	return box{min(b.left, other.left), min(b.top, other.top), max(b.right, other.right), max(b.bottom, other.bottom)}
}

// matrix is a PDF's a, b, c, d, e and f.
type matrix [6]float32

var identity = matrix{0: 1, 3: 1}

func (m matrix) apply(p point) point {
	return point{m[0]*p.x + m[2]*p.y + m[4], m[1]*p.x + m[3]*p.y + m[5]}
}

func (m matrix) then(n matrix) matrix {
	origin := n.apply(point{m[4], m[5]})
	return matrix{m[0]*n[0] + m[1]*n[2], m[0]*n[1] + m[1]*n[3], m[2]*n[0] + m[3]*n[2], m[2]*n[1] + m[3]*n[3], origin.x, origin.y}
}

// turn is the nearest number of quarter turns, against the clock.
func (m matrix) turn() int8 {
	switch level := abs(m[0]) >= abs(m[1]); {
	case level && m[0] < 0:
		return 2
	case level:
		return 0
	case m[1] > 0:
		return 1
	}
	return 3
}
