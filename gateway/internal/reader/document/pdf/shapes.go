package pdf

import "slices"

// shapeKind is what a page draws beside its text.
type shapeKind int8

const (
	// ruleShape is a level or upright stroke, a side of a stroked rectangle, or a thin filled one.
	ruleShape shapeKind = iota
	// fillShape is a filled rectangle that is too thick for a rule.
	fillShape
	imageShape
	// drawingShape is a gradient, or a path with curves or slanted strokes.
	drawingShape
)

// shape is something drawn, placed as the words of the page's own turn are.
type shape struct {
	box
	kind shapeKind
	// colour is that of a path's fill or, without one, of its stroke.
	colour colour
	// order counts the objects that are drawn before it, text included.
	order int32
	// filled says that a path is more than its outline, and round that a drawing starts as a circle or a rounded box does.
	filled, round bool
}

// colour is red, green, blue and opacity. pdfium gives white for a gradient.
type colour [4]uint8

var white = colour{255, 255, 255, 255}

// isLike reports whether an eye could hardly tell two colours apart.
func (c colour) isLike(other colour) bool {
	const step = 12
	for i := range 3 {
		if max(c[i], other[i])-min(c[i], other[i]) > step {
			return false
		}
	}
	return true
}

// pdfium's kinds of segment, beside the straight one.
const curveSegment, moveSegment = 1, 2

// pdfium's kinds of object.
const (
	textObject = 1 + iota
	pathObject
	imageObject
	gradientObject
	groupObject
)

const (
	// maxRuleWidth, in points, tells a rule from a filled rectangle.
	maxRuleWidth = 3
	// maxShapes bounds what is kept of a map or a dense plot. The last one takes in the rest, as a drawing.
	maxShapes = 20000
	// maxSegments is the longest path that is searched for rules.
	maxSegments = 4000
)

// shapeReader holds the functions that are called for each object, and what they find.
type shapeReader struct {
	kindOf, boundsOf, matrixOf, fillOf, strokeOf, drawModeOf function
	countSegments, segmentAt, segmentKind, segmentEnd        function
	clipOf, countClips, countClipSegments, clipSegmentAt     function

	// For the page at hand:
	shapes  []shape
	places  map[uint64]textPlace // by text object
	objects int32
	corners []point
}

// textPlace is a text object's place in the order of drawing.
type textPlace struct {
	// group is the matrix of the groups that it is in, or nil.
	group *matrix
	order int32
	// clipped says that it lies outside the path that clips it.
	clipped bool
}

func newShapeReader(in *instance) shapeReader {
	return shapeReader{
		places: map[uint64]textPlace{},
		kindOf: in.function("FPDFPageObj_GetType"), boundsOf: in.function("FPDFPageObj_GetBounds"), matrixOf: in.function("FPDFPageObj_GetMatrix"),
		fillOf: in.function("FPDFPageObj_GetFillColor"), strokeOf: in.function("FPDFPageObj_GetStrokeColor"),
		drawModeOf: in.function("FPDFPath_GetDrawMode"), countSegments: in.function("FPDFPath_CountSegments"),
		segmentAt: in.function("FPDFPath_GetPathSegment"), segmentKind: in.function("FPDFPathSegment_GetType"),
		clipOf: in.function("FPDFPageObj_GetClipPath"), countClips: in.function("FPDFClipPath_CountPaths"),
		countClipSegments: in.function("FPDFClipPath_CountPathSegments"), clipSegmentAt: in.function("FPDFClipPath_GetPathSegment"),
		segmentEnd: in.function("FPDFPathSegment_GetPoint"),
	}
}

// ask calls a function of an object, whose other arguments are up to four places for four bytes each.
func (r *pageReader) ask(f function, object uint64) uint32 {
	return uint32(f(object, r.scratch, r.scratch+4, r.scratch+8, r.scratch+12, 0))
}

// readShapes goes through a page's objects, and sets the turn that most of its text has.
func (r *pageReader) readShapes(handle uint64) {
	r.shapes, r.objects = r.shapes[:0], 0
	clear(r.places)
	var lengths [4]float32
	r.readObjects(handle, r.number("FPDFPage_CountObjects", handle), r.function("FPDFPage_GetObject"), identity, &lengths)
	r.turn = int8(slices.Index(lengths[:], slices.Max(lengths[:])))
	for i := range r.shapes {
		r.shapes[i].box = r.viewBox(r.shapes[i].box, r.turn)
	}
}

// readObjects adds to lengths those of a sample of the text, by its turn. pdfium bounds the depth of groups.
func (r *pageReader) readObjects(parent uint64, count int, child function, m matrix, lengths *[4]float32) {
	const sampleEvery = 8
	var group *matrix
	if m != identity {
		group = &m
	}
	for i := range count {
		object := uint64(uint32(child(parent, uint64(i), 0, 0, 0, 0)))
		r.objects++
		switch r.ask(r.kindOf, object) {
		case textObject:
			if n := len(r.places); n < sampleEvery || n%sampleEvery == 0 {
				b := r.bounds(object, m)
				lengths[r.matrix(object).then(m).turn()] += max(b.width(), b.height())
			}
			r.places[object] = textPlace{group, r.objects, r.isClipped(object)}
		case pathObject:
			r.readPath(object, m)
		case imageObject:
			r.addShape(shape{box: r.bounds(object, m), kind: imageShape})
		case gradientObject:
			r.addShape(shape{box: r.bounds(object, m), kind: drawingShape})
		case groupObject:
			r.readObjects(object, r.number("FPDFFormObj_CountObjects", object), r.function("FPDFFormObj_GetObject"), r.matrix(object).then(m), lengths)
		}
	}
}

