package main

import (
	"strings"
	"testing"
)

const passing = `{"Action":"output","Package":"p","Test":"TestA","Output":"    a_test.go:3: noise\n"}
{"Action":"pass","Package":"p","Test":"TestA"}
`

func TestReport(t *testing.T) {
	for name, c := range map[string]struct {
		events, want string
		ok           bool
	}{
		"a skip is listed under its reason": {passing + `{"Action":"output","Package":"p","Test":"TestB","Output":"    b_test.go:9: needs valkey-server\n"}
{"Action":"output","Package":"p","Test":"TestB","Output":"--- SKIP: TestB (0.00s)\n"}
{"Action":"skip","Package":"p","Test":"TestB"}
{"Action":"output","Package":"p","Output":"PASS\n"}
{"Action":"output","Package":"p","Output":"ok  \tp\t0.1s\n"}
{"Action":"pass","Package":"p"}`, "ok  \tp\t0.1s\n\nSkipped, needs valkey-server:\n  p.TestB\n\n1 passed, 0 failed, 1 skipped\n", true},
		"a failure shows its output": {passing + `{"Action":"output","Package":"p","Test":"TestB","Output":"got 2\n"}
{"Action":"fail","Package":"p","Test":"TestB"}
{"Action":"fail","Package":"p"}`, "got 2\n\nFailed:\n  p.TestB\n\n1 passed, 1 failed, 0 skipped\n", false},
		"a test that never ended shows its output": {passing + `{"Action":"output","Package":"p","Test":"TestB","Output":"panic: test timed out\n"}
{"Action":"fail","Package":"p"}`, "panic: test timed out\n\n1 passed, 0 failed, 0 skipped\n", false},
		"a package that does not compile fails": {passing + `{"Action":"build-output","Output":"q.go:1: undefined: x\n"}
{"Action":"fail","Package":"q"}`, "q.go:1: undefined: x\n\n1 passed, 0 failed, 0 skipped\n", false},
		"no test at all fails": {"", "\n0 passed, 0 failed, 0 skipped\n", false},
	} {
		t.Run(name, func(t *testing.T) {
			var out strings.Builder
			if ok := run(strings.NewReader(c.events), &out); ok != c.ok || out.String() != c.want {
				t.Errorf("got %v and %q, want %v and %q", ok, out.String(), c.ok, c.want)
			}
		})
	}
}
