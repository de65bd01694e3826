package markdown

import (
	"strings"
	"unicode"
)

// IsPlainRaised reports whether raised text means the same on the line.
func IsPlainRaised(text string) bool {
	switch text {
	case "st", "nd", "rd", "th", "®", "™", "TM", "©", "*", "†":
		return true
	}
	return strings.TrimFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) == ""
}
