package table

import "slices"

// isItem reports whether a line is only a list's marker and its text, which starts left of x.
func (l line) isItem(x float32) bool {
	words := l[0].words
	if len(l) == 2 {
		return l[0].isMarker() && !l[1].isNumeric() && l[1].Left < x
	}
	return len(l) == 1 && len(words) > 1 && marker.MatchString(words[0].Text) && !l[0].isNumeric() && words[1].Left < x
}

// withoutLists drops a list that stands straight above or below the rows, unless they have markers too.
func withoutLists(lines []line, start, end int) (int, int) {
	isRow := func(l line) bool { return len(l) > 1 && !l.isItem(l[0].Right+2*l.size()) }
	rows := filter(lines[start:end], isRow)
	if len(rows) < 2 || 2*count(rows, func(l line) bool { return marker.MatchString(l[0].words[0].Text) }) >= len(rows) {
		return start, end
	}
	second := rows[0][1].Left
	for _, l := range rows {
		second = min(second, l[1].Left)
	}
	isItem := func(l line) bool { return l.isItem(second - 1) }
	first := start + slices.IndexFunc(lines[start:end], isRow)
	after := end
	for !isRow(lines[after-1]) {
		after--
	}
	if at := slices.IndexFunc(lines[after:end], isItem); at >= 0 {
		end = after + at
	}
	if slices.ContainsFunc(lines[start:first], isItem) {
		start = first
	}
	return start, end
}

// isHangingList reports whether, among or next to the lines of two unruled columns, a
// term is too long for the first and pushes its definition down a line. Unless a colon
// leads on to the definition, that counts only where a table would part the two.
func (g *grid) isHangingList(around []line) bool {
	if g.columns() != 2 || len(g.level) > 0 {
		return false
	}
	indent := g.extents[1].Left
	for i := 1; i < len(around); i++ {
		term, text := around[i-1][0], around[i][0]
		if len(around[i-1]) == 1 && len(around[i]) == 1 && abs(term.Left-g.Left) < 1 && abs(text.Left-indent) < 1 &&
			term.Right > indent-term.size && text.depth-term.depth < 1.5*text.size && !text.isNumeric() &&
			(lastRune(term.text()) == ':' || slices.Contains(g.phrases, term) != slices.Contains(g.phrases, text)) {
			return true
		}
	}
	return false
}
