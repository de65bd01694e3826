package pdf

import (
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// appendRare writes a character beyond ASCII as people would search for it. It
// returns how many of the following characters it took too.
func (r *pageReader) appendRare(c rune, index, count int) (taken int) {
	accent := combining[c]
	if (accent != 0 || utf16.IsSurrogate(c)) && index+1 < count {
		next := rune(r.at(r.unicodeAt, index+1))
		if accent == 0 {
			r.text = utf8.AppendRune(r.text, utf16.DecodeRune(c, next))
			return 1
		}
		// TeX draws an accent, steps back, and draws the letter.
		left, right := r.extent(index)
		if nextLeft, _ := r.extent(index + 1); unicode.IsLetter(next) && nextLeft < (left+right)/2 {
			if next == 'ı' {
				next = 'i'
			}
			r.text = append(r.text, norm.NFC.String(string([]rune{next, accent}))...)
			return 1
		}
	}
	switch {
	case c >= 'ﬀ' && c <= 'ﬆ', c >= '⼀' && c <= '⿕': // ligatures; radicals that stand for ideographs
		r.text = append(r.text, norm.NFKC.String(string(c))...)
	case unicode.IsControl(c) && r.style.bitmap:
		r.text = append(r.text, texSlots[c]...)
	case c == '\uf0b7' || c == '\uf0a7': // Word's bullets in the Symbol and Wingdings fonts
		r.text = append(r.text, "•"...)
	case unicode.IsGraphic(c) && c != utf8.RuneError, c == softHyphen, c == '\u200c', c == '\u200d':
		r.text = utf8.AppendRune(r.text, c)
	}
	return 0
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
