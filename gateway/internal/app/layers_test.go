package app

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers are the folders of internal, from the top down. Only tests import testkit.
var layers = strings.Fields("testkit cli app door tool job library upstream reader web text access base")

func TestImportsPointDown(t *testing.T) {
	const root = "porthole/internal/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, root+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	depthOf := func(path string) int {
		folder, _, _ := strings.Cut(strings.TrimPrefix(path, root), "/")
		depth := slices.Index(layers, folder)
		if depth < 0 {
			t.Fatalf("%s is in no layer; docs/architecture.md says what each folder holds", path)
		}
		return depth
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		own := depthOf(paths[0])
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, root) && depthOf(imported) < own {
				t.Errorf("%s imports %s, from a layer above it", paths[0], imported)
			}
		}
	}
}
