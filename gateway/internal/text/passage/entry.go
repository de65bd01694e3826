package passage

import (
	"slices"
	"strings"
	"unicode/utf8"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/markdown"
	"porthole/internal/text/window"
)

// unitsPerTerm bounds the terms of a huge text, each of which adds two units to those that were planned.
const unitsPerTerm = 4

// maxTermBytes is the longest signature.
const maxTermBytes = 600

// termLen measures the term with which a block opens an entry of a manual, or gives zero.
func (l *layout) termLen(b window.Block) int {
	if b.Kind != window.KindText && b.Kind != window.KindItem {
		return 0
	}
	if l.entries >= l.maxUnits/unitsPerTerm { // the rest are read as text, and must not pass for the last one's
		l.term = pastTerm
		return 0
	}
	text := l.md[b.Start:b.End]
	if at := definitionAt(text); at > 0 && l.shown.SpanBytes(b.Start, b.Start+at) <= maxTermBytes {
		return at
	}
	if l.shown.SpanBytes(b.Start, b.End) > maxTermBytes {
		return 0
	}
	// An item is a term only if a paragraph is indented under it.
	isDescribedItem := b.Kind == window.KindItem && strings.HasPrefix(l.md[b.End:], "\n\n ")
	if !isDescribedItem && (b.Kind != window.KindText || strings.IndexByte(" >!", text[0]) >= 0) {
		return 0
	}
	if firstLine, _, _ := strings.Cut(l.shown.Span(b.Start, b.End), "\n"); window.IsTerm(withoutBullet(firstLine)) && !endsSentence(text) {
		return len(text)
	}
	return 0
}

// definitionAt finds the line break before the ": " of a short definition, or gives zero.
func definitionAt(text string) (at int) {
	for line := range strings.Lines(text) {
		if at > 0 && strings.HasPrefix(strings.TrimLeft(line, " "), ": ") {
			return at - 1
		}
		at += len(line)
	}
	return 0
}

func withoutBullet(line string) string { return strings.TrimPrefix(strings.TrimLeft(line, " "), "- ") }

func indentAt(md string, at int) int { return len(md[at:]) - len(strings.TrimLeft(md[at:], " ")) }

func endsSentence(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return strings.ContainsRune(".?!。？！।", last) && !strings.HasSuffix(text, "...")
}

// addEntry adds a block that opens with a term. Terms in a row share one definition, and one unit.
func (l *layout) addEntry(b window.Block, termSize int) {
	end := b.Start + termSize
	last := len(l.units) - 1
	if last >= 0 && l.isTerm(last) && l.shown.SpanBytes(int(l.units[last].start), end) <= min(l.maxChars, maxTermBytes) {
		l.units[last].end, l.term = int32(end), int32(last)
	} else {
		l.term, l.entries = int32(last+1), l.entries+1
		l.add(b.Start, end, l.fit(b.Start, end, l.maxChars))
		if len(l.units) == last+1 {
			l.term = pastTerm
		}
	}
	l.indented, l.margin = end < b.End || b.Kind == window.KindItem, indentAt(l.md, b.Start)
	b.Start = b.End - len(strings.TrimPrefix(strings.TrimLeft(l.md[end:b.End], "\n "), ": "))
	l.addSentences(b)
}

// What a unit has for a term outside an entry: there has been none since the heading, or the last one has ended.
const noTerm, pastTerm = -1, -2

// closeEntry ends the entry if the block is no part of it.
func (l *layout) closeEntry(b window.Block) {
	switch {
	case b.Kind == window.KindHeading:
		l.term, l.indented = noTerm, false
	case l.indented && indentAt(l.md, b.Start) <= l.margin && l.md[b.Start] != ':', l.wasCaption():
		l.term, l.indented = pastTerm, false
	}
}

// wasCaption reports whether the term names only the table that has just followed it.
func (l *layout) wasCaption() bool {
	if l.term < 0 || l.indented || len(l.blocks) < 2 {
		return false
	}
	previous := &l.blocks[len(l.blocks)-2]
	return previous.Kind == window.KindTable && previous.first == l.term+1 && strings.HasPrefix(l.md[l.units[l.term].start:], "**")
}

