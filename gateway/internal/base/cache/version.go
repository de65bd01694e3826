package cache

import (
	"fmt"
	"hash/fnv"
	"io"
	"reflect"

	"porthole/internal/base/config"
)

// versionOf digests the release and the shape of a type. As part of the key it
// makes an entry of any other version a miss, with no number to remember to raise.
func versionOf(t reflect.Type) string {
	digest := fnv.New64a()
	fmt.Fprint(digest, config.Version)
	describe(digest, t, map[reflect.Type]bool{})
	return fmt.Sprintf("%x", digest.Sum64())
}

func describe(w io.Writer, t reflect.Type, seen map[reflect.Type]bool) {
	fmt.Fprint(w, t, ";")
	if seen[t] {
		return
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			fmt.Fprint(w, f.Name, f.Tag)
			describe(w, f.Type, seen)
		}
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		describe(w, t.Elem(), seen)
	default:
		fmt.Fprint(w, t.Kind())
	}
}
