package pdf

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"porthole/internal/reader/document/blocks"
)

// writer turns the lines of pages into blocks.
type writer struct {
	*blocks.Writer
	body  metrics
	words vocabulary
	// ended is the table that was written last, if nothing came after it. open is that of the page before, until something does.
	ended, open openTable
}

func (w *writer) page(lines []line) {
	var markers []float32 // where the items of the open lists start
	w.open = w.ended
	for ; len(lines) > 0; w.open = (openTable{}) {
		w.ended = openTable{}
		n := formulaLength(lines)
		switch l := &lines[0]; {
		case n > 0:
			w.formula(lines[:n])
		case l.block != nil && l.block.table != nil:
			w.table(l.block)
			n = 1
		case l.block != nil:
			w.figure(l.block)
			n = 1
		case l.level == 0 && w.lastRow(l):
			n = 1
		case l.level > 0:
			w.Heading(l.level, l.text)
			n = 1
		case w.isCode(l):
			n = w.code(lines)
		default:
			n = w.paragraphLength(lines)
			text := w.unwrap(lines[:n])
			if marker, rest, ok := listItem(text); ok {
				for len(markers) > 0 && markers[len(markers)-1] > l.left-l.size {
					markers = markers[:len(markers)-1]
				}
				w.Item(len(markers), marker, rest)
				markers = append(markers, l.left)
			} else {
				w.Paragraph(text)
				markers = markers[:0]
			}
		}
		lines = lines[n:]
	}
}

// listItem recognises the markers that Markdown has too.
func listItem(text string) (marker, rest string, ok bool) {
	n := markerLength(text)
	switch {
	case n == 0:
		return "", "", false
	case isBullet(text[:n-1]):
		return "-", text[n:], true
	}
	return text[:n-1], text[n:], text[0] >= '0' && text[0] <= '9'
}

// isCode is false throughout a document that is all in typewriter type.
func (w *writer) isCode(l *line) bool { return l.mono && !w.body.mono && l.level == 0 }

// code writes the block that starts at the first line, and counts its lines.
func (w *writer) code(lines []line) (n int) {
	const maxIndent = 80
	margin := lines[0].left
	n = 1
	for ; n < len(lines) && w.isCode(&lines[n]); n++ {
		if step := lines[n].depth - lines[n-1].depth; step <= 0 || step > 4*lines[n].size {
			break
		}
		margin = min(margin, lines[n].left)
	}
	var out strings.Builder
	for i, l := range lines[:n] {
		if i > 0 && l.depth-lines[i-1].depth > 1.9*l.size {
			out.WriteByte('\n')
		}
		pitch := max(l.width()/float32(utf8.RuneCountInString(l.text)), 0.3*l.size)
		out.WriteString(strings.Repeat(" ", min(max(0, int((l.left-margin)/pitch+0.5)), maxIndent)) + l.text + "\n")
	}
	w.Code(out.String(), "")
	return n
}

// paragraphLength counts the lines of the paragraph that starts at the first.
func (w *writer) paragraphLength(lines []line) (n int) {
	right := lines[0].right
	n = 1
	for ; n < len(lines); n++ {
		previous, l := &lines[n-1], &lines[n]
		step := l.depth - previous.depth
		newColumn := step < 0
		if newColumn {
			right = previous.right
		} else {
			right = max(right, l.right)
		}
		short := fallsShort(previous, l, right)
		ended := short || endsSentence(previous.text)
		start, _ := utf8.DecodeRuneInString(l.text)
		goesOn := !ended && (unicode.IsLower(start) || isUnspaced(start))
		isSureBullet := start != '-' && start != '–' && isBullet(string(start)) // a dash may be the sentence's own
		switch gap := step / (w.body.leading * max(l.size, previous.size)); {
		case l.level > 0, l.block != nil, l.turn != previous.turn, abs(l.size-previous.size) > 0.15*l.size:
			return n
		case newColumn:
			if !goesOn {
				return n
			}
			right = l.right
		case gap > 1.5, gap > 1.17 && (!goesOn || l.left > previous.left+l.size/2): // an exponent widens the gap too
			return n
		case markerLength(l.text) > 0 && (ended || markerLength(lines[0].text) > 0 || isSureBullet):
			return n
		case w.isCode(l) && (short || l.left > previous.left+l.size/2):
			return n
		case l.left > previous.left+l.size && formulaLength(lines[n:]) > 0:
			return n
		case ended && isIndented(lines, n):
			return n
		}
	}
	return n
}

// isIndented tells a paragraph's indented first line from the lines that hang
// below a list's marker or a reference's first line.
func isIndented(lines []line, n int) bool {
	l := &lines[n]
	shift := l.left - lines[n-1].left
	if n == 1 {
		return shift > 0.5*l.size && markerLength(lines[0].text) == 0 && lines[0].right < l.right-l.size
	}
	return abs(shift) > 0.5*l.size && abs(lines[n-1].left-lines[n-2].left) < 3*l.size
}

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, `)"”’`))
	return strings.ContainsRune(".:!?。：！？", last)
}

// fallsShort reports whether the next line's first word would have fitted on l,
// whose end was then the author's choice.
func fallsShort(l, next *line, right float32) bool {
	letters := 0
	for _, r := range next.text {
		letters++
		if r == ' ' || isUnspaced(r) {
			break
		}
	}
	return right-l.right > (0.6*float32(letters)+2)*next.size && !strings.HasSuffix(l.text, "-")
}

// unwrap joins a paragraph's lines, keeping the breaks that the author made.
func (w *writer) unwrap(lines []line) string {
	var out strings.Builder
	for i := range lines[:len(lines)-1] {
		l, next := &lines[i], &lines[i+1]
		drop, between := w.words.lineJoin(l.text, next.text)
		if l.entry || next.entry || next.depth > l.depth && fallsShort(l, next, rightEdge(lines, i)) {
			drop, between = 0, "\n"
		}
		out.WriteString(l.text[:len(l.text)-drop])
		out.WriteString(between)
	}
	out.WriteString(lines[len(lines)-1].text)
	return out.String()
}

// rightEdge is how far the lines around the ith reach. Lines too narrow for a
// column of prose, such as those of an address, have room to spare.
func rightEdge(lines []line, i int) float32 {
	const around = 3
	right := lines[i].left + 1.5*minColumnWidth*lines[i].size
	for _, l := range lines[max(0, i-around):min(len(lines), i+around+1)] {
		if l.left < lines[i].right {
			right = max(right, l.right)
		}
	}
	return right
}
