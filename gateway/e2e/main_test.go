// Package e2e tests the built binary from outside, as its users call it.
package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"porthole/internal/testkit"
)

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "porthole-e2e")
	if err != nil {
		panic(err)
	}
	binary = filepath.Join(dir, "porthole")
	status := 1
	if out, err := exec.Command("go", append(append([]string{"build"}, buildFlags...), "-o", binary, "../cmd/porthole")...).CombinedOutput(); err != nil {
		fmt.Printf("building: %v\n%s", err, out)
	} else {
		status = m.Run()
	}
	os.RemoveAll(dir)
	os.Exit(status)
}

// world is the fixtures, and the settings that confine a gateway to them.
type world struct {
	t    *testing.T
	site *site
	env  []string
}

func newWorld(t *testing.T, settings ...string) *world {
	t.Parallel()
	s := newSite(t)
	return &world{t: t, site: s, env: append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "GORACE=halt_on_error=1 atexit_sleep_ms=0",
		"SEARXNG_URL=" + s.URL + "/searxng", "PORTHOLE_ALLOW_PRIVATE=" + s.Listener.Addr().String(),
		"PORTHOLE_RENDERER=off", "PORTHOLE_DOCTOR_URL=" + s.URL + "/article",
	}, settings...)}
}

func (w *world) command(args ...string) *exec.Cmd {
	cmd := exec.Command(binary, args...)
	cmd.Env = w.env
	return cmd
}

// run runs a command to its end.
func (w *world) run(args ...string) (stdout, stderr string, status int) {
	var out, errOut bytes.Buffer
	cmd := w.command(args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	_ = cmd.Run() // the status says how it went
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

// gateway is a running "porthole serve".
type gateway struct {
	*testkit.Service
	t   *testing.T
	URL string
	log *syncBuffer
}

func (w *world) serve() *gateway { return w.serveAt(testkit.FreeAddress(w.t)) }

func (w *world) serveAt(address string) *gateway {
	g := &gateway{t: w.t, URL: "http://" + address, log: new(syncBuffer)}
	cmd := w.command("serve")
	cmd.Env, cmd.Stderr = append(cmd.Env[:len(cmd.Env):len(cmd.Env)], "PORTHOLE_LISTEN="+address), g.log
	g.Service = testkit.Start(w.t, cmd, address)
	return g
}

type reply struct {
	status int
	header http.Header
	body   string
}

// call makes a request. Each header is written "Name: value".
func (g *gateway) call(method, path, body string, headers ...string) reply {
	g.t.Helper()
	request, err := http.NewRequest(method, g.URL+path, strings.NewReader(body))
	if err != nil {
		g.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Set(name, value); name == "Host" {
			request.Host = value
		}
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		g.t.Errorf("%v\n%s", err, g.log)
		return reply{}
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return reply{response.StatusCode, response.Header, string(text)}
}

func (r reply) want(t *testing.T, status int, phrases ...string) {
	t.Helper()
	if r.status != status {
		t.Errorf("got status %d, want %d: %s", r.status, status, r.body)
	}
	testkit.WantText(t, r.body, phrases...)
}

func nodeCommand(t *testing.T, env []string, args ...string) *exec.Cmd {
	t.Helper()
	program := testkit.Program(t, "node")
	if _, err := os.Stat("node/node_modules"); err != nil {
		testkit.Missing(t, "Node 24 and npm ci in gateway/e2e/node")
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir, cmd.Env = "node", env
	return cmd
}

// node runs a script of the node folder, and fails the test if it fails.
func node(t *testing.T, env []string, args ...string) {
	t.Helper()
	if out, err := nodeCommand(t, env, args...).CombinedOutput(); err != nil {
		t.Errorf("node %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

type syncBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
