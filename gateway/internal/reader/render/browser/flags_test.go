package browser

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestContainerHasTheSameFlags(t *testing.T) {
	text, err := os.ReadFile("../../../../../stack/renderer/flags")
	if err != nil {
		t.Fatal(err)
	}
	listed := slices.DeleteFunc(strings.Split(strings.TrimSpace(string(text)), "\n"), func(line string) bool { return strings.HasPrefix(line, "#") })
	if !slices.Equal(listed, flags) {
		t.Errorf("stack/renderer/flags should list:\n%s", strings.Join(flags, "\n"))
	}
}
