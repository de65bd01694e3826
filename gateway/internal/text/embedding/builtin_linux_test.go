package embedding_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/reader/render/browser"
	"porthole/internal/testkit"
	"porthole/internal/text/embedding"
	"porthole/internal/text/embedding/minilm"
)

// gateway is the real model under a ceiling, with a call's context.
type gateway struct {
	*embedding.Embedder
	budget *budget.Budget
	ctx    context.Context
}

func newGateway(t *testing.T, ceiling config.Bytes) gateway {
	b := budget.New(budget.Config{Memory: ceiling})
	ctx, _ := b.Begin(t.Context(), "ada", false)
	return gateway{testkit.NewEmbedder(t, testkit.Model(t), b), b, ctx}
}

// load returns the model's process.
func (g gateway) load(t *testing.T) int {
	t.Helper()
	if _, err := g.Try(g.ctx); err != nil {
		t.Fatal(err)
	}
	children := browser.Descendants(os.Getpid())
	if len(children) != 1 {
		t.Fatalf("the children are %v", children)
	}
	return children[0]
}

func signal(t *testing.T, pid int, s syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, s); err != nil {
		t.Fatal(err)
	}
}

func TestACrashFailsTheCallAndTheModelComesBack(t *testing.T) {
	g := newGateway(t, 1<<30)
	pid := g.load(t)
	signal(t, pid, syscall.SIGSTOP)
	failed := make(chan error)
	go func() {
		_, err := g.Embed(g.ctx, paragraphs(50))
		failed <- err
	}()
	testkit.Eventually(t, "texts wait", func() bool { _, waiting := g.Turns(); return waiting > 0 })
	signal(t, pid, syscall.SIGKILL)
	testkit.WantFault(t, <-failed, fault.Internal, "crashed")
	if g.Available() {
		t.Error("it does not rest")
	}
	testkit.Eventually(t, "it has rested", g.Available)
	if g.load(t) == pid {
		t.Error("the process is the same")
	}
	g.Close()
	if held := testkit.Held(g.budget); held != 0 || g.Available() {
		t.Errorf("after Close it holds %d", held)
	}
}

func TestAHungModelHoldsNoCallerAndIsEnded(t *testing.T) {
	g := newGateway(t, 1<<30)
	g.SetWaits(5*time.Second, time.Hour)
	signal(t, g.load(t), syscall.SIGSTOP)
	before := runtime.NumGoroutine()
	for i := range 100 {
		ctx, cancel := context.WithTimeout(g.ctx, time.Millisecond)
		// The texts are more than its pipe takes.
		_, err := g.Embed(ctx, []string{fmt.Sprint(i, strings.Repeat("long ", 20_000)), "short"})
		cancel()
		testkit.WantFault(t, err, fault.Timeout)
	}
	if _, waiting := g.Turns(); waiting != 0 || runtime.NumGoroutine() > before+20 {
		t.Errorf("%d texts and %d goroutines are left over", waiting, runtime.NumGoroutine()-before)
	}
	testkit.Eventually(t, "it is ended", func() bool { held, _ := g.Turns(); return held == 0 && testkit.Held(g.budget) == 0 })
}

func TestKeptVectorsNeedNoProcessAndStayInTheirRoom(t *testing.T) {
	g := newGateway(t, 300_000_000)
	g.SetWaits(time.Minute, 100*time.Millisecond)
	texts := paragraphs(120)
	for _, batch := range [][]string{texts[5:], texts[:5]} {
		if _, err := g.Embed(g.ctx, batch); err != nil {
			t.Fatal(err)
		}
	}
	testkit.Eventually(t, "the idle process goes", func() bool { return testkit.Held(g.budget) == 0 })
	if _, err := g.Embed(g.ctx, texts[:5]); err != nil || testkit.Held(g.budget) != 0 {
		t.Errorf("it was started again: %v", err)
	}
	if most := int(g.budget.VectorRoom()) / (100 * minilm.Width); g.Kept() > most {
		t.Errorf("%d texts are kept in the room of %d", g.Kept(), most)
	}
}

