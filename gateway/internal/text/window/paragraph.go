package window

import "strings"

// paragraph is a block with its place among the lists, definitions and quotations around it, which a Block lacks.
type paragraph struct {
	// start, text and end are bytes: those of its first line, of what follows that line's marks, and of its last line's end.
	start, text, end int32
	kind             Kind
	// depth counts the containers that it is in, and kept those that were open before it.
	depth, kept uint8
	// defines says that it opens with the ": " of a definition.
	defines bool
}

// maxParagraphs bounds the memory of a text that is all short lines. Past it, no entry is found.
const maxParagraphs = 300_000

func paragraphsOf(md string, dialect Dialect) []paragraph {
	all := make([]paragraph, 0, min(strings.Count(md, "\n")+1, maxParagraphs))
	r := lineReader{authored: dialect == Authored}
	for at := frontMatterEnd(md); at < len(md) && len(all) < maxParagraphs; {
		line := lineAt(md, at)
		wasCode := r.fence != ""
		role := r.read(line)
		marks, text := line[:marksLen(line, r.rest)], trim(r.rest)
		p := paragraph{start: int32(at), text: int32(at + len(marks)), end: int32(at + len(line)), depth: uint8(len(r.open)), kept: uint8(r.kept)}
		at += len(line) + 1
		if text == "" {
			continue
		}
		p.classify(role, trim(marks), text)
		if len(all) == 0 {
			all = append(all, p)
			continue
		}
		switch last := &all[len(all)-1]; {
		case wasCode && p.kind == KindCode:
			last.end = p.end
		case last.end+1 != p.start:
			all = append(all, p)
		case last.kind == KindText && role == holdsNoText && underlineLevel(text) > 0:
			last.kind, last.end = KindHeading, p.end
		case IsTableRule(text) && last.kind != KindCode, p.kind == KindTable && last.kind == KindTable:
			last.kind, last.end = KindTable, p.end
		case role == continuesText && (dialect != Converted || !opensTerm(md[last.text:last.end], text)):
			last.end = p.end
		default:
			all = append(all, p)
		}
	}
	return all
}

// opensTerm reports whether a line is a term that only a line break parts from the text before it, as in groff's manual pages.
func opensTerm(before, line string) bool {
	return strings.HasPrefix(line, "**") && strings.HasSuffix(before, ".") || strings.HasPrefix(line, "**-") && !strings.HasPrefix(before, "**-")
}

func (p *paragraph) classify(role lineRole, marks, text string) {
	switch {
	case role == holdsNoText:
		p.kind = KindCode
	case role == isRow:
		p.kind = KindTable
	case atxLevel(text) > 0:
		p.kind = KindHeading
	case isPageMarker(text):
		p.kind = KindPage
	case p.depth == p.kept || strings.HasSuffix(marks, ">"):
	case strings.HasSuffix(marks, ":"):
		p.defines = true
	default:
		p.kind = KindItem
	}
}
