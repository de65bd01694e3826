package pdf

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode"
)

const (
	// maxOverlapTests bounds the search for what lies under and over a page's text. Past it, only pale and unpainted text is tested.
	maxOverlapTests = 4 << 20
	// maxTestPixels bounds the picture that shows whether text can be seen.
	maxTestPixels = 1 << 20
	// leastSize is that of the smallest type, in points, that is not a speck.
	leastSize = 1
)

// dropHidden takes out the text that no reader of the page can see, and reports whether there was any.
func (r *pageReader) dropHidden(handle uint64) (found bool) {
	areas := slices.DeleteFunc(slices.Clone(r.shapes), func(s shape) bool { return s.kind == ruleShape })
	paper := r.viewBox(box{r.box[0], r.box[1], r.box[2], r.box[3]}, r.turn)
	var doubtful []int
	budget := maxOverlapTests
	for i := range r.runs {
		run := &r.runs[i]
		if !run.unpainted && !run.colour.isLike(white) && budget < 0 {
			continue
		}
		budget -= len(areas)
		glyph := r.ink(character{index: run.first, run: int32(i)}, r.turn)
		at := glyph.middle()
		switch {
		case !paper.holds(at):
			doubtful = append(doubtful, i) // the rest of it may reach the page
		case run.size < leastSize && !run.bitmap && !run.unpainted && max(glyph.width(), glyph.height()) < leastSize:
			run.hidden = true
		case budget < -maxOverlapTests:
		case run.unpainted:
			// It is the text layer of a scan, or of letters drawn as shapes.
			run.hidden = !slices.ContainsFunc(areas, func(s shape) bool { return s.kind != fillShape && s.overlaps(glyph) })
		case r.places[run.object].clipped, mayBeHidden(run.colour, r.places[run.object].order, at, areas):
			doubtful = append(doubtful, i)
		}
	}
	if len(doubtful) > 0 {
		r.hideUnseen(handle, doubtful, paper, areas)
	}
	for i, c := range r.characters {
		if !isSpace(c.code) && r.runs[c.run].hidden {
			r.characters[i].code, found = '\n', true
		}
	}
	return found
}

// mayBeHidden reports whether text has the colour of what lies under it, or is painted over.
func mayBeHidden(ink colour, order int32, at point, areas []shape) bool {
	pale := ink.isLike(white)
	blends, covered := pale, false
	for _, s := range areas {
		switch {
		case !s.holds(at):
		case s.kind == imageShape, s.colour[3] == 0: // a picture or a gradient
			blends, covered = false, false
			if s.order > order {
				return false // a scan lies over its text
			}
		case s.order > order:
			covered = covered || s.kind == fillShape && s.colour[3] == math.MaxUint8
		case s.kind == fillShape:
			blends = ink.isLike(s.colour)
		}
	}
	return blends || covered
}

// hideUnseen draws the page with and without some runs, and hides those that make no difference.
// Colours alone cannot tell: pdfium calls a gradient white, and a shape need not fill its box.
func (r *pageReader) hideUnseen(handle uint64, doubtful []int, paper box, areas []shape) {
	boxes, foreign := make([]box, len(r.runs)), make([]bool, len(r.runs))
	for _, c := range r.characters {
		if _, wanted := slices.BinarySearch(doubtful, int(c.run)); wanted && !isSpace(c.code) {
			b := r.ink(c, r.turn)
			if boxes[c.run] != (box{}) {
				b = b.union(boxes[c.run])
			}
			boxes[c.run], foreign[c.run] = b, foreign[c.run] || c.code > unicode.MaxLatin1 && unicode.IsLetter(c.code)
		}
	}
	area := box{paper.right, paper.bottom, 0, 0}
	doubtful = slices.DeleteFunc(doubtful, func(i int) bool {
		run, b := &r.runs[i], boxes[i]
		switch {
		case !b.overlaps(paper):
			run.hidden = !r.runsOn(i, b)
		case run.unpainted:
			run.hidden = !slices.ContainsFunc(areas, func(s shape) bool { return s.kind != fillShape && s.overlaps(b) })
		case foreign[i] && r.number("FPDFFont_GetIsEmbedded", run.fontHandle) == 0: // the engine has no glyphs to draw it with
			run.hidden = run.colour.isLike(white) && !slices.ContainsFunc(areas, func(s shape) bool { return s.overlaps(b) })
		default:
			area = area.union(b.within(paper))
			return false
		}
		return true
	})
	if len(doubtful) == 0 {
		return
	}
	with := r.draw(handle, area)
	removed := r.objectsOf(doubtful)
	r.setActive(removed, 0)
	without := r.draw(handle, area)
	r.setActive(removed, 1)
	for _, i := range doubtful {
		r.runs[i].hidden = with.pixels != nil && without.pixels != nil && !with.differs(without, boxes[i].within(area))
	}
}

