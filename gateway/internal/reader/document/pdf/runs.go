package pdf

import (
	"bytes"
	"math"
	"regexp"

	"porthole/internal/reader/document/symbol"
)

// style is how a piece of text is drawn.
type style struct {
	size float32
	font
	turn int8 // quarter turns from upright
}

type font struct {
	bold, mono, bitmap bool
}

// typeface is what a font's name tells.
type typeface struct {
	font
	signs symbol.Font
	// standIn says that it is LibreOffice's font for both Symbol and Wingdings, whose codes it keeps.
	standIn bool
}

// run is the text that one of the page's objects draws.
type run struct {
	object, fontHandle uint64
	style
	signs   symbol.Font
	standIn bool
	// origin is where it starts, as seen with its own turn.
	origin point
	// first is pdfium's index of its first character.
	first     int32
	tag       int32
	colour    colour
	unpainted bool
	hidden    bool
	// unapplied is the matrix of its group, which pdfium leaves out for text that the file gives in place of glyphs.
	unapplied *matrix
}

// runAt gives the index in runs of a character's run, which it adds unless it is the last.
func (r *pageReader) runAt(index int) int32 {
	const stroked, invisible = 1, 3 // of the ways to paint text; 4 more also clips
	object := uint64(uint32(r.at(r.objectAt, index)))
	if last := len(r.runs) - 1; last >= 0 && (object == r.runs[last].object || object == 0) {
		return int32(last)
	}
	r.at(r.matrixAt, index)
	m := matrix(r.floats())
	// The font's own size is often 1, with the scale in the matrix.
	scale := math.Abs(float64(m[0]*m[3]-m[1]*m[2])) / math.Hypot(float64(m[0]), float64(m[1]))
	size := math.Abs(math.Float64frombits(r.at(r.sizeAt, index))) * scale
	if !(size > 0.1 && size < 1e4) {
		size = 1
	}
	handle := uint64(r.ask(r.fontOf, object))
	face, paint := r.typeface(handle), r.fillOf
	mode := r.ask(r.paintingOf, object) % 4
	if mode == stroked {
		paint = r.strokeOf
	}
	added := run{
		object: object, fontHandle: handle, style: style{float32(size), face.font, m.turn()}, signs: face.signs, standIn: face.standIn,
		origin: r.viewPoint(point{m[4], m[5]}, m.turn()), first: int32(index), tag: int32(r.ask(r.tagOf, object)), colour: r.colour(paint, object),
	}
	added.unpainted = mode == invisible || added.colour[3] == 0 && mode <= stroked
	if group := r.places[object].group; group != nil {
		if own, origin := r.matrix(object), r.rawOrigin(index); origin == (point{own[4], own[5]}) && origin != (point{m[4], m[5]}) {
			added.unapplied = group
		}
	}
	r.runs = append(r.runs, added)
	at := int32(len(r.runs) - 1)
	if added.bitmap && size < 2 { // its glyphs carry the scale
		r.runs[at].size = max(added.size, 2*r.charBox(character{index: added.first, run: at}, added.turn).width())
	}
	return at
}

// Few fonts set the flags for these, but their names tell.
var (
	boldName = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi(ital)?$|(cm|sf)(ss)?bx|cmb\d|libertine.?B`)
	monoName = regexp.MustCompile(`(?i)mono($|[^t])|monl|courier|consol|menlo|monaco|typewriter|code(pro|-)|(cm|sf|tx)(sl|i)?tt|cursor`)
)

func (r *pageReader) typeface(handle uint64) typeface {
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
		f = typeface{font{bold: boldName.Match(name), mono: monoName.Match(name), bitmap: len(name) == 0}, symbol.Named(string(name)), bytes.Contains(name, []byte("OpenSymbol"))}
		r.fontNames[string(name)] = f
	}
	r.fonts[handle] = f
	return f
}
