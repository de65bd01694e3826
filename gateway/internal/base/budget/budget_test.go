package budget

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
)

func TestThePoolsAndTheCacheLeaveRoomForTheProgram(t *testing.T) {
	b := New(small)
	sum := b.CacheRoom() + b.VectorRoom()
	for _, use := range b.Uses() {
		sum += use.Size
	}
	if sum != 280_000_000 {
		t.Errorf("they take %d of %d bytes", sum, small.Memory)
	}
}

func TestWhatACallKeepsIsFreedByTheOutermostEnd(t *testing.T) {
	b := New(small)
	ctx, end := b.Begin(t.Context(), "a", true)
	inner, endInner := b.Begin(ctx, "a", true)
	if err := Keep(inner, 15_000_000); err != nil {
		t.Fatal(err)
	}
	endInner()
	if err := Keep(ctx, 15_000_000); !fault.Is(err, fault.TooLarge) {
		t.Errorf("past what the call could ever have: %v", err)
	}
	other, _ := b.Begin(t.Context(), "a", true)
	if err := Keep(other, 15_000_000); !fault.Is(err, fault.Busy) {
		t.Errorf("past the room that is left: %v", err)
	}
	if err := Keep(other, 21_000_000); !fault.Is(err, fault.TooLarge) {
		t.Errorf("past all the room: %v", err)
	}
	end()
	if err := Keep(ctx, 1000); err != nil {
		t.Error(err)
	}
	if held, _ := b.kept.Load(); held != 0 {
		t.Errorf("%d bytes are held after the end", held)
	}
}

func TestADownloadThatCannotGrowWaitsForAllThatItMayNeed(t *testing.T) {
	ctx, _ := New(small).Begin(t.Context(), "a", true)
	for _, c := range []struct{ want, most, size int64 }{{7e6, 64e6, 7e6}, {2e6, 16e6, 16e6}, {1e6, 16e6, 1e6}} {
		if g, err := Buffer(ctx, c.want, c.most); err != nil || g.Weight() != c.size {
			t.Errorf("%+v: got %d, %v", c, g.Weight(), err)
		}
	}
	if _, err := Buffer(ctx, 21e6, 64e6); !fault.Is(err, fault.TooLarge) {
		t.Errorf("past all the room: %v", err)
	}
}

func TestStalledDownloadsLeaveRoomForAnotherTokensFile(t *testing.T) {
	for _, c := range []struct{ memory, stalled, each, file int64 }{{1 << 30, 20, 8e6, 5e6}, {3 << 30, 20, 8e6, 30e6}, {3 << 30, 4, 32e6, 40e6}} {
		synctest.Test(t, func(t *testing.T) {
			b := New(Config{Memory: config.Bytes(c.memory)})
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			slow, _ := b.Begin(ctx, "slow", false)
			for range c.stalled {
				go Buffer(slow, c.each, largestFile) //nolint:errcheck // those that wait run out of time
				synctest.Wait()
			}
			other, _ := b.Begin(ctx, "other", false)
			if _, err := Buffer(other, c.file, c.file); err != nil {
				t.Errorf("%+v: %v", c, err)
			}
		})
	}
}

func TestShortWorkDoesNotWaitBehindLongWork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := New(Config{Memory: 1 << 40})
		ctx, _ := b.Begin(t.Context(), "a", true)
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		for range b.long.size + 5 {
			go Work(ctx, longWork) //nolint:errcheck // those that wait run out of time
		}
		synctest.Wait()
		if _, err := Work(ctx, longWork-1); err != nil {
			t.Error(err)
		}
	})
}
