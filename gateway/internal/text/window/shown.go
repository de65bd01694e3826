package window

import (
	"iter"
	"math/bits"
	"strings"

	"porthole/internal/text/content"
)

// Drop says which links and images of a text lose their addresses.
type Drop uint8

const (
	// DropNone leaves the text as it is.
	DropNone Drop = iota
	// DropAbsolute is for what our converters write. Their links are absolute, and "f[i](x)" in a PDF is text.
	DropAbsolute
	// DropAll is for a text whose author wrote it in Markdown.
	DropAll
)

// DropFor is the way to leave the addresses out of a document.
func DropFor(doc *content.Document) Drop {
	if doc.Extractor == "markdown" {
		return DropAll
	}
	return DropAbsolute
}

// Shown is a text with the parts marked that an answer leaves out. Places in it are those of the whole text.
// Leaving syntax out can bring the pieces of a forged marker together, so what it gives must be cleaned again.
type Shown struct {
	md string
	// hidden has a bit for each byte of md, or is nil.
	hidden []uint64
}

// Show reduces each inline link to its text, and each image to its description.
func Show(md string, drop Drop) Shown {
	s := Shown{md: md}
	if drop == DropNone || !strings.Contains(md, "](") {
		return s
	}
	s.hidden = make([]uint64, len(md)/64+1)
	for start, end := range inlineSpans(md, drop == DropAll) {
		text := md[start:end]
		if !strings.Contains(text, "](") {
			continue
		}
		eachLink(text, func(l link) {
			switch {
			case drop == DropAbsolute && !isAbsolute(l.address):
			case l.needsBrackets(text):
				s.hide(start+l.labelEnd+1, start+l.end)
			default:
				s.hide(start+l.start, start+l.label)
				s.hide(start+l.labelEnd, start+l.end)
			}
		})
	}
	return s
}

// ShowMemory is the most bytes that Show keeps.
func ShowMemory(md string) int64 { return int64(len(md)/8 + 8) }

func (s Shown) hide(start, end int) {
	for i := start; i < end; i++ {
		s.hidden[i/64] |= 1 << (i % 64)
	}
}

// parts yields the bytes from start to end in runs, each with whether it is shown.
func (s Shown) parts(start, end int) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		for at := start; at < end; {
			next, isShown := s.runAt(at, end)
			if !yield(s.md[at:next], isShown) {
				return
			}
			at = next
		}
	}
}

func (s Shown) runAt(at, limit int) (end int, isShown bool) {
	if s.hidden == nil {
		return limit, true
	}
	same := -(s.hidden[at/64] >> (at % 64) & 1) // all bits are as that of the first byte
	for ; at < limit; at += 64 - at%64 {
		if others := (s.hidden[at/64] ^ same) >> (at % 64); others != 0 {
			at += bits.TrailingZeros64(others)
			break
		}
	}
	return min(at, limit), same == 0
}

// Addresses yields the stretches that are left out.
func (s Shown) Addresses() iter.Seq[string] {
	return func(yield func(string) bool) {
		for part, isShown := range s.parts(0, len(s.md)) {
			if !isShown && !yield(part) {
				return
			}
		}
	}
}

// Span is a copy of what is shown between two bytes.
func (s Shown) Span(start, end int) string {
	var out strings.Builder
	out.Grow(s.SpanBytes(start, end))
	for part, isShown := range s.parts(start, end) {
		if isShown {
			out.WriteString(part)
		}
	}
	return out.String()
}

// SpanLength is the Length of that Span.
func (s Shown) SpanLength(start, end int) int { return s.measure(start, end, Length) }

// SpanBytes is its size in bytes.
func (s Shown) SpanBytes(start, end int) int {
	return s.measure(start, end, func(part string) int { return len(part) })
}

func (s Shown) measure(start, end int, size func(string) int) (total int) {
	for part, isShown := range s.parts(start, end) {
		if isShown {
			total += size(part)
		}
	}
	return total
}

// Length counts what is shown of so many code points from offset.
func (s Shown) Length(offset, chars int) int {
	start := ByteAt(s.md, offset)
	return s.SpanLength(start, start+ByteAt(s.md[start:], chars))
}

// Excerpt is a window of what is shown. Its offsets count in the whole text, of which it keeps nothing in memory.
type Excerpt struct {
	Window
	gaps []gap
}

// gap is a run of code points left out, which belongs to any window of at least so many that are shown.
type gap struct{ shown, left int32 }

// Cut is the function Cut, with maxChars counting only what is shown.
func (s Shown) Cut(offset, maxChars int) Excerpt {
	if s.hidden == nil {
		w := Cut(s.md, offset, maxChars)
		w.Text = strings.Clone(w.Text)
		return Excerpt{Window: w}
	}
	total := Length(s.md)
	offset, maxChars = min(max(offset, 0), total), max(maxChars, 1)
	start := ByteAt(s.md, offset)
	// To choose its end, Cut looks as far again past the window, and must know if it starts in code.
	e := s.excerpt(start, 2*maxChars+2)
	e.Offset, e.Total = offset, total
	fence := ""
	if at := resumeAt(s.md, start); at < start && OpeningFence(lineAt(s.md, at)) != "" {
		fence = lineAt(s.md, at) + "\n"
	}
	return e.endingWith(Cut(fence+e.Text, Length(fence), maxChars))
}

// excerpt takes so many shown code points from the byte start.
func (s Shown) excerpt(start, chars int) (e Excerpt) {
	var out strings.Builder
	taken := 0
	for part, isShown := range s.parts(start, len(s.md)) {
		if taken == chars {
			break
		}
		switch {
		case isShown:
			part = part[:ByteAt(part, chars-taken)]
			out.WriteString(part)
			taken += Length(part)
		case part[0] == '[' || part[0] == '!': // a link's opening goes with what follows it
			e.gaps = append(e.gaps, gap{int32(taken + 1), int32(Length(part))})
		default:
			e.gaps = append(e.gaps, gap{int32(taken), int32(Length(part))})
		}
	}
	e.Text = out.String()
	return e
}

// Shorten gives the start of the excerpt, of at most maxChars.
func (e Excerpt) Shorten(maxChars int) Excerpt { return e.endingWith(Cut(e.Text, 0, maxChars)) }

// endingWith ends the excerpt where a window of its text ends.
func (e Excerpt) endingWith(w Window) Excerpt {
	if w.Next == 0 {
		return e
	}
	shown := Length(w.Text)
	short := Excerpt{Window: Window{Text: strings.Clone(w.Text), Offset: e.Offset, Next: e.Offset + shown, Total: e.Total}}
	for _, g := range e.gaps {
		if int(g.shown) <= shown {
			short.Next, short.gaps = short.Next+int(g.left), append(short.gaps, g)
		}
	}
	return short
}

// Size is about how many bytes the excerpt holds beside its text.
func (e Excerpt) Size() int { return 8 * cap(e.gaps) }
