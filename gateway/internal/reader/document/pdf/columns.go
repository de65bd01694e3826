package pdf

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

const (
	// minColumnWidth, in font sizes, and minColumnLines tell columns from table cells.
	minColumnWidth = 9
	minColumnLines = 3
	maxColumns     = 4
)

// orderColumns puts columns of prose in reading order. Nearly every program draws
// them in that order, which is then kept, since it knows more than geometry
// does; this is for those that draw row by row, or the right column first.
func orderColumns(lines []line, columns int) []line {
	gutter, found := findGutter(lines)
	if !found || columns == maxColumns {
		return lines
	}
	var ordered []line
	for len(lines) > 0 {
		n := slices.IndexFunc(lines, func(l line) bool { return crosses(l, gutter) })
		switch n {
		case -1:
			n = len(lines)
		case 0:
			ordered, lines = append(ordered, lines[0]), lines[1:]
			continue
		}
		ordered, lines = append(ordered, orderBand(lines[:n], gutter, columns)...), lines[n:]
	}
	return ordered
}

func isProse(c cell, size float32) bool { return c.width() >= minColumnWidth*size }

func crosses(l line, gutter float32) bool {
	return slices.ContainsFunc(l.cells, func(c cell) bool { return c.left < gutter && c.right > gutter })
}

// findGutter looks just left of where most lines of a later column start.
func findGutter(lines []line) (gutter float32, found bool) {
	firstEnd := float32(1e9)
	starts := map[int]int{}
	for _, l := range lines {
		for _, c := range l.cells {
			if isProse(c, l.size) {
				firstEnd = min(firstEnd, c.right)
				starts[int(c.left)]++
			}
		}
	}
	most := minColumnLines - 1
	for x, count := range starts {
		if at := float32(x) - 2; at > firstEnd && (count > most || found && count == most && at < gutter) {
			gutter, most, found = at, count, true
		}
	}
	return gutter, found
}

// orderBand orders lines of which none crosses the gutter.
func orderBand(lines []line, gutter float32, columns int) []line {
	var sides [2][]line
	switches, lastSide := -1, -1
	for _, l := range lines {
		for side := range sides {
			part, ok := sideOf(l, gutter, side == 1)
			if !ok {
				continue
			}
			sides[side] = append(sides[side], part)
			if side != lastSide {
				switches, lastSide = switches+1, side
			}
		}
	}
	left, right := sides[0], sides[1]
	if !isColumn(left) || !isColumn(right) {
		return lines
	}
	rowByRow := switches >= min(len(left), len(right))*3/2
	rightFirst := switches == 1 && lastSide == 0 && left[0].depth < right[len(right)-1].depth
	if isRightToLeft(right) {
		left, right, rightFirst = right, left, false
	}
	if !rowByRow && !rightFirst {
		return lines
	}
	for _, side := range sides {
		slices.SortStableFunc(side, func(a, b line) int { return cmp.Compare(a.depth, b.depth) })
	}
	return append(orderColumns(left, columns+1), orderColumns(right, columns+1)...)
}

func sideOf(l line, gutter float32, right bool) (part line, ok bool) {
	cells := slices.DeleteFunc(slices.Clone(l.cells), func(c cell) bool { return c.left >= gutter != right })
	if len(cells) == 0 || len(cells) == len(l.cells) {
		return l, len(cells) > 0
	}
	var text strings.Builder
	for _, c := range cells {
		text.WriteString(c.text)
	}
	l.cells = cells
	l.setText(strings.TrimSpace(text.String()))
	return l, true
}

// isColumn reports whether most lines run to one width, as wrapped text does.
func isColumn(lines []line) bool {
	var widths []float32
	for _, l := range lines {
		if c := l.cells[0]; isProse(c, l.size) && !l.mono {
			widths = append(widths, c.width())
		}
	}
	if len(widths) < minColumnLines {
		return false
	}
	slices.Sort(widths)
	short, _ := slices.BinarySearch(widths, 0.8*widths[len(widths)*9/10])
	return 5*(len(widths)-short) >= 3*len(lines)
}

func isRightToLeft(lines []line) bool {
	return strings.ContainsFunc(lines[len(lines)/2].text, func(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Hebrew) })
}
