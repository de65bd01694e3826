package budget

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"porthole/internal/base/fault"
)

var small = Config{Memory: 320_000_000 + codeMemory}

func callOf(ctx context.Context, token string) context.Context {
	ctx, _ = New(small).Begin(ctx, token, token == "sole")
	return ctx
}

// queue records the order in which requests are admitted. Each then holds its grant for a second.
type queue struct {
	*Pool
	mu    sync.Mutex
	order []string
	group sync.WaitGroup
}

func (q *queue) ask(ctx context.Context, name string, weight int64) {
	q.group.Go(func() {
		g, err := q.Acquire(ctx, weight)
		if err != nil {
			name += ":" + string(fault.From(err).Code)
		}
		q.mu.Lock()
		q.order = append(q.order, name)
		q.mu.Unlock()
		time.Sleep(time.Second)
		g.Release()
	})
	synctest.Wait()
}

func (q *queue) want(t *testing.T, order ...string) {
	t.Helper()
	q.group.Wait()
	if !slices.Equal(q.order, order) {
		t.Errorf("got %q, want %q", q.order, order)
	}
	if held, waiting := q.Load(); held != 0 || waiting != 0 || len(q.accounts) != 0 {
		t.Errorf("left over: %d held, %d waiting, %d accounts", held, waiting, len(q.accounts))
	}
}

func TestTokensTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &queue{Pool: NewPool("tasks", 1, Unbounded)}
		for _, name := range []string{"a1", "a2", "a3", "b1", "b2", "c1"} {
			q.ask(callOf(t.Context(), name[:1]), name, 1)
		}
		q.want(t, "a1", "b1", "c1", "a2", "b2", "a3")
	})
}

func TestATokensWorkGoesInTheOrderOfItsCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &queue{Pool: NewPool("tasks", 1, Unbounded)}
		crawl, first, second := callOf(t.Context(), "a"), callOf(t.Context(), "a"), callOf(t.Context(), "a")
		q.ask(second, "running", 1)
		q.ask(Anew(crawl), "crawl's page", 1)
		q.ask(second, "second", 1)
		q.ask(Part(first, 2), "first 2", 1)
		q.ask(Part(first, 1), "first 1", 1)
		q.want(t, "running", "first 1", "first 2", "second", "crawl's page")
	})
}

func TestOneTokenLeavesRoomUnlessItIsTheOnlyOne(t *testing.T) {
	for token, want := range map[string]int64{"a": 12, "sole": 16} {
		synctest.Test(t, func(t *testing.T) {
			q := &queue{Pool: NewPool("tasks", 16, Unbounded)}
			for range 40 {
				q.ask(callOf(t.Context(), token), token, 1)
			}
			if held, _ := q.Load(); held != want {
				t.Errorf("%s holds %d, want %d", token, held, want)
			}
			q.group.Wait()
		})
	}
}

func TestAFullQueueRefusesItsOwnTokenOnly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &queue{Pool: NewPool("tasks", 1, 1)}
		for _, name := range []string{"a1", "a2", "a3", "b1"} {
			q.ask(callOf(t.Context(), name[:1]), name, 1)
		}
		q.want(t, "a1", "a3:busy", "b1", "a2")
	})
}

func TestHeavyWorkIsNotOvertakenAndOneWhoLeavesBlocksNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &queue{Pool: NewPool("bytes", 10, Unbounded)}
		impatient, cancel := context.WithTimeout(callOf(t.Context(), "b"), time.Millisecond)
		defer cancel()
		q.ask(callOf(t.Context(), "a"), "running", 6)
		q.ask(callOf(t.Context(), "a"), "too heavy", 11)
		q.ask(impatient, "impatient", 10)
		q.ask(callOf(t.Context(), "c"), "heavy", 10)
		q.ask(callOf(t.Context(), "d"), "light", 1)
		q.want(t, "running", "too heavy:too_large", "impatient:timeout", "heavy", "light")
	})
}

func TestWhatIsLentIsRecalledOnlyWhenThatMakesRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := &queue{Pool: NewPool("bytes", 10, Unbounded)}
		var recalled []int64
		for _, weight := range []int64{4, 2} {
			g, _ := q.Acquire(callOf(t.Context(), "sole"), weight)
			g.Lend(func() { recalled = append(recalled, weight); g.Release() })
		}
		q.ask(callOf(t.Context(), "a"), "fits", 4)
		q.ask(callOf(t.Context(), "b"), "needs 2", 2)
		if !slices.Equal(recalled, []int64{2}) {
			t.Errorf("recalled %v", recalled)
		}
		q.ask(callOf(t.Context(), "c"), "needs all", 10)
		q.want(t, "fits", "needs 2", "needs all")
	})
}

func TestAnyLoadStaysWithinThePoolAndEnds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			size := rapid.Int64Range(1, 50).Draw(t, "size")
			p := NewPool("bytes", size, Unbounded)
			var group sync.WaitGroup
			for range rapid.IntRange(1, 40).Draw(t, "requests") {
				milliseconds := func(name string) time.Duration {
					return time.Duration(rapid.IntRange(0, 50).Draw(t, name)) * time.Millisecond
				}
				start, hold, patience := milliseconds("start"), milliseconds("hold"), milliseconds("patience")
				patient := rapid.Bool().Draw(t, "patient")
				weight, resized := rapid.Int64Range(0, size).Draw(t, "weight"), rapid.Int64Range(0, size).Draw(t, "resized")
				ctx := callOf(context.Background(), fmt.Sprint(rapid.IntRange(0, 3).Draw(t, "token")))
				group.Go(func() {
					time.Sleep(start)
					if patient {
						patience = time.Hour
					}
					ctx, cancel := context.WithTimeout(ctx, patience)
					defer cancel()
					g, err := p.Acquire(ctx, weight)
					defer g.Release()
					g.Resize(resized)
					if held, _ := p.Load(); held > size || patient && err != nil {
						t.Errorf("%d of %d held; %v", held, size, err)
					}
					time.Sleep(hold)
				})
			}
			group.Wait()
			if held, waiting := p.Load(); held != 0 || waiting != 0 || len(p.accounts) != 0 {
				t.Errorf("left over: %d held, %d waiting, %d accounts", held, waiting, len(p.accounts))
			}
		})
	})
}
