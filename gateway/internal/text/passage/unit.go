package passage

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"porthole/internal/text/window"
)

// unit is the least that is chosen: a sentence, a table row, a heading or a
// code block. Its bounds are bytes, and its links are indexes, -1 for none.
type unit struct {
	start, end int32
	block      int32
	heading    int32 // the unit of the nearest heading above it; for a heading, its parent
	term       int32 // the unit that names its entry in a manual, which for a term is itself
	evidence
}

// block is a paragraph, list item, table or code block.
type block struct {
	window.Block
	first int32 // its first unit
	// frame is what a part of it cannot be read without: a table's header, or
	// the opening fence of code that is too long to be chosen whole.
	frame string
	has   set
	// isName says that a heading is a term, as in a list of settings.
	isName bool
}

// layout is a document divided for choosing.
type layout struct {
	md       string
	shown    window.Shown
	blocks   []block
	units    []unit
	maxChars int
	maxUnits int
	heading  int32
	term     int32
	entries  int // so far
	// indented says that the term's definition is, and so ends at the term's margin.
	indented bool
	margin   int
}

// longUnit, in bytes, is where text that has no full stops is divided anyway.
const longUnit = 600

// divide makes about maxUnits units at most.
func divide(ctx context.Context, s Source, maxChars, maxUnits int) *layout {
	md := s.Markdown
	l := &layout{md: md, shown: window.Show(md, s.Drop), maxChars: maxChars, maxUnits: maxUnits, heading: -1, term: noTerm, units: make([]unit, 0, min(len(md)/100, maxUnits))}
	for b := range window.Blocks(md) {
		if ctx.Err() != nil {
			break
		}
		termSize := l.termLen(b)
		if b.Kind == window.KindPage || termSize == 0 && l.absorbs(b.End) {
			continue
		}
		l.blocks = append(l.blocks, block{Block: b, first: int32(len(l.units))})
		l.closeEntry(b)
		switch b.Kind {
		case window.KindHeading:
			l.addHeading(b)
		case window.KindCode:
			l.addCode(b)
		case window.KindTable:
			l.addTable(b)
		default:
			if termSize > 0 {
				l.addEntry(b, termSize)
			} else {
				l.addSentences(b)
				l.attachLabel()
			}
		}
	}
	return l
}

// absorbs stretches the last unit to end, if it is still tiny beside the document.
func (l *layout) absorbs(end int) bool {
	if len(l.units) == 0 {
		return false
	}
	last := &l.units[len(l.units)-1]
	isTiny := end-int(last.start) <= len(l.md)/l.maxUnits
	// A term opens a unit of its own, and ends it.
	isAtTerm := l.term == int32(len(l.units)) || l.isTerm(len(l.units)-1)
	staysAlone := l.blocks[last.block].Kind == window.KindHeading && len(l.units) < l.maxUnits/2 || isAtTerm
	if !isTiny || staysAlone {
		return false
	}
	last.end = int32(end)
	return true
}

// add makes units of at most size bytes from a span of the last block.
func (l *layout) add(start, end, size int) {
	if end-start > size && l.shown.SpanBytes(start, end) <= size {
		size = end - start
	}
	for start < end {
		text := l.md[start:end]
		if len(text) > size {
			reach := min(len(text), size+2*utf8.UTFMax)
			text = window.Cut(text[:reach], 0, window.Length(text[:size])-1).Text
		}
		if kept := len(strings.TrimRight(text, " \t\r\n")); kept > 0 && !l.absorbs(start+kept) {
			l.units = append(l.units, unit{start: int32(start), end: int32(start + kept), block: int32(len(l.blocks) - 1), heading: l.heading, term: l.term})
		}
		start += len(text)
	}
}

// fit gives the size in bytes at which a span is divided, for its parts to
// have at most chars code points.
func (l *layout) fit(start, end, chars int) int {
	if end-start <= chars || l.shown.SpanLength(start, end) <= chars {
		return end - start
	}
	return max(min(chars, longUnit), 2*utf8.UTFMax)
}

func (l *layout) addHeading(b window.Block) {
	for l.heading >= 0 && l.blocks[l.units[l.heading].block].Level >= b.Level {
		l.heading = l.units[l.heading].heading
	}
	first := len(l.units)
	l.add(b.Start, b.End, l.fit(b.Start, b.End, l.maxChars))
	l.blocks[len(l.blocks)-1].isName = l.shown.SpanBytes(b.Start, b.End) <= maxLabelChars && window.IsTerm(strings.TrimLeft(l.shown.Span(b.Start, b.End), "# "))
	if len(l.units) > first {
		l.heading = int32(first)
	}
}

