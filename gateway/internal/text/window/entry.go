package window

import (
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/spell"
	"porthole/internal/base/untrusted"
	"porthole/internal/text/content"
)

// Part finds the Section called name or else the entry: a term of a definition list, an option, a setting,
// a function or a table's row, with all that explains it. "Parent > name" looks under a heading or in another entry.
func Part(doc *content.Document, name string) (Region, error) {
	name = cleanName(name)
	section, isHeading := sectionCalled(doc.Markdown, name)
	// Headings match without their punctuation, but "--notes" does not mean "NOTES" if there is such an option.
	if isHeading && (!looksLikeCode(name) || section.Heading.Text == strings.Trim(name, "`")) {
		return section, nil
	}
	m := referenceOf(doc)
	entry, err := m.find(doc, name)
	switch {
	case entry.Text != "":
		return entry, nil
	case isHeading:
		return section, nil
	case err != nil:
		return Region{}, err
	}
	return Region{}, miss(m.md, name, m.candidates(name))
}

func looksLikeCode(name string) bool {
	last := name[strings.LastIndex(name, pathMark)+1:]
	return strings.ContainsAny(last, "_(`\\%$") || term{text: strings.TrimPrefix(last, "> ")}.isOption()
}

const pathMark = " > "

// find gives an empty region if no entry has the name.
func (m *reference) find(doc *content.Document, name string) (Region, error) {
	if at := strings.LastIndex(name, pathMark); at > 0 {
		parent, isHeading := sectionCalled(m.md, name[:at])
		if !isHeading {
			parent = m.named(name[:at], nil)
		}
		if parent.Text != "" {
			return m.named(name[at+len(pathMark):], append(parent.Others, parent.Heading)), nil
		}
	}
	ids := entryIDs(doc.Anchors, name)
	if len(ids) > 1 {
		list := untrusted.Clip(untrusted.Line(strings.Join(ids, ", ")), maxTitleSource)
		return Region{}, fault.New(fault.NoMatch, "%d entries have that name. Pass one as section: %s", len(ids), list)
	}
	if len(ids) == 1 {
		if entry, ok := m.anchored(doc.Anchors[ids[0]]); ok {
			return entry, nil
		}
	}
	return m.named(name, nil), nil
}

// entryIDs lists, in order, the ids of the entries that are name, with or without their qualifiers.
func entryIDs(anchors map[string]content.Anchor, name string) []string {
	if anchors[name].Term != "" {
		return []string{name}
	}
	name = "." + bareName(name)
	var exact, caseless []string
	for id, a := range anchors {
		switch {
		case a.Term == "" || !strings.ContainsFunc(name, isAlphabetic):
		case strings.HasSuffix("."+id, name):
			exact = append(exact, id)
		case strings.HasSuffix("."+strings.ToLower(id), strings.ToLower(name)):
			caseless = append(caseless, id)
		}
	}
	if exact == nil {
		exact = caseless
	}
	slices.Sort(exact)
	return exact
}

func isAlphabetic(r rune) bool { return isAlphanumeric(r) && (r < '0' || r > '9') }

// bareName is a name without the marks, arguments or value that a caller may write with it.
func bareName(name string) string {
	t := term{text: strings.Trim(name, "`\"' ")}
	if t.isOption() {
		return t.names()[0]
	}
	if callee := t.callee(); callee != "" {
		return callee
	}
	return strings.TrimRight(t.text, ":;")
}

// named finds the entry that answers best to a name, within the parents if there are any.
func (m *reference) named(name string, parents []Heading) Region {
	spellings := []string{name, strings.Trim(name, "`\"' "), seenLine(name, Converted), bareName(name)}
	for _, spelling := range slices.Compact(spellings) {
		if found := m.mentionsOf(spelling, parents); len(found) > 0 {
			return m.first(found)
		}
	}
	return Region{}
}

// maxNamesakes bounds the memory of a text in which all entries have one name.
const maxNamesakes = 5000

