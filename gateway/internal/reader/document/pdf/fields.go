package pdf

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// fieldSize is the size of type, in points, for a value that has no label to take after.
	fieldSize = 10
	// maxLabelTests bounds the search for labels, as fields times words and fields. Past it, fields go by their names.
	maxLabelTests = 16 << 20
)

// placed is a field's word, and the index of the page's word that it goes before.
type placed struct {
	word
	before int
	// key orders those that go before the same word.
	row, column float32
}

// addFields puts each value among the words, beside its label.
func (r *pageReader) addFields(fields, blanks []field) {
	if len(fields) == 0 {
		return
	}
	sought := slices.Concat(fields, blanks)
	sought = sought[:min(len(sought), maxLabelTests/(len(r.words)+len(sought)))]
	for _, f := range fields[:min(len(fields), len(sought))] {
		r.clearBlanks(f)
	}
	var values []placed
	labels := r.findLabels(sought, fields)
	for i, f := range fields {
		if i < len(labels) {
			values = append(values, r.place(labels[i], fields))
		} else {
			values = append(values, r.unlabelled(f, len(r.words)))
		}
	}
	slices.SortStableFunc(values, func(a, b placed) int {
		return cmp.Or(cmp.Compare(a.before, b.before), cmp.Compare(a.row, b.row), cmp.Compare(a.column, b.column))
	})
	var all []word
	from := 0
	for _, v := range values {
		all, from = append(append(all, r.words[from:v.before]...), v.word), v.before
		if from < len(r.words) {
			r.words[from].spaced, r.words[from].bound = true, false
		}
	}
	r.words = slices.DeleteFunc(append(all, r.words[from:]...), func(w word) bool { return w.start == w.end })
}

// neighbours are the indexes of the words nearest to a field on each side, or -1.
type neighbours struct {
	left, right, above, below int
	// inCorner says that the word above is within the field's own frame.
	inCorner bool
}

func (r *pageReader) neighbours(f field) neighbours {
	n := neighbours{left: -1, right: -1, above: -1, below: -1}
	for i, w := range r.words {
		if w.turn != r.turn || w.start == w.end {
			continue
		}
		// A tall field's row is that of its first line.
		middle, rowEnd := w.depth-w.size/3, min(f.bottom, f.top+3*w.size)
		startsHere := abs(w.left-f.left) < 2*w.size && r.startsPhrase(i)
		switch {
		case startsHere && !f.tick && w.left > f.left-w.size/2 && w.depth > f.top && middle < f.top+f.height()/3:
			n.above, n.inCorner = i, true
		case middle > f.top-w.size/6 && middle < rowEnd+w.size/6:
			if w.left < f.left && (n.left < 0 || w.left > r.words[n.left].left) {
				n.left = i
			} else if w.left >= f.left && (n.right < 0 || w.left < r.words[n.right].left) {
				n.right = i
			}
		case startsHere && middle < f.top && f.top-w.depth < 1.5*w.size && (n.above < 0 || w.depth > r.words[n.above].depth):
			n.above = i
		case startsHere && middle > f.bottom && w.depth-f.bottom < 1.5*w.size && (n.below < 0 || w.depth < r.words[n.below].depth):
			n.below = i
		}
	}
	return n
}

// startsPhrase reports whether a word is the first of its line, or follows a wide gap.
func (r *pageReader) startsPhrase(i int) bool {
	return i == 0 || abs(r.words[i-1].depth-r.words[i].depth) > r.words[i].size/2 || gapBetween(r.words[i-1], r.words[i]) > cellGap*r.words[i].size
}

// phraseEnd is the index of the word that starts the next phrase.
func (r *pageReader) phraseEnd(i int) int {
	for i++; i < len(r.words) && !r.startsPhrase(i); {
		i++
	}
	return i
}

