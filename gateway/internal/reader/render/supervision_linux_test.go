package render

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/reader/render/browser"
	"porthole/internal/testkit"
	"porthole/internal/web/guard"
)

const plain = "http://site.example/text?say=PLAIN"

// processes lists the live descendants of pid whose command holds a word.
func processes(pid int, word string) []int {
	return slices.DeleteFunc(browser.Descendants(pid), func(pid int) bool { return !runs(pid, word) })
}

func runs(pid int, word string) bool {
	command, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Contains(string(command), word)
}

func signalAll(pids []int, signal syscall.Signal) {
	for _, pid := range pids {
		_ = syscall.Kill(pid, signal) // it may have gone with its parent
	}
}

func TestBadPageFailsAlone(t *testing.T) {
	w, cfg := newWeb(t), settings(t)
	cfg.Browser.PageMemory, cfg.Page.MaxTraffic, cfg.Page.MaxHTML, cfg.Page.MaxRequests = 200e6, 5e6, 1e6, 50
	r := start(t, cfg, w.guard(t))
	w.HandleFunc("/endless", func(rw http.ResponseWriter, req *http.Request) {
		var out io.Writer = rw
		if req.FormValue("packed") != "" {
			rw.Header().Set("Content-Encoding", "gzip")
			out = gzip.NewWriter(rw)
		}
		for _, err := io.WriteString(out, prose); err == nil; {
			_, err = io.WriteString(out, prose)
		}
	})
	released := make(chan struct{})
	w.HandleFunc("/held", func(rw http.ResponseWriter, _ *http.Request) { <-released; io.WriteString(rw, "HELD "+prose) })
	var bystander sync.WaitGroup
	bystander.Go(func() {
		if _, err := r.Render(t.Context(), request(t, "http://site.example/held", guard.Public)); err != nil {
			t.Errorf("the page beside them failed: %v", err)
		}
	})
	for name, c := range map[string]struct {
		script string
		want   fault.Code
	}{
		"buffers":  {`const all = []; for (let i = 0; i < 40; i++) all.push(new Uint8Array(1e7).fill(1)); for (;;) all.length`, fault.RenderFailed},
		"download": {`fetch("/endless").then((r) => r.text())`, fault.TooLarge},
		"bomb":     {`fetch("/endless?packed=1").then((r) => r.body.pipeTo(new WritableStream()))`, fault.TooLarge},
		"requests": {`for (let i = 0; i < 99; i++) get(i)`, fault.TooLarge},
		"huge":     {`draw(prose); document.body.dataset.a = "é".repeat(6e5)`, fault.TooLarge},
	} {
		w.page("/"+name, "<script>"+c.script+"</script>")
		mustFail(t, r, "http://site.example/"+name, guard.Public, c.want)
	}

	w.page("/loop", `<script>for (;;);</script>`)
	for path, want := range map[string]fault.Code{"/loop": fault.RenderFailed, "/hang": fault.Timeout} {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		bystander.Go(func() {
			// On a starved machine even the loop may not have begun.
			if _, err := r.Render(ctx, request(t, "http://site.example"+path, guard.Public)); !fault.Is(err, want, fault.Timeout) {
				t.Errorf("%s: got %v", path, err)
			}
		})
	}
	close(released)
	bystander.Wait()
	testkit.Eventually(t, "only the spare tab's and the first tab's processes remain", func() bool { return len(processes(os.Getpid(), "--type=renderer")) <= 2 })
	if s := r.Stats(); s.Starts != 1 || s.Rendered != 1 || s.Failed != 7 {
		t.Errorf("got %+v", s)
	}
}

func TestQueueIsBounded(t *testing.T) {
	w, cfg := newWeb(t), settings(t)
	cfg.Pages, cfg.Queue = 1, 1
	r := start(t, cfg, w.guard(t))
	ctx, cancel := context.WithCancel(t.Context())
	var calls sync.WaitGroup
	for range 2 {
		calls.Go(func() {
			if _, err := r.Render(ctx, request(t, "http://site.example/hang", guard.Public)); !fault.Is(err, fault.Cancelled) {
				t.Errorf("got %v", err)
			}
		})
	}
	testkit.Eventually(t, "one page waits", func() bool { return r.Stats().Waiting == 1 })
	mustFail(t, r, plain, guard.Public, fault.Busy)
	cancel()
	calls.Wait()
	mustShow(t, mustRender(t, r, plain, guard.Public), "PLAIN")
}

