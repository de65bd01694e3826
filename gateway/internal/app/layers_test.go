package app

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers go from the ground up. A package is placed by its first path element.
var layers = []string{
	"ground: answer args cache caller config content egress fault kv logging markdown metrics progress quota slots spell token untrusted usage version weburl",
	"stages: archive document download extract guard media passage provider reader render searxng window",
	"jobs: crawl fetch health research search",
	"tools: tool",
	"doors: connect door remote",
	"wiring: app cli testkit",
}

func TestImportsPointDown(t *testing.T) {
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "porthole/internal/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	layerOf := func(path string) int {
		name, _, _ := strings.Cut(strings.TrimPrefix(path, "porthole/internal/"), "/")
		i := slices.IndexFunc(layers, func(layer string) bool { return slices.Contains(strings.Fields(layer), name) })
		if i < 0 {
			t.Fatalf("%s is in no layer; add it here and in docs/architecture.md", path)
		}
		return i
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		own := layerOf(paths[0])
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, "porthole/") && layerOf(imported) > own {
				t.Errorf("%s imports %s, from a layer above it", paths[0], imported)
			}
		}
	}
}