func (l *layout) isTerm(i int) bool { return l.units[i].term == int32(i) }

// entryOf is the unit that names what unit i is about: its term, or a heading that is a name. It is -1 for none.
func (l *layout) entryOf(i int) int {
	u := &l.units[i]
	heading := int(u.heading)
	if l.kind(i) == window.KindHeading {
		heading = i
	}
	if u.term != noTerm || heading < 0 {
		return max(int(u.term), -1)
	}
	if l.blocks[l.units[heading].block].isName {
		return heading
	}
	return -1
}

// maxLabelChars is the most of a long signature that comes with a passage from further down its entry.
const maxLabelChars = 100

// label names an entry in one line. It is empty where it would crowd out the text.
func (l *layout) label(entry int) string {
	if entry < 0 {
		return ""
	}
	u := &l.units[entry]
	label := l.blocks[u.block].Title(l.md)
	if l.isTerm(entry) {
		label = untrusted.Clip(untrusted.Line(markdown.PlainLine(withoutBullet(untrusted.Line(l.shown.Span(int(u.start), int(u.end)))))), maxLabelChars)
	}
	if 2*window.Length(label) > l.maxChars {
		return ""
	}
	return strings.Clone(label)
}

func (l *layout) isLeadIn(i int) bool {
	text := strings.TrimRight(l.md[l.units[i].start:l.units[i].end], "*_")
	return l.kind(i) != window.KindCode && (strings.HasSuffix(text, ":") || strings.HasSuffix(text, "："))
}

// hasLeadIn reports whether a short lead-in was joined to unit i as its label.
func (l *layout) hasLeadIn(i int) bool {
	u := &l.units[i]
	start := max(int(u.start), l.blocks[u.block].Start)
	return strings.HasSuffix(strings.TrimRight(l.md[u.start:start], "*_ \r\n"), ":")
}

// Bounds on what a lead-in brings: of a list or a table, in bytes, and of anything, in units.
const maxLedBytes, maxLedUnits = 400, 12

// refersBack reports whether a sentence opens with a pronoun for something in the one before it.
func (l *layout) refersBack(i int) bool {
	u := &l.units[i]
	word, _, _ := strings.Cut(l.md[u.start:min(u.end, u.start+longestPronoun+1)], " ")
	return i > 0 && l.units[i-1].block == u.block && !l.isTerm(i-1) && slices.Contains(pronouns, word)
}

var pronouns = []string{"It", "Its", "They", "Their", "This", "These", "He", "She", "Otherwise", "Otherwise,"}

const longestPronoun = 10

// whole gives the units that stand or fall with unit i: a term and its first sentence,
// a lead-in and what it leads to, a pronoun and what it stands for.
func (l *layout) whole(i int) (first, last int) {
	first, last = i, i
	if l.refersBack(i) {
		first--
	}
	if first > 0 && l.isTerm(first-1) && l.units[first].term == int32(first-1) && l.size(first-1) <= maxLabelChars {
		first--
	}
	for led := 0; last+1 < len(l.units) && last-i < maxLedUnits && l.kind(last+1) != window.KindHeading; last++ {
		kind := l.kind(last + 1)
		led += l.size(last + 1)
		goesOn := (last > i || l.hasLeadIn(i)) && !l.isTerm(i) && kind == l.kind(last) && (kind == window.KindItem || kind == window.KindTable) && led <= maxLedBytes
		if !goesOn && !l.isLeadIn(last) && !l.isTerm(last) && !l.isHeader(last) {
			break
		}
	}
	return first, last
}

// isHeader reports whether unit i is the header of a table.
func (l *layout) isHeader(i int) bool {
	b := &l.blocks[l.units[i].block]
	return b.Kind == window.KindTable && int(l.units[i].end) <= b.Start+len(b.frame)
}

// size is a unit's length as it is shown.
func (l *layout) size(i int) int {
	return l.shown.SpanLength(int(l.units[i].start), int(l.units[i].end))
}
