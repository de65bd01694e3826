package worker

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"porthole/internal/base/fault"
)

type facts struct{ Process, Variables int }

func TestMain(m *testing.M) {
	if Requested() {
		Serve(func(job string) (facts, error) {
			switch job {
			case "hang":
				time.Sleep(time.Hour)
			case "swell":
				for held := [][]byte{}; ; time.Sleep(time.Millisecond) {
					held = append(held, make([]byte, 1<<20))
				}
			case "die":
				os.Exit(1)
			case "refuse":
				return facts{}, fault.New(fault.NoText, "100%% empty")
			}
			return facts{os.Getpid(), len(os.Environ())}, nil
		})
	}
	m.Run()
}

func ask(t *testing.T, p *Pool[string, facts]) facts {
	t.Helper()
	f, err := p.Run(t.Context(), "ask")
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestProcessIsKeptWarmWithoutEnvironment(t *testing.T) {
	p := NewPool[string, facts](2, 1<<30, time.Minute)
	defer p.Close()
	first := ask(t, p)
	if _, err := p.Run(t.Context(), "refuse"); !fault.Is(err, fault.NoText) || fault.From(err).Message != "100% empty" {
		t.Errorf("got %v", err)
	}
	if second := ask(t, p); first != second || first.Process == os.Getpid() || first.Variables != 0 {
		t.Errorf("got %v, then %v", first, second)
	}
}

func TestIdleProcessStops(t *testing.T) {
	p := NewPool[string, facts](1, 1<<30, time.Millisecond)
	defer p.Close()
	first := ask(t, p)
	p.running.Wait()
	if ask(t, p) == first {
		t.Error("the process was kept")
	}
}

func TestFailedProcessIsReplaced(t *testing.T) {
	p := NewPool[string, facts](1, 64<<20, time.Minute)
	defer p.Close()
	for job, want := range map[string]error{"hang": context.DeadlineExceeded, "swell": ErrMemory, "die": ErrCrashed} {
		before := ask(t, p)
		wait := time.Minute
		if job == "hang" {
			wait = 50 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		_, err := p.Run(ctx, job)
		cancel()
		if !errors.Is(err, want) || ask(t, p) == before {
			t.Errorf("%s: got %v", job, err)
		}
	}
}

func TestCloseEndsRunningJobs(t *testing.T) {
	p := NewPool[string, facts](1, 1<<30, time.Minute)
	ask(t, p)
	time.AfterFunc(20*time.Millisecond, p.Close)
	for range 2 {
		if _, err := p.Run(t.Context(), "hang"); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}
