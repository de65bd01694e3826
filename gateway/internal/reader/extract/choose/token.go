package choose

import (
	"slices"
	"strings"
)

// Seeds keep the kinds of token apart.
const (
	seedWord = 2166136261 + iota*0x9e3779
	seedFirstWord
	seedInline
	seedName
	seedTag
	seedPath
	seedType
)

// Bounds on the tokens of one block, attribute and inline element.
const (
	maxBlockTokens = 48
	maxNames       = 16
	maxInlineNames = 4
)

// folded maps a byte of a word to its lower case, every digit to '0', and all else to zero.
var folded = func() (table [256]byte) {
	for c := range 256 {
		switch {
		case c >= 'a' && c <= 'z', c >= 0x80:
			table[c] = byte(c)
		case c >= 'A' && c <= 'Z':
			table[c] = byte(c | 0x20)
		case c >= '0' && c <= '9':
			table[c] = '0'
		}
	}
	return table
}()

func mix(hash uint32, c byte) uint32 { return (hash ^ uint32(c)) * 16777619 }

// hashOf ignores digits, so that "post-12" and "post-13" are alike.
func hashOf(s string, seed uint32) uint32 {
	for i := range len(s) {
		if c := folded[s[i]]; c != '0' {
			seed = mix(seed, c)
		}
	}
	return seed
}

// appendNames adds the words of a class list or id, parting camelCase too.
func appendNames(tokens []Token, s string, seed uint32, owner int32) []Token {
	limit := len(tokens) + maxNames
	for i := 0; i < len(s) && len(tokens) < limit; {
		if folded[s[i]] <= '0' {
			i++
			continue
		}
		start, hash := i, mix(seed, folded[s[i]])
		i++
		for ; i < len(s) && folded[s[i]] > '0' && (s[i] >= 'a' || s[i-1] < 'a'); i++ {
			hash = mix(hash, folded[s[i]])
		}
		if i-start > 1 {
			tokens = append(tokens, Token{hash, owner})
		}
	}
	return tokens
}

// nextWord finds the first word of s at or after i. A Chinese or Japanese
// word is taken to be two characters.
func nextWord(s string, i int) (start, end int, hash uint32) {
	for i < len(s) {
		if n := separator(s, i); n > 0 {
			i += n
			continue
		}
		break
	}
	start, hash = min(i, len(s)), seedWord
	for ; i < len(s); i++ {
		c := folded[s[i]]
		isThirdIdeograph := c >= 0xe3 && c <= 0xe9 && i-start >= 6
		if c == 0 || isThirdIdeograph || c >= 0xc2 && separator(s, i) > 0 {
			break
		}
		hash = mix(hash, c)
	}
	return start, min(i, len(s)), hash
}

// The first two bytes of U+3000 to U+303F and of U+FF00 to U+FF3F.
const wideMarks, fullWidthMarks = "\xe3\x80", "\xef\xbc"

// separator returns the length of the space or punctuation at s[i], or 0.
func separator(s string, i int) int {
	switch c := s[i]; {
	case folded[c] == 0:
		return 1
	case c < 0xc2:
		return 0
	case c == 0xc2:
		return 2
	case c == 0xe2, strings.HasPrefix(s[i:], wideMarks), strings.HasPrefix(s[i:], fullWidthMarks):
		return 3
	}
	return 0
}

// The ways in which a block ends.
const (
	endsInWord uint8 = iota
	endsInMark
	endsInEllipsis
	endsInColon
	endsInQuestion
	endsInStop
)

// count adds a text to the current block.
func (s *splitter) count(text string) {
	b, owner := &s.block, int32(len(s.Blocks))
	before := b.Length
	for i := 0; i < len(text); {
		start, end, hash := nextWord(text, i)
		if start-i > 1 || start > i && text[i] != ' ' {
			b.punctuate(text[i:start])
		}
		i = end
		if start == end {
			break
		}
		b.Length++
		b.letters += int32(end - start)
		b.ending = endsInWord
		b.hash = mix(b.hash+hash, text[end-1])
		if c := text[start]; c <= '9' {
			b.numbers++
			for _, digit := range []byte(text[start:end]) { // a word's hash has none, but texts that differ in one are no copies
				b.hash = mix(b.hash, digit)
			}
		} else if c <= 'Z' {
			b.capitals++
		}
		if end-start > 3 {
			b.titled += s.topic.title.has(hash)
			b.described += s.topic.description.has(hash)
		}
		if s.tokens < maxBlockTokens {
			s.Words = append(s.Words, Token{hash, owner})
			s.tokens++
		}
		if b.Length == 1 {
			s.Words = append(s.Words, Token{hash ^ seedFirstWord, owner})
		}
	}
	b.letters = max(b.letters, 1)
	b.styled(s.style, b.Length-before)
}

func (b *Block) styled(s style, words int32) {
	if s.link {
		b.linked += words
	}
	if s.strong {
		b.strong += words
	}
	if s.italic {
		b.italic += words
	}
	if s.inControl {
		b.inControl += words
	}
}

func (b *Block) punctuate(marks string) {
	var last rune
	for _, r := range marks {
		switch r {
		case ' ', '\n', '\t', '\r', '\u00a0', '"', '”', '“', '’', ')', '」':
		case ',', ';', '，', '、':
			b.commas++
			b.ending = endsInMark
		case '.', '!', '。', '！':
			if last == '.' {
				b.ending = endsInEllipsis
			} else {
				b.ending = endsInStop
				b.stops++
			}
		case '…':
			b.ending = endsInEllipsis
		case '?', '？':
			b.stops++
			b.ending = endsInQuestion
		case ':', '：':
			b.ending = endsInColon
		case '$', '€', '£', '¥', '₹':
			b.prices++
		default:
			b.ending = endsInMark
		}
		last = r
	}
}

// wordSet is a small Bloom filter of hashed words.
type wordSet struct {
	bits [64]uint64
	size int32
}

func (w *wordSet) fill(text string) {
	for i := 0; i < len(text); {
		start, end, hash := nextWord(text, i)
		i = end
		if end-start > 3 {
			w.bits[hash>>26] |= 1 << (hash >> 20 & 63)
			w.size++
		}
	}
}

func (w *wordSet) has(hash uint32) int32 { return int32(w.bits[hash>>26] >> (hash >> 20 & 63) & 1) }

// topic is what the page says that it is about.
type topic struct {
	title, description wordSet
	isProduct          bool
}

func (t *topic) read(hints Hints) {
	t.isProduct = slices.Contains(hints.Types, "Product") || slices.Contains(hints.Types, "ProductGroup")
	t.title.fill(hints.Title)
	t.description.fill(hints.Description)
}
