//go:build !race

package embedding_test

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"porthole/internal/testkit"
)

func TestTheProcessIsWithinItsWeight(t *testing.T) {
	g := newGateway(t, 3<<30)
	pid := g.load(t)
	var texts []string
	for i := range 60 {
		texts = append(texts, fmt.Sprint(i, strings.Repeat(" word", 100+10*i)))
	}
	if _, err := g.Embed(g.ctx, texts); err != nil {
		t.Fatal(err)
	}
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	if kB, _ := strconv.ParseInt(strings.Fields(peak)[0], 10, 64); kB<<10 > testkit.Held(g.budget) {
		t.Errorf("it took %d, and declared %d", kB<<10, testkit.Held(g.budget))
	}
}
