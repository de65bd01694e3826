package window

import (
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// These bounds keep the reading of inline syntax linear. Past one, the syntax is read as text.
const (
	maxOpenEmphasis = 64
	maxLabels       = 10_000 // of reference-style links
	maxLabel        = 200    // bytes
	maxTag          = 2000   // bytes of an HTML tag or a formula
	maxReference    = len("&CounterClockwiseContourIntegral;")
)

const asciiPunctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// inline marks the syntax of a paragraph, heading or cell.
func (s *seer) inline(start, end int) {
	if start == end {
		return
	}
	s.links(start, end)
	if s.dialect == Typeset {
		s.typeset(start, end)
		return
	}
	var open []delimiter
	strays := 0
	for at := start; at < end; {
		size, text := 1, s.md[at:end]
		switch c := text[0]; {
		case !opensSyntax[c] || s.Hides(at):
		case c == '\\' && len(text) > 1 && strings.IndexByte(asciiPunctuation+"\n", text[1]) >= 0:
			s.hide(at, at+1)
			size = 2
		case c == '`' && strays <= maxStrayTicks:
			var closed bool
			if size, closed = codeSpanLen(text); closed {
				s.codeSpan(at, at+size)
			} else {
				strays++
			}
		case c == '$':
			size = max(formulaLen(text), 1)
		case c == '<':
			size = s.tag(at, end)
		case c == '&' && s.dialect == Authored && referenceLen(text) > 0:
			size = referenceLen(text)
			s.standIn(at, at+size)
		case c == '[':
			s.bracket(at, end)
		case c == '*' || c == '~' || c == '_' && s.dialect == Authored:
			size = len(text) - len(strings.TrimLeft(text, text[:1]))
			open = s.emphasis(open, s.delimiterAt(start, at, size, end))
		}
		at += size
	}
}

var opensSyntax = [256]bool{'\\': true, '`': true, '$': true, '<': true, '&': true, '[': true, '*': true, '~': true, '_': true}

func (s *seer) links(start, end int) {
	text := s.md[start:end]
	if s.dialect == AddressList || !strings.Contains(text, "](") {
		return
	}
	eachLink(text, func(l link) {
		if s.dialect == Authored || isAbsolute(l.address) {
			s.hide(start+l.start, start+l.label)
			s.hide(start+l.labelEnd, start+l.end)
		}
	})
}

// typeset marks all that a document's converter adds: a cell's <br>, and the escape of a line that would open a block.
func (s *seer) typeset(start, end int) {
	for at := start; at < end; at++ {
		text := s.md[at:end]
		switch {
		case s.inTable && strings.HasPrefix(text, "<br>"):
			s.standIn(at, at+len("<br>"))
		case text[0] == '\\' && len(text) > 1 && strings.IndexByte("#=-`~[<", text[1]) >= 0 && (at == start || s.md[at-1] == '\n'):
			s.hide(at, at+1)
		}
	}
}

func (s *seer) codeSpan(start, end int) {
	span := s.md[start:end]
	marks := len(span) - len(strings.TrimLeft(span, "`"))
	if code := span[marks : len(span)-marks]; !isBlank(code) && code[0] == ' ' && code[len(code)-1] == ' ' {
		marks++
	}
	s.hide(start, start+marks)
	s.hide(end-marks, end)
	// The extractor parts two spans that touch, such as a qualifier and its name.
	if code := span[:len(span)-marks]; s.dialect == Converted && (strings.HasSuffix(code, ".") || strings.HasSuffix(code, "::")) && strings.HasPrefix(s.md[end:], " `") {
		s.hide(end, end+1)
	}
}

// formulaLen measures the TeX between dollars that text starts with, or is zero. Prices and shell variables have Markdown between theirs.
func formulaLen(text string) int {
	formula, rest, closed := strings.Cut(text[1:min(len(text), maxTag)], "$")
	isPrice := rest != "" && strings.IndexByte(digits, rest[0]) >= 0
	if !closed || formula == "" || isPrice || trim(formula) != formula {
		return 0
	}
	if slices.ContainsFunc([]string{`\_`, `\*`, `\<`, "**", "`", "]("}, func(mark string) bool { return strings.Contains(formula, mark) }) {
		return 0
	}
	return len(formula) + len("$$")
}

// referenceLen measures the character reference that text starts with, or is zero.
func referenceLen(text string) int {
	end := strings.IndexByte(text[:min(len(text), maxReference)], ';') + 1
	if end == 0 || utf8.RuneCountInString(html.UnescapeString(text[:end])) > 2 {
		return 0
	}
	return end
}

// Other names in angle brackets are more often a placeholder or a type than HTML.
var (
	inlineTags  = strings.Fields("a abbr b code del em i img ins kbd mark s samp small span strong sub sup tt u var")
	partingTags = strings.Fields("br p div center details summary table thead tbody tr td th ul ol li dl dt dd h1 h2 h3 h4 h5 h6 blockquote picture")
)

// tag marks the HTML tag at a byte, if it is one, and says how far to go on.
func (s *seer) tag(at, end int) (size int) {
	text := s.md[at+1 : min(end, at+maxTag)]
	if n := autolinkLen(text); n > 0 {
		s.hide(at, at+1)
		s.hide(at+1+n, at+2+n)
		return n + len("<>")
	}
	closing := strings.IndexAny(text, "<>")
	if closing < 0 || text[closing] != '>' {
		return 1
	}
	name := strings.Trim(text[:closing], "/")
	if i := strings.IndexAny(name, spaces); i >= 0 {
		name = name[:i]
	}
	size = closing + len("<>")
	switch name = strings.ToLower(name); {
	case slices.Contains(inlineTags, name):
		s.hide(at, at+size)
	case slices.Contains(partingTags, name):
		s.standIn(at, at+size)
	default:
		return 1
	}
	return size
}

// bracket marks a footnote's reference, or the brackets of a reference-style link.
func (s *seer) bracket(at, end int) {
	first, ok := labelAt(s.md[at:end])
	if !ok {
		return
	}
	after := at + len(first) + len("[]")
	second, hasSecond := labelAt(s.md[after:end])
	switch {
	case strings.HasPrefix(first, "^") && isNoteName(first[1:]):
		s.hide(at, after)
	case s.labels == nil:
	case hasSecond && (s.labels[strings.ToLower(second)] || second == "" && s.labels[strings.ToLower(first)]):
		s.hide(at, at+1)
		s.hide(after-1, after+len(second)+len("[]"))
	case s.labels[strings.ToLower(first)]:
		s.hide(at, at+1)
		s.hide(after-1, after)
	}
}

// isNoteName tells "[^12]" and "[^note]" from the pattern "[^a-z]".
func isNoteName(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return !isInWord(r) })
}