// runsOn reports whether a run is the rest of a line that starts on the page. An address cut short would be another.
func (r *pageReader) runsOn(i int, b box) bool {
	if i == 0 || r.runs[i-1].hidden || abs(r.runs[i-1].origin.y-r.runs[i].origin.y) > r.runs[i].size/2 {
		return false
	}
	last := character{index: r.runs[i].first - 1, run: int32(i - 1)}
	return abs(b.left-r.charBox(last, r.turn).right) < r.runs[i].size
}

// objectsOf gives those of some runs, and those that pdfium left out of the text, as it does a second copy.
func (r *pageReader) objectsOf(runs []int) (objects []uint64) {
	stays := map[uint64]bool{}
	for _, run := range r.runs {
		stays[run.object] = true
	}
	for _, i := range runs {
		stays[r.runs[i].object] = false
	}
	for object := range r.places {
		if !stays[object] {
			objects = append(objects, object)
		}
	}
	return objects
}

func (r *pageReader) setActive(objects []uint64, active uint64) {
	for _, object := range objects {
		r.call("FPDFPageObj_SetIsActive", object, active)
	}
}

// drawnArea is a part of a page, in four bytes a pixel.
type drawnArea struct {
	box
	scale         float32
	columns, rows int
	pixels        []byte
}

// draw gives no pixels if the sandbox has no room for them.
func (r *pageReader) draw(handle uint64, area box) drawnArea {
	const opaqueWhite, longestSide = 0xffffffff, 4096
	d := drawnArea{box: area, scale: min(1, longestSide/max(area.width(), area.height()), float32(math.Sqrt(float64(maxTestPixels/area.width()/area.height()))))}
	d.columns, d.rows = int(d.scale*area.width())+1, int(d.scale*area.height())+1
	bitmap := r.call("FPDFBitmap_Create", uint64(d.columns), uint64(d.rows), 0)
	if bitmap == 0 {
		return d
	}
	defer r.call("FPDFBitmap_Destroy", bitmap)
	r.call("FPDFBitmap_FillRect", bitmap, 0, 0, uint64(d.columns), uint64(d.rows), opaqueWhite)
	var matrixAndClip []byte
	for _, f := range []float32{d.scale, 0, 0, d.scale, -d.scale * area.left, -d.scale * area.top, 0, 0, float32(d.columns), float32(d.rows)} {
		matrixAndClip = binary.LittleEndian.AppendUint32(matrixAndClip, math.Float32bits(f))
	}
	r.memory.Write(uint32(r.scratch), matrixAndClip)
	r.call("FPDF_RenderPageBitmapWithMatrix", bitmap, handle, r.scratch, r.scratch+6*4, 0)
	pixels, _ := r.memory.Read(uint32(r.call("FPDFBitmap_GetBuffer", bitmap)), uint32(4*d.columns*d.rows))
	d.pixels = slices.Clone(pixels)
	return d
}

// differs compares two drawings of one area, within a part of it.
func (d drawnArea) differs(other drawnArea, part box) bool {
	for y := int(d.scale * (part.top - d.top)); y <= int(d.scale*(part.bottom-d.top)); y++ {
		for x := int(d.scale * (part.left - d.left)); x <= int(d.scale*(part.right-d.left)); x++ {
			if at := 4 * (y*d.columns + x); at >= 0 && at < len(d.pixels) && !colour(d.pixels[at:]).isLike(colour(other.pixels[at:])) {
				return true
			}
		}
	}
	return false
}

// hiddenNotes names the pages that had hidden text.
func hiddenNotes(pages []page) []string {
	var numbers []int
	for i, p := range pages {
		if p.hadHidden {
			numbers = append(numbers, i+1)
		}
	}
	if len(numbers) == 0 {
		return nil
	}
	return []string{"Hidden text, which a reader of the page cannot see, is left out (" + pageList(numbers) + ")."}
}
