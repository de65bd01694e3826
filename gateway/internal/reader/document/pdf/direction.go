package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
)

// A file holds right-to-left text as glyphs in their places, and pdfium's guess
// at their order is often wrong. So the order is worked out here from the places.

// glyph is the characters that are drawn as one, in reading order.
type glyph struct {
	characters  []character
	left, right float32
	origin      float32
	class       bidi.Class
	// backwards says that the text runs from right to left here.
	backwards bool
}

func (g glyph) code() rune { return g.characters[0].code }

func classOf(c rune) bidi.Class {
	p, _ := bidi.LookupRune(c)
	return p.Class()
}

func isBackwards(c character) bool {
	return c.code >= '\u0590' && (classOf(c.code) == bidi.R || classOf(c.code) == bidi.AL)
}

// leaning is by how many the right-to-left letters outnumber the others.
func leaning(characters []character) (n int) {
	for _, c := range characters {
		if isBackwards(c) {
			n++
		} else if unicode.IsLetter(c.code) {
			n--
		}
	}
	return n
}

// reorder puts the lines that have right-to-left text in reading order.
func (r *pageReader) reorder() {
	if !slices.ContainsFunc(r.characters, isBackwards) {
		return
	}
	rest := slices.Clone(r.characters)
	pageBackwards := leaning(rest) > 0
	r.characters = r.characters[:0]
	for len(rest) > 0 {
		n := r.lineLength(rest)
		if slices.ContainsFunc(rest[:n], isBackwards) {
			r.addReordered(r.glyphs(rest[:n]), leaning(rest[:n]) > 0, pageBackwards)
		} else {
			r.characters = append(r.characters, rest[:n]...)
		}
		rest = rest[n:]
	}
}

// lineLength counts the characters that share the first one's baseline.
func (r *pageReader) lineLength(characters []character) int {
	var first *run
	for n, c := range characters {
		if isSpace(c.code) {
			continue
		}
		run, leeway := &r.runs[c.run], float32(0.6)
		isMark := unicode.Is(unicode.Mn, c.code)
		if isMark {
			leeway = 0.9
		}
		if first != nil && (run.turn != first.turn || abs(run.origin.y-first.origin.y) > leeway*max(run.size, first.size)) {
			return n
		}
		if first == nil && !isMark {
			first = run
		}
	}
	return len(characters)
}

// glyphs gives a line's from left to right, with its spaces.
func (r *pageReader) glyphs(characters []character) []glyph {
	var letters, marks []glyph
	var spaces []float32
	main := characters[slices.IndexFunc(characters, isBackwards)].run
	size := r.runs[main].size
	for len(characters) > 0 {
		c, n := characters[0], 1
		if isSpace(c.code) {
			c.run = main
			if left, right := r.extent(c); right-left > 0.1*size { // the others are pdfium's guesses
				spaces = append(spaces, (left+right)/2)
			}
			characters = characters[1:]
			continue
		}
		origin := r.origin(c)
		for n < len(characters) && r.sharesOrigin(characters[n:], c, origin) {
			n++
		}
		if g := r.glyph(characters[:n], origin.x); g.class == bidi.NSM {
			marks = append(marks, g)
		} else {
			letters = append(letters, g)
		}
		characters = characters[n:]
	}
	slices.SortStableFunc(letters, func(a, b glyph) int { return cmp.Compare(a.origin, b.origin) })
	for _, m := range marks {
		at, _ := slices.BinarySearchFunc(letters, (m.left+m.right)/2, func(g glyph, x float32) int { return cmp.Compare(g.origin, x) })
		base := &letters[max(0, at-1)]
		base.characters = append(base.characters, m.characters...)
	}
	slices.Sort(spaces)
	return withSpaces(letters, spaces, size)
}

