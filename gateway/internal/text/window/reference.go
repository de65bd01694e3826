package window

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"

	"porthole/internal/text/content"
)

// reference is a document read for its entries: the terms of its lists and tables, each with what explains it.
type reference struct {
	md         string
	dialect    Dialect
	paragraphs []paragraph
	// ids are those of the page's terms, by the term's line.
	ids map[string][]string
}

func referenceOf(doc *content.Document) *reference {
	m := &reference{md: doc.Markdown, dialect: DialectOf(doc), ids: map[string][]string{}}
	m.paragraphs = paragraphsOf(m.md, m.dialect)
	for id, a := range doc.Anchors {
		if a.Term != "" {
			m.ids[a.Term] = append(m.ids[a.Term], id)
		}
	}
	return m
}

// form is how an entry is written. Of namesakes, one of an earlier form is the likelier to be meant.
type form uint8

const (
	formHeading form = iota
	// formTerm is a line of its own above the description.
	formTerm
	formRow
	formItem
	// formRunIn opens the paragraph that describes it.
	formRunIn
	// formLaidOut is a line of preformatted text, such as a command's help.
	formLaidOut
	// formCell is a later cell of a row, or one of the header.
	formCell
	// formLabel is a few plain words on a line of their own.
	formLabel
)

// mention is a term at its place.
type mention struct {
	term
	form form
	// paragraph is the index of the one that has it, and line the byte at which its line starts.
	paragraph, line int
}

// mentions yields the terms in order. It does not read the lines that wanted turns down.
func (m *reference) mentions(wanted func(line string) bool) iter.Seq[mention] {
	return func(yield func(mention) bool) {
		for i, p := range m.paragraphs {
			number := 0
			for at := int(p.start); at < int(p.end); number++ {
				line := lineAt(m.md, at)
				if wanted(line) && !m.eachTerm(i, number, at, line, func(t term, f form) bool { return t.text == "" || yield(mention{t, f, i, at}) }) {
					return
				}
				at += len(line) + 1
			}
		}
	}
}

// maxTermCells is how many cells of a row may name it.
const maxTermCells = 3

// eachTerm gives the terms of the line at a byte, which has that number in its paragraph.
func (m *reference) eachTerm(i, number, at int, line string, yield func(term, form) bool) bool {
	p := m.paragraphs[i]
	switch {
	case p.kind == KindCode || m.dialect == Plain && p.kind == KindText:
		return yield(m.laidOutTerm(at, line), formLaidOut)
	case p.kind == KindTable:
		return m.eachCellTerm(p, number, strings.TrimLeft(line, "> "), yield)
	case p.kind == KindHeading && number == 0:
		return yield(termOf(strings.TrimLeft(m.firstLine(i), "# "), m.dialect), formHeading)
	case p.kind != KindText && p.kind != KindItem || number >= maxSpellings:
		return true
	}
	if terms := m.terms(i); number < len(terms) {
		if t := terms[number]; t.shape() == shapeWord && !m.isCertain(i) {
			return yield(t, formLabel)
		}
		return yield(terms[number], formTerm)
	}
	switch {
	case number > 0 || p.defines:
		return true
	case p.kind == KindItem:
		return yield(m.itemTerm(i), formItem)
	}
	return yield(runIn(m.firstLine(i), m.dialect, false), formRunIn)
}

func (m *reference) eachCellTerm(table paragraph, number int, row string, yield func(term, form) bool) bool {
	for cell, start, end := 0, 0, 0; cell < maxTermCells && end < len(row) && number != 1; cell++ {
		start, end = NextCell(row, end)
		f := formRow
		if cell > 0 || number == 0 && !m.isOptionTable(table) {
			f = formCell
		}
		for part := range strings.SplitSeq(strings.ReplaceAll(row[start:end], `\|`, "|"), "<br>") {
			if t := termOf(part, m.dialect); (f == formRow || t.standsAlone()) && !yield(t, f) {
				return false
			}
		}
	}
	return true
}

func (m *reference) firstLine(i int) string { return trim(lineAt(m.md, int(m.paragraphs[i].text))) }

// itemTerm is the term of a list's item, if the item also describes it.
func (m *reference) itemTerm(i int) term {
	p, line := m.paragraphs[i], m.firstLine(i)
	if t := termOf(line, m.dialect); t.standsAlone() && (m.after(i, p.depth) > i+1 || strings.Contains(m.md[p.text:p.end], "\n")) {
		return t
	}
	if t := runIn(line, m.dialect, true); len(t.source) < len(line) {
		return t
	}
	return term{}
}

// isDefined reports whether an indented definition follows a paragraph, which is then surely a term.
func (m *reference) isDefined(i int) bool {
	if i+1 == len(m.paragraphs) {
		return false
	}
	p, next := m.paragraphs[i], m.paragraphs[i+1]
	return next.defines && next.kept == p.depth && !p.defines
}

func (m *reference) idsOf(i int) []string {
	return m.ids[trim(lineAt(m.md, int(m.paragraphs[i].start)))]
}

