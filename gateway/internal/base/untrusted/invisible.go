package untrusted

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// dropInvisible removes the characters that a person would not see, since
// instructions to a model can be spelled in them.
func dropInvisible(s string) string {
	var out strings.Builder
	copied := 0
	var previous rune // the last character kept
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c < 0x7f || c == '\n' || c == '\t' {
			previous = rune(c)
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		replacement, changed := replace(r, size, previous, s[i+size:])
		if changed {
			if copied == 0 {
				out.Grow(len(s))
			}
			out.WriteString(s[copied:i])
			out.WriteString(replacement)
			copied = i + size
		}
		if !changed {
			previous = r
		} else if replacement != "" {
			previous, _ = utf8.DecodeRuneInString(replacement)
		}
		i += size
	}
	if copied == 0 {
		return s
	}
	out.WriteString(s[copied:])
	return out.String()
}

const otherLineEnds = "\r\f\v\u0085\u2028\u2029"

// replace says what becomes of r, which follows previous and precedes rest.
func replace(r rune, size int, previous rune, rest string) (replacement string, changed bool) {
	switch {
	case r == utf8.RuneError && size == 1:
		return "\uFFFD", true
	case r == '\r' && strings.HasPrefix(rest, "\n"):
		return "", true
	case strings.ContainsRune(otherLineEnds, r):
		return "\n", true
	case isJoiner(r):
		// Persian, Indic scripts and emoji need a single joiner after one of their own.
		return "", previous < '\u0600' || isJoiner(previous)
	case unicode.Is(unicode.Variation_Selector, r):
		// One selector picks an emoji's style; the other 254 can carry a byte each.
		return "", r != '\uFE0F' || !unicode.Is(unicode.So, previous)
	}
	return "", isInvisible(r)
}

func isJoiner(r rune) bool { return r == '\u200C' || r == '\u200D' }

func isInvisible(r rune) bool {
	return unicode.IsControl(r) ||
		unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Prepended_Concatenation_Mark, r) ||
		unicode.Is(unicode.Other_Default_Ignorable_Code_Point, r)
}
