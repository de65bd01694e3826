package budget_test

import (
	"encoding/json"
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/testkit"
)

func TestWhatIsKeptCoversTheDecodedValues(t *testing.T) {
	b := budget.New(budget.Config{Memory: 4_000_000_000})
	for _, item := range []string{`0`, `"a"`, `{}`, `{"a":0}`, `[]`, `[[[[0]]]]`, `"` + strings.Repeat("word ", 50) + `"`} {
		text := "[" + strings.Repeat(item+",", 500_000/len(item)) + "0]"
		ctx, end := b.Begin(t.Context(), "ada", true)
		body, err := budget.ReadJSON(ctx, iotest.HalfReader(strings.NewReader(text)), 2)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if err != nil || string(body) != text || json.Unmarshal(body, new(any)) != nil {
			t.Fatalf("%.20s: %v", item, err)
		}
		runtime.ReadMemStats(&after)
		if taken := int64(after.TotalAlloc - before.TotalAlloc); taken > testkit.Held(b) {
			t.Errorf("%.20s: took %d bytes and declared %d", item, taken, testkit.Held(b))
		}
		end()
	}
}

func TestReadingStopsWhenThereIsNoRoom(t *testing.T) {
	b := budget.New(budget.Config{Memory: 256_000_000})
	ctx, end := b.Begin(t.Context(), "ada", true)
	defer end()
	large := strings.NewReader(strings.Repeat("a", 10_000_000))
	_, err := budget.ReadJSON(ctx, large, 4)
	if testkit.WantFault(t, err, fault.TooLarge); large.Len() < 5_000_000 {
		t.Errorf("only %d bytes were left unread", large.Len())
	}
	// An ordinary body needs no room, and a broken one says so.
	if body, err := budget.ReadJSON(ctx, strings.NewReader(`{"query": "tides"}`), 4); err != nil || len(body) == 0 {
		t.Errorf("got %q, %v", body, err)
	}
	if _, err := budget.ReadJSON(ctx, iotest.ErrReader(io.ErrUnexpectedEOF), 4); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("got %v", err)
	}
}
