package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"porthole/internal/testkit"
)

func (w *world) expect(status int, phrase string, args ...string) {
	w.t.Helper()
	stdout, stderr, got := w.run(args...)
	if got != status {
		w.t.Errorf("%q: got status %d, want %d\n%s%s", args, got, status, stdout, stderr)
	}
	if status != 0 && stdout == "" {
		stdout = stderr
	}
	testkit.WantText(w.t, stdout, phrase)
}

func TestToolCommandsAloneAndAgainstAGateway(t *testing.T) {
	for _, remote := range []bool{false, true} {
		t.Run(map[bool]string{false: "alone", true: "remote"}[remote], func(t *testing.T) {
			w := newWorld(t, "PORTHOLE_TOKEN=sesame")
			if remote {
				w.env = []string{"PORTHOLE_TOKEN=sesame", "PORTHOLE_GATEWAY_URL=" + w.serve().URL}
				w.expect(2, "gateway's own machine", "token", "revoke", "ada")
			}
			w.expect(0, "Gullrock lighthouse", "search", "the", "lighthouse", "--max_results", "3")
			w.expect(2, "--fresh=false", "search", "lighthouse", "--fresh", "false")
			w.expect(0, "max_results 99 is past its limit", "search", "lighthouse", "--max-results=99")
			w.expect(0, `"content":"## History\n\n`+fact, "fetch", w.site.URL+"/article", "--section", "history", "--json")
			w.expect(0, "[2] "+w.site.URL+"/missing\nError not_found", "fetch", w.site.URL+"/article", w.site.URL+"/missing")
			w.expect(1, `"code":"not_found"`, "fetch", w.site.URL+"/missing", "--json")
			w.expect(2, "mode must be one of", "fetch", w.site.URL, "--mode", "best")
			w.expect(2, "Give url or urls", "fetch")
		})
	}
}

func TestACrawlOutlastsTheDeadlineOfOneCall(t *testing.T) {
	w := newWorld(t, "PORTHOLE_CALL_TIMEOUT=2s", "PORTHOLE_CRAWL_CONNECTIONS=1")
	w.site.HandleFunc("/log/", func(out http.ResponseWriter, r *http.Request) {
		day, err := strconv.Atoi("0" + strings.TrimPrefix(r.URL.Path, "/log/"))
		if err != nil {
			http.NotFound(out, r)
			return
		}
		time.Sleep(300 * time.Millisecond)
		io.WriteString(out, article(fmt.Sprint("Day ", day), fmt.Sprintf(`See <a href="/log/%d">the next day</a>.`, min(day+1, 9))))
	})
	w.expect(0, `"found":10,"truncated":false,"complete":true`, "crawl", w.site.URL+"/log/", "--mode", "archive", "--json")
}

func TestDoctorPrintsTheFixForEachFailure(t *testing.T) {
	w := newWorld(t)
	w.expect(0, "ok    engine stub: 1 results", "doctor")
	w.env = append(w.env, "SEARXNG_URL=http://"+testkit.FreeAddress(t), "VALKEY_URL=valkey://"+testkit.FreeAddress(t),
		"PORTHOLE_RENDERER=http://"+testkit.FreeAddress(t), "PORTHOLE_DOCTOR_URL=http://"+testkit.FreeAddress(t), "PORTHOLE_DATA_DIR="+os.DevNull+"/data")
	report, _, status := w.run("doctor")
	if status != 1 || strings.Count(report, "FAIL") != 5 || strings.Count(report, "Fix:") != 5+strings.Count(report, "warn  ranker")+strings.Count(report, "warn  tesseract") {
		t.Errorf("status %d:\n%s", status, report)
	}
}

func TestUsageAndHelp(t *testing.T) {
	w := newWorld(t)
	w.expect(2, "unknown flag", "search", "--colour")
	w.expect(2, "unknown command", "serch")
	w.expect(2, "unknown command", "token", "delete")
	w.expect(0, "porthole search \"go context cancellation\"", "search", "--help")
	w.expect(0, "always\nnever", "__complete", "fetch", "--render", "")
	w.expect(0, "porthole dev", "version")
	w.expect(1, "The gateway gave no answer", "engines", "--gateway", "http://"+testkit.FreeAddress(t))
}

func TestBadSettingsStopStartUp(t *testing.T) {
	w := newWorld(t, "PORTHOLE_CALL_TIMEOUT=soon", "PORTHOLE_ALLOW_PRIVATE=*")
	w.expect(2, `PORTHOLE_CALL_TIMEOUT="soon": expected a duration`, "stdio")
	w.expect(2, "PORTHOLE_ALLOW_PRIVATE", "serve")
}

func TestNoNetworkWithoutAToken(t *testing.T) {
	newWorld(t, "PORTHOLE_LISTEN=0.0.0.0:0").expect(1, "set PORTHOLE_TOKEN", "serve")
}

func TestEnvFileComesFromHomeAndNeverFromTheWorkingFolder(t *testing.T) {
	w, dir := newWorld(t), t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, ".env"), []byte("\uFEFFPORTHOLE_MAX_CALLS=many\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := w.command("engines")
	if cmd.Dir = dir; cmd.Run() != nil {
		t.Error("the working folder's .env was read")
	}
	w.env = append(w.env, "PORTHOLE_HOME="+dir)
	w.expect(2, `PORTHOLE_MAX_CALLS="many"`, "engines")
}

func TestInterruptStopsACommandCleanly(t *testing.T) {
	w := newWorld(t)
	var stderr strings.Builder
	cmd := w.command("fetch", w.site.URL+"/held")
	if cmd.Stderr = &stderr; cmd.Start() != nil {
		t.Fatal("cannot start")
	}
	<-w.site.held
	if cmd.Process.Signal(os.Interrupt) != nil || cmd.Wait() == nil || cmd.ProcessState.ExitCode() != 130 {
		t.Errorf("got %v: %s", cmd.ProcessState, stderr.String())
	}
}
