package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// narrowLetter, in font sizes, is more than the "i" of a proportional font is wide.
const narrowLetter = 0.36

// restoreLigatures puts back the "f" where a file names a ligature by its last letter alone.
// Such an "i" or "l" is about twice as wide as the font's others.
func (r *pageReader) restoreLigatures() {
	const wide, wider, widest = 0.46, 0.72, 1.0 // in font sizes
	var found []int
	proportional := map[uint64]bool{}
	var lastFont uint64
	for i, c := range r.characters {
		if c.code != 'i' && c.code != 'l' || r.runs[c.run].mono || r.runs[c.run].bitmap || r.runs[c.run].unpainted {
			continue
		}
		if width := r.emWidth(c); width > wide && width < widest && r.isLigature(i) {
			found = append(found, i)
		} else if font := r.runs[c.run].fontHandle; width < narrowLetter && font != lastFont {
			proportional[font], lastFont = true, font
		}
	}
	found = slices.DeleteFunc(found, func(i int) bool { return !proportional[r.runs[r.characters[i].run].fontHandle] })
	// A capital L that is misnamed looks the same, and "fi" is the commonest by far.
	hasI := slices.ContainsFunc(found, func(i int) bool { return r.characters[i].code == 'i' })
	if len(found) == 0 {
		return
	}
	all, from := slices.Clone(r.characters), 0
	r.characters = r.characters[:0]
	for _, i := range found {
		r.characters, from = append(r.characters, all[from:i]...), i
		switch {
		case r.emWidth(all[i]) > wider:
			r.add(all[i], "ff")
		case hasI || i > 0 && unicode.IsLower(all[i-1].code):
			r.add(all[i], "f")
		}
	}
	r.characters = append(r.characters, all[from:]...)
}

func (r *pageReader) emWidth(c character) float32 {
	left, right := r.extent(c)
	width := right - left
	// Slanted type has wider boxes than it advances by.
	if step := r.origin(character{index: c.index + 1, run: c.run}).x - r.origin(c).x; step > 0 {
		width = min(width, step)
	}
	return width / r.runs[c.run].size
}

// isLigature tells a ligature of which the ith character is all that is named from a whole one, and from a capital.
func (r *pageReader) isLigature(i int) bool {
	c := r.characters[i]
	hasSmallLetter := false
	for _, near := range r.characters[max(0, i-3):min(len(r.characters), i+4)] {
		if isSpace(near.code) || near.index == c.index {
			continue
		}
		if near.run == c.run && abs(r.origin(near).x-r.origin(c).x) < 0.05*r.runs[c.run].size {
			return false
		}
		hasSmallLetter = hasSmallLetter || strings.ContainsRune("acemnorsuvwxz", near.code) && !r.isTall(near)
	}
	return hasSmallLetter && r.isTall(c)
}

func (r *pageReader) isTall(c character) bool {
	return r.ink(c, r.runs[c.run].turn).height() > 0.62*r.runs[c.run].size
}

// nameLigatures reads the unnamed glyphs within words that are as wide as "fi", "ff" or "ffi".
// "fl" is as wide as "fi", so the letters that follow the glyph anywhere on the page must decide.
func (r *pageReader) nameLigatures() {
	type glyphCode struct {
		font uint64
		code rune
	}
	codeOf := func(c character) glyphCode {
		return glyphCode{r.runs[c.run].fontHandle, rune(r.at(r.unicodeAt, int(c.index)))}
	}
	names := map[glyphCode]string{}
	for i, c := range r.characters {
		if c.code == utf8.RuneError && i+1 < len(r.characters) && names[codeOf(c)] == "" {
			if name := r.ligatureBefore(c, r.characters[i+1]); name != "" {
				names[codeOf(c)] = name
			}
		}
	}
	if len(names) == 0 {
		return
	}
	all := slices.Clone(r.characters)
	r.characters = r.characters[:0]
	for _, c := range all {
		if c.code == utf8.RuneError && names[codeOf(c)] != "" {
			r.add(c, names[codeOf(c)])
		} else {
			r.characters = append(r.characters, c)
		}
	}
}

// ligatureBefore gives "" unless one ligature fits both the glyph and the next letter.
func (r *pageReader) ligatureBefore(c, next character) string {
	if next.code < 'a' || next.code > 'z' || r.runs[next.run].mono || !r.isTall(c) {
		return ""
	}
	widthOf := func(letter rune) float32 {
		r.call("FPDFFont_GetGlyphWidth", r.runs[next.run].fontHandle, uint64(letter), uint64(math.Float32bits(1)), r.scratch)
		return r.floats()[0]
	}
	// A subset of a font may have neither letter, so the usual widths stand in.
	i := cmp.Or(widthOf('i'), 0.25)
	f, width := cmp.Or(widthOf('f'), 1.25*i), r.emWidth(c)
	fits := func(sum float32) bool { return i < narrowLetter && width > 0.9*sum && width < 1.04*sum }
	beforeConsonant := strings.ContainsRune("cdglnrstvx", next.code)
	switch {
	case fits(2*f+i) && beforeConsonant:
		return "ffi"
	case fits(f+i) && beforeConsonant:
		return "fi"
	case fits(f+i) && strings.ContainsRune("ouy", next.code) && !fits(2*f):
		return "fl"
	case fits(2*f) && slices.Contains([]string{"ec", "or", "ai"}, string([]rune{next.code, r.codeAfter(next, 1)})):
		return "ff" // as in "effect", "effort" and "affair"; "ft" is as wide
	}
	return ""
}
