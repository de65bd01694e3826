package window

import (
	"strings"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Window is the part of a text that one answer holds.
type Window struct {
	Text   string
	Offset int // where Text starts
	Next   int // where the next window starts; zero when Text reaches the end
	Total  int // the length of the whole text
}

// Length counts the code points of s.
func Length(s string) int { return utf8.RuneCountInString(s) }

// ByteAt returns the byte index of code point n of s, or len(s).
func ByteAt(s string, n int) int {
	for i := range s {
		if n == 0 {
			return i
		}
		n--
	}
	return len(s)
}

// Cut returns at most maxChars of md, from offset to the end of a block. Only
// a block that alone exceeds maxChars is cut inside. Successive windows, joined,
// are exactly md, and each holds at least one code point; an offset at or past
// the end gives an empty window whose Offset is Total.
func Cut(md string, offset, maxChars int) Window {
	total := Length(md)
	offset, maxChars = min(max(offset, 0), total), max(maxChars, 1)
	start := ByteAt(md, offset)
	if total-offset <= maxChars {
		return Window{Text: md[start:], Offset: offset, Total: total}
	}
	text := md[start:cutEnd(md, start, maxChars)]
	return Window{Text: text, Offset: offset, Next: offset + Length(text), Total: total}
}

// cutEnd chooses the byte at which the window that begins at start ends.
func cutEnd(md string, start, maxChars int) int {
	limit := start + ByteAt(md[start:], maxChars)
	// A block that reaches scanEnd exceeds the window, wherever it ends.
	scanEnd := limit + ByteAt(md[limit:], maxChars+1)
	scanEnd += len(lineAt(md[:min(len(md), scanEnd+maxFrontMatter)], scanEnd))

	// A heading belongs with what follows it, so the window should not end on one.
	end, titled := start, false
	for block := range blocksFrom(md[:scanEnd], resumeAt(md, start)) {
		if block.End <= start {
			continue
		}
		if !titled {
			end = min(max(block.Start, start), limit)
		}
		if block.End <= limit {
			titled = block.Kind == KindHeading || block.Kind == KindPage
			continue
		}
		from := min(max(block.Start, start), limit)
		switch {
		case end-start > (limit-start)/2:
			return end
		case from == start || from < limit && Length(md[from:block.End]) > maxChars:
			return cutInside(md, from, limit, from > start)
		case end > start:
			return end
		}
		return from
	}
	return limit
}

// cutInside ends a window in the block that starts at from: after a line, a
// sentence, a word or a character, the first of these that wastes little.
func cutInside(md string, from, limit int, mayBeEmpty bool) int {
	half := from + (limit-from)/2
	if i := strings.LastIndexByte(md[from:limit], '\n'); i >= 0 && from+i >= half {
		return from + i + 1
	}
	for _, marks := range [][]string{{". ", "? ", "! ", "。", "？", "！", "। "}, {" ", "\t", "，", "、"}} {
		end := 0
		for _, mark := range marks {
			// Looking forward is much the faster, and most marks are absent.
			if strings.Contains(md[half:limit], mark) {
				end = max(end, half+strings.LastIndex(md[half:limit], mark)+len(mark))
			}
		}
		if end > 0 {
			return end
		}
	}
	end := from
	for chars := graphemes.FromString(md[from:min(len(md), limit+utf8.UTFMax)]); chars.Next() && from+chars.End() <= limit; {
		end = from + chars.End()
	}
	if end == from && !mayBeEmpty {
		return limit // one character is larger than the window
	}
	return end
}
