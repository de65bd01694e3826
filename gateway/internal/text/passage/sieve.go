package passage

import "unicode/utf8"

// sieve tells most tokens from a query's terms by their first three letters,
// which spares them the folding and stemming. Of the true matches it stops only
// a slip of the hand in those letters.
type sieve [1 << 10]uint32

// key reduces three letters to five bits each, in which the cases of a Latin,
// Greek or Cyrillic letter agree. The end of the token is zero.
func key(token string) (firstTwo int, third uint32) {
	var letters [3]rune
	for n, i := 0, 0; n < len(letters) && i < len(token); n++ {
		letters[n] = rune(token[i])
		if letters[n] < utf8.RuneSelf {
			i++
		} else {
			r, size := utf8.DecodeRuneInString(token[i:])
			letters[n], i = r, i+size
		}
	}
	return int(letters[0]&31<<5 | letters[1]&31), 1 << (letters[2] & 31)
}

func (s *sieve) passes(token string) bool {
	firstTwo, third := key(token)
	return s[firstTwo]&third != 0
}

// admit lets through the tokens that start like this one.
func (s *sieve) admit(token string) {
	firstTwo, third := key(token)
	s[firstTwo] |= third
}

// admitStem lets through the words that may have this stem.
func (s *sieve) admitStem(stem string) {
	s.admit(stem)
	// A short stem says nothing of the third letter, as in "try" and "tries".
	if firstTwo, _ := key(stem); utf8.RuneCountInString(stem) < 3 || len(stem) == 3 && stem[2] == 'i' {
		s[firstTwo] = ^uint32(0)
	}
}

// gramSieve does the same for n-grams, by two of their bytes.
type gramSieve [1 << 12]bool

func (s *gramSieve) slot(gram string) *bool {
	return &s[int(gram[len(gram)-1]&63)<<6|int(gram[len(gram)/2-1+len(gram)%2]&63)]
}

// opensPlainly reports whether folding leaves the key of a word as it is: it
// starts with three ASCII or three unaccented Russian letters.
func opensPlainly(word string) bool {
	if word[0] < utf8.RuneSelf {
		second, third := word[min(1, len(word)-1)], word[min(2, len(word)-1)]
		return second|third < utf8.RuneSelf && second != ',' && third != ','
	}
	for i, r := range word {
		if i >= 6 {
			break
		}
		if r < 'А' || r > 'я' || r == 'й' || r == 'Й' {
			return false
		}
	}
	return true
}
