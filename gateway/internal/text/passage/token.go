package passage

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// tokenKind says what a piece of text is to the ranker.
type tokenKind uint8

const (
	word       tokenKind = iota
	identifier           // max_retries or http.Client, after the words that make it up
	gram                 // two characters of a script without spaces, or one that stands alone
	ideograph            // one Han character, which is often a word in itself
	address              // the target of a Markdown link, which no reader sees
)

// class sorts characters by their part in a token.
type class uint8

const (
	other class = iota
	lower       // also a letter without case, or a combining mark
	upper
	digit
	unspaced
)

func classAt(s string, i int) (class, int) {
	if i >= len(s) {
		return other, 0
	}
	switch c := s[i]; {
	case c-'a' < 26:
		return lower, 1
	case c >= utf8.RuneSelf:
		r, size := utf8.DecodeRuneInString(s[i:])
		return wideClass(r), size
	case c-'A' < 26:
		return upper, 1
	case c-'0' < 10:
		return digit, 1
	}
	return other, 1
}

// Korean and Hebrew have spaces, but attach particles to their words and have
// no stemmer, so n-grams serve them better too.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Thai, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
	unicode.Hebrew, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

func wideClass(r rune) class {
	switch {
	case r >= 'а' && r <= 'я':
		return lower
	case isCommonHan(r) || r >= 'ก' && r <= 'ฺ' || r == 'ー':
		return unspaced
	case unicode.IsDigit(r):
		return digit
	case !unicode.IsLetter(r) && !unicode.IsMark(r):
		return other
	case r >= '\u0590' && unicode.In(r, unspacedScripts...):
		return unspaced
	case unicode.IsUpper(r):
		return upper
	}
	return lower
}

func isCommonHan(r rune) bool { return r >= '\u4e00' && r <= '\u9fff' }

// scan passes each token of s to emit, as it is written.
func scan(s string, emit func(string, tokenKind)) {
	for i := 0; i < len(s); {
		// Most of a text is plain words and spaces, which need none of the care below.
		end := i
		if (s[i]|' ')-'a' < 26 {
			end++
			for end < len(s) && s[end]-'a' < 26 {
				end++
			}
		}
		if end < len(s) && s[end] == ' ' {
			if end > i {
				emit(s[i:end], word)
			}
			i = end + 1
			continue
		}
		switch c, size := classAt(s, i); {
		case c == unspaced:
			i = scanGrams(s, i, emit)
		case c != other:
			i = scanIdentifier(s, i, emit)
		case strings.HasPrefix(s[i:], "]("):
			end := addressEnd(s, i)
			emit(s[i:end], address)
			i = end
		default:
			i += size
		}
	}
}

// addressEnd passes over a link's target and its title.
func addressEnd(s string, i int) int {
	for i < len(s) && s[i] != ')' && s[i] > ' ' {
		i++
	}
	if strings.HasPrefix(s[i:], ` "`) {
		if title := strings.IndexByte(s[i+2:], '"'); title >= 0 {
			return i + 2 + title
		}
	}
	return i
}

// scanIdentifier emits the words that are joined to the one at start, then their whole.
func scanIdentifier(s string, start int, emit func(string, tokenKind)) int {
	for i := start; ; {
		end := wordEnd(s, i)
		emit(s[i:end], word)
		next := end
		for next < len(s) && next-end < 4 && isJoiner(s[next]) {
			next++
		}
		if c, _ := classAt(s, next); c == other || c == unspaced {
			if i > start {
				emit(s[start:end], identifier)
			}
			return end
		}
		i = next
	}
}

func isJoiner(c byte) bool { return c == '_' || c == '.' || c == '-' || c == ':' || c == '\\' }

// wordEnd ends a word at a hump of camel case, and keeps 3.14, 1,000, C++ and C# whole.
func wordEnd(s string, start int) int {
	previous, size := classAt(s, start)
	i := start + size
	for {
		for ; i < len(s) && s[i]-'a' < 26; i++ {
			previous = lower
		}
		c, size := classAt(s, i)
		switch {
		case c == upper && (previous == lower || previous == upper && startsWithTwoLower(s[i+1:])):
			return i
		case c != other && c != unspaced:
		case previous == digit && i+1 < len(s) && (s[i] == '.' || s[i] == ',') && s[i+1]-'0' < 10:
		case i == start+1 && previous != digit && strings.HasPrefix(s[i:], "++"):
			return i + 2
		case i == start+1 && previous != digit && strings.HasPrefix(s[i:], "#"):
			return i + 1
		default:
			return i
		}
		previous, i = c, i+size
	}
}

func scanGrams(s string, start int, emit func(string, tokenKind)) int {
	previous, i, count := start, start, 0
	for ; ; count++ {
		r, size := utf8.DecodeRuneInString(s[i:])
		end, han := i+size, isCommonHan(r)
		if !han && wideClass(r) != unspaced {
			break
		}
		for !han && end < len(s) {
			mark, size := utf8.DecodeRuneInString(s[end:])
			if mark >= 'ก' && mark <= 'ะ' || !unicode.Is(unicode.Mn, mark) {
				break
			}
			end += size
		}
		if han {
			emit(s[i:end], ideograph)
		}
		if count > 0 {
			emit(s[previous:end], gram)
		}
		previous, i = i, end
	}
	if count == 1 {
		emit(s[start:i], gram)
	}
	return i
}

// fold gives a word or identifier the form in which it is compared: lower
// case, composed, and without its joiners.
func fold(token string) string {
	if !isASCII(token) {
		token = norm.NFKC.String(token)
	}
	previous := ' '
	return strings.Map(func(r rune) rune {
		if r == ',' || r < utf8.RuneSelf && isJoiner(byte(r)) && (r != '.' || !unicode.IsDigit(previous)) {
			return -1
		}
		previous = r
		return unicode.ToLower(r)
	}, token)
}

func isASCII(s string) bool {
	var all byte
	for i := range len(s) {
		all |= s[i]
	}
	return all < utf8.RuneSelf
}

// unaccented drops the marks that people leave out when they type a query.
func unaccented(folded string) string {
	if isASCII(folded) {
		return folded
	}
	return strings.Map(func(r rune) rune {
		if r >= '\u0300' && r <= '\u036f' || r >= '\u064b' && r <= '\u0655' {
			return -1
		}
		return r
	}, norm.NFD.String(folded))
}

func startsWithTwoLower(s string) bool { return len(s) >= 2 && s[0]-'a' < 26 && s[1]-'a' < 26 }
