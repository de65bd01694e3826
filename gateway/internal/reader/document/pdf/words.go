package pdf

import (
	"cmp"
	"slices"
	"unicode"
	"unicode/utf8"
)

// word is a run of characters, placed as seen with the page turned so that it
// reads upright, from that view's top left corner.
type word struct {
	start, end         int // in the page's text
	left, right, depth float32
	tag                int32 // its marked-content id, or -1
	run                int32 // that of its first character
	spaced             bool  // a space stands before it
	// bound says that it goes on from the word before, wherever that stands.
	bound  bool
	struck bool
	// filled says that it is the value of a field.
	filled bool
	// guessed says that its size and place are a recogniser's.
	guessed bool
	style
}

// readWords parts the characters into words, at spaces and where their look changes.
func (r *pageReader) readWords() {
	r.text, r.words = r.text[:0], r.words[:0]
	var spaced, bound bool
	for rest := r.characters; len(rest) > 0; {
		if c := rest[0].code; isSpace(c) {
			spaced, bound, rest = spaced || c != '\n', c == boundSpace, rest[1:]
			continue
		}
		n := 1
		for n < len(rest) && !isSpace(rest[n].code) && !r.parts(rest[n-1], rest[n]) {
			n++
		}
		r.addWord(rest[:n], spaced, bound)
		rest = rest[n:]
		spaced, bound = false, len(rest) > 0 && !isSpace(rest[0].code) && r.goesOn(rest[0])
	}
}

// parts reports whether two characters with no space between them are set differently.
func (r *pageReader) parts(previous, c character) bool {
	if previous.run == c.run {
		// pdfium misses a space that is made of letter spacing.
		return previous.struck != c.struck || isDigit(c.code) && unicode.IsLetter(previous.code) && !c.reordered && r.stands(c, previous) > 0.22*r.runs[c.run].size
	}
	a, b := &r.runs[previous.run], &r.runs[c.run]
	step := abs(a.origin.y - b.origin.y) // a whole line's is that of vertical writing
	return previous.struck != c.struck || abs(a.size-b.size) > 0.05*a.size || step > 0.2*a.size && step < 0.7*a.size && c.code < utf8.RuneSelf ||
		isDigit(c.code) && !c.reordered && (a.font != b.font || step > 0.2*a.size || r.stands(c, previous) > wordGap*a.size)
}

// stands is how far one character stands from another.
func (r *pageReader) stands(c, from character) float32 {
	left, right := r.extent(c)
	fromLeft, fromRight := r.extent(from)
	return max(left-fromRight, fromLeft-right)
}

// goesOn reports whether the character that follows the last word with no space is part of it all the same.
func (r *pageReader) goesOn(c character) bool {
	w := &r.words[len(r.words)-1]
	left, _ := r.extent(c)
	return c.reordered || !isDigit(c.code) && abs(left-w.right) < 2*wordGap*w.size
}

func (r *pageReader) addWord(characters []character, spaced, bound bool) {
	first, last := characters[0], characters[len(characters)-1]
	run := &r.runs[first.run]
	w := word{start: len(r.text), run: first.run, tag: run.tag, spaced: spaced, bound: bound, struck: first.struck, guessed: run.unpainted, style: run.style}
	for _, c := range characters {
		r.text = utf8.AppendRune(r.text, c.code)
	}
	w.end, w.depth = len(r.text), r.origin(first).y
	w.left, w.right = r.extent(first)
	others := characters[1:]
	if len(others) > 1 && !first.reordered {
		others = []character{last}
	}
	for _, c := range others {
		left, right := r.extent(c)
		w.left, w.right = min(w.left, left), max(w.right, right)
	}
	r.words = append(r.words, w)
}

func isDigit(c rune) bool { return c >= '0' && c <= '9' || c == '−' }

// orderTurnedWords puts back in order the text that is not turned as most of the page's is,
// whose pieces pdfium has sorted by their places on the page.
func (r *pageReader) orderTurnedWords() {
	if !slices.ContainsFunc(r.words, func(w word) bool { return w.turn != r.turn }) {
		return
	}
	for rest := r.words; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].turn == rest[0].turn {
			n++
		}
		if rest[0].turn != r.turn {
			slices.SortStableFunc(rest[:n], func(a, b word) int {
				return cmp.Compare(r.places[r.runs[a.run].object].order, r.places[r.runs[b.run].object].order)
			})
		}
		rest = rest[n:]
	}
}
