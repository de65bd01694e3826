package window

import (
	"iter"
	"strings"
)

// container is the width of a list item's marker, by which its later lines are indented, or quotation.
type container int

const (
	quotation container = 0
	// maxContainers bounds the work on each line. Deeper markers are read as text.
	maxContainers = 32
	// codeIndent is the indentation that makes a line code.
	codeIndent = 4
)

// inlineSpans yields the bounds in bytes of each paragraph, heading and table cell: all that can hold a link.
// Unlike Blocks, it follows lists and quotations, for the code in them. Our converters fence
// all their code, so indentation makes code only in a text that is authored.
func inlineSpans(md string, authored bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		r := lineReader{authored: authored}
		start, end := 0, 0 // of the span that the next line may continue
		for at := frontMatterEnd(md); at < len(md); {
			line := lineAt(md, at)
			role := r.read(line)
			if role != continuesText {
				if !yield(start, end) {
					return
				}
				start = at
			}
			end = at + len(line)
			if role == holdsNoText {
				start = end
			}
			for i := at + 1; role == isRow && i < end; i++ {
				if md[i] == '|' && md[i-1] != '\\' {
					if !yield(start, i) {
						return
					}
					start = i
				}
			}
			at = end + 1
		}
		yield(start, end)
	}
}

type lineRole uint8

const (
	holdsNoText lineRole = iota // it is blank, code or a rule
	opensText
	continuesText
	isRow
)

// lineReader follows the structure of a text from line to line.
type lineReader struct {
	authored bool
	open     []container
	// fence is set inside a fenced block, and inPre inside <pre>.
	fence              string
	inPre, inParagraph bool
	// rest is the last line without the marks of its containers, and with four spaces for a tab.
	rest string
	// kept counts the containers that it continued.
	kept int
}

func (r *lineReader) read(line string) lineRole {
	rest, depth := r.continued(strings.ReplaceAll(strings.TrimRight(line, "\r"), "\t", "    "))
	r.rest, r.kept = rest, depth
	if depth == len(r.open) && (r.fence != "" || r.inPre) {
		r.readCode(rest)
		return holdsNoText
	}
	r.fence, r.inPre = "", false
	followsText := r.inParagraph && depth == len(r.open)
	if followsText && r.authored && opensNoList(trim(rest)) {
		return continuesText
	}
	opened, rest := r.opened(rest, maxContainers-depth)
	r.rest = rest
	text := trim(rest)
	indented := r.isIndented(rest)
	mayContinue := text != "" && (indented || isProse(text, followsText && len(opened) == 0))
	if r.inParagraph && mayContinue && len(opened) == 0 {
		return continuesText
	}
	r.open, r.inParagraph = append(r.open[:depth], opened...), mayContinue && !indented
	switch {
	case r.inParagraph:
		return opensText
	case text == "" || indented:
		return holdsNoText
	case text[0] == '#':
		return opensText
	case text[0] == '|':
		return isRow
	}
	r.fence, r.inPre = OpeningFence(text), text[0] == '<' && !strings.Contains(text, "</pre>")
	return holdsNoText
}

// isProse reports whether the text of a line, without its markers, is part of a paragraph.
func isProse(text string, followsText bool) bool {
	kind := kindOf(text)
	isPre := strings.HasPrefix(text, "<pre>") || strings.HasPrefix(text, "<pre ")
	isRule := underlineLevel(text) > 0 && (followsText || strings.HasPrefix(text, "---"))
	return (kind == KindText || kind == KindItem || kind == KindPage) && !isPre && !isRule
}

// opensNoList reports whether text is an item that cannot interrupt a paragraph: empty, or numbered but not with 1.
func opensNoList(text string) bool {
	width := markerLen(text)
	isLater := width > len("- ") && text[:width-len(". ")] != "1"
	return isLater || isEmptyItem(text) && text != "-" // which is an underline
}

func isEmptyItem(text string) bool {
	return len(text) <= len("123456789.") && markerLen(text+" ") > len(text)
}

func (r *lineReader) readCode(line string) {
	switch {
	case r.inPre:
		r.inPre = !strings.Contains(line, "</pre>")
	case closesFence(trim(line), r.fence) && !r.isIndented(line):
		r.fence = ""
	}
}

func (r *lineReader) isIndented(line string) bool { return r.authored && indentOf(line) >= codeIndent }

// continued takes from a line the marks of the open containers that it is in, and counts those.
func (r *lineReader) continued(line string) (rest string, depth int) {
	for ; depth < len(r.open); depth++ {
		width, indent := int(r.open[depth]), indentOf(line)
		switch {
		case r.open[depth] == quotation:
			if r.isIndented(line) || !strings.HasPrefix(line[indent:], ">") {
				return line, depth
			}
			line = strings.TrimPrefix(line[indent+1:], " ")
		case indent >= width:
			line = line[width:]
		case indent < len(line):
			return line, depth
		}
	}
	return line, depth
}

// opened takes from a line the markers of the containers that it opens, at most so many.
func (r *lineReader) opened(line string, most int) (containers []container, rest string) {
	for len(containers) < most && !r.isIndented(line) {
		indent := indentOf(line)
		text := line[indent:]
		width := markerLen(text)
		switch {
		case strings.HasPrefix(text, ">"):
			containers, line = append(containers, quotation), strings.TrimPrefix(text[1:], " ")
			continue
		case strings.HasPrefix(text, ": "): // a definition
			width = len(": ")
		case footnoteMarkerLen(text) > 0:
			containers, line = append(containers, container(indent+codeIndent)), text[footnoteMarkerLen(text):]
			continue
		case isEmptyItem(trim(text)):
			return containers, ""
		case width == 0:
			return containers, line
		}
		if padding := indentOf(text[width:]); padding < codeIndent {
			width += padding
		}
		containers, line = append(containers, container(indent+width)), text[width:]
	}
	return containers, line
}

// footnoteMarkerLen is the length of the "[^1]: " that opens text, or zero.
func footnoteMarkerLen(text string) int {
	if !strings.HasPrefix(text, "[^") {
		return 0
	}
	end := strings.IndexByte(text, ']')
	if end < 0 || !strings.HasPrefix(text[end:], "]: ") {
		return 0
	}
	return end + len("]: ")
}
