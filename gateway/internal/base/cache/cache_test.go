package cache

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/valkey-io/valkey-go"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
	"porthole/internal/base/kv"
	"porthole/internal/testkit"
)

type note struct{ Text string }

var anHour = Terms{Lifetime: time.Hour}

func notes(t *testing.T, address string) (*Kind[note], *kv.Client) {
	cfg := kv.Config{Timeout: 300 * time.Millisecond} // generous, so that a busy machine is no outage
	if address != "" {
		cfg.URL = "valkey://" + address
	}
	client, err := kv.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return NewKind(New(config.Defaults[Config](), 1<<30, client), "note", func(n note) int { return len(n.Text) }), client
}

// get returns what the cache has for key, which is text if it had nothing.
func get(t *testing.T, k *Kind[note], key, text string, fresh bool) string {
	t.Helper()
	n, _, err := k.Get(t.Context(), key, fresh, func(context.Context) (note, Terms, error) { return note{text}, anHour, nil })
	if err != nil {
		t.Fatal(err)
	}
	return n.Text
}

func TestFreshReplacesAndLifetimeEnds(t *testing.T) {
	k, _ := notes(t, "")
	if got := get(t, k, "a", "1", false) + get(t, k, "a", "2", false) + get(t, k, "a", "3", true) + get(t, k, "a", "4", false); got != "1133" {
		t.Errorf("got %s", got)
	}
	k.Put(t.Context(), "b", note{"old"}, Terms{Lifetime: 20 * time.Millisecond})
	testkit.Eventually(t, "the entry expires", func() bool { return get(t, k, "b", "new", false) == "new" })
}

func TestFailuresAndPanicsAreNotKept(t *testing.T) {
	k, _ := notes(t, "")
	for _, load := range []Load[note]{
		func(context.Context) (note, Terms, error) { return note{"bad"}, anHour, errors.New("down") },
		func(context.Context) (note, Terms, error) { panic("bug") },
	} {
		_, _, err := k.Get(t.Context(), "a", false, load)
		testkit.WantFault(t, err, fault.Internal)
	}
	if got := get(t, k, "a", "good", false); got != "good" {
		t.Errorf("got %s", got)
	}
}

func TestCallsInFlightShareALoadThatOutlivesItsFirstCaller(t *testing.T) {
	k, _ := notes(t, "")
	synctest.Test(t, func(t *testing.T) {
		var loads atomic.Int64
		load := func(ctx context.Context) (note, Terms, error) { //nolint:unparam // it is not to be kept
			loads.Add(1)
			time.Sleep(time.Second)
			return note{"shared"}, Terms{}, ctx.Err()
		}
		impatient, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		var group sync.WaitGroup
		group.Go(func() {
			if _, _, err := k.Get(impatient, "a", false, load); !fault.Is(err, fault.Timeout) {
				t.Errorf("the impatient caller got %v", err)
			}
		})
		synctest.Wait()
		for range 10 {
			group.Go(func() {
				if n, _, err := k.Get(t.Context(), "a", false, load); err != nil || n.Text != "shared" {
					t.Errorf("got %v, %v", n, err)
				}
			})
		}
		group.Wait()
		if loads.Load() != 1 {
			t.Errorf("%d loads", loads.Load())
		}
	})
}

func TestReplicasShareTheLatestValue(t *testing.T) {
	address := testkit.Valkey(t, testkit.FreeAddress(t)).Address
	one, _ := notes(t, address)
	two, _ := notes(t, address)
	if got := get(t, one, "a", "1", false) + get(t, two, "a", "2", false) + get(t, one, "a", "3", true) + get(t, two, "a", "4", false); got != "1133" {
		t.Errorf("got %s", got)
	}
}

func TestForeignEntriesAreMisses(t *testing.T) {
	k, client := notes(t, testkit.Valkey(t, testkit.FreeAddress(t)).Address)
	client.Send(func(b valkey.Builder) valkey.Completed {
		return b.Set().Key(k.hashed("junk")).Value("not an entry at all").Build()
	})
	if got := get(t, k, "junk", "loaded", false); got != "loaded" {
		t.Errorf("got %s", got)
	}
	type note struct{ Text, Added string }
	later := NewKind(k.cache, "note", func(note) int { return 0 })
	if _, ok := later.Find(t.Context(), "junk"); ok {
		t.Error("an entry of another shape was read")
	}
}

