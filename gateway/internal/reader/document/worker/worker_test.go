package worker

import (
	"bytes"
	"context"
	"errors"
	"os"
	"runtime"
	"testing"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

type facts struct{ Process, Variables int }

func (*facts) Size() int { return 16 }

type pool = Pool[string, *facts]

func newPool(processes int, memory int64, idle time.Duration) *pool {
	return NewPool[string, *facts](Config{Processes: processes, Memory: memory, Timeout: time.Minute, Idle: idle})
}

func run(ctx context.Context, p *pool, job string) (*facts, error) {
	f, held, err := p.Run(ctx, Task[string]{Job: job, Input: []byte("input")})
	held.Release()
	return f, err
}

func TestMain(m *testing.M) {
	if Requested() {
		Serve(func(job string, input []byte, _ int64) (*facts, error) {
			switch job {
			case "hang":
				time.Sleep(time.Hour)
			case "swell":
				for held := [][]byte{}; ; time.Sleep(time.Millisecond) {
					held = append(held, make([]byte, 1<<20))
				}
			case "need 200 MB":
				held := bytes.Repeat(input, 40_000_000)
				time.Sleep(100 * time.Millisecond)
				runtime.KeepAlive(held)
			case "die":
				os.Exit(1)
			case "refuse":
				return nil, fault.New(fault.NoText, "100%% empty")
			}
			return &facts{os.Getpid(), len(os.Environ())}, nil
		})
	}
	m.Run()
}

func ask(t *testing.T, p *pool) facts {
	t.Helper()
	f, err := run(t.Context(), p, "ask")
	if err != nil {
		t.Fatal(err)
	}
	return *f
}

func TestProcessIsKeptWarmWithoutEnvironment(t *testing.T) {
	p := newPool(2, 1<<30, time.Minute)
	defer p.Close()
	first := ask(t, p)
	if _, err := run(t.Context(), p, "refuse"); !fault.Is(err, fault.NoText) || fault.From(err).Message != "100% empty" {
		t.Errorf("got %v", err)
	}
	if second := ask(t, p); first != second || first.Process == os.Getpid() || first.Variables != 0 {
		t.Errorf("got %v, then %v", first, second)
	}
}

func TestIdleProcessStops(t *testing.T) {
	p := newPool(1, 1<<30, time.Millisecond)
	defer p.Close()
	first := ask(t, p)
	p.running.Wait()
	if ask(t, p) == first {
		t.Error("the process was kept")
	}
}

func TestFailedProcessIsReplaced(t *testing.T) {
	p := newPool(1, 64<<20, time.Minute)
	defer p.Close()
	for job, want := range map[string]error{"hang": context.DeadlineExceeded, "swell": ErrMemory, "die": ErrCrashed} {
		before := ask(t, p)
		wait := time.Minute
		if job == "hang" {
			wait = 50 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		_, err := run(ctx, p, job)
		cancel()
		if !errors.Is(err, want) || ask(t, p) == before {
			t.Errorf("%s: got %v", job, err)
		}
	}
}

func TestCloseEndsRunningJobs(t *testing.T) {
	p := newPool(1, 1<<30, time.Minute)
	ask(t, p)
	time.AfterFunc(20*time.Millisecond, p.Close)
	for range 2 {
		if _, err := run(t.Context(), p, "hang"); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

func within(t *testing.T, memory config.Bytes) context.Context {
	ctx, end := budget.New(budget.Config{Memory: memory}).Begin(t.Context(), "ada", true)
	t.Cleanup(end)
	return ctx
}

func TestAJobGetsAsMuchMemoryAsTheBudgetHas(t *testing.T) {
	p := newPool(3, 1<<30, time.Minute)
	defer p.Close()
	if _, err := run(within(t, 1e9), p, "need 200 MB"); err != nil {
		t.Errorf("past the first cap: %v", err)
	}
	ctx := within(t, 500e6)
	_, err := run(ctx, p, "need 200 MB")
	testkit.WantFault(t, err, fault.TooLarge, "PORTHOLE_MEMORY")
	testkit.Eventually(t, "its memory is back", func() bool { held, _ := budget.Children(ctx).Load(); return held == 0 })
}

func TestAnInputThatCannotFitStartsNoProcess(t *testing.T) {
	p := newPool(1, 1<<30, time.Minute)
	defer p.Close()
	_, _, err := p.Run(within(t, 256e6), Task[string]{Job: "ask", Input: make([]byte, 40e6)})
	testkit.WantFault(t, err, fault.TooLarge, "PORTHOLE_MEMORY")
}

func TestAnIdleProcessCountsUntilItMakesWay(t *testing.T) {
	p, ctx := newPool(1, 1<<30, time.Minute), within(t, 1e9)
	defer p.Close()
	if _, err := run(ctx, p, "ask"); err != nil {
		t.Fatal(err)
	}
	children := budget.Children(ctx)
	if held, _ := children.Load(); held < overhead || held > minCap {
		t.Errorf("it holds %d bytes", held)
	}
	all, err := children.Acquire(ctx, children.Size())
	if err != nil {
		t.Fatal(err)
	}
	all.Release()
	p.running.Wait()
}

func TestTheTimeLimitStartsAfterTheWait(t *testing.T) {
	p := NewPool[string, *facts](Config{Processes: 1, Memory: 1 << 30, Timeout: time.Second, Idle: time.Minute})
	defer p.Close()
	started, ended := make(chan struct{}), make(chan error)
	go func() {
		_, _, err := p.Run(t.Context(), Task[string]{Job: "hang", Started: func() { close(started) }})
		ended <- err
	}()
	<-started
	ask(t, p)
	if err := <-ended; !errors.Is(err, ErrTime) {
		t.Errorf("got %v", err)
	}
}