func TestLocalBrowserIsReplaced(t *testing.T) {
	w, cfg := newWeb(t), settings(t)
	cfg.Browser.RecycleAfter, cfg.Browser.AnswerTimeout, cfg.Timeout = 3, 10*time.Second, 30*time.Second
	t.Setenv("PORTHOLE_TOKEN", "not-for-the-browser")
	r := start(t, cfg, w.guard(t))
	running := func() []int { return processes(os.Getpid(), "--user-data-dir") }
	if err := r.Ping(t.Context()); err != nil || len(running()) > 0 {
		t.Fatalf("Ping gave %v and started %v", err, running())
	}
	mustRender(t, r, plain, guard.Public)
	if environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", running()[0])); strings.Contains(string(environment), "PORTHOLE") {
		t.Error("the browser was given the gateway's environment")
	}

	signalAll(processes(os.Getpid(), "--type=renderer"), syscall.SIGKILL) // the spare tab's too
	mustRender(t, r, plain, guard.Public)
	signalAll(running(), syscall.SIGKILL)
	for range 3 {
		mustRender(t, r, plain, guard.Public)
	}
	testkit.Eventually(t, "the worn browser has gone", func() bool { return len(running()) == 0 })
	mustRender(t, r, plain, guard.Public)
	if r.Close(); len(running()) > 0 {
		t.Errorf("%v outlived Close", running())
	}
	mustFail(t, r, plain, guard.Public, fault.RendererUnavailable)
}

func TestIdleBrowserStops(t *testing.T) {
	cfg := settings(t)
	cfg.Browser.Idle = 100 * time.Millisecond
	r := start(t, cfg, newWeb(t).guard(t))
	mustRender(t, r, plain+"&after=300ms", guard.Public)
	testkit.Eventually(t, "the browser has gone", func() bool { return len(browser.Descendants(os.Getpid())) == 0 })
}

func TestFailedStartIsTriedAgain(t *testing.T) {
	cfg := settings(t)
	installed := cfg.Program
	cfg.Program = t.TempDir() + "/chromium"
	r := start(t, cfg, newWeb(t).guard(t))
	mustFail(t, r, plain, guard.Public, fault.RendererUnavailable)
	if findings := r.Diagnose(t.Context()); r.Ping(t.Context()) == nil || findings[0].Fix == "" {
		t.Errorf("a browser that cannot start passes: %+v", findings)
	}
	if err := os.Symlink(installed, cfg.Program); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "a page renders", func() bool {
		_, err := r.Render(t.Context(), request(t, plain, guard.Public))
		return err == nil
	})
}

func TestNoBrowserStartsWithoutRoomForIt(t *testing.T) {
	r := start(t, settings(t), newWeb(t).guard(t))
	ctx, end := budget.New(budget.Config{Memory: 512_000_000}).Begin(t.Context(), "ada", true)
	defer end()
	_, err := r.Render(ctx, request(t, plain, guard.Public))
	if testkit.WantFault(t, err, fault.RendererUnavailable, "PORTHOLE_MEMORY"); r.Stats().Starts != 0 {
		t.Error("a browser was started")
	}
}

func TestBrowserEndsWithAKilledGateway(t *testing.T) {
	cfg := settings(t)
	if os.Getenv("BE_THE_GATEWAY") != "" {
		w := newWeb(t)
		w.page("/loop", `<script>fetch("/looping"); setTimeout(() => { for (;;); })</script>`)
		w.HandleFunc("/looping", func(http.ResponseWriter, *http.Request) { fmt.Println("looping") })
		mustFail(t, start(t, cfg, w.guard(t)), "http://site.example/loop", guard.Public, fault.RenderFailed)
		return
	}
	gateway := exec.Command(os.Args[0], "-test.run", t.Name())
	gateway.Env = append(os.Environ(), "BE_THE_GATEWAY=1", "TMPDIR="+t.TempDir())
	out, _ := gateway.StdoutPipe()
	if err := gateway.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = out.Read(make([]byte, 1))
	started := processes(gateway.Process.Pid, "--type=")
	if err := gateway.Process.Kill(); err != nil || len(started) == 0 {
		t.Fatalf("killing a gateway with %d browser processes: %v", len(started), err)
	}
	_ = gateway.Wait() // the error says that it was killed
	testkit.Eventually(t, "its browser has gone", func() bool {
		return !slices.ContainsFunc(started, func(pid int) bool { return runs(pid, "--type=") })
	})
}

// replica runs the container's entry script.
type replica struct {
	address string
	pid     int
}

