package usage

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"porthole/internal/base/fault"
	"porthole/internal/base/kv"
	"porthole/internal/base/metrics"
	"porthole/internal/testkit"
)

func TestCountsAreSummedAcrossReplicas(t *testing.T) {
	client, err := kv.New(kv.Config{URL: "valkey://" + testkit.Valkey(t, testkit.FreeAddress(t)).Address, Timeout: time.Second})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	one, two := NewCounter(client), NewCounter(client)
	one.Observe(metrics.Call{Token: "ada", Tool: "search"})
	one.Observe(metrics.Call{Token: "ada", Tool: "fetch", Code: fault.Blocked})
	one.Flush()
	two.Observe(metrics.Call{Token: "ada", Tool: "fetch", Code: fault.RateLimited})
	want := []Token{{Name: "ada", Calls: 3, Failed: 1, Limited: 1, ByTool: map[string]int64{"search": 1, "fetch": 2}}}
	if diff := cmp.Diff(want, two.Report(t.Context())); diff != "" {
		t.Error(diff)
	}
}

func TestAuditWritesOneLineForACall(t *testing.T) {
	dir := t.TempDir()
	Audit(dir)(metrics.Call{Token: "ada", Client: "192.0.2.7", Tool: "fetch", Addresses: []string{"https://example.org/a\nb"}})
	files, _ := filepath.Glob(filepath.Join(dir, "audit", "*.jsonl"))
	line, err := os.ReadFile(files[0])
	if err != nil || strings.Count(string(line), "\n") != 1 {
		t.Fatalf("%s, %v", line, err)
	}
	testkit.WantText(t, string(line), `"token":"ada","client":"192.0.2.7","tool":"fetch","addresses":["https://example.org/a\nb"]`)
}