func (m *reference) isCertain(i int) bool { return m.isDefined(i) || m.idsOf(i) != nil }

// maxSpellings bounds the lines of one term, and the terms that share a description.
const maxSpellings = 32

// terms are the lines with which a paragraph opens that are terms and nothing else.
func (m *reference) terms(i int) (terms []term) {
	p, certain := m.paragraphs[i], m.isCertain(i)
	if p.defines || p.kind != KindText && (p.kind != KindItem || !certain) {
		return nil
	}
	for line := range strings.SplitSeq(m.md[p.text:p.end], "\n") {
		t := termOf(strings.TrimLeft(line, "> "), m.dialect)
		if len(terms) == maxSpellings || !certain && (!t.standsAlone() || len(terms) > 0 && t.shape() != terms[0].shape()) {
			return terms
		}
		terms = append(terms, t)
	}
	if isLast := i+1 == len(m.paragraphs) || m.paragraphs[i+1].kind == KindHeading; isLast && !certain && len(terms) == 1 {
		return nil
	}
	return terms
}

// isBare reports whether a paragraph is only terms, with no description in it or indented below it.
func (m *reference) isBare(i int) bool {
	p := m.paragraphs[i]
	return len(m.terms(i)) > strings.Count(m.md[p.text:p.end], "\n") && !m.isDefined(i)
}

// after is the first paragraph past i that is outside the first so many of the containers that are open there.
func (m *reference) after(i int, depth uint8) int {
	for i++; i < len(m.paragraphs) && m.paragraphs[i].kept >= depth; {
		i++
	}
	return i
}

// afterDefinition is the first paragraph past the indented definitions of a term.
func (m *reference) afterDefinition(i int) int {
	depth := m.paragraphs[i].depth
	for i++; i < len(m.paragraphs) && m.paragraphs[i].defines && m.paragraphs[i].kept == depth; {
		i = m.after(i, depth+1)
	}
	return i
}

// shares reports whether the term at i has no description but that of the next.
func (m *reference) shares(i int) bool {
	if i < 0 || i+1 == len(m.paragraphs) || !m.isBare(i) || m.paragraphs[i+1].kept != m.paragraphs[i].depth {
		return false
	}
	own, next := m.terms(i)[0], m.terms(i+1)
	if len(next) == 0 || m.isMember(m.idsOf(i+1), i, i) {
		return false
	}
	a, b := own.shape(), next[0].shape()
	return a == b || m.idsOf(i) != nil && m.idsOf(i+1) != nil || min(a, b) >= shapeOption
}

// isExample reports whether the term at i only repeats the name of the entry that it follows, as "`now` → `12:00`" does.
func (m *reference) isExample(i int) bool {
	const reach = 4
	t := m.terms(i)[0]
	name, _, yields := strings.Cut(t.source, " → ")
	for before := i - 2; yields && before >= max(i-reach, 0); before-- {
		if strings.HasPrefix(m.firstLine(before), name+" → ") {
			return true
		}
	}
	return false
}

// termSpan gives the paragraphs of the entry whose term is at i, with the terms that share its description.
func (m *reference) termSpan(i int) (first, end int) {
	first, last := i, i
	for i-first < maxSpellings && m.shares(first-1) && !m.isExample(first-1) {
		first--
	}
	for last-i < maxSpellings && m.shares(last) {
		last++
	}
	if m.isDefined(last) {
		return first, m.afterDefinition(last)
	}
	return first, m.afterDescription(i, last)
}