// sharesOrigin reports whether the first of the rest is drawn by one glyph with c, which may stand for several words.
func (r *pageReader) sharesOrigin(rest []character, c character, origin point) bool {
	next := rest[0]
	if next.code == ' ' && len(rest) > 1 {
		next = rest[1]
	}
	return !isSpace(next.code) && r.runs[next.run].object == r.runs[c.run].object && r.origin(next) == origin &&
		(unicode.Is(unicode.Mn, c.code) || !unicode.Is(unicode.Mn, next.code) || r.stands(next, c) < 0.01)
}

func (r *pageReader) glyph(characters []character, origin float32) glyph {
	g := glyph{characters: slices.Clone(characters), origin: origin, left: origin, right: origin}
	for i, c := range g.characters {
		g.characters[i].run = characters[0].run
		left, right := r.extent(g.characters[i])
		if i == 0 && unicode.Is(unicode.Mn, c.code) && len(characters) == 1 {
			g.left, g.right = left, right
		}
		g.left, g.right = min(g.left, left), max(g.right, right)
	}
	if cs := g.characters; len(cs) > 1 && slices.ContainsFunc(cs, isBackwards) && cs[0].index != cs[len(cs)-1].index {
		slices.Reverse(cs) // pdfium turns a ligature's letters round with their word
		slices.SortStableFunc(cs, func(a, b character) int {
			aLeft, _ := r.extent(a)
			bLeft, _ := r.extent(b)
			return cmp.Compare(bLeft, aLeft)
		})
		// Files disagree on the order within these, which have only one reading.
		var text []rune
		for _, c := range cs {
			text = append(text, c.code)
		}
		if slices.Contains([]string{"ال", "أل", "إل", "آل", "هللا", "هلل"}, string(text)) || unicode.Is(unicode.Mn, text[0]) {
			slices.Reverse(cs)
		}
	}
	g.class = classOf(g.code())
	if at := slices.IndexFunc(g.characters, isBackwards); at >= 0 {
		g.class = classOf(g.characters[at].code)
	}
	return g
}

// withSpaces puts a space where the file has one or leaves room for one.
func withSpaces(letters []glyph, spaces []float32, size float32) (all []glyph) {
	const narrowest = 0.18 // in font sizes
	reach := letters[0].right
	for i, g := range letters {
		spaced := false
		for len(spaces) > 0 && spaces[0] < (g.origin+g.right)/2 {
			spaced, spaces = true, spaces[1:]
		}
		switch gap := g.origin - reach; {
		case i == 0:
		case gap > cellGap*size:
			all = append(all, glyph{characters: []character{{code: ' '}}, class: bidi.S})
		case spaced || gap > narrowest*size:
			all = append(all, glyph{characters: []character{{code: boundSpace}}, class: bidi.WS})
		}
		all, reach = append(all, g), max(reach, g.right)
	}
	return all
}

// addReordered undoes Unicode's bidirectional algorithm, as far as the places show it.
func (r *pageReader) addReordered(glyphs []glyph, mostlyBackwards, pageBackwards bool) {
	strong := slices.DeleteFunc(slices.Clone(glyphs), func(g glyph) bool { return !g.isLetter() })
	backwards := pageBackwards
	if leftmost, rightmost := strong[0].class != bidi.L, strong[len(strong)-1].class != bidi.L; leftmost == rightmost {
		backwards = leftmost || mostlyBackwards && pageBackwards
	}
	markDirections(glyphs, backwards)
	if backwards {
		slices.Reverse(glyphs)
		reverseEach(glyphs, func(g glyph) bool { return !g.backwards })
	} else {
		for span := range spans(glyphs, func(g glyph) bool { return g.backwards }) {
			markNumbers(span)
			slices.Reverse(span)
			reverseEach(span, func(g glyph) bool { return !g.backwards })
		}
	}
	faceBrackets(glyphs)
	r.add(character{}, "\n")
	for _, g := range glyphs {
		for _, c := range g.characters {
			c.reordered = true
			r.characters = append(r.characters, c)
		}
	}
	r.add(character{}, "\n")
}

func (g glyph) isLetter() bool { return g.class == bidi.L || g.class == bidi.R || g.class == bidi.AL }
func (g glyph) isDigit() bool  { return g.class == bidi.EN || g.class == bidi.AN }

