package passage

import (
	"hash/crc32"
	"slices"
)

// fingerprint stands for a unit in the search for near copies.
type fingerprint struct {
	source   int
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
			spare--
			if spare < 0 {
				return false
			}
		}
	}
	return true
}

// duplicates remembers the units chosen so far.
type duplicates struct {
	exact map[occurrence]bool
	// near is kept only when there are several sources.
	near    []fingerprint
	several bool
}

// occurrence is a text under one heading of one source.
type occurrence struct {
	source  int
	heading int32
	text    string
}

// The least that can be a copy, in words and bytes: short rows may be equal by chance.
const (
	minCopy      = 5
	minCopyBytes = 30
)

// admit records a unit, unless it repeats one. Within a source only an exact
// repeat under one heading counts, since a manual describes different things
// in like sentences.
func (d *duplicates) admit(o occurrence) bool {
	if d.exact[o] && len(o.text) >= minCopyBytes {
		return false
	}
	if d.several {
		f := fingerprintOf(o.text)
		f.source = o.source
		if len(f.shingles) >= minCopy && slices.ContainsFunc(d.near, func(seen fingerprint) bool {
			return seen.source != f.source && seen.facts == f.facts && f.within(seen)
		}) {
			return false
		}
		d.near = append(d.near, f)
	}
	d.exact[o] = true
	return true
}
