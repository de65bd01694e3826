package cache

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"porthole/internal/base/budget"
)

func as(ctx context.Context, token string) context.Context {
	ctx, _ = budget.New(budget.Config{Memory: 1e9}).Begin(ctx, token, false)
	return ctx
}

func TestOnlyOneTokensCallsShareALoadAndOnlyOneThatIsNewEnough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var loads Loads[int64]
		var started atomic.Int64
		var group sync.WaitGroup
		ask := func(token string, notBefore time.Time, want int64) {
			group.Go(func() {
				got, err := loads.Do(as(t.Context(), token), "key", notBefore, func(context.Context, func(bool)) (int64, error) {
					n := started.Add(1)
					time.Sleep(time.Second)
					return n, nil
				})
				if got != want || err != nil {
					t.Errorf("%s got load %d, %v; want %d", token, got, err, want)
				}
			})
			time.Sleep(time.Millisecond)
		}
		ask("ada", time.Time{}, 1)
		ask("ada", time.Time{}, 1)
		ask("bo", time.Time{}, 2)
		ask("ada", time.Now(), 3)
		ask("ada", time.Time{}, 3)
		group.Wait()
	})
}

func TestALoadOutlivesItsCallersOnlyWhileItSaysSo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var loads Loads[string]
		steps := make(chan error, 2)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		_, err := loads.Do(ctx, "key", time.Time{}, func(ctx context.Context, outlive func(bool)) (string, error) {
			outlive(true)
			time.Sleep(time.Minute)
			steps <- ctx.Err()
			outlive(false)
			steps <- ctx.Err()
			return "", nil
		})
		if converting, after := <-steps, <-steps; err == nil || converting != nil || after == nil {
			t.Errorf("the caller got %v, and the load %v and then %v", err, converting, after)
		}
	})
}

func TestEachCallerWhoStaysGetsAShareOfTheMemory(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var loads Loads[*budget.Grant]
		pool := budget.NewPool("bytes", 10, 0)
		var group sync.WaitGroup
		for _, patience := range []time.Duration{time.Millisecond, time.Hour, time.Hour} {
			group.Go(func() {
				ctx, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				g, err := loads.Do(ctx, "key", time.Time{}, func(ctx context.Context, _ func(bool)) (*budget.Grant, error) {
					time.Sleep(time.Second)
					return pool.Acquire(ctx, 10)
				})
				if held, _ := pool.Load(); err == nil && held != 10 {
					t.Error("the memory was freed under a caller")
				}
				g.Release()
			})
		}
		group.Wait()
		if held, _ := pool.Load(); held != 0 {
			t.Errorf("%d bytes are still held", held)
		}
	})
}
