// Command testreport reads "go test -json" and prints each package's verdict, the
// output of what failed, and at the end the tests that were skipped and why.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
)

type event struct{ Action, Package, Test, Output string }

type report struct {
	out     io.Writer
	output  map[test][]string   // of the tests that have not ended
	skipped map[string][]string // reason to tests
	failed  []string
	passed  int
	broken  bool
}

type test struct{ pkg, name string }

func main() {
	if !run(os.Stdin, os.Stdout) {
		os.Exit(1)
	}
}

// run reports whether tests ran and nothing failed.
func run(in io.Reader, out io.Writer) bool {
	r := report{out: out, output: map[test][]string{}, skipped: map[string][]string{}}
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		var e event
		if json.Unmarshal(lines.Bytes(), &e) != nil {
			e = event{Action: "build-output", Output: lines.Text() + "\n"}
		}
		r.take(e)
	}
	if err := lines.Err(); err != nil {
		fmt.Fprintln(out, err)
		return false
	}
	r.summarise()
	return !r.broken && r.passed > 0
}

func (r *report) take(e event) {
	key := test{e.Package, e.Test}
	switch e.Action {
	case "build-output":
		fmt.Fprint(r.out, e.Output)
	case "output":
		if !strings.HasPrefix(e.Output, "=== ") {
			r.output[key] = append(r.output[key], e.Output)
		}
	case "pass", "skip", "fail":
		if e.Test == "" {
			r.endPackage(key, e.Action)
		} else {
			r.endTest(key, e.Action)
		}
		delete(r.output, key)
	}
}

func (r *report) endTest(key test, verdict string) {
	switch verdict {
	case "pass":
		r.passed++
	case "skip":
		why := reason(r.output[key])
		r.skipped[why] = append(r.skipped[why], key.pkg+"."+key.name)
	default:
		r.failed = append(r.failed, key.pkg+"."+key.name)
		fmt.Fprint(r.out, strings.Join(r.output[key], ""))
	}
}

func (r *report) endPackage(key test, verdict string) {
	lines := r.output[key]
	switch {
	case verdict == "pass" && len(lines) > 0:
		fmt.Fprint(r.out, lines[len(lines)-1])
	case verdict == "fail":
		r.broken = true
		// A test that a crash or the time limit cut short has no verdict of its own.
		for other, unfinished := range r.output {
			if other.pkg == key.pkg && other != key {
				fmt.Fprint(r.out, strings.Join(unfinished, ""))
			}
		}
		fmt.Fprint(r.out, strings.Join(lines, ""))
	}
}

var logLine = regexp.MustCompile(`^\s+\S+\.go:\d+: (.+)`)

// reason is the last thing that a skipped test logged.
func reason(output []string) string {
	for _, line := range slices.Backward(output) {
		if match := logLine.FindStringSubmatch(line); match != nil {
			return match[1]
		}
	}
	return "no reason given"
}

func (r *report) summarise() {
	skipped := 0
	for _, why := range slices.Sorted(maps.Keys(r.skipped)) {
		fmt.Fprintf(r.out, "\nSkipped, %s:\n  %s\n", why, strings.Join(slices.Sorted(slices.Values(r.skipped[why])), "\n  "))
		skipped += len(r.skipped[why])
	}
	if len(r.failed) > 0 {
		fmt.Fprintf(r.out, "\nFailed:\n  %s\n", strings.Join(r.failed, "\n  "))
	}
	fmt.Fprintf(r.out, "\n%d passed, %d failed, %d skipped\n", r.passed, len(r.failed), skipped)
}
