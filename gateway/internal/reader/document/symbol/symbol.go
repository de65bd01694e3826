// Package symbol reads the fonts that draw signs in the places of letters: in Symbol, "m" is µ.
package symbol

import (
	"strings"
	"unicode"

	"golang.org/x/text/encoding/charmap"
)

// Font is a font's way of numbering its signs.
type Font uint8

// The fonts. None is any that draws the characters it is given.
const (
	None Font = iota
	Symbol
	Wingdings
	Wingdings2
	Wingdings3
	Webdings
	ZapfDingbats
)

var fonts = map[string]Font{
	"symbol": Symbol, "standardsymbolsps": Symbol, "standardsymbolsl": Symbol, "standardsyml": Symbol,
	"wingdings": Wingdings, "wingdings2": Wingdings2, "wingdings3": Wingdings3, "webdings": Webdings,
	"zapfdingbats": ZapfDingbats, "itczapfdingbats": ZapfDingbats, "zapfdingbatsitc": ZapfDingbats,
	"dingbats": ZapfDingbats, "monotypesorts": ZapfDingbats, "d050000l": ZapfDingbats,
}

// Named finds a font by a name such as "Wingdings 2", "'Symbol', serif" or, in a PDF, "ABCDEF+SymbolMT-Bold".
func Named(name string) Font {
	name = strings.ToLower(name[strings.IndexByte(name, '+')+1:])
	if end := strings.IndexAny(name, ",;"); end >= 0 {
		name = name[:end]
	}
	name = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, name)
	for _, suffix := range [...]string{"identityh", "italic", "bold", "regular", "mt", "std"} {
		name = strings.TrimSuffix(name, suffix)
	}
	return fonts[name]
}

const (
	firstCode = 0x20
	// privateUse is what Windows adds to the codes of such a font.
	privateUse = 0xF000
)

// IsPrivate reports whether r is a symbol font's code, moved to the private use area.
func IsPrivate(r rune) bool { return r >= privateUse+firstCode && r <= privateUse+0xFF }

// Rune gives the sign that the font draws for r, which is a code, its private-use form or its
// letter in Windows-1252. Other characters stay. A private-use code that cannot be read becomes U+FFFD.
func (f Font) Rune(r rune) rune {
	if IsPrivate(r) {
		return f.private(r - privateUse)
	}
	if f == None {
		return r
	}
	code := r
	if b, ok := charmap.Windows1252.EncodeRune(r); ok {
		code = rune(b)
	}
	if code < firstCode || code > 0xFF || tables[f][code-firstCode] == unicode.ReplacementChar {
		return r
	}
	return tables[f][code-firstCode]
}

// private reads a code. Pasted text keeps codes and loses their font, so without
// one those are read that only Symbol, or only Wingdings, has a common use for.
func (f Font) private(code rune) rune {
	at := code - firstCode
	switch {
	case f != None:
		return tables[f][at]
	case strings.ContainsRune(" αβχδεγµΔΩ≤≥±°×•≠≈÷−", tables[Symbol][at]):
		return tables[Symbol][at]
	case strings.ContainsRune("✓✗☑☒➢▪", tables[Wingdings][at]) && code != 0xA0:
		return tables[Wingdings][at]
	}
	return unicode.ReplacementChar
}

// Text is Rune for each character of s.
func (f Font) Text(s string) string {
	if f == None && !strings.Contains(s, "\xef") { // the first byte of every private-use code
		return s
	}
	return strings.Map(f.Rune, s)
}
