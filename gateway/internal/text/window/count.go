package window

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// stride is how many bytes are examined at once.
const stride = 32

// Length counts the code points of s, which is valid UTF-8. It is several
// times faster than utf8.RuneCountInString, and every read pays for it.
func Length(s string) int {
	n := 0
	for ; len(s) >= stride; s = s[stride:] {
		n += startsIn(s)
	}
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			n++
		}
	}
	return n
}

// skip returns the byte index of code point n of s, or len(s).
func skip(s string, n int) int {
	i := 0
	for ; n >= stride && len(s)-i >= stride; i += stride {
		n -= startsIn(s[i:])
	}
	for ; i < len(s); i++ {
		if utf8.RuneStart(s[i]) {
			if n == 0 {
				break
			}
			n--
		}
	}
	return i
}

// startsIn counts the code points that start in the first stride bytes of s.
func startsIn(s string) int {
	s = s[:stride]
	return stride - bits.OnesCount64(continuations(s)|continuations(s[8:])>>1|continuations(s[16:])>>2|continuations(s[24:])>>3)
}

// continuations sets the top bit of each of eight bytes that reads 10xxxxxx.
func continuations(s string) uint64 {
	word := binary.LittleEndian.Uint64([]byte(s[:8]))
	return word &^ (word << 1) & 0x8080808080808080
}
