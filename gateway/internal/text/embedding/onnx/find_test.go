package onnx

import (
	"os"
	"path/filepath"
	"testing"
)

func TestTheLibraryIsFoundUnderEachPackagersName(t *testing.T) {
	for _, name := range []string{"libonnxruntime.so", "libonnxruntime.so.1.21", "libonnxruntime.1.22.0.dylib", "libonnxruntime.dylib", "onnxruntime.dll"} {
		dir := t.TempDir()
		want := filepath.Join(dir, name)
		for _, file := range []string{want, filepath.Join(dir, "libonnxruntime_providers_shared.so")} {
			if err := os.WriteFile(file, nil, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if inFolder, named, absent := Find(dir), Find(want), Find(want+".gone"); inFolder != want || named != want || absent != "" {
			t.Errorf("for %s got %q, %q and %q", name, inFolder, named, absent)
		}
	}
}