func (r *pageReader) place(l labelled, fields []field) placed {
	f, n := l.field, l.neighbours
	switch {
	case l.inDoubt:
	case f.tick && n.right >= 0 && (n.left < 0 || r.words[n.right].left-f.right < f.left-r.words[n.left].right):
		return r.inRow(f, n.right, n.right)
	case n.above >= 0:
		return r.afterPhrase(f, n.above)
	case n.left >= 0:
		return r.inRow(f, n.left, n.left+1)
	case n.below >= 0:
		return r.afterPhrase(f, n.below)
	case n.right >= 0 && (f.tick || r.words[n.right].left-f.right < 3*fieldSize):
		return r.inRow(f, n.right, n.right)
	}
	before := slices.IndexFunc(r.words, func(w word) bool { return w.depth > f.bottom && w.turn == r.turn })
	if before < 0 {
		before = len(r.words)
	}
	if isInColumn(f, fields) || slices.ContainsFunc(fields, func(o field) bool { return abs(o.left-f.left) < 2 && abs(f.top-o.bottom) < fieldSize/2 }) {
		f.name = "" // a table's cell, which its column names
	}
	return r.unlabelled(f, before)
}

// leadsTo reports whether a word on a field's left is plainly its label's end.
func (r *pageReader) leadsTo(i int, f field) bool {
	w := r.words[i]
	last, _ := utf8.DecodeLastRune(r.text[w.start:w.end])
	return f.left-w.right < 3*w.size || strings.ContainsRune(":：?._…", last)
}

// isInColumn reports whether another field follows right below, as in a table.
func isInColumn(f field, fields []field) bool {
	return slices.ContainsFunc(fields, func(o field) bool {
		return abs(o.left-f.left) < 2 && abs(o.top-f.bottom) < fieldSize/2 && o.top > f.top
	})
}

// labelsAnother reports whether another field stands in a word's row, or right below it.
func (r *pageReader) labelsAnother(i int, f field, fields []field) bool {
	w := r.words[i]
	return slices.ContainsFunc(fields, func(o field) bool {
		inRow := w.depth-w.size/3 > o.top && w.depth-w.size/3 < o.bottom && o.height() < 3*w.size
		isBelow := o.top > w.depth-w.size/3 && o.top-w.depth < w.size && abs(o.left-w.left) < 2*w.size
		return o.box != f.box && (inRow || isBelow)
	})
}

// clearBlanks takes out the printed box or row of underscores that a field fills.
func (r *pageReader) clearBlanks(f field) {
	for i, w := range r.words {
		if w.turn != r.turn || !f.overlaps(box{w.left, w.depth - w.size/2, w.right, w.depth}) {
			continue
		}
		text := r.text[w.start:w.end]
		if kept := len(bytes.TrimRight(text, "_☐□❑❒◻○◯❍")); kept < len(text) {
			r.words[i].end, r.words[i].right = w.start+kept, max(w.left, min(w.right, f.left))
		}
	}
}

// valueWord adds a text to the page's, in the type of a label.
func (r *pageReader) valueWord(text string, like word) word {
	w := word{start: len(r.text), depth: like.depth, tag: -1, spaced: true, filled: true, style: style{size: like.size, turn: r.turn}}
	r.text = append(r.text, text...)
	w.end = len(r.text)
	return w
}

func (r *pageReader) inRow(f field, label, before int) placed {
	w := r.valueWord(f.value, r.words[label])
	w.left, w.right = f.left, min(f.right, f.left+w.size/2*float32(utf8.RuneCountInString(f.value)))
	// What plainly belongs to a label is no cell of a table.
	if l := r.words[label]; before == label {
		w.bound = l.left-f.right < 2*l.size
	} else {
		w.bound = r.text[l.end-1] == ':'
	}
	return placed{w, before, w.depth, f.left}
}

// afterPhrase puts a value into the line of its label, since a row of values would not say which is whose.
func (r *pageReader) afterPhrase(f field, first int) placed {
	end := r.phraseEnd(first)
	label := r.words[end-1]
	text := ": " + f.value
	if r.asks(first) {
		text = text[1:]
	}
	w := r.valueWord(text, label)
	w.left, w.right, w.spaced, w.bound = label.right, label.right, false, true
	return placed{w, end, w.depth, label.right}
}

func (r *pageReader) unlabelled(f field, before int) placed {
	text := f.value
	if f.name != "" {
		text = f.name + ": " + text
	}
	w := r.valueWord(text, word{depth: min(f.bottom, f.top+1.5*fieldSize), style: style{size: fieldSize}})
	w.left, w.right = f.left, min(f.right, f.left+fieldSize/2*float32(utf8.RuneCountInString(text)))
	return placed{w, before, float32(int(w.depth)), f.left}
}
