package pdf

import (
	"encoding/binary"
	"math"
)

// charBox is the room that a character's font gives it, as seen with so many quarter turns.
func (r *pageReader) charBox(c character, turn int8) box {
	r.at(r.boxAt, int(c.index))
	b := r.floats()
	return boxOf(r.viewIn(c, point{b[0], b[1]}, turn), r.viewIn(c, point{b[2], b[3]}, turn))
}

// ink is the box of what a character draws.
func (r *pageReader) ink(c character, turn int8) box {
	r.inkAt(r.textPage, uint64(c.index), r.scratch, r.scratch+16, r.scratch+8, r.scratch+24)
	return boxOf(r.viewIn(c, r.writtenPoint(0), turn), r.viewIn(c, r.writtenPoint(16), turn))
}

// extent is where a character starts and ends along its line.
func (r *pageReader) extent(c character) (left, right float32) {
	b := r.charBox(c, r.runs[c.run].turn)
	return b.left, b.right
}

// origin is where a character starts on its baseline.
func (r *pageReader) origin(c character) point {
	return r.viewIn(c, r.rawOrigin(int(c.index)), r.runs[c.run].turn)
}

func (r *pageReader) rawOrigin(index int) point {
	r.originAt(r.textPage, uint64(index), r.scratch, r.scratch+8, 0, 0)
	return r.writtenPoint(0)
}

// viewIn is viewPoint for a point that pdfium gives of a character.
func (r *pageReader) viewIn(c character, p point, turn int8) point {
	if group := r.runs[c.run].unapplied; group != nil {
		p = group.apply(p)
	}
	return r.viewPoint(p, turn)
}

// writtenPoint reads two C doubles from the scratch space.
func (r *pageReader) writtenPoint(offset int) point {
	data := r.written(offset + 16)[offset:]
	return point{float32(math.Float64frombits(binary.LittleEndian.Uint64(data))), float32(math.Float64frombits(binary.LittleEndian.Uint64(data[8:])))}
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

func (b box) middle() point { return point{(b.left + b.right) / 2, (b.top + b.bottom) / 2} }

func (b box) holds(p point) bool {
	return b.left <= p.x && p.x <= b.right && b.top <= p.y && p.y <= b.bottom
}

func (b box) overlaps(other box) bool {
	return b.left <= other.right && other.left <= b.right && b.top <= other.bottom && other.top <= b.bottom
}

func (b box) within(other box) box {
	return box{max(b.left, other.left), max(b.top, other.top), min(b.right, other.right), min(b.bottom, other.bottom)}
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
