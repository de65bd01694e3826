package find

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"porthole/internal/text/window"
)

// matches yields the bounds in bytes of the occurrences of a text, which do not overlap.
// It is Knuth, Morris and Pratt's search over the folded characters as they come, so the document is not copied.
func matches(seen window.Seen, text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		wanted := folded(text)
		if len(wanted) == 0 {
			return
		}
		fallback, starts := fallbacks(wanted), make([]int, len(wanted)) // starts is a ring
		matched, slot, lastEnd := 0, 0, 0
		// Only a text of several lines reaches from one block into the next.
		f := folder{joinsBlocks: strings.Contains(text, "\n"), emit: func(r rune, start, end int) bool {
			starts[slot] = start
			slot++
			if slot == len(starts) {
				slot = 0
			}
			matched = advance(wanted, fallback, matched, r)
			if matched < len(wanted) {
				return true
			}
			matched = 0
			if starts[slot] < lastEnd { // the second "s" of "ß"
				return true
			}
			lastEnd = end
			return yield(starts[slot], end)
		}}
		for run := range seen.Runs() {
			if !f.read(run) {
				return
			}
		}
	}
}

// fallbacks gives for each prefix of wanted the length of the longest one that it ends with.
func fallbacks(wanted []rune) []int {
	fallback := make([]int, len(wanted))
	for i := 1; i < len(wanted); i++ {
		fallback[i] = advance(wanted, fallback, fallback[i-1], wanted[i])
	}
	return fallback
}

func advance(wanted []rune, fallback []int, matched int, r rune) int {
	for matched > 0 && wanted[matched] != r {
		matched = fallback[matched-1]
	}
	if wanted[matched] == r {
		matched++
	}
	return matched
}

func folded(text string) (runes []rune) {
	f := folder{joinsBlocks: true, emit: func(r rune, _, _ int) bool {
		runes = append(runes, r)
		return true
	}}
	f.read(window.Run{End: len(text), Text: text})
	return runes
}

// folder gives one form to what a reader takes for the same: letter case, composed and
// compatible characters, quotation marks, dashes and any white space between two words.
type folder struct {
	joinsBlocks bool
	// emit gets each character with the bytes that it came from, and returns false to stop.
	emit func(r rune, start, end int) bool
	// gap is the space or Break that is owed before the next character, or zero.
	last, gap rune
	normal    norm.Iter
}

func (f *folder) read(run window.Run) bool {
	text := run.Text
	for i := 0; i < len(text); {
		size := 1
		isASCII := text[i] < utf8.RuneSelf && (i+1 == len(text) || text[i+1] < utf8.RuneSelf)
		if !isASCII {
			size = max(norm.NFKC.NextBoundaryInString(text[i:], true), 1)
		}
		start, end, character := run.Start+i, run.Start+i+size, text[i:i+size]
		if run.StandsFor {
			start, end = run.Start, run.End
		}
		if !isASCII {
			f.normal.InitString(norm.NFKC, character)
		} else if !f.take(rune(text[i]), start, end) {
			return false
		}
		for !isASCII && !f.normal.Done() {
			for _, r := range string(f.normal.Next()) {
				if !f.take(r, start, end) {
					return false
				}
			}
		}
		i += size
	}
	return true
}

func (f *folder) take(r rune, start, end int) bool {
	switch {
	case r == window.Break && !f.joinsBlocks:
		f.gap = r
		return true
	case unicode.IsSpace(r):
		f.gap = max(f.gap, ' ')
		return true
	case r >= utf8.RuneSelf && unicode.In(r, unicode.Cf, unicode.Variation_Selector):
		return true
	}
	r = plainForm(r)
	if r == 'ß' {
		return f.take('s', start, end) && f.emit('s', start, end)
	}
	// Where words touch, a line may wrap between any two characters.
	if f.gap != 0 && f.last != 0 && (f.gap != ' ' || !isUnspaced(f.last) || !isUnspaced(r)) && !f.emit(f.gap, start, start) {
		return false
	}
	f.last, f.gap = r, 0
	return f.emit(r, start, end)
}

func plainForm(r rune) rune {
	switch r {
	case '‘', '’', '‚', '‛', 'ʼ':
		return '\''
	case '“', '”', '„', '‟':
		return '"'
	case '‐', '‒', '–', '—', '−':
		return '-'
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

func isUnspaced(r rune) bool {
	const firstUnspaced, punctuation, lastKana = 0xe00, 0x3000, 0x30ff
	return r >= firstUnspaced && (r >= punctuation && r <= lastKana || unicode.In(r, unicode.Han, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
