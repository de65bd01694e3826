package pdf

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"porthole/internal/reader/document/symbol"
)

// character is one of a page's text. Those that one glyph stands for share an index.
type character struct {
	code  rune
	index int32 // pdfium's
	run   int32 // in the page's runs; a space has none
	// reordered says that its line has right-to-left text.
	reordered bool
	struck    bool
}

// boundSpace parts words that belong together though they may stand far apart.
const boundSpace = '\x1f'

// isSpace knows the three spaces that readCharacters and reorder write.
func isSpace(c rune) bool { return c <= ' ' }

// readCharacters fills characters and runs, and reports whether most of them mean something.
func (r *pageReader) readCharacters() (readable bool) {
	const lineEndHyphen = 2 // pdfium's mark, which no line break follows
	r.characters, r.runs = r.characters[:0], r.runs[:0]
	r.count = r.number("FPDFText_CountChars", r.textPage)
	drawn, unreadable := 0, 0
	for i := 0; i < r.count; i++ {
		c := character{code: rune(r.at(r.unicodeAt, i)), index: int32(i)}
		switch {
		case c.code == '\r' || c.code == '\n':
			r.add(c, "\n")
			continue
		case isBlank(c.code):
			r.add(c, " ")
			continue
		}
		c.run, drawn = r.runAt(i), drawn+1
		switch run := &r.runs[c.run]; {
		case c.code == lineEndHyphen && r.number("FPDFText_IsHyphen", r.textPage, uint64(i)) == 1, c.code == 0xfffe:
			r.add(c, "-\n")
		case run.signs != symbol.None:
			r.add(c, string(r.sign(c, run.signs)))
		case run.standIn && (c.code <= unicode.MaxLatin1 || symbol.IsPrivate(c.code)):
			r.add(c, string(r.sign(c, r.stoodFor(c))))
		case c.code == 'o' && run.mono && r.leadsLine(c) && !r.nextTypeface(c).mono:
			r.add(c, "◦") // Word's bullet of the second level
		case c.code > ' ' && c.code < 0x7f:
			r.characters = append(r.characters, c)
		default:
			taken, ok := r.addRare(c)
			i += taken
			if !ok {
				unreadable++
			}
		}
	}
	return 2*unreadable <= drawn
}

func isBlank(c rune) bool { return c == ' ' || c == '\t' || c >= 0xa0 && unicode.IsSpace(c) }

// add appends the text that a character stands for.
func (r *pageReader) add(c character, text string) {
	for _, c.code = range text {
		r.characters = append(r.characters, c)
	}
}

// codeAfter is pdfium's character so many places after c, or a line's end.
func (r *pageReader) codeAfter(c character, places int) rune {
	if at := int(c.index) + places; at < r.count {
		return rune(r.at(r.unicodeAt, at))
	}
	return '\r'
}

// leadsLine reports whether a character stands by itself before the text of its line, as a bullet does.
func (r *pageReader) leadsLine(c character) bool {
	n := len(r.characters)
	for n > 0 && r.characters[n-1].code == ' ' {
		n--
	}
	return (n == 0 || r.characters[n-1].code == '\n') && isBlank(r.codeAfter(c, 1)) && r.codeAfter(c, 2) != '\r'
}

// nextTypeface is that of the word after a character that leads its line.
func (r *pageReader) nextTypeface(c character) typeface {
	object := uint64(uint32(r.at(r.objectAt, int(c.index)+2)))
	return r.typeface(uint64(r.ask(r.fontOf, object)))
}

// sign reads a character of a symbol font, which the file may give as the sign, as its code, or not at all.
func (r *pageReader) sign(c character, signs symbol.Font) rune {
	const meaningful = "✓✔✗✘☐☑☒"
	unnamed := r.number("FPDFText_HasUnicodeMapError", r.textPage, uint64(c.index)) == 1
	if !unnamed && strings.ContainsRune("µ×÷¬®©·…ƒ", c.code) && signs == symbol.Symbol && (c.code != '·' || !r.leadsLine(c)) {
		return c.code // already the sign, though also another's code
	}
	sign := signs.Rune(c.code)
	if signs != symbol.Symbol && unicode.IsLetter(sign) || !unicode.IsGraphic(sign) || unicode.IsSpace(sign) {
		sign = utf8.RuneError
	}
	if at := c.code - 0xf8e6; signs == symbol.Symbol && at >= 0 && at <= 0xf8fe-0xf8e6 {
		sign = []rune("|⎯®©™⎛⎜⎝⎡⎢⎣⎧⎨⎩|⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭")[at] // Adobe's private codes
	}
	// An unnamed glyph's number need not be its code.
	if (sign == utf8.RuneError || unnamed && !strings.ContainsRune(meaningful, sign)) && r.leadsLine(c) {
		return '•'
	}
	return sign
}

