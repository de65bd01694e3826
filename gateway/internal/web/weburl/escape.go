package weburl

import (
	"fmt"
	"strconv"
	"strings"
)

// Escaped gives a path or query its one spelling under RFC 3986: unreserved
// characters are plain, and other escapes are in upper case.
func Escaped(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == '%' || needsEscape(r) }) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c, escape := text[i], needsEscape(rune(text[i]))
		if c == '%' {
			escape = true
			if n, err := strconv.ParseUint(text[i+1:min(len(text), i+3)], 16, 8); err == nil && i+2 < len(text) {
				c, i = byte(n), i+2
				escape = !isUnreserved(c)
			}
		}
		if escape {
			fmt.Fprintf(&out, "%%%02X", c)
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func needsEscape(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune("\"<>\\^`{|}", r) }

func isUnreserved(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
