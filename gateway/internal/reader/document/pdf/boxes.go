package pdf

import (
	"slices"

	"porthole/internal/reader/document/blocks"
)

// maxBoxes is more check boxes than a form's page has; a plot may have more squares.
const maxBoxes = 500

// drawnBox is a small square or circle, with all that is drawn in the same place.
type drawnBox struct {
	box
	// marked says that it holds a cross, a tick or a dot; coloured, that it is more than an outline.
	marked, coloured bool
}

// drawnTicks finds the check boxes that a printed form has as shapes. Icons and a chart's key
// look much the same, so they count only where a marked and an empty one of the same size stand beside words.
func (r *pageReader) drawnTicks(fields []field) (ticks []field) {
	boxes := slices.DeleteFunc(r.drawnBoxes(), func(b drawnBox) bool {
		return !b.marked && b.coloured || !r.isBesideWord(b.box) || slices.ContainsFunc(fields, func(f field) bool { return f.overlaps(b.box) })
	})
	for _, b := range boxes {
		if slices.ContainsFunc(boxes, func(o drawnBox) bool { return o.marked != b.marked && abs(o.width()-b.width()) < 1.5 }) {
			ticks = append(ticks, field{box: b.box, value: blocks.Tick(b.marked), tick: true})
		}
	}
	return ticks
}

func (r *pageReader) drawnBoxes() (boxes []drawnBox) {
	const smallest, largest = 6, 22 // points
	for rest := r.shapes; len(rest) > 0 && len(boxes) < maxBoxes; {
		s, n := rest[0], 1
		for ; n < len(rest) && rest[n].order == s.order; n++ {
			s.box = s.union(rest[n].box)
		}
		rest = rest[n:]
		if last := len(boxes) - 1; last >= 0 && boxes[last].holds(s.middle()) && s.width() < boxes[last].width()+smallest/2 {
			b := &boxes[last]
			if s.kind == drawingShape && (!s.round || s.width() < 0.8*b.width()) && min(s.width(), s.height()) > b.width()/4 {
				b.marked = true
			} else {
				b.coloured = b.coloured || s.filled && !s.colour.isLike(white)
			}
		} else if isFrame := s.round || s.kind == fillShape || n >= 4; isFrame && s.width() > smallest && s.width() < largest && abs(s.width()-s.height()) < 1 {
			boxes = append(boxes, drawnBox{box: s.box, coloured: s.filled && !s.colour.isLike(white)})
		}
	}
	if !slices.ContainsFunc(boxes, func(b drawnBox) bool { return b.marked }) {
		return nil
	}
	return boxes
}

// isBesideWord reports whether a box is next to a word on its line, and has none in it.
func (r *pageReader) isBesideWord(b box) (beside bool) {
	for _, w := range r.words {
		if y := w.depth - w.size/3; w.turn == r.turn && y > b.top && y < b.bottom {
			gap := max(w.left-b.right, b.left-w.right)
			if gap < -b.width()/3 {
				return false
			}
			beside = beside || gap < 1.5*w.size
		}
	}
	return beside
}
