package kv_test

import (
	"context"
	"errors"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/valkey-io/valkey-go"

	"porthole/internal/base/kv"
	"porthole/internal/testkit"
)

// patient is a timeout that a busy machine does not take for an outage.
const patient = 300 * time.Millisecond

func connect(t *testing.T, url string, timeout time.Duration) *kv.Client {
	t.Helper()
	client, err := kv.New(kv.Config{URL: url, Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client
}

func get(key string) kv.Command {
	return func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
		return c.Do(ctx, c.B().Get().Key(key).Build())
	}
}

func set(key, value string) kv.Command {
	return func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
		return c.Do(ctx, c.B().Set().Key(key).Value(value).Build())
	}
}

func TestWithoutAnAddressEverythingIsDown(t *testing.T) {
	client := connect(t, "", patient)
	_, short := client.Do(t.Context(), get("a"))
	_, large := client.Transfer(t.Context(), 1e6, get("a"))
	client.Send(nil)
	for _, err := range []error{short, large, client.Ping(t.Context())} {
		if !errors.Is(err, kv.ErrDown) || client.Up() {
			t.Errorf("got %v", err)
		}
	}
}

func TestABadAddressIsRefusedWithoutItsPassword(t *testing.T) {
	_, err := kv.New(kv.Config{URL: "mysql://:hunter2@localhost"})
	if err == nil || !strings.Contains(err.Error(), "VALKEY_URL") || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}

func TestOnlySilenceMakesValkeyDown(t *testing.T) {
	server := testkit.Valkey(t, testkit.FreeAddress(t))
	client := connect(t, "valkey://"+server.Address, patient)
	testkit.Eventually(t, "it connects", client.Up)
	left, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := client.Do(left, get("absent")); !valkey.IsValkeyNil(err) || !client.Up() {
		t.Errorf("a missing key, for a caller who has left: %v, up %v", err, client.Up())
	}
	_, err := client.Do(t.Context(), func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
		return c.Do(ctx, c.B().Arbitrary("NONSENSE").Build())
	})
	if err == nil || !client.Up() {
		t.Errorf("a refused command: %v, up %v", err, client.Up())
	}

	server.Signal(syscall.SIGSTOP)
	if _, err := client.Do(t.Context(), get("a")); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the first call to a frozen server: %v", err)
	}
	if _, err := client.Do(t.Context(), get("a")); !errors.Is(err, kv.ErrDown) {
		t.Errorf("the second: %v", err)
	}
	client.Send(func(b valkey.Builder) valkey.Completed { return b.Set().Key("sent").Value("meanwhile").Build() })
	server.Signal(syscall.SIGCONT)
	testkit.Eventually(t, "what was sent meanwhile arrives", func() bool { _, err := client.Do(t.Context(), get("sent")); return err == nil })
}

func TestItConnectsToAServerThatStartsLater(t *testing.T) {
	testkit.Program(t, "valkey-server")
	address := testkit.FreeAddress(t)
	client := connect(t, "valkey://"+address, patient)
	for range 2 {
		server := testkit.Valkey(t, address)
		testkit.Eventually(t, "both connections work", func() bool {
			_, short := client.Do(t.Context(), set("a", "1"))
			_, large := client.Transfer(t.Context(), 1, get("a"))
			return short == nil && large == nil
		})
		server.Kill()
	}
}

func TestAFarValkeyIsUpAndTakesMegabytes(t *testing.T) {
	// The round trip is ten times the timeout, and the value takes a hundred times as long.
	link := testkit.SlowLink(t, testkit.Valkey(t, testkit.FreeAddress(t)).Address, 50*time.Millisecond, 10_000_000)
	client := connect(t, "valkey://"+link, 10*time.Millisecond)
	testkit.Eventually(t, "it connects", client.Up)
	book, stored := strings.Repeat("b", 10_000_000), make(chan struct{})
	client.Upload(len(book), set("book", book), func() { close(stored) })
	if _, err := client.Do(t.Context(), set("short", "meanwhile")); err != nil {
		t.Errorf("a short command beside the upload: %v", err)
	}
	<-stored
	reply, err := client.Transfer(t.Context(), len(book), get("book"))
	if got, _ := reply.ToString(); err != nil || got != book || !client.Up() {
		t.Errorf("got %d bytes, %v, up %v", len(got), err, client.Up())
	}
}

func TestCloseWaitsForWhatIsBeingStored(t *testing.T) {
	address := testkit.Valkey(t, testkit.FreeAddress(t)).Address
	leaving := connect(t, "valkey://"+testkit.SlowLink(t, address, 0, 4_000_000), patient)
	testkit.Eventually(t, "it connects", leaving.Up)
	leaving.Upload(2e6, set("book", strings.Repeat("b", 2e6)), func() {})
	leaving.Close()
	if err := connect(t, "valkey://"+address, patient).Try(t.Context(), func(b valkey.Builder) valkey.Completed { return b.Get().Key("book").Build() }); err != nil {
		t.Error(err)
	}
}