func (m *reference) mentionsOf(name string, parents []Heading) (found []mention) {
	letters, best := spell.Fold(name), byWord
	offsets := counter{md: m.md}
	for e := range m.mentions(func(line string) bool { return name != "" && strings.Contains(spell.Fold(line), letters) }) {
		like := e.likeness(name)
		if e.form >= formCell && like > byWord { // any other form that has the name is better
			like = byWord
		} else if like == byWord && (e.form == formHeading || e.form >= formRunIn) {
			continue
		}
		if like < best || parents != nil && !isInside(offsets.at(e.line), parents) {
			continue
		}
		if like > best {
			found, best = found[:0], like
		}
		if len(found) < maxNamesakes {
			found = append(found, e)
		}
	}
	return found
}

func isInside(offset int, parents []Heading) bool {
	return slices.ContainsFunc(parents[max(0, len(parents)-maxSpellings):], func(h Heading) bool { return offset > h.Offset && offset < h.Offset+h.Size })
}

// counter gives the code points before bytes that it is asked about in order.
type counter struct {
	md           string
	byte, offset int
}

func (c *counter) at(pos int) int {
	c.byte, c.offset = pos, c.offset+Length(c.md[c.byte:pos])
	return c.offset
}

// maxOverloads is the size in bytes up to which an entry takes in the namesakes that follow it at once.
const maxOverloads = 4000

// first gives the entry of the first mention in the best form, with the others as its namesakes.
func (m *reference) first(found []mention) Region {
	chosen := slices.MinFunc(found, func(a, b mention) int { return int(a.form) - int(b.form) })
	region, start := m.region(chosen)
	offsets, last := counter{md: m.md}, mention{paragraph: -1, line: -1}
	for _, e := range found {
		if e.form == formTerm && chosen.form == formTerm && e.line == start+len(region.Text) && len(region.Text) < maxOverloads {
			_, end, _ := m.bounds(e)
			region.Heading.Size += Length(m.md[e.line:end])
			region.Text = m.md[start:end]
		}
		isOwn := e.line >= start && e.line < start+len(region.Text)
		sharesLast := e.line == last.line || e.form == formTerm && (e.paragraph == last.paragraph || e.paragraph == last.paragraph+1)
		if !isOwn && !sharesLast && e.form <= max(chosen.form, formItem) {
			region.Others = append(region.Others, Heading{Text: e.text, Offset: offsets.at(e.line)})
		}
		last = e
	}
	return region
}

func (m *reference) region(e mention) (_ Region, start int) {
	start, end, header := m.bounds(e)
	text := m.md[start:end]
	return Region{Heading: Heading{Text: e.text, Offset: Length(m.md[:start]), Size: Length(text)}, Text: text, TableHeader: header}, start
}

// Entry finds the entry that has an id.
func Entry(doc *content.Document, id string) (Region, bool) {
	if doc.Anchors[id].Term == "" {
		return Region{}, false
	}
	return referenceOf(doc).anchored(doc.Anchors[id])
}

func (m *reference) anchored(a content.Anchor) (Region, bool) {
	section, _ := At(m.md, a) // or the top, where no heading comes before it
	from, skipped := ByteAt(m.md, section.Heading.Offset), 0
	for i, p := range m.paragraphs {
		if int(p.start) < from || trim(lineAt(m.md, int(p.start))) != a.Term {
			continue
		}
		skipped++
		if terms := m.terms(i); skipped > a.TermRepeat && len(terms) > 0 {
			region, _ := m.region(mention{terms[0], formTerm, i, int(p.start)})
			return region, true
		}
	}
	return Region{}, false
}

// A miss compares the name with so many others, of at most so many bytes.
const maxSuggested, maxSuggestion = 20_000, 80

// candidates are the names of the entries that a caller may have meant.
func (m *reference) candidates(name string) (known []string) {
	lines := 0
	for e := range m.mentions(func(string) bool { lines++; return lines < maxParagraphs }) {
		if len(known) >= maxSuggested {
			break
		}
		if names := e.names(); e.form != formHeading && e.form < formCell && len(names) > 0 {
			if !e.isOption() {
				names = []string{slices.MinFunc(names, func(a, b string) int { return len(a) - len(b) })}
			}
			known = append(known, names...)
		}
	}
	// Closest takes a name for near if it is a part of the other, as any letter is.
	return slices.DeleteFunc(known, func(k string) bool { return len(k) > maxSuggestion || 2*len(spell.Fold(k)) < len(spell.Fold(name)) })
}
