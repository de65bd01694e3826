package window

import "strings"

// laidOutTerm is the term of a line of preformatted text, such as a manual page or a command's help. Its description
// follows after a gap, or is indented below it. In a code block only an option counts, or the row of a PDF's table.
func (m *reference) laidOutTerm(at int, line string) term {
	text := trim(line[:min(len(line), maxTerm)])
	head, rest, _ := strings.Cut(strings.ReplaceAll(text, "\t", "  "), "  ")
	t := term{head, head}
	if options := patterns().optionRun.FindString(head); rest == "" && options != "" && !t.standsAlone() {
		return term{trim(options), trim(options)}
	}
	mayBeAny := m.dialect == Plain || m.dialect == Typeset && rest != ""
	if !t.isOption() && (!mayBeAny || !t.standsAlone()) {
		return term{}
	}
	if rest != "" {
		return t
	}
	// Other spellings may come between.
	for range maxSpellings {
		at += len(lineAt(m.md, at)) + 1
		if at >= len(m.md) {
			break
		}
		next := lineAt(m.md, at)
		if !isBlank(next) && indentOf(next) > indentOf(line) {
			return t
		}
		if !opensWithOption(next) {
			break
		}
	}
	return term{}
}

func opensWithOption(line string) bool {
	return term{text: trim(line[:min(len(line), maxTerm)])}.isOption()
}

// laidOutHeader is the line that opens the block of a row, with its rule, if it has one.
func (m *reference) laidOutHeader(p paragraph, row int) string {
	start := int(p.start)
	if first := lineAt(m.md, start); OpeningFence(first) != "" {
		start += len(first) + 1
	}
	rule := start + len(lineAt(m.md, start)) + 1
	if rule >= row {
		return ""
	}
	if line := lineAt(m.md, rule); strings.Contains(line, "---") && strings.Trim(line, "-+ ") == "" {
		return m.md[start : rule+len(line)+1]
	}
	return ""
}

// laidOutBounds gives the line at a byte with those that are indented below it.
func (m *reference) laidOutBounds(p paragraph, start int) (_, end int) {
	// Help texts set an option that has no short form further in, under the long forms of the others.
	const shortForm = len("-x, ")
	limit, first := len(m.md), lineAt(m.md, start)
	if p.kind == KindCode && OpeningFence(lineAt(m.md, int(p.text))) != "" {
		limit = int(p.end)
	}
	indent, described := indentOf(first), strings.Contains(trim(first), "  ")
	for end = start + len(first) + 1; end < limit; {
		line := lineAt(m.md, end)
		isOption := opensWithOption(line) && indentOf(line) <= indent+shortForm
		if isOption && described || !isOption && !isBlank(line) && (indentOf(line) <= indent || OpeningFence(line) != "") {
			break
		}
		described = described || !isOption
		end += len(line) + 1
	}
	return start, min(end, len(m.md))
}