func TestValkeyAbsentFrozenAndRestarted(t *testing.T) {
	testkit.Program(t, "valkey-server")
	address := testkit.FreeAddress(t)
	k, client := notes(t, address)
	works := func(state string) {
		t.Helper()
		if got := get(t, k, state, "1", false) + get(t, k, state, "2", false); got != "11" || client.Up() {
			t.Errorf("%s: got %s, up %v", state, got, client.Up())
		}
	}
	works("absent")
	server := testkit.Valkey(t, address)
	testkit.Eventually(t, "it connects", client.Up)
	server.Signal(syscall.SIGSTOP)
	works("frozen")
	server.Kill()
	works("killed")
	testkit.Valkey(t, address)
	testkit.Eventually(t, "it reconnects", client.Up)
	other, _ := notes(t, address)
	if got := get(t, k, "back", "1", false) + get(t, other, "back", "2", false); got != "11" {
		t.Errorf("after the restart: got %s", got)
	}
}

// Paging through a document depends on this, however popular the older entries are.
func TestTheNewestEntryStaysInAFullCache(t *testing.T) {
	k := NewKind(New(Config{Memory: 1_000_000}, 4_000_000, nil), "note", func(n note) int { return len(n.Text) })
	small, large := strings.Repeat("s", 1000), strings.Repeat("L", 200_000)
	for i := range 9000 {
		get(t, k, fmt.Sprint(i/3), small, false)
	}
	get(t, k, "manual", large, false)
	get(t, k, "one more", small, false)
	if get(t, k, "manual", "reloaded", false) != large || get(t, k, "0", "reloaded", false) == small {
		t.Error("the newest entry should have pushed out the oldest")
	}
}

func TestLargeValuesHaveRoomOfTheirOwn(t *testing.T) {
	k := NewKind(New(Config{Memory: 1_000_000}, 6_000_000, nil), "note", func(n note) int { return len(n.Text) })
	book := strings.Repeat("L", 2_000_000)
	get(t, k, "page", "kept", false)
	for _, key := range []string{"first", "second", "third"} {
		get(t, k, key, book, false)
	}
	get(t, k, "larger than all the room", strings.Repeat(book, 3), false)
	for key, want := range map[string]bool{"page": true, "first": false, "second": true, "third": true, "larger than all the room": false} {
		if _, found := k.Find(t.Context(), key); found != want {
			t.Errorf("%s: found is %v", key, found)
		}
	}
}

func TestValuesOfAnySizeReachAReplicaButLocalOnesDoNot(t *testing.T) {
	address := testkit.Valkey(t, testkit.FreeAddress(t)).Address
	one, _ := notes(t, address)
	two, _ := notes(t, address)
	for _, size := range []int{0, shortValue - 40, shortValue - 32, shortValue, 3 * largeValue} {
		key, text := fmt.Sprint(size), strings.Repeat("<", size)
		one.Put(t.Context(), key, note{text}, anHour)
		testkit.Eventually(t, key+" bytes arrive", func() bool { n, found := two.Find(t.Context(), key); return found && n.Text == text })
	}
	one.Put(t.Context(), "secret", note{"hunter2"}, Terms{Lifetime: time.Hour, Local: true})
	if _, found := two.Find(t.Context(), "secret"); found {
		t.Error("a local value was shared")
	}
}

func TestNoChangeOfARecordIsLost(t *testing.T) {
	address := testkit.Valkey(t, testkit.FreeAddress(t)).Address
	counters := func() *Records[int] {
		k, _ := notes(t, address)
		return NewRecords(k.cache, "counter", func(int) int { return 8 }, time.Hour)
	}
	one, two := counters(), counters()
	add := func(n int) int { return n + 1 }
	var group sync.WaitGroup
	for range 50 {
		group.Go(func() { one.Change(t.Context(), "a", add) })
	}
	group.Wait()
	// The other replica gets in between this one's read and its write.
	interrupt := sync.OnceFunc(func() { one.Change(t.Context(), "a", add) })
	two.Change(t.Context(), "a", func(n int) int { interrupt(); return n + 1 })
	if here, there := one.Find(t.Context(), "a"), two.Find(t.Context(), "a"); here != 52 || there != 52 {
		t.Errorf("got %d and %d", here, there)
	}
}
