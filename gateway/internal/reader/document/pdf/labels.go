package pdf

import (
	"strings"
	"unicode/utf8"
)

// labelled is a field with the words that may label it. At most one of above and below is left, and no other field has that one.
type labelled struct {
	field
	neighbours
	// inDoubt says that its label could as well be another field's.
	inDoubt bool
}

// candidates finds the words around each field, and the phrases that are plainly taken, each by the index of the word after it.
func (r *pageReader) candidates(fields, filled []field) (all []labelled, taken map[int]bool) {
	all, taken = make([]labelled, len(fields)), map[int]bool{}
	for i, f := range fields {
		n := r.neighbours(f)
		isCell, isLedTo := isInColumn(f, filled), n.left >= 0 && r.leadsTo(n.left, f)
		if n.above >= 0 && (f.tick || isCell || isLedTo || n.left >= 0 && r.labelsAnother(n.above, f, filled)) {
			n.above = -1
		}
		if isCell || n.above >= 0 && n.inCorner || n.above < 0 && n.left >= 0 || f.tick && n.right >= 0 {
			n.below = -1
		}
		switch {
		case n.above >= 0 && n.inCorner:
			taken[r.phraseEnd(n.above)] = true
		case isLedTo && !f.tick:
			taken[r.phraseEnd(n.left)] = true
		case f.tick && n.right >= 0 && r.words[n.right].left-f.right < 3*fieldSize:
			taken[r.phraseEnd(n.right)] = true
		}
		all[i] = labelled{field: f, neighbours: n}
	}
	return all, taken
}

// findLabels settles the labels of all fields together, since a text between two fields is above one and below the other.
func (r *pageReader) findLabels(fields, filled []field) []labelled {
	all, taken := r.candidates(fields, filled)
	under, over := map[int]*labelled{}, map[int]*labelled{} // the field under a word, and the one over it
	for i := range all {
		l := &all[i]
		if l.above >= 0 && (under[l.above] != nil || !l.inCorner && taken[r.phraseEnd(l.above)]) {
			l.above = -1
		} else if l.above >= 0 {
			under[l.above] = l
		}
		if l.below >= 0 && (over[l.below] != nil || taken[r.phraseEnd(l.below)] || r.asks(l.below)) {
			l.below = -1
		} else if l.below >= 0 {
			over[l.below] = l
		}
	}
	var stacks [][]*labelled
	for i := range all {
		if over[all[i].above] != nil {
			continue
		}
		var stack []*labelled
		for l := &all[i]; l != nil; l = under[l.below] {
			stack = append(stack, l)
		}
		stacks = append(stacks, stack)
	}
	for _, stack := range stacks {
		r.chooseSide(stack)
	}
	return all
}

// asks reports whether a phrase ends as one does that comes before its answer.
func (r *pageReader) asks(first int) bool {
	w := r.words[r.phraseEnd(first)-1]
	last, _ := utf8.DecodeLastRune(r.text[w.start:w.end])
	return strings.ContainsRune(":：?", last)
}

// chooseSide takes the labels above or those below, for fields that have one text between each two.
// The end of the stack that has a text tells which. If both have or neither, the side that is clearly nearer does.
func (r *pageReader) chooseSide(stack []*labelled) {
	const clearly = 2 // points
	first, last := stack[0], stack[len(stack)-1]
	above, below := first.above >= 0, last.below >= 0
	if !above && !below && len(stack) == 1 {
		return
	}
	if above == below {
		upper, lower := first, first
		if !above {
			lower = stack[1]
		}
		caption := r.words[upper.below]
		gapAbove, gapBelow := lower.top-r.words[lower.above].depth, caption.depth-caption.size*3/4-upper.bottom
		above = r.asks(lower.above) || gapAbove+clearly < gapBelow
		below = !above && gapBelow+clearly < gapAbove
	}
	for _, l := range stack {
		if l.inDoubt = !above && !below; !above {
			l.above = -1
		}
		if !below {
			l.below = -1
		} else if l.below >= 0 {
			l.left = -1
		}
	}
}