var tableCaption = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\*\*\pL+ [\dA-Z]+[.-]\d+\.? `) })

// afterDescription finds the end of a description that is not indented, which follows the term at i and those that share it, up to last.
// The Markdown does not say where that is, nor which later terms are of a list inside it. In doubt the entry goes on, so as to lose nothing.
func (m *reference) afterDescription(i, last int) int {
	own, depth := m.terms(i)[0], m.paragraphs[last].depth
	// The extractor indents a description unless it holds code, a table or a list. So until one has come, a term opens that list.
	awaitsList := m.dialect == Converted && m.isBare(last)
	var inner []shape
	for at := last + 1; at < len(m.paragraphs); at++ {
		p := m.paragraphs[at]
		if p.kind == KindHeading || p.kept < depth || m.isCaption(at) || own.isOption() && m.isOptionTable(p) {
			return at
		}
		terms := m.terms(at)
		if p.depth > depth || len(terms) == 0 {
			awaitsList = awaitsList && p.kind == KindText
			continue
		}
		next := terms[0].shape()
		opensList := m.isDefined(at) && (awaitsList || strings.HasSuffix(m.md[:m.paragraphs[at-1].end], ":") && m.paragraphs[at-1].depth == depth)
		switch ids := m.idsOf(at); {
		case ids != nil && m.idsOf(i) != nil:
			if !m.isMember(ids, i, last) {
				return at
			}
		case at == last+1 && m.isBare(last) && !opensList, slices.Contains(inner, next) && (next != own.shape() || m.isDefined(at)):
		case opensList, own.shape() < shapeOption && inner != nil && m.isDefined(at) && m.paragraphs[at-1].depth > depth:
			inner = append(inner, next)
		case m.follows(at, terms[0], i, own):
			return at
		}
		awaitsList = awaitsList && !m.isCertain(at)
	}
	return len(m.paragraphs)
}

// isCaption reports whether a paragraph names a table that was written as plain blocks.
func (m *reference) isCaption(i int) bool {
	return tableCaption().MatchString(m.firstLine(i)) && i+1 < len(m.paragraphs) && m.paragraphs[i+1].kind == KindText && m.isBare(i+1)
}

// isMember reports whether an id extends one of those of the terms from first to last, as a method's does its class's.
func (m *reference) isMember(ids []string, first, last int) bool {
	for i := first; i <= last; i++ {
		for _, parent := range m.idsOf(i) {
			if slices.ContainsFunc(ids, func(id string) bool { return strings.HasPrefix(id, parent+".") }) {
				return true
			}
		}
	}
	return false
}

// follows reports whether the term next, at a paragraph, opens the entry that comes after that of own, at i.
func (m *reference) follows(at int, next term, i int, own term) bool {
	a, b := own.shape(), next.shape()
	switch {
	case m.idsOf(at) != nil:
		return true
	case m.idsOf(i) != nil: // its like mostly have ids too
		return a == b && a != shapeCall && a != shapeWord
	case m.isExample(at):
		return false
	case a >= shapeOption:
		return a == b || a == shapeCall && b == shapeCode && !m.isDefined(at)
	}
	// A few plain words may as well join two examples, or label a note.
	isMarked := b != shapeWord || looksLikeCode(next.text) && !strings.Contains(next.text, " ")
	return a == b && isMarked || b >= shapeOption || m.isDefined(at) && a == shapeWord
}

// afterRunIn is the first paragraph past one that opens with its term, and past those that go on with it.
func (m *reference) afterRunIn(i int, own term) int {
	for at := i + 1; at < len(m.paragraphs); at++ {
		p := m.paragraphs[at]
		if p.kind == KindHeading || p.kept < m.paragraphs[i].depth {
			return at
		}
		if p.kind != KindText || p.depth > m.paragraphs[i].depth {
			continue
		}
		isLike := func(t term) bool { return t.text != "" && (t.shape() == own.shape() || t.shape() >= shapeOption) }
		if isLike(runIn(m.firstLine(at), m.dialect, false)) || slices.ContainsFunc(m.terms(at), isLike) {
			return at
		}
	}
	return len(m.paragraphs)
}

// bounds gives the bytes of a mention's entry, and the header of its table.
func (m *reference) bounds(e mention) (start, end int, header string) {
	p := m.paragraphs[e.paragraph]
	first, after := e.paragraph, 0
	switch e.form {
	case formRow, formCell:
		return m.rowBounds(p, e.line)
	case formLaidOut:
		start, end = m.laidOutBounds(p, e.line)
		return start, end, m.laidOutHeader(p, e.line)
	case formHeading:
		return e.line, e.line + len(sectionAt(m.md[e.line:])), ""
	case formItem:
		after = m.after(first, p.depth)
	case formRunIn:
		after = m.afterRunIn(first, e.term)
	case formTerm, formLabel:
		first, after = m.termSpan(first)
	}
	end = len(m.md)
	if after < len(m.paragraphs) {
		end = int(m.paragraphs[after].start)
	}
	return int(m.paragraphs[first].start), end, ""
}

// sectionAt is the section of the heading that md starts with.
func sectionAt(md string) string {
	if regions := regionsOf(md, KindHeading); len(regions) > 0 && regions[0].Heading.Offset == 0 {
		return regions[0].Text
	}
	return lineAt(md, 0)
}

func (m *reference) firstCell(row int) string {
	line := strings.TrimLeft(lineAt(m.md, row), "> ")
	start, end := NextCell(line, 0)
	return trim(line[start:end])
}

// isOptionTable reports whether a paragraph is a table of options that had no header, and so has its first row in that place.
func (m *reference) isOptionTable(p paragraph) bool {
	return p.kind == KindTable && termOf(m.firstCell(int(p.start)), m.dialect).isOption()
}

// rowBounds gives the row at a byte, with the next ones whose first cell is the same or empty.
func (m *reference) rowBounds(table paragraph, row int) (start, end int, header string) {
	nextLine := func(at int) int { return min(at+len(lineAt(m.md, at))+1, len(m.md)) }
	body := nextLine(nextLine(int(table.start)))
	if !m.isOptionTable(table) {
		header = m.md[table.start:body]
	}
	if row < body {
		return int(table.start), body, ""
	}
	own := m.firstCell(row)
	for end = nextLine(row); end < int(table.end) && own != "" && slices.Contains([]string{own, ""}, m.firstCell(end)); {
		end = nextLine(end)
	}
	return row, end, header
}
