package pdf

import (
	"cmp"
	"slices"
)

// stroke is a level line that may strike text out.
type stroke struct {
	left, right, depth, thickness float32
	// from and to are how far the characters reach that it goes through, which have at most this size.
	from, to, size float32
}

// markStruck finds the characters that a line goes through. An underline lies
// lower, and a table's rule or a chart's grid goes on beyond the text.
func (r *pageReader) markStruck(annotated []box) {
	const lowest, highest, thickest = 0.15, 0.5, 0.25 // in font sizes
	strokes := r.levelStrokes()
	if len(strokes)+len(annotated) == 0 {
		return
	}
	type crossing struct{ character, stroke int }
	var crossings []crossing
	lastRun, first, end := int32(-1), 0, 0
	base := &run{}
	for i, c := range r.characters {
		if isSpace(c.code) || r.runs[c.run].turn != r.turn {
			continue
		}
		run := &r.runs[c.run]
		if c.run != lastRun {
			// The underline of a word goes through its subscript.
			if drop := run.origin.y - base.origin.y; drop <= 0 || drop > base.size/2 || run.size > 0.9*base.size {
				base = run
			}
			lastRun, first, end = c.run, strokeBelow(strokes, run.origin.y-highest*run.size), strokeBelow(strokes, base.origin.y-lowest*run.size)
		}
		if sign := underlinedSign(c.code); sign != 0 && r.isUnderlinedAlone(c, strokes) {
			r.characters[i].code = sign
		}
		if first >= end && len(annotated) == 0 {
			continue
		}
		left, right := r.extent(c)
		middle := point{(left + right) / 2, run.origin.y - run.size/4}
		r.characters[i].struck = slices.ContainsFunc(annotated, func(b box) bool { return b.holds(middle) })
		for n := first; n < min(end, first+maxStrokesInLine); n++ {
			if s := &strokes[n]; s.left < middle.x && middle.x < s.right && s.thickness <= max(thickest*run.size, 2.1) {
				s.from, s.to, s.size = min(s.from, left), max(s.to, right), max(s.size, run.size)
				crossings = append(crossings, crossing{i, n})
			}
		}
	}
	for _, c := range crossings {
		if strokes[c.stroke].fitsText() {
			r.characters[c.character].struck = true
		}
	}
}

// levelStrokes gives those that show on paper, from the top down.
func (r *pageReader) levelStrokes() (strokes []stroke) {
	for _, s := range r.shapes {
		if s.kind == ruleShape && s.width() > s.height() && !s.colour.isLike(white) {
			strokes = append(strokes, stroke{left: s.left, right: s.right, depth: (s.top + s.bottom) / 2, thickness: s.height(), from: s.right, to: s.left})
		}
	}
	slices.SortFunc(strokes, func(a, b stroke) int { return cmp.Compare(a.depth, b.depth) })
	return strokes
}

// fitsText reports whether a line is about as long as the text that it goes through. A shorter one is part of a sign.
func (s stroke) fitsText() bool {
	const overhang = 1.5 // in font sizes
	length, text := s.right-s.left, s.to-s.from
	return max(s.from-s.left, s.right-s.to) < overhang*s.size && length > 0.8*text && text > length/3
}

// underlinedSign is what typists mean by a sign with a line under it, or 0.
func underlinedSign(c rune) rune {
	switch c {
	case '<':
		return '≤'
	case '>':
		return '≥'
	case '+':
		return '±'
	}
	return 0
}

func (r *pageReader) isUnderlinedAlone(c character, strokes []stroke) bool {
	run := &r.runs[c.run]
	left, right := r.extent(c)
	below := strokes[strokeBelow(strokes, run.origin.y):strokeBelow(strokes, run.origin.y+run.size/4)]
	return slices.ContainsFunc(below[:min(len(below), maxStrokesInLine)], func(s stroke) bool { return max(abs(s.left-left), abs(s.right-right)) < run.size/5 })
}

// maxStrokesInLine bounds the work on a drawing of many short lines.
const maxStrokesInLine = 200

// strokeBelow is the index of the first stroke at a depth or below it.
func strokeBelow(strokes []stroke, depth float32) int {
	at, _ := slices.BinarySearchFunc(strokes, depth, func(s stroke, depth float32) int { return cmp.Compare(s.depth, depth) })
	return at
}
