package dom

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// maxAttributes is how many attributes an element may have.
const maxAttributes = 512

// tag is a start or end tag; its attributes are in parser.attrs.
type tag struct {
	name        string
	atom        atom.Atom
	selfClosing bool
}

// run reads the source to its end.
func (p *parser) run() error {
	for p.pos < len(p.src) {
		start := p.pos
		p.pos = p.nextMarkup()
		if p.pos > start {
			p.text(p.src[start:p.pos])
		}
		if p.pos < len(p.src) {
			p.markup()
		}
		if p.isTooLarge() {
			return ErrTooLarge
		}
	}
	return nil
}

// freeCopies is how far the copies of misnested elements may outnumber the
// page's own nodes. One end tag can make hundreds.
const freeCopies = 2000

func (p *parser) isTooLarge() bool {
	nodes := p.doc.nodes.count
	tooManyNodes := nodes+p.strays > MaxNodes || p.copies > nodes-p.copies+freeCopies
	return tooManyNodes || p.doc.attrs.count > 2*MaxNodes || len(p.attrs) > maxAttributes
}

// nextMarkup finds the next "<" that is not just text.
func (p *parser) nextMarkup() int {
	for i := p.pos; ; i++ {
		if i < len(p.src) && p.src[i] != '<' {
			i = p.index(i, '<')
		}
		if i+1 >= len(p.src) {
			return len(p.src)
		}
		if c := p.src[i+1]; isLetter(c) || c == '/' || c == '!' || c == '?' {
			return i
		}
	}
}

func (p *parser) markup() {
	rest := p.src[p.pos:]
	switch {
	case isLetter(rest[1]):
		p.pos++
		if t, ok := p.tag(); ok {
			p.start(t)
		}
	case rest[1] == '/' && len(rest) > 2 && isLetter(rest[2]):
		p.pos += 2
		if t, ok := p.tag(); ok {
			p.end(t)
		}
	case strings.HasPrefix(rest, "<!--"):
		p.comment()
	default:
		p.xml = p.xml || strings.HasPrefix(rest, "<?xml")
		p.pos = p.index(p.pos, '>') + 1
	}
}

func (p *parser) comment() {
	start := p.pos
	p.pos += 4
	for p.pos < len(p.src) {
		end := p.index(p.pos, '>')
		p.pos = end + 1
		if strings.HasSuffix(p.src[start:end], "--") || strings.HasSuffix(p.src[start+4:end], "--!") {
			return
		}
	}
}

// tag reads from a tag's name past its ">". It fails if the page ends first.
func (p *parser) tag() (t tag, ok bool) {
	s := p.src
	var i int
	t.name, i = name(s, p.pos)
	t.atom = atom.Lookup([]byte(t.name))
	p.attrs = p.attrs[:0]
	for i < len(s) {
		c := s[i]
		if c == '>' {
			p.pos = i + 1
			return t, true
		}
		t.selfClosing = c == '/'
		if t.selfClosing || isSpace(c) {
			i++
			continue
		}
		var a attribute
		a.key, i = name(s, i)
		i = skipSpace(s, i)
		if i < len(s) && s[i] == '=' {
			a.raw, i = p.value(skipSpace(s, i+1))
		}
		if len(p.attrs) <= maxAttributes {
			p.attrs = append(p.attrs, a)
		}
	}
	p.pos = len(s)
	return t, false
}

const (
	endsName = 1 << iota
	upperCase
)

var nameBytes = func() (kinds [256]uint8) {
	for _, c := range " \t\n\f\r/>=" {
		kinds[c] = endsName
	}
	for c := 'A'; c <= 'Z'; c++ {
		kinds[c] = upperCase
	}
	return kinds
}()

// name reads the name of a tag or attribute, in lower case.
func name(s string, start int) (name string, end int) {
	seen := nameBytes[s[start]]
	end = start + 1
	for ; end < len(s); end++ {
		kind := nameBytes[s[end]]
		if kind == endsName {
			break
		}
		seen |= kind
	}
	if seen&upperCase != 0 {
		return strings.ToLower(s[start:end]), end
	}
	return s[start:end], end
}

func (p *parser) value(start int) (value string, end int) {
	s := p.src
	if start < len(s) && (s[start] == '"' || s[start] == '\'') {
		end = p.index(start+1, s[start])
		return s[start+1 : end], end + 1
	}
	end = start
	for end < len(s) && s[end] != '>' && !isSpace(s[end]) {
		end++
	}
	return s[start:end], end
}

// raw reads up to the end tag of the named element and steps over that tag.
func (p *parser) raw(name string) string {
	start, end := p.pos, p.pos
	// In a script, "<!-- <script>" makes the next end tag a part of the text.
	commented, nested := false, false
	for ; ; end++ {
		end = p.index(end, '<')
		if end == len(p.src) {
			p.pos = end
			return p.src[start:]
		}
		switch rest := p.src[end+1:]; {
		case strings.HasPrefix(rest, "/") && startsWithTag(rest[1:], name):
			if !nested || strings.Contains(p.src[p.pos:end], "-->") {
				p.pos = p.index(end, '>') + 1
				return p.src[start:end]
			}
			nested, p.pos = false, end
		case name == "script" && strings.HasPrefix(rest, "!--"):
			commented, p.pos = true, end
		case commented && startsWithTag(rest, name):
			commented = !strings.Contains(p.src[p.pos:end], "-->")
			nested, p.pos = commented, end
		}
	}
}

// skipDrawing steps over the content of an <svg>, which an HTML tag also ends.
func (p *parser) skipDrawing() {
	for depth, embedded := 1, false; depth > 0; {
		p.pos = p.index(p.pos, '<')
		if p.pos+2 >= len(p.src) {
			p.pos = len(p.src)
			return
		}
		start, step := p.pos+1, 1
		if p.src[start] == '/' {
			start, step = start+1, -1
		}
		switch name, _ := name(p.src, start); name {
		case "svg":
			depth += step
		case "foreignobject", "desc", "title":
			embedded = step > 0
		case "div", "p", "span", "li", "ul", "table", "h1", "h2", "h3", "button", "section", "body":
			if !embedded {
				return
			}
		}
		p.pos = p.index(p.pos, '>') + 1
	}
}

// index finds c at or after from, or returns the length of the source.
func (p *parser) index(from int, c byte) int {
	if from < len(p.src) {
		if i := strings.IndexByte(p.src[from:], c); i >= 0 {
			return from + i
		}
	}
	return len(p.src)
}

func startsWithTag(s, name string) bool {
	return len(s) > len(name) && s[0]|0x20 == name[0] && nameBytes[s[len(name)]] == endsName && strings.EqualFold(s[:len(name)], name)
}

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