// stoodFor tells by its code which font a character of LibreOffice's OpenSymbol was written in.
func (r *pageReader) stoodFor(c character) symbol.Font {
	if code := c.code & 0xff; strings.ContainsRune("Jo§¨Øàèûüýþ", code) || strings.ContainsRune("lnpqruv", code) && r.leadsLine(c) {
		return symbol.Wingdings
	}
	return symbol.Symbol
}

// addRare adds a character beyond ASCII as people would search for it. It
// returns how many of the following characters it took too.
func (r *pageReader) addRare(c character) (taken int, ok bool) {
	if utf16.IsSurrogate(c.code) {
		r.add(c, string(utf16.DecodeRune(c.code, r.codeAfter(c, 1))))
		return 1, true
	}
	if accent := combining[c.code]; accent != 0 && unicode.IsLetter(r.codeAfter(c, 1)) {
		// TeX draws an accent, steps back, and draws the letter.
		letter := character{code: r.codeAfter(c, 1), index: c.index + 1, run: c.run}
		left, right := r.extent(c)
		if letterLeft, _ := r.extent(letter); letterLeft < (left+right)/2 {
			if letter.code == 'ı' {
				letter.code = 'i'
			}
			letter.run = r.runAt(int(letter.index))
			r.add(letter, norm.NFC.String(string([]rune{letter.code, accent})))
			return 1, true
		}
	}
	text := r.spell(c)
	if text == "" && !unicode.Is(unicode.Cf, c.code) {
		r.markUnreadable(c)
	}
	r.add(c, text)
	return 0, text != "" || unicode.Is(unicode.Cf, c.code)
}

// spell gives "" for a character that means nothing.
func (r *pageReader) spell(c character) string {
	switch code := c.code; {
	case code >= 'ﬀ' && code <= 'ﷻ', code >= 'ﹰ' && code <= 'ﻼ', code >= '⼀' && code <= '⿕': // ligatures and joined forms; radicals that stand for ideographs
		return norm.NFKC.String(string(code))
	case unicode.IsControl(code) && r.runs[c.run].bitmap:
		return texSlots[code]
	case code == 0xf001:
		return "fi"
	case code == 0xf002:
		return "fl"
	case code >= 0xf730 && code <= 0xf739, code >= 0xf761 && code <= 0xf77a: // Adobe's old-style figures and small capitals
		return string(code - 0xf700)
	case symbol.IsPrivate(code):
		return strings.Trim(string(symbol.None.Rune(code)), "\ufffd")
	case unicode.IsGraphic(code) && code != utf8.RuneError, code == softHyphen, code == '\u200c', code == '\u200d':
		return string(code)
	}
	return ""
}

// markUnreadable shows where a glyph is missing from a word or a number, which would otherwise read as another.
func (r *pageReader) markUnreadable(c character) {
	isText := func(code rune) bool { return unicode.IsLetter(code) || unicode.IsDigit(code) }
	left, right := r.extent(c)
	switch n := len(r.characters); {
	case right-left < 0.1*r.runs[c.run].size:
	case r.leadsLine(c):
		r.add(c, "•")
	case isText(r.codeAfter(c, 1)) || n > 0 && isText(r.characters[n-1].code):
		r.add(c, "\ufffd")
	}
}

const softHyphen = '\u00ad'

var combining = map[rune]rune{
	'¨': '\u0308', '´': '\u0301', 'ˆ': '\u0302', '˜': '\u0303', 'ˇ': '\u030c',
	'˘': '\u0306', '˚': '\u030a', '˝': '\u030b', '¸': '\u0327', '¯': '\u0304',
}

// texSlots holds what TeX's bitmap fonts, which name no characters, put in the place of control codes.
var texSlots = [0xa0]string{
	0x0b: "ff", 0x0c: "fi", 0x0e: "ffi", 0x0f: "ffl", 0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—",
	0x1b: "ff", 0x1c: "fi", 0x1d: "fl", 0x1e: "ffi", 0x1f: "ffl", 0x88: "•",
}
