package passage

import (
	"hash/crc32"
	"slices"
)

// fingerprint stands for a unit in the search for near copies.
type fingerprint struct {
	source   int
	heading  int32
	text     string
	shingles []uint32 // its pairs of words, hashed and sorted
	// facts sums the hashes of its numbers, names and negations: texts that
	// differ there disagree, however alike they are.
	facts uint32
}

func fingerprintOf(text string) (f fingerprint) {
	var previous uint32
	scan(text, func(token string, kind tokenKind) {
		if kind != word && kind != gram {
			return
		}
		folded := fold(token)
		hash := crc32.ChecksumIEEE([]byte(folded))
		if c, _ := classAt(token, 0); c == digit || c == upper && previous != 0 || slices.Contains(negations, folded) {
			f.facts += hash
		}
		f.shingles, previous = append(f.shingles, 31*previous+hash), hash
	})
	slices.Sort(f.shingles)
	f.shingles = slices.Compact(f.shingles)
	return f
}

// negations has the "t" of "don't".
var negations = []string{"no", "not", "never", "cannot", "t", "nicht", "kein", "pas", "non", "не"}

// nearCopy is the part of a text that must be in another for it to add nothing.
const nearCopy = 0.85

// within reports whether nearly all of f is in other.
func (f fingerprint) within(other fingerprint) bool {
	spare := int((1 - nearCopy) * float64(len(f.shingles)))
	for _, s := range f.shingles {
		if _, ok := slices.BinarySearch(other.shingles, s); !ok {
			if spare--; spare < 0 {
				return false
			}
		}
	}
	return true
}

// duplicates are the units chosen so far.
type duplicates []fingerprint

// minCopy is the fewest words that make a copy: two short rows may be equal by chance.
const minCopy = 5

// admit records a unit's text, unless it repeats one. Within a source only an
// exact repeat under one heading counts, since a manual describes different
// things in like sentences.
func (d *duplicates) admit(source int, heading int32, text string) bool {
	f := fingerprintOf(text)
	f.source, f.heading, f.text = source, heading, text
	if len(f.shingles) >= minCopy && slices.ContainsFunc(*d, func(seen fingerprint) bool {
		if seen.source == source {
			return seen.heading == heading && seen.text == text
		}
		return f.facts == seen.facts && f.within(seen)
	}) {
		return false
	}
	*d = append(*d, f)
	return true
}
