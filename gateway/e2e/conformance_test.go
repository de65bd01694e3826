package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// The suite's other scenarios need its own fixture tools, or prompts,
// resources, tasks or sessions, none of which Porthole has.
var scenarios = []string{"server-initialize", "server-stateless", "ping", "tools-list", "dns-rebinding-protection", "caching", "http-header-validation"}

// inapplicable matches the single checks of those scenarios that need the same.
var inapplicable = regexp.MustCompile(`^Not testable: server does not list the diagnostic tool|^(prompts|resources)/\S+ returned JSON-RPC error -32601`)

func TestConformanceSuite(t *testing.T) {
	g := newWorld(t).serve()
	for _, scenario := range scenarios {
		results := t.TempDir()
		// Its exit status also counts the checks that it could not try, so we read the checks.
		out, _ := nodeCommand(t, nil, "node_modules/.bin/conformance", "server", "--url", g.URL+"/mcp", "--scenario", scenario, "-o", results).CombinedOutput()
		files, _ := filepath.Glob(filepath.Join(results, "*", "checks.json"))
		if len(files) != 1 {
			t.Fatalf("%s left no results:\n%s", scenario, out)
		}
		var checks []struct{ ID, Status, ErrorMessage string }
		if data, _ := os.ReadFile(files[0]); json.Unmarshal(data, &checks) != nil || len(checks) == 0 {
			t.Fatalf("%s made no checks:\n%s", scenario, out)
		}
		for _, check := range checks {
			if check.Status == "FAILURE" && !inapplicable.MatchString(check.ErrorMessage) {
				t.Errorf("%s, %s: %s", scenario, check.ID, check.ErrorMessage)
			}
		}
	}
}
