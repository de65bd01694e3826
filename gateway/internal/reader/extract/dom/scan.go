package dom

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// maxAttributes is how many attributes an element may have.
const maxAttributes = 512

// tag is a start or end tag. Its attributes last until the next tag is read.
type tag struct {
	name        string
	attrs       []attribute
	atom        atom.Atom
	is          syntax
	selfClosing bool
}

// tagOf makes a tag that the page only implies.
func tagOf(a atom.Atom, attrs []attribute) tag {
	return tag{name: a.String(), attrs: attrs, atom: a, is: syntaxOf[a]}
}

func (t tag) lookup(key string) (string, bool) {
	for _, a := range t.attrs {
		if a.key == key {
			return unescapeAttribute(a.raw), true
		}
	}
	return "", false
}

func (t tag) has(key string) bool {
	_, ok := t.lookup(key)
	return ok
}

func (t tag) isHiddenInput() bool {
	if t.atom != atom.Input {
		return false
	}
	kind, _ := t.lookup("type")
	return strings.EqualFold(kind, "hidden")
}

// scanner cuts a page into texts, tags and comments.
type scanner struct {
	src           string
	pos           int
	attrs         []attribute
	hasNUL, hasCR bool
}

func newScanner(src string) scanner {
	return scanner{src: src, hasNUL: strings.IndexByte(src, 0) >= 0, hasCR: strings.IndexByte(src, '\r') >= 0}
}

// markNULs replaces them as the standard does everywhere but in running text.
func (s *scanner) markNULs(text string) string {
	if !s.hasNUL {
		return text
	}
	return strings.ReplaceAll(text, "\x00", "\ufffd")
}

// lineFeeds makes a line feed of every line end.
func (s *scanner) lineFeeds(text string) string {
	if !s.hasCR || strings.IndexByte(text, '\r') < 0 {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// readText reads up to the next "<" that is not just text.
func (s *scanner) readText() string {
	start := s.pos
	for ; s.pos < len(s.src); s.pos++ {
		if s.src[s.pos] != '<' {
			s.pos = s.index(s.pos, '<')
		}
		if startsMarkup(s.src[s.pos:]) {
			return s.src[start:s.pos]
		}
	}
	return s.src[start:]
}

func startsMarkup(rest string) bool {
	if len(rest) < 2 || rest == "</" {
		return false
	}
	c := rest[1]
	return isLetter(c) || c == '/' || c == '!' || c == '?'
}

// readComment reads a comment, or any other markup that is not a tag.
func (s *scanner) readComment() string {
	const opening = "<!--"
	start := s.pos
	for s.pos < len(s.src) {
		end := s.index(s.pos, '>')
		s.pos = min(end+1, len(s.src))
		text, isComment := strings.CutPrefix(s.src[start:end], opening)
		if !isComment || strings.HasSuffix(s.src[start:end], "--") || strings.HasSuffix(text, "--!") {
			break
		}
	}
	return s.src[start:s.pos]
}

const cdataStart, cdataEnd = "<![CDATA[", "]]>"

func (s *scanner) readCDATA() string {
	text, rest, _ := strings.Cut(s.src[s.pos+len(cdataStart):], cdataEnd)
	s.pos = len(s.src) - len(rest)
	return s.markNULs(text)
}

// readTag reads a start or end tag. It fails if the page ends first.
func (s *scanner) readTag() (t tag, ok bool) {
	src, i := s.src, s.pos+1
	if src[i] == '/' {
		i++
	}
	t.name, i = s.name(i, endsName)
	t.atom = atom.Lookup([]byte(t.name))
	t.is = syntaxOf[t.atom]
	s.attrs = s.attrs[:0]
	for i < len(src) && len(s.attrs) <= maxAttributes {
		c := src[i]
		if c == '>' {
			s.pos, t.attrs = i+1, s.attrs
			return t, true
		}
		t.selfClosing = c == '/'
		if t.selfClosing || isSpace(c) {
			i++
			continue
		}
		var a attribute
		a.key, i = s.name(i, endsName|endsKey)
		i = skipSpace(src, i)
		if i < len(src) && src[i] == '=' {
			a.raw, i = s.value(skipSpace(src, i+1))
			a.raw = s.lineFeeds(s.markNULs(a.raw))
		}
		s.attrs = append(s.attrs, a)
	}
	s.pos = len(src)
	return t, false
}

const (
	endsName = 1 << iota
	endsKey
	upperCase
)

var nameBytes = func() (kinds [256]uint8) {
	for _, c := range " \t\n\f\r/>" {
		kinds[c] = endsName
	}
	kinds['='] = endsKey
	for c := 'A'; c <= 'Z'; c++ {
		kinds[c] = upperCase
	}
	return kinds
}()

// name reads the name of a tag or attribute, in lower case.
func (s *scanner) name(start int, ends uint8) (name string, end int) {
	src := s.src
	seen := nameBytes[src[start]]
	for end = start + 1; end < len(src); end++ {
		kind := nameBytes[src[end]]
		if kind&ends != 0 {
			break
		}
		seen |= kind
	}
	name = s.markNULs(src[start:end])
	if seen&upperCase != 0 {
		return lowerASCII(name), end
	}
	return name, end
}

func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if nameBytes[c] == upperCase {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}

func (s *scanner) value(start int) (value string, end int) {
	src := s.src
	if start < len(src) && (src[start] == '"' || src[start] == '\'') {
		end = s.index(start+1, src[start])
		return src[start+1 : end], end + 1
	}
	end = start
	for end < len(src) && src[end] != '>' && !isSpace(src[end]) {
		end++
	}
	return src[start:end], end
}

// readRaw reads up to the end tag of the named element and steps over that tag.
func (s *scanner) readRaw(name string) string {
	start, end := s.pos, s.rawEnd(name)
	s.pos = end
	if end < len(s.src) {
		s.readTag()
	}
	return s.markNULs(s.src[start:end])
}

func (s *scanner) rawEnd(name string) int {
	if name == "plaintext" {
		return len(s.src)
	}
	// In a script, "<!-- <script>" makes the next end tag a part of the text.
	commented, nested := false, false
	for from := s.pos; ; {
		at := s.index(from, '<')
		if at == len(s.src) {
			return at
		}
		if commented && strings.Contains(s.src[from:at], "-->") {
			commented, nested = false, false
		}
		from = at + 1
		switch rest := s.src[from:]; {
		case strings.HasPrefix(rest, "/") && startsWithTag(rest[1:], name):
			if !nested {
				return at
			}
			nested = false
		case name == "script" && strings.HasPrefix(rest, "!--"):
			commented = true
		case commented && startsWithTag(rest, name):
			nested = true
		}
	}
}

// index finds c at or after from, or returns the length of the source.
func (s *scanner) index(from int, c byte) int {
	if i := strings.IndexByte(s.src[from:], c); i >= 0 {
		return from + i
	}
	return len(s.src)
}

func startsWithTag(s, name string) bool {
	return len(s) > len(name) && s[0]|0x20 == name[0] && nameBytes[s[len(name)]] == endsName && strings.EqualFold(s[:len(name)], name)
}

func isBlank(s string) bool { return skipSpace(s, 0) == len(s) }

func skipSpace(s string, i int) int {
	for i < len(s) && isSpace(s[i]) {
		i++
	}
	return i
}

func isSpace(c byte) bool {
	switch c {
	case ' ', '\n', '\t', '\r', '\f':
		return true
	}
	return false
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
