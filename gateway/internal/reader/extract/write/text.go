package write

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// text writes a run of text with its white space collapsed, and escapes only
// what would otherwise read as markup: each backslash costs a model a token.
func (w *writer) text(s string) {
	raw := holdsTeX(s)
	for s != "" {
		if n := blank(s); n > 0 {
			w.part(space)
			s = s[n:]
			continue
		}
		if w.gap == adjacent && w.startsNewWord(s) {
			w.gap = space
		}
		w.begin()
		if len(w.out) == w.lineStart && !w.oneLine && !w.cell && readsAsMarker(s) {
			w.out = append(w.out, '\\')
		}
		s = w.run(s, raw)
	}
}

// special marks the bytes that may end a run of plain text.
var special = func() (is [256]bool) {
	for c := range ' ' {
		is[c] = true
	}
	for _, c := range []byte("\\`*_[]<~&\xc2") {
		is[c] = true
	}
	return is
}()

// run writes s up to white space other than a single space, and returns the rest.
func (w *writer) run(s string, raw bool) string {
	copied, i := 0, 0
	for ; i < len(s); i++ {
		c := s[i]
		if c == ' ' && (i+1 == len(s) || s[i+1] <= ' ' || s[i+1] == 0xc2) {
			break
		}
		if !special[c] {
			continue
		}
		if blank(s[i:]) > 0 {
			break
		}
		if strings.HasPrefix(s[i:], "\u00ad") { // a soft hyphen
			w.out, copied = append(w.out, s[copied:i]...), i+2
		} else if w.needsEscape(s, i, raw) {
			w.out, copied = append(append(w.out, s[copied:i]...), '\\'), i
		}
	}
	w.out = append(w.out, s[copied:i]...)
	return s[i:]
}

func (w *writer) needsEscape(s string, i int, raw bool) bool {
	var before, after byte // after is zero at the end, where anything may follow
	if i > 0 {
		before = s[i-1]
	} else if len(w.out) > 0 {
		before = w.out[len(w.out)-1]
	}
	if i+1 < len(s) {
		after = s[i+1]
	}
	switch s[i] {
	case '`':
		return true
	case '*':
		return !raw && (before != ' ' || after != ' ')
	case '_':
		return !raw && (!isWordByte(before) || !isWordByte(after))
	case '\\':
		return !raw && !isWordByte(after) && after != ' '
	case '[':
		return w.inSpan("[") || after == '^'
	case ']':
		return w.inSpan("[") || after == '(' || after == ':'
	case '<':
		return after == '/' || after == '!' || after == '?' || (after|0x20)-'a' < 26
	case '~':
		return after == '~'
	case '&':
		name, _, found := strings.Cut(s[i:min(len(s), i+10)], ";")
		return found && len(name) > 2 && !strings.Contains(name, " ")
	}
	return false
}

// readsAsMarker reports whether a line that starts with s would be a quotation,
// a heading or a rule. A list typed by hand may as well be a list.
func readsAsMarker(s string) bool {
	switch s[0] {
	case '>':
		return true
	case '#', '-', '=':
		rest := strings.TrimLeft(s, s[:1])
		return rest == "" || blank(rest) > 0 && !strings.HasPrefix(s, "- ")
	}
	return false
}

// startsNewWord reports whether s, in an element that touches the last, is a word
// of its own rather than the rest of one.
func (w *writer) startsNewWord(s string) bool {
	end := len(w.out)
	if w.closedAt == end && len(w.closedLast) <= 2 {
		end -= len(w.closedLast)
	}
	last, _ := utf8.DecodeLastRune(w.out[:end])
	next, _ := utf8.DecodeRuneInString(s)
	switch {
	case unicode.IsDigit(next):
		return unicode.IsLetter(last) && last < 0x2e80 || last == ')' || last == ':' || unicode.IsDigit(last)
	case unicode.IsUpper(next), unicode.Is(unicode.Sc, next):
		return unicode.IsLetter(last) || unicode.IsDigit(last) || strings.ContainsRune(":,!?)%", last)
	}
	return unicode.IsLetter(next) && next < 0x2e80 && (unicode.IsDigit(last) || last == ':')
}

// holdsTeX reports whether text has formulas that a script would typeset.
func holdsTeX(s string) bool {
	return strings.IndexByte(s, '\\') >= 0 && (strings.Contains(s, `\(`) || strings.Contains(s, `\[`) || strings.Contains(s, `\begin{`) || strings.Count(s, "$") > 1)
}

// blank returns the length of the white space character that s starts with, or 0.
func blank(s string) int {
	switch {
	case s[0] <= ' ':
		return 1
	case strings.HasPrefix(s, "\u00a0"):
		return 2
	}
	return 0
}

func isWordByte(c byte) bool { return c >= utf8.RuneSelf || (c|0x20)-'a' < 26 || c-'0' < 10 }