func (l *layout) addCode(b window.Block) {
	code := l.md[b.Start:b.End]
	opening, body, _ := strings.Cut(code, "\n")
	if l.fit(b.Start, b.End, l.maxChars) == len(code) {
		l.add(b.Start, b.End, len(code))
		return
	}
	if fence := window.OpeningFence(opening); fence != "" && 4*len(opening) < l.maxChars {
		b.Start = b.End - len(body)
		if i := strings.LastIndexByte(body, '\n'); i >= 0 && strings.HasPrefix(strings.TrimSpace(body[i:]), fence) {
			b.End = b.Start + i
		}
		_, language, _ := strings.Cut(opening, fence)
		l.blocks[len(l.blocks)-1].frame = fence + strings.TrimSpace(language)
	}
	l.add(b.Start, b.End, l.fit(b.Start, b.End, l.maxChars/2))
}

func (l *layout) addTable(b window.Block) {
	header, rest, _ := strings.Cut(l.md[b.Start:b.End], "\n")
	rule, rows, _ := strings.Cut(rest, "\n")
	at, room := b.Start, l.maxChars
	frame := l.md[b.Start : b.End-len(rows)]
	if chars := l.shown.SpanLength(at, at+len(frame)); rows != "" && window.IsTableRule(rule) && 3*chars <= 2*l.maxChars {
		l.blocks[len(l.blocks)-1].frame = strings.TrimRight(frame, "\r\n")
		// The header is a unit too, so that its terms count for every row.
		l.add(at, at+len(header)+1+len(rule), len(frame))
		at, room = at+len(frame), room-chars
	}
	for row := range strings.Lines(l.md[at:b.End]) {
		l.add(at, at+len(row), l.fit(at, at+len(row), room))
		at += len(row)
	}
}

func (l *layout) addSentences(b window.Block) {
	if b.Kind == window.KindText {
		b.Start = b.End - len(strings.TrimLeft(l.md[b.Start:b.End], " "))
	}
	for start := b.Start; start < b.End; {
		end := start + sentenceLen(l.md[start:b.End])
		size := longUnit
		if l.maxChars < longUnit {
			size = min(size, l.fit(start, end, l.maxChars))
		}
		l.add(start, end, size)
		start = end
	}
}

// maxLabel is the size in bytes of a paragraph that only names what follows.
const maxLabel = 40

// attachLabel joins a paragraph such as "Note" or "`--all`", which is of no use
// alone, to the first sentence of the block that has just been added.
func (l *layout) attachLabel() {
	b := &l.blocks[len(l.blocks)-1]
	if b.first == 0 || int(b.first) == len(l.units) {
		return
	}
	label, next := l.units[b.first-1], &l.units[b.first]
	if previous := l.blocks[label.block]; previous.Kind != window.KindText || label.term == b.first-1 || previous.first != b.first-1 || previous.End-previous.Start > maxLabel {
		return
	}
	if endsSentence(l.md[label.start:label.end]) || int(next.end-label.start) > min(l.maxChars, longUnit) {
		return
	}
	next.start = label.start
	b.first--
	l.units = slices.Delete(l.units, int(b.first), int(b.first)+1)
}

// shortSentence, in bytes, keeps "1." or "Yes." with what follows.
const shortSentence = 16

// sentenceLen measures the first sentence of text, with the space after it.
func sentenceLen(text string) int {
	for i := shortSentence; i < len(text); i++ {
		if text[i]-'@' < 0xd8-'@' || text[i] == ' ' {
			continue // letters and spaces, which are nearly all there is
		}
		end := i + 1
		switch text[i] {
		case '.', '?', '!':
			for end < len(text) && strings.IndexByte(`"')*_`, text[end]) >= 0 {
				end++
			}
			if end == len(text) || text[end] > ' ' || text[i] == '.' && abbreviates(text[:i]) {
				continue
			}
		case 0xe3, 0xef, 0xe0, 0xd8: // the first bytes of the marks below
			r, size := utf8.DecodeRuneInString(text[i:])
			end = i + size
			if r != '。' && r != '？' && r != '！' && r != '।' && r != '؟' {
				continue
			}
		default:
			continue
		}
		end = len(text) - len(strings.TrimLeft(text[end:], " \t\r\n"))
		if end == len(text) || text[i] != '.' || text[end]-'a' >= 26 {
			return end
		}
		i = end - 1
	}
	return len(text)
}

// abbreviates reports whether a full stop after text is likely to end an abbreviation.
func abbreviates(text string) bool {
	text = text[max(0, len(text)-8):]
	last := text[strings.LastIndexAny(text, " \n(.")+1:]
	switch last {
	case "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Jr", "No", "Fig", "vs", "al", "ca", "cf", "approx", "bzw":
		return true
	}
	c, size := classAt(last, 0)
	return size == len(last) && (c == upper || c == lower)
}
