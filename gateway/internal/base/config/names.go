package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/viper"

	"porthole/internal/base/spell"
)

// Namespace is a settings struct that owns every variable with a prefix, so that any other such name is a mistake.
type Namespace interface {
	// Names gives the prefix, and the variables with it that other programs read.
	Names() (prefix string, others []string)
}

// checkNames reports each variable of the namespace that has a value and that nothing reads.
func checkNames(namespace Namespace, v *viper.Viper) error {
	prefix, others := namespace.Names()
	known := slices.Clone(others)
	for _, s := range Describe(namespace) {
		known = append(known, s.Name)
	}
	var errs []error
	for _, name := range givenNames(v) {
		if strings.HasPrefix(strings.ToUpper(name), prefix) && !slices.Contains(known, name) {
			errs = append(errs, fmt.Errorf("%q is not a setting; the closest is %s", name, closest(name, known)))
		}
	}
	return errors.Join(errs...)
}

// givenNames lists the variables that have a value, each under the name by which it would be read.
func givenNames(v *viper.Viper) (names []string) {
	for _, key := range v.AllKeys() { // the file's, which are read in any letter case
		if strings.TrimSpace(v.GetString(key)) != "" {
			names = append(names, strings.ToUpper(key))
		}
	}
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if strings.TrimSpace(value) == "" {
			continue
		}
		// Only Windows finds a variable of the environment in any letter case.
		if upper := strings.ToUpper(name); os.Getenv(upper) == value {
			name = upper
		}
		names = append(names, name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// typoEdits is the edit distance of two swapped letters.
const typoEdits = 2

// closest looks for a typing error first. spell.Closest prefers a name that the
// given one contains, and for X_TOKEN_RAET would give X_TOKEN, not X_TOKEN_RATE.
func closest(name string, known []string) string {
	edits := func(other string) int { return levenshtein.ComputeDistance(strings.ToUpper(name), other) }
	nearest := slices.MinFunc(known, func(a, b string) int { return cmp.Compare(edits(a), edits(b)) })
	if edits(nearest) <= typoEdits {
		return nearest
	}
	return spell.Closest(name, known, 1)[0]
}
