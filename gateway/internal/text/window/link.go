package window

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// These bounds keep the search for links linear. Past one, a link keeps its address.
const (
	maxOpenBrackets = 64
	maxParentheses  = 32 // nested in an address
	maxStrayTicks   = 8  // runs of backticks in one paragraph that open no code span
)

const spaces = " \t\n"

// link is where an inline link or image is written, in bytes: "[" or "![" at start,
// then the label, then "]" at labelEnd, and the address in parentheses up to end.
type link struct {
	start, label, labelEnd, end int
	address                     string
}

func (l link) isImage() bool { return l.label-l.start == len("![") }

// eachLink finds the links and images of one paragraph, in the order in which they end.
func eachLink(text string, found func(link)) {
	var open []link
	strays, lastLink := 0, -1
	for i := 0; i < len(text) && strays <= maxStrayTicks; i++ {
		switch text[i] {
		case '\\':
			i++
		case '`':
			size, closed := codeSpanLen(text[i:])
			if !closed {
				strays++
			}
			i += size - 1
		case '<':
			i += autolinkLen(text[i+1:])
		case '!', '[':
			start := i
			if strings.HasPrefix(text[i:], "![") {
				i++
			}
			if text[i] == '[' {
				open = append(open[max(0, len(open)+1-maxOpenBrackets):], link{start: start, label: i + 1})
			}
		case ']':
			if len(open) == 0 {
				continue
			}
			l := open[len(open)-1]
			open = open[:len(open)-1]
			address, size := target(text[i+1:])
			if holdsLink := l.start < lastLink; size == 0 || holdsLink && !l.isImage() {
				continue
			}
			if !l.isImage() {
				lastLink = l.start
			}
			l.labelEnd, l.end, l.address = i, i+1+size, address
			found(l)
			i += size
		}
	}
}

// codeSpanLen measures the code span that text starts with or, if nothing closes it, its opening backticks.
func codeSpanLen(text string) (size int, closed bool) {
	rest := strings.TrimLeft(text, "`")
	ticks := len(text) - len(rest)
	for {
		i := strings.IndexByte(rest, '`')
		if i < 0 {
			return ticks, false
		}
		run := rest[i:]
		rest = strings.TrimLeft(run, "`")
		if len(run)-len(rest) == ticks {
			return len(text) - len(rest), true
		}
	}
}

// autolinkLen measures the address that follows a "<", or is zero.
func autolinkLen(text string) int {
	end := strings.IndexAny(text, "<> \t\n")
	if end < 0 || text[end] != '>' || !isAbsolute(text[:end]) {
		return 0
	}
	return end
}

// isAbsolute reports whether an address starts with a scheme, and so is not the argument in "f[i](x)".
func isAbsolute(address string) bool {
	scheme, rest, found := strings.Cut(address, ":")
	if !found || scheme == "" || strings.TrimLeft(scheme, "abcdefghijklmnopqrstuvwxyz") != "" {
		return false
	}
	return strings.HasPrefix(rest, "//") || scheme == "mailto" || scheme == "tel" || scheme == "data"
}

// target reads the `(address "title")` that text starts with. Without one, size is zero.
func target(text string) (address string, size int) {
	rest, ok := strings.CutPrefix(text, "(")
	if !ok {
		return "", 0
	}
	rest = strings.TrimLeft(rest, spaces)
	n := addressLen(rest)
	if n < 0 {
		return "", 0
	}
	address, rest = strings.Trim(rest[:n], "<>"), rest[n:]
	if title := strings.TrimLeft(rest, spaces); title != rest {
		rest = strings.TrimLeft(title[max(enclosedLen(title, `""`, "''", "()"), 0):], spaces)
	}
	if !strings.HasPrefix(rest, ")") {
		return "", 0
	}
	return address, len(text) - len(rest) + 1
}

// addressLen measures the address that text starts with, or is -1.
func addressLen(text string) int {
	if strings.HasPrefix(text, "<") {
		return enclosedLen(text, "<>")
	}
	depth := 0
	for i := 0; i < len(text) && depth <= maxParentheses; i++ {
		switch c := text[i]; {
		case isEscape(text, i):
			i++
		case depth == 0 && (c == ')' || c <= ' '):
			return i
		case c <= ' ':
			return -1
		case c == '(':
			depth++
		case c == ')':
			depth--
		}
	}
	return -1
}

// enclosedLen measures the start of text that one of the pairs of marks encloses, or is -1.
func enclosedLen(text string, pairs ...string) int {
	for _, pair := range pairs {
		for i := 1; i < len(text) && text[0] == pair[0]; i++ {
			switch {
			case isEscape(text, i):
				i++
			case text[i] == pair[1]:
				return i + 1
			case text[i] == pair[0] || text[i] == '\n' && pair == "<>":
				return -1
			}
		}
	}
	return -1
}

func isEscape(text string, i int) bool { return text[i] == '\\' && i+1 < len(text) && text[i+1] > ' ' }

// needsBrackets reports whether the bare label would be misread: "in 1990[1]" must not become "in 19901".
func (l link) needsBrackets(text string) bool {
	label, rest := text[l.label:l.labelEnd], text[l.end:]
	before, _ := utf8.DecodeLastRuneInString(text[:l.start])
	after, _ := utf8.DecodeRuneInString(rest)
	first, _ := utf8.DecodeRuneInString(label)
	last, _ := utf8.DecodeLastRuneInString(label)
	switch {
	case isBlank(label):
		return isInWord(before) && isInWord(after)
	case after == '[' && !strings.HasPrefix(rest, "[^"), strings.HasPrefix(rest, "!["): // another label follows
		return true
	case kindOf(label) == KindHeading, kindOf(label) == KindCode:
		return true
	case l.isImage():
		return isInWord(before) || isInWord(after) || strings.ContainsRune(".,!?", before)
	case unicode.IsDigit(first) && (isInWord(before) || strings.ContainsRune(".,:", before)):
		return true
	}
	return isInWord(last) && unicode.IsDigit(after)
}

// firstUnspaced is where the scripts of East Asia start, in which any two words touch.
const firstUnspaced = 0x2e80

func isInWord(r rune) bool { return unicode.IsDigit(r) || unicode.IsLetter(r) && r < firstUnspaced }
