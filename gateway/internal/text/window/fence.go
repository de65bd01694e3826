package window

import "strings"

// OpeningFence returns the run of backticks or tildes with which line opens a
// code block, perhaps as the first thing in a list item.
func OpeningFence(line string) string {
	text := trim(line)
	for n := markerLen(text); n > 0; n = markerLen(text) {
		text = trim(text[n:])
	}
	if !strings.HasPrefix(text, "```") && !strings.HasPrefix(text, "~~~") {
		return ""
	}
	info := strings.TrimLeft(text, text[:1])
	if text[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return text[:len(text)-len(info)]
}

func closesFence(text, fence string) bool {
	return strings.HasPrefix(text, fence) && strings.TrimLeft(text, fence[:1]) == ""
}

// fenceEnd returns the end of the code block whose first line is at start.
func fenceEnd(md string, start int) int {
	first := lineAt(md, start)
	fence := OpeningFence(first)
	lead, _, _ := strings.Cut(first, fence)
	column := indentOf(lead) + len(strings.TrimLeft(lead, " \t"))
	nested := column > 3 || !isBlank(lead)
	end := start + len(first)
	for at := end + 1; at < len(md); {
		line := lineAt(md, at)
		if text := trim(line); text != "" {
			if closesFence(text, fence) && indentOf(line) < column+4 {
				return at + len(line)
			}
			if nested && indentOf(line) == 0 {
				break // the list item has ended, and its code with it
			}
			end = at + len(line)
		}
		at += len(line) + 1
	}
	return end
}

// resumeAt returns a line start, at or before pos, from which blocks can be
// read: that of the code block around pos, or else of pos's own line. It
// skips from fence to fence, so prose before pos costs next to nothing.
func resumeAt(md string, pos int) int {
	at := frontMatterEnd(md)
	if pos <= at {
		return 0
	}
	pos = strings.LastIndexByte(md[:pos], '\n') + 1
	ticks, tildes := -1, -1
	next := func(mark string) int {
		if i := strings.Index(md[at:pos], mark); i >= 0 {
			return at + i
		}
		return pos
	}
	for at < pos {
		if ticks < at {
			ticks = next("```")
		}
		if tildes < at {
			tildes = next("~~~")
		}
		if min(ticks, tildes) == pos {
			break
		}
		start := strings.LastIndexByte(md[:min(ticks, tildes)], '\n') + 1
		line := lineAt(md, start)
		at = start + len(line)
		if OpeningFence(line) != "" {
			at = fenceEnd(md, start)
			if at >= pos {
				return start
			}
		}
	}
	return pos
}
