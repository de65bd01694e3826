package window

import (
	"html"
	"iter"
	"strings"

	"porthole/internal/text/content"
)

// Dialect says which of a text's characters are Markdown's syntax.
type Dialect uint8

const (
	// Plain has no syntax.
	Plain Dialect = iota
	// Typeset is from a PDF, an Office file or a sheet: it has headings, tables, fences and links, and "*" is a star.
	Typeset
	// Converted is what the extractor writes for HTML, in which text that would read as syntax is escaped.
	Converted
	// AddressList is Converted, with the addresses of links as part of the text.
	AddressList
	// Authored was written in Markdown.
	Authored
)

// DialectOf tells a document's dialect by its converter.
func DialectOf(doc *content.Document) Dialect {
	switch doc.Extractor {
	case "text":
		return Plain
	case "pdf", "docx", "pptx", "xlsx", "odt", "odp", "ods", "csv", "image":
		return Typeset
	case "html", "browser", "epub", "feed":
		return Converted
	}
	return Authored
}

// Break stands between two blocks or cells. A cleaned text does not hold it.
const Break = '\u2029'

// Seen is a text as its reader sees it, with no syntax. Places in it are those of the Markdown.
type Seen struct {
	Shown
	// stands has a bit for each byte at which something stands for another character: a reference, <br> or a Break.
	stands []uint64
}

// SeeMemory is the most bytes that See keeps.
func SeeMemory(md string) int64 { return 2 * ShowMemory(md) }

// See marks the syntax of md.
func See(md string, dialect Dialect) Seen {
	if dialect == Plain {
		return Seen{Shown: Shown{md: md}}
	}
	s := newSeer(md, dialect)
	if dialect == Authored {
		s.labels = definedLabels(md)
	}
	for at := frontMatterEnd(md); at < len(md); {
		line := lineAt(md, at)
		s.line(at, line)
		at += len(line) + 1
	}
	s.endParagraph()
	return s.Seen
}

// seenLine is what is seen of inline Markdown, with single spaces.
func seenLine(inline string, dialect Dialect) string {
	s := newSeer(inline, dialect)
	if dialect != Plain {
		s.inline(0, len(inline))
	}
	var out strings.Builder
	for run := range s.Runs() {
		out.WriteString(run.Text)
	}
	return strings.Join(strings.Fields(out.String()), " ")
}

// Hides reports whether a byte is syntax.
func (s Seen) Hides(at int) bool { return hasBit(s.hidden, at) }

func hasBit(bits []uint64, at int) bool { return bits != nil && bits[at/64]>>(at%64)&1 != 0 }

// Run is a stretch of what is seen. Text is the bytes from Start to End, unless those stand for it.
type Run struct {
	Start, End int
	Text       string
	StandsFor  bool
}

// Runs yields what is seen, in order.
func (s Seen) Runs() iter.Seq[Run] {
	return func(yield func(Run) bool) {
		for at := 0; at < len(s.md); {
			end, isShown := s.runAt(at, len(s.md))
			if isShown && !yield(Run{Start: at, End: end, Text: s.md[at:end]}) {
				return
			}
			for ; !isShown && at < end; at++ {
				if hasBit(s.stands, at) && !yield(s.standingAt(at)) {
					return
				}
			}
			at = end
		}
	}
}

func (s Seen) standingAt(at int) Run {
	run := Run{Start: at, End: at + 1, Text: string(Break), StandsFor: true}
	switch s.md[at] {
	case '<':
		run.Text = " "
	case '&':
		run.End = at + referenceLen(s.md[at:])
		run.Text = html.UnescapeString(s.md[at:run.End])
	}
	return run
}

// seer marks the syntax of a text from line to line.
type seer struct {
	Seen
	dialect Dialect
	lines   lineReader
	// labels are those that reference-style links may use.
	labels map[string]bool
	// start and end bound the paragraph that the next line may continue.
	start, end int
	inTable    bool
}

