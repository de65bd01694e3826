package passage

import (
	"hash/crc32"
	"slices"
	"strings"
)

// fingerprint stands for a text in the search for near copies.
type fingerprint struct {
	source   int
	shingles []uint32 // its pairs of words, hashed and sorted
	// facts are its numbers and negations: texts that differ there disagree,
	// however alike they are.
	facts string
}

func fingerprintOf(text string) fingerprint {
	var f fingerprint
	var facts strings.Builder
	var previous uint32
	for _, w := range Words(text) {
		hash := crc32.ChecksumIEEE([]byte(w))
		f.shingles, previous = append(f.shingles, 31*previous+hash), hash
		if w != "" && w[0]-'0' < 10 || w == "not" || w == "no" || w == "never" || w == "t" {
			facts.WriteString(w + " ")
		}
	}
	slices.Sort(f.shingles)
	f.shingles, f.facts = slices.Compact(f.shingles), facts.String()
	return f
}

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

// minCopy is the fewest words that make a copy: "Default: none" under two
// headings says two things.
const minCopy = 8

// admit records a text, unless it repeats one. Within a source only an exact
// repeat counts, since a manual describes different things in like sentences.
func (d *duplicates) admit(source int, text string) bool {
	f := fingerprintOf(text)
	f.source = source
	if len(f.shingles) >= minCopy && slices.ContainsFunc(*d, func(seen fingerprint) bool {
		return seen.source != source && f.facts == seen.facts && f.within(seen)
	}) {
		return false
	}
	*d = append(*d, f)
	return true
}

// mirrorSample is how many bytes of a document are compared.
const mirrorSample = 16 << 10

// Mirrors finds documents that copy one another. The zero value is ready.
type Mirrors struct{ seen []fingerprint }

// Add records a document under an id. If it is nearly all in one that was added
// before, and is most of that one, Add returns that one's id instead.
func (m *Mirrors) Add(id int, md string) (original int, isMirror bool) {
	f := fingerprintOf(md[:min(len(md), mirrorSample)])
	for _, seen := range m.seen {
		if f.within(seen) && seen.within(f) {
			return seen.source, true
		}
	}
	f.source = id
	m.seen = append(m.seen, f)
	return id, false
}
