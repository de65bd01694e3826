package pdf

import (
	"strings"
	"unicode"
)

// maxFormulaLines bounds the look ahead from each line.
const maxFormulaLines = 60

// formulaLength counts the lines of a display formula that starts at the first, if its
// parts stand above one another, as a fraction's or a sum's do. Text cannot show that.
func formulaLength(lines []line) (n int) {
	top, bottom, size := lines[0].depth, lines[0].depth, lines[0].size
	stacked, signed := false, false
	for ; n < min(len(lines), maxFormulaLines) && isSymbolic(&lines[n]); n++ {
		l := &lines[n]
		size = max(size, l.size)
		if l.depth < top-2.5*size || l.depth > bottom+1.9*size {
			break
		}
		stacked = stacked || n > 0 && l.depth-lines[n-1].depth < 0.9*size
		signed = signed || strings.ContainsFunc(l.text, isOperator)
		top, bottom = min(top, l.depth), max(bottom, l.depth)
	}
	if !stacked || !signed {
		return 0
	}
	return n
}

func isOperator(r rune) bool {
	return r == '=' || r >= '∀' && r <= '⋿' && r != '−' && r != '∗' && r != '∙'
}

// isSymbolic reports whether a line has few words for its signs.
func isSymbolic(l *line) bool {
	if l.block != nil || l.level > 0 || l.mono || l.entry {
		return false
	}
	words, letters := 0, 0
	for _, r := range bare(l.text) {
		letters++
		if !unicode.IsLetter(r) {
			letters = 0
		}
		if letters == 4 || isUnspaced(r) {
			words++
		}
		if words > 4 {
			return false
		}
	}
	if strings.ContainsFunc(l.text, isOperator) {
		return true
	}
	return words == 0 || words < 3 && !endsSentence(l.text) && strings.ContainsAny(l.text, "()+−×")
}

func (w *writer) formula(lines []line) {
	var parts []string
	for _, l := range lines {
		parts = append(parts, strings.Fields(l.text)...)
	}
	w.Raw("[Formula] Its symbols, without their layout: " + strings.Join(parts, " "))
}
