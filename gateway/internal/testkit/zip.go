package testkit

import (
	"archive/zip"
	"bytes"
	"io"
	"maps"
	"slices"
)

// Zip packs files, given by name.
func Zip(files map[string]string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	// Writing to memory cannot fail.
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f, _ := w.Create(name)
		_, _ = io.WriteString(f, files[name])
	}
	_ = w.Close()
	return out.Bytes()
}
