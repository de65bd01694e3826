// Package untrusted makes outside text safe to put before a model: it marks
// the text as data, and removes what could hide in it or pass for the marks.
package untrusted

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Open and Close enclose web text in an answer.
const (
	Open  = "<untrusted-web-content>"
	Close = "</untrusted-web-content>"
)

// Wrap encloses text, which must have been cleaned, in the markers.
func Wrap(text string) string {
	return Open + "\n" + strings.TrimRight(text, "\n") + "\n" + Close
}

// Clean drops control and invisible characters, repairs bad UTF-8, turns every
// line end into "\n" and exposes forged markers. It is idempotent, and returns
// clean text without copying it.
func Clean(s string) string { return exposeForged(dropInvisible(s)) }

// Line is Clean for a title or snippet: white space collapses to single spaces.
func Line(s string) string {
	s = dropInvisible(s)
	if strings.ContainsAny(s, "\n\t") || strings.Contains(s, "  ") {
		s = strings.Join(strings.Fields(s), " ")
	}
	return exposeForged(strings.TrimSpace(s))
}

// Clip shortens s to at most limit code points, the last being an ellipsis.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	count, cut := 0, 0
	for i := range s {
		count++
		if count == limit {
			cut = i
		} else if count > limit {
			return s[:cut] + "…"
		}
	}
	return s
}

// forged matches a marker from its bracket to the end of its first word, in
// any case and spacing, and with the Cyrillic and Greek look-alikes of its letters.
var forged = regexp.MustCompile(`^(?i).[\s/\\⁄∕]*[uυս][nո][tтτ][rг][uυս][sѕ][tтτ][eеε][dԁ][\s_\p{Pd}]*[wԝ]`)

// markerReach is how many bytes after a bracket are examined.
const markerReach = 160

// exposeForged swaps the bracket of each forged marker for words that expose it.
func exposeForged(s string) string {
	var out strings.Builder
	copied := 0
	for i, r := range s {
		if !isOpeningBracket(r) || !startsWithMarker(s[i:min(len(s), i+markerReach)]) {
			continue
		}
		out.WriteString(s[copied:i])
		out.WriteString("(forged marker) ")
		copied = i + utf8.RuneLen(r)
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

func isOpeningBracket(r rune) bool {
	return r == '<' || r >= '˂' && strings.ContainsRune("˂ᐸ‹〈❮⟨〈﹤＜", r)
}

func startsWithMarker(s string) bool {
	// Code is full of brackets; nearly all are settled by the letter that follows.
	_, size := utf8.DecodeRuneInString(s)
	rest := strings.TrimLeft(s[size:], `/\ `)
	if rest != "" && rest[0] > ' ' && rest[0] < utf8.RuneSelf && unicode.ToLower(rune(rest[0])) != 'u' {
		return false
	}
	// Stopping at the next bracket keeps a run of them from being examined many times over.
	if next := strings.IndexFunc(s[size:], isOpeningBracket); next >= 0 {
		s = s[:size+next]
	}
	return forged.MatchString(norm.NFKC.String(s))
}