func TestTheModelMakesWayAndDoesNotWaitForRoom(t *testing.T) {
	g := newGateway(t, 1<<30)
	g.load(t)
	all, err := budget.Children(g.ctx).Acquire(g.ctx, g.budget.ChildrenRoom())
	if err != nil {
		t.Fatal(err)
	}
	_, err = g.Embed(g.ctx, []string{"text"})
	testkit.WantFault(t, err, fault.Busy, "PORTHOLE_MEMORY")
	all.Release()
	testkit.Eventually(t, "it has rested", g.Available)
	g.load(t)
}

func TestTheModelMakesWayForWorkThatGrows(t *testing.T) {
	g := newGateway(t, 1<<30)
	g.load(t)
	growing, err := budget.Children(g.ctx).Acquire(g.ctx, 1)
	if err != nil {
		t.Fatal(err)
	}
	growing.Lend(func() { t.Error("it was recalled for its own sake") })
	testkit.Eventually(t, "there is room", func() bool { return growing.Resize(g.budget.ChildrenRoom()) })
}

func TestUnderTheLeastCeilingNothingStarts(t *testing.T) {
	g := newGateway(t, 256_000_000)
	_, err := g.Embed(g.ctx, []string{"text"})
	testkit.WantFault(t, err, fault.Disabled, "PORTHOLE_MEMORY")
}

func TestTheProcessHasNoSecretsAndNoTelemetry(t *testing.T) {
	t.Setenv("PORTHOLE_TOKEN", "secret")
	pid := newGateway(t, 3<<30).load(t)
	environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
	if text := string(environment); strings.Contains(text, "secret") || !strings.Contains(text, "ORT_DISABLE_TELEMETRY=1") {
		t.Errorf("its environment is %q", text)
	}
}

func TestOneTokensBacklogDoesNotHoldUpAnother(t *testing.T) {
	g := newGateway(t, 1<<30)
	g.load(t)
	const backlog = 1000
	ctx, leave := context.WithCancel(g.ctx)
	var calls sync.WaitGroup
	calls.Go(func() { _, _ = g.Embed(ctx, paragraphs(backlog)) })
	testkit.Eventually(t, "the backlog is begun", func() bool { return g.Kept() > 0 })
	other, _ := g.budget.Begin(t.Context(), "bob", false)
	if _, err := g.Embed(other, []string{"a", "b", "c"}); err != nil || g.Kept() > backlog/10 {
		t.Errorf("%d texts went first: %v", g.Kept(), err)
	}
	leave()
	calls.Wait()
}

func TestWhatIsMissingOrDamagedIsNamedAndPickedUpLater(t *testing.T) {
	whole := testkit.Model(t)
	try := func(cfg embedding.Config) error {
		_, err := testkit.NewEmbedder(t, cfg, budget.New(budget.Config{})).Try(t.Context())
		return err
	}
	testkit.WantFault(t, try(embedding.Config{ModelDir: t.TempDir(), Runtime: "/no/such"}), fault.Disabled, "porthole model pull", "/no/such", "libonnxruntime1.21")
	testkit.WantFault(t, try(embedding.Config{ModelDir: whole.ModelDir, Runtime: "testdata/reference.py"}), fault.Internal, "reference.py", "PORTHOLE_ONNXRUNTIME")
	testkit.WantFault(t, try(embedding.Config{Ranker: embedding.Off}), fault.Disabled, "PORTHOLE_RANKER")

	later := embedding.Config{ModelDir: t.TempDir(), Runtime: whole.Runtime}
	e := testkit.NewEmbedder(t, later, budget.New(budget.Config{}))
	if e.Available() {
		t.Fatal("it has no model")
	}
	if err := os.CopyFS(filepath.Join(later.ModelDir, minilm.Name), os.DirFS(filepath.Join(whole.ModelDir, minilm.Name))); err != nil {
		t.Fatal(err)
	}
	testkit.Eventually(t, "the copy is found", e.Available)
	embed(t, e, "text")
	if err := os.Truncate(minilm.Weights.In(later.ModelDir), 1000); err != nil {
		t.Fatal(err)
	}
	testkit.WantFault(t, try(later), fault.Malformed, minilm.Weights.In(later.ModelDir), "damaged")
}