func newSeer(md string, dialect Dialect) *seer {
	words := len(md)/64 + 1
	return &seer{Seen: Seen{Shown{md, make([]uint64, words)}, make([]uint64, words)}, dialect: dialect, lines: lineReader{authored: dialect == Authored}}
}

func (s *seer) standIn(start, end int) {
	s.hide(start, end)
	s.stands[start/64] |= 1 << (start % 64)
}

// part puts a Break before the line at a byte. A PDF's paragraphs are guessed, and its pages cut them, so there it is only a space.
func (s *seer) part(at int) {
	if at > 0 && (s.dialect != Typeset || s.inTable) {
		s.standIn(at-1, at)
	}
}

func (s *seer) endParagraph() {
	s.inline(s.start, s.end)
	s.start = s.end
}

func (s *seer) line(at int, line string) {
	fence, wasInPre := s.lines.fence, s.lines.inPre
	role := s.lines.read(line)
	start, end := at+marksLen(line, s.lines.rest), at+len(line)
	text := trim(s.md[start:end])
	s.hideMarks(at, start)
	if role == holdsNoText {
		s.endParagraph()
		s.inTable = false
		s.codeOrRule(at, start, end, fence != s.lines.fence, wasInPre)
		return
	}
	opensTable := !s.inTable && strings.Contains(text, "|") && end < len(s.md) && IsTableRule(strings.TrimLeft(lineAt(s.md, end+1), "> "))
	s.inTable = opensTable || s.inTable && strings.Contains(text, "|")
	isPage := s.dialect == Typeset && isPageMarker(text)
	if role == continuesText && !s.inTable && !isPage {
		s.end = end
		return
	}
	s.endParagraph()
	s.part(at)
	switch level := atxLevel(text); {
	case isPage, s.inTable && IsTableRule(text), s.labels != nil && s.labels[definedLabel(text)]:
		s.hide(start, end)
	case s.inTable:
		s.row(start, end)
	case level > 0:
		s.heading(start, end)
	default:
		s.start, s.end = start, end
	}
}

// marksLen counts the bytes of a line that come before rest, which has four spaces for each tab.
func marksLen(line, rest string) int {
	at := len(strings.TrimRight(line, "\r"))
	for left := len(rest); left > 0 && at > 0; left-- {
		at--
		if line[at] == '\t' {
			left -= codeIndent - 1
		}
	}
	return at
}

// hideMarks hides the bullets and quotation marks that open a line. An item's number is seen.
func (s *seer) hideMarks(start, end int) {
	marks := "->:"
	switch s.dialect {
	case Typeset: // ">>> import os"
		return
	case Authored:
		marks = "->:*+"
	default:
	}
	for at := start; at < end; at++ {
		if strings.IndexByte(marks, s.md[at]) >= 0 {
			s.hide(at, at+1)
		}
	}
}

func (s *seer) codeOrRule(at, start, end int, isFence, wasInPre bool) {
	text := trim(s.md[start:end])
	isCode := s.lines.fence != "" || s.lines.inPre || wasInPre || s.lines.isIndented(s.lines.rest)
	switch {
	case isFence && OpeningFence(text) != "", !isCode && text != "" && underlineLevel(text) > 0:
		s.hide(start, end)
		s.part(at)
	case !isCode:
		s.part(at)
	}
}

func (s *seer) heading(start, end int) {
	text := strings.TrimLeft(strings.TrimLeft(s.md[start:end], " \t"), "#")
	s.hide(start, end-len(text))
	start = end - len(text)
	if bare := strings.TrimRight(strings.TrimRight(text, " \t\r"), "#"); s.dialect == Authored && strings.HasSuffix(bare, " ") {
		s.hide(start+len(bare), end)
		end = start + len(bare)
	}
	s.inline(start, end)
}

func (s *seer) row(start, end int) {
	for at := start; at < end; at++ {
		switch {
		case s.md[at] != '|':
		case at > start && s.md[at-1] == '\\': // also in code
			s.hide(at-1, at)
		default:
			s.inline(start, at)
			s.standIn(at, at+1)
			start = at + 1
		}
	}
	s.inline(start, end)
}
