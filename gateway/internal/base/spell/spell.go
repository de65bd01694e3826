// Package spell finds what a caller probably meant by a name that is not known.
package spell

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"porthole/internal/base/untrusted"
)

// Fold reduces a name to its lower-case letters and digits, so that
// "maxResults", "max-results" and "Max Results" compare equal.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || isSpellingMark(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// isSpellingMark tells the marks that make another word, as Indic vowels do, from
// those that writers add or leave out: accents, Arabic and Hebrew points, an emoji's style.
func isSpellingMark(r rune) bool {
	voicesKana := r == '\u3099' || r == '\u309a'
	return voicesKana || unicode.IsMark(r) && !unicode.In(r, unicode.Inherited, unicode.Hebrew)
}

// maxCompared bounds the edit distance, whose cost is quadratic.
const maxCompared = 100

// Closest returns up to n of the known names, the nearest to name first.
func Closest(name string, known []string, n int) []string {
	name = Fold(untrusted.Clip(name, maxCompared))
	distance := make(map[string]float64, len(known))
	for _, k := range known {
		folded := Fold(untrusted.Clip(k, maxCompared))
		d := float64(levenshtein.ComputeDistance(name, folded)) / float64(max(len(name), len(folded), 1))
		if name != "" && folded != "" && (strings.Contains(folded, name) || strings.Contains(name, folded)) {
			d--
		}
		distance[k] = d
	}
	nearest := slices.Clone(known)
	slices.SortStableFunc(nearest, func(a, b string) int { return cmp.Compare(distance[a], distance[b]) })
	return nearest[:min(n, len(nearest))]
}