func startReplica(t *testing.T, program string) replica {
	t.Helper()
	testkit.Program(t, "socat")
	address := testkit.FreeAddress(t)
	_, port, _ := net.SplitHostPort(address)
	_, inner, _ := net.SplitHostPort(testkit.FreeAddress(t))
	env := append(os.Environ(), "RENDERER_PROGRAM="+program, "RENDERER_BIND=127.0.0.1", "RENDERER_PORT="+port, "RENDERER_INNER_PORT="+inner)
	run := func(args ...string) *exec.Cmd {
		cmd := exec.Command("../../../../stack/renderer/run.sh", args...)
		cmd.Env = env
		return cmd
	}
	script := run("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if err := script.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		signalAll(append(browser.Descendants(script.Process.Pid), script.Process.Pid), syscall.SIGCONT)
		_ = script.Process.Signal(syscall.SIGTERM) // a test may have killed it
		_ = script.Wait()
	})
	testkit.Eventually(t, "the renderer is healthy", func() bool { return run("health").Run() == nil })
	return replica{address, script.Process.Pid}
}

func (r replica) signal(signal syscall.Signal) {
	signalAll(append([]int{r.pid}, browser.Descendants(r.pid)...), signal)
}

func TestGatewaysShareAndRecycleARenderer(t *testing.T) {
	w, cfg := newWeb(t), settings(t)
	shared := startReplica(t, cfg.Program)
	first := processes(shared.pid, "--remote-debugging-port")[0]
	cfg.Renderer.Addresses = []string{shared.address}
	other := start(t, cfg, w.guard(t))
	cfg.Browser.RecycleAfter = 1
	recycler := start(t, cfg, w.guard(t))

	var loads atomic.Int32
	w.HandleFunc("/interrupted", func(rw http.ResponseWriter, req *http.Request) {
		if loads.Add(1) == 1 {
			<-req.Context().Done()
		}
		io.WriteString(rw, prose)
	})
	w.page("/slow", `<script>fetch("/interrupted").then((r) => r.text()).then(draw)</script>`)
	done := make(chan error)
	go func() {
		_, err := other.Render(t.Context(), request(t, "http://site.example/slow", guard.Public))
		done <- err
	}()
	testkit.Eventually(t, "the other gateway's page is open", func() bool { return loads.Load() == 1 })
	mustRender(t, recycler, plain, guard.Public)
	if mustRender(t, recycler, plain, guard.Public); recycler.Stats().Starts != 1 {
		t.Error("the browser was closed under another gateway's page before it was overdue")
	}
	mustRender(t, recycler, plain, guard.Public)
	if err := <-done; err != nil || loads.Load() < 2 || runs(first, "--remote-debugging-port") {
		t.Errorf("after %d loads the interrupted page gave %v; the first browser runs: %t", loads.Load(), err, runs(first, "--remote-debugging-port"))
	}
}

func TestPageCannotFillTheGatewaysMemory(t *testing.T) {
	w := newWeb(t)
	r := start(t, unprepared(t), w.guard(t))
	w.page("/inline", `<script>fetch("data:," + "x".repeat(4e7)).catch(() => {}); draw("DONE" + prose)</script>`)
	w.page("/long", `<script>draw(prose); document.body.dataset.a = "x".repeat(5e6)</script>`)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustShow(t, mustRender(t, r, "http://site.example/inline", guard.Public), "DONE")
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 4e7 {
		t.Errorf("the gateway took %d bytes", after.TotalAlloc-before.TotalAlloc)
	}
	if page := mustRender(t, r, "http://site.example/long", guard.Public); len(page.HTML) < 5e6 {
		t.Errorf("a large page has %d bytes", len(page.HTML))
	}
}

func TestSomeoneElsesBrowserIsNeverClosed(t *testing.T) {
	cfg := unprepared(t)
	cfg.Browser.RecycleAfter = 1
	r := start(t, cfg, newWeb(t).guard(t))
	for range 3 {
		mustRender(t, r, plain, guard.Public)
	}
}

func TestReplicasCoverForEachOther(t *testing.T) {
	w, cfg := newWeb(t), settings(t)
	a, b := startReplica(t, cfg.Program), startReplica(t, cfg.Program)
	cfg.Renderer.Addresses, cfg.Browser.AnswerTimeout = []string{a.address, b.address, testkit.FreeAddress(t)}, 2*time.Second
	r := start(t, cfg, w.guard(t))
	// A starved machine can miss so short a probe, so each state is waited for.
	renders := func() bool {
		_, err := r.Render(t.Context(), request(t, plain, guard.Public))
		return err == nil && r.Ping(t.Context()) == nil
	}
	testkit.Eventually(t, "both replicas serve", func() bool { return renders() && r.Stats().Browsers == 2 })
	a.signal(syscall.SIGKILL)
	testkit.Eventually(t, "one replica serves", renders)

	b.signal(syscall.SIGSTOP)
	mustFail(t, r, plain, guard.Public, fault.RendererUnavailable)
	b.signal(syscall.SIGCONT)
	testkit.Eventually(t, "the thawed replica serves", renders)
}