// labelAt reads the "[label]" that text starts with.
func labelAt(text string) (label string, ok bool) {
	if !strings.HasPrefix(text, "[") {
		return "", false
	}
	text = text[1:min(len(text), maxLabel)]
	end := strings.IndexAny(text, "[]")
	if end < 0 || text[end] != ']' {
		return "", false
	}
	return text[:end], true
}

// definedLabel is the label of a line "[label]: address", in lower case, or "".
func definedLabel(line string) string {
	label, ok := labelAt(line)
	if !ok || strings.HasPrefix(label, "^") {
		return ""
	}
	rest, ok := strings.CutPrefix(line[len(label)+len("[]"):], ":")
	address, title, _ := strings.Cut(trim(rest), " ")
	if !ok || address == "" || title != "" && strings.IndexByte(`"'(`, trim(title)[0]) < 0 {
		return ""
	}
	return strings.ToLower(label)
}

func definedLabels(md string) (labels map[string]bool) {
	for line := range strings.SplitSeq(md, "\n") {
		if label := definedLabel(trim(line)); label != "" && len(labels) < maxLabels {
			if labels == nil {
				labels = map[string]bool{}
			}
			labels[label] = true
		}
	}
	return labels
}

// delimiter is a run of stars, underscores or tildes.
type delimiter struct {
	start, end    int
	opens, closes bool
}

// delimiterAt reads the run of size bytes in the span from start to end.
func (s *seer) delimiterAt(start, at, size, end int) delimiter {
	before, _ := utf8.DecodeLastRuneInString(s.md[start:at])
	after, _ := utf8.DecodeRuneInString(s.md[at+size : end])
	d := delimiter{at, at + size, at+size < end && !unicode.IsSpace(after), at > start && !unicode.IsSpace(before)}
	switch mark := s.md[at]; {
	case mark == '~' && size != len("~~"):
		d.opens, d.closes = false, false
	case mark == '_':
		d.opens, d.closes = d.opens && !isAlphanumeric(before), d.closes && !isAlphanumeric(after)
	case s.dialect == Authored && size == 1: // its author means "2*3*4" and "src/*.go" as they are
		d.opens, d.closes = d.opens && !isInWord(before) && before != '/' && after != '.', d.closes && !isInWord(after) && before != '/'
	}
	return d
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// emphasis pairs a delimiter with those that are open, and returns those that then are.
func (s *seer) emphasis(open []delimiter, d delimiter) []delimiter {
	for i := len(open) - 1; i >= 0 && d.closes && d.start < d.end; i-- {
		o := &open[i]
		// In "*a**b**c*", the first pair of stars opens.
		nests := d.opens && (o.end-o.start)+(d.end-d.start) == len("***")
		if s.md[o.start] != s.md[d.start] || nests {
			continue
		}
		size := min(o.end-o.start, d.end-d.start)
		s.hide(o.end-size, o.end)
		s.hide(d.start, d.start+size)
		o.end, d.start = o.end-size, d.start+size
		open = open[:i+1]
		if o.start == o.end {
			open = open[:i]
		}
	}
	if d.opens && d.start < d.end && len(open) < maxOpenEmphasis {
		open = append(open, d)
	}
	return open
}