// markDirections gives each glyph the line's direction, except from the first to the last letter of a phrase in the other.
func markDirections(glyphs []glyph, backwards bool) {
	for i := range glyphs {
		glyphs[i].backwards = backwards
	}
	isForeign := func(g glyph) bool { return g.isLetter() && g.class == bidi.L == backwards }
	for span := range spans(glyphs, func(g glyph) bool { return isForeign(g) || !g.isLetter() && g.class != bidi.S }) {
		start := slices.IndexFunc(span, isForeign)
		if start < 0 {
			continue
		}
		end, brackets := start, 0
		for i := start; i < len(span); i++ {
			// A number after Latin letters is theirs, and so is the bracket that closes one of theirs.
			if isForeign(span[i]) || backwards && (span[i].isDigit() || i == end && (brackets%2 == 1 && isBracket(span[i].code()) || span[i].class == bidi.ET)) {
				end = i + 1
			}
			if isBracket(span[i].code()) {
				brackets++
			}
		}
		for backwards && start > 0 && span[start-1].isDigit() {
			start--
		}
		for i := start; i < end; i++ {
			span[i].backwards = !backwards
		}
	}
	if backwards {
		markNumbers(glyphs)
	}
}

// markNumbers lets each number run forwards, with its separators and signs.
func markNumbers(glyphs []glyph) {
	arabic := false // where a hyphen parts two numbers, and does not join them
	for i, g := range slices.Backward(glyphs) {
		before, after := i > 0 && glyphs[i-1].isDigit(), i+1 < len(glyphs) && glyphs[i+1].isDigit()
		switch {
		case g.isLetter():
			arabic = g.class == bidi.AL
		case g.isDigit(),
			before && after && (g.class == bidi.CS || g.class == bidi.ES && !arabic),
			g.class == bidi.ET && (before || after && unicode.Is(unicode.Sc, g.code())),
			g.class == bidi.ES && after && (i == 0 || isSpace(glyphs[i-1].code())):
			glyphs[i].backwards = false
		}
	}
}

// spans yields the longest runs of glyphs that pass a test.
func spans(glyphs []glyph, in func(glyph) bool) func(func([]glyph) bool) {
	return func(yield func([]glyph) bool) {
		for start := 0; start < len(glyphs); start++ {
			end := start
			for end < len(glyphs) && in(glyphs[end]) {
				end++
			}
			if end > start && !yield(glyphs[start:end]) {
				return
			}
			start = end
		}
	}
}

func reverseEach(glyphs []glyph, in func(glyph) bool) {
	for span := range spans(glyphs, in) {
		slices.Reverse(span)
	}
}

const (
	brackets    = "()[]{}"
	comparisons = "<>≤≥«»"
)

func isBracket(c rune) bool { return strings.ContainsRune(brackets, c) }

// faceBrackets makes each bracket face the words that it touches. Some files name
// a mirrored glyph by its shape and most by its meaning, which pdfium mirrors again.
func faceBrackets(glyphs []glyph) {
	isEdge := func(i int, also string) bool {
		return i < 0 || i == len(glyphs) || isSpace(glyphs[i].code()) || strings.ContainsRune(also, glyphs[i].code())
	}
	open, wrong := 0, 0
	for i, g := range glyphs {
		at := strings.IndexRune(brackets, g.code())
		if at < 0 {
			continue
		}
		opens := open == 0
		if before, after := isEdge(i-1, "([{"), isEdge(i+1, ".,;:!?،؛؟"); before != after {
			opens = before
		}
		faced := rune(brackets[at|1])
		if opens {
			faced, open = rune(brackets[at&^1]), open+1
		} else {
			open = max(0, open-1)
		}
		if faced == g.code() && g.backwards {
			wrong--
		}
		g.characters[0].code = faced
	}
	pairs := []rune(comparisons)
	for _, g := range glyphs {
		if at := slices.Index(pairs, g.code()); at >= 0 && g.backwards && wrong == 0 {
			g.characters[0].code = pairs[at^1]
		}
	}
}