// isClipped looks at an object's innermost clip, if that is a rectangle.
func (r *pageReader) isClipped(object uint64) bool {
	const corners, speck = 4, 2
	clip := uint64(r.ask(r.clipOf, object))
	last := int32(r.ask(r.countClips, clip)) - 1
	if last < 0 || int32(r.countClipSegments(clip, uint64(last), 0, 0, 0, 0)) > corners+1 {
		return false
	}
	corner := func(i uint64) point {
		r.ask(r.segmentEnd, uint64(uint32(r.clipSegmentAt(clip, uint64(last), i, 0, 0, 0))))
		at := r.floats()
		return point{at[0], at[1]}
	}
	b := boxOf(corner(0), corner(2))
	return !b.overlaps(r.bounds(object, identity)) || max(b.width(), b.height()) < speck
}

func (r *pageReader) matrix(object uint64) matrix {
	r.ask(r.matrixOf, object)
	return r.floats()
}

func (r *pageReader) bounds(object uint64, m matrix) box {
	r.ask(r.boundsOf, object)
	b := r.floats()
	return boxOf(m.apply(point{b[0], b[1]}), m.apply(point{b[2], b[3]})).union(boxOf(m.apply(point{b[0], b[3]}), m.apply(point{b[2], b[1]})))
}

// colour asks for an object's fill or stroke, which is black unless the file sets it.
func (r *pageReader) colour(f function, object uint64) colour {
	if r.ask(f, object) == 0 {
		return colour{3: 255}
	}
	c := r.written(16)
	return colour{c[0], c[4], c[8], c[12]}
}

func (r *pageReader) addShape(s shape) {
	s.order = r.objects
	if len(r.shapes) == maxShapes {
		last := &r.shapes[maxShapes-1]
		*last = shape{box: last.union(s.box), kind: drawingShape, order: last.order}
		return
	}
	r.shapes = append(r.shapes, s)
}

// readPath adds a path's rules and rectangles or, if it has anything else, one drawing.
func (r *pageReader) readPath(object uint64, m matrix) {
	r.ask(r.drawModeOf, object)
	mode := r.written(8)
	filled, stroked := mode[0] != 0, mode[4] != 0
	var fill, stroke colour
	if filled {
		fill = r.colour(r.fillOf, object)
	}
	if stroked {
		stroke = r.colour(r.strokeOf, object)
	}
	whole := shape{kind: drawingShape, colour: fill, filled: fill[3] > 0}
	if fill[3] == 0 {
		whole.colour = stroke
	}
	if whole.colour[3] == 0 {
		return
	}
	whole.box = r.bounds(object, m)
	before := len(r.shapes)
	switch thin, long := min(whole.width(), whole.height()), max(whole.width(), whole.height()); {
	case thin <= maxRuleWidth && long > 3*thin:
		whole.kind = ruleShape
	case before < maxShapes && r.readStraightPath(object, r.matrix(object).then(m), fill, stroke):
		return
	}
	r.shapes = r.shapes[:before]
	whole.round = whole.kind == drawingShape && r.startsWithCurve(object)
	r.addShape(whole)
}

// startsWithCurve looks past the first point and one straight side.
func (r *pageReader) startsWithCurve(object uint64) bool {
	return r.ask(r.segmentKind, uint64(uint32(r.segmentAt(object, 2, 0, 0, 0, 0)))) == curveSegment
}

// readStraightPath gives up at the first segment that is neither level nor upright.
func (r *pageReader) readStraightPath(object uint64, m matrix, fill, stroke colour) bool {
	const slack = 0.6
	count := int(int32(r.ask(r.countSegments, object)))
	if count > maxSegments {
		return false
	}
	r.corners = r.corners[:0]
	for i := range count {
		segment := uint64(uint32(r.segmentAt(object, uint64(i), 0, 0, 0, 0)))
		kind := r.ask(r.segmentKind, segment)
		if kind == curveSegment {
			return false
		}
		r.ask(r.segmentEnd, segment)
		at := r.floats()
		p := m.apply(point{at[0], at[1]})
		if kind == moveSegment {
			r.addFigure(fill, stroke)
		} else if n := len(r.corners); n > 0 && min(abs(p.x-r.corners[n-1].x), abs(p.y-r.corners[n-1].y)) > slack {
			return false
		}
		r.corners = append(r.corners, p) // pdfium closes a figure with a segment back to its start
	}
	r.addFigure(fill, stroke)
	return true
}

// addFigure adds what the corners outline, and clears them.
func (r *pageReader) addFigure(fill, stroke colour) {
	corners := r.corners
	r.corners = r.corners[:0]
	if len(corners) < 2 {
		return
	}
	if fill[3] > 0 && len(corners) > 3 {
		s := shape{box: boxOf(corners[0], corners[1]), kind: fillShape, colour: fill, filled: true}
		for _, p := range corners[2:] {
			s.box = s.union(boxOf(p, p))
		}
		if min(s.width(), s.height()) <= maxRuleWidth {
			s.kind = ruleShape
		}
		r.addShape(s)
	}
	for i := 1; i < len(corners) && stroke[3] > 0; i++ {
		if corners[i] != corners[i-1] {
			r.addShape(shape{box: boxOf(corners[i-1], corners[i]), kind: ruleShape, colour: stroke})
		}
	}
}
