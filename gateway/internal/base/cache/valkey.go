package cache

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"time"

	"github.com/valkey-io/valkey-go"

	"porthole/internal/base/budget"
	"porthole/internal/base/kv"
)

// stamp is when a value was made, then when it expires. The zero stamp is older than any other.
type stamp [16]byte

func newStamp(lifetime time.Duration) (s stamp) {
	now := time.Now()
	binary.BigEndian.PutUint64(s[:8], uint64(now.UnixNano()))
	binary.BigEndian.PutUint64(s[8:], uint64(now.Add(lifetime).UnixMilli()))
	return s
}

func (s stamp) expiry() time.Time { return time.UnixMilli(int64(binary.BigEndian.Uint64(s[8:]))) }

func (s stamp) after(other stamp) bool { return bytes.Compare(s[:], other[:]) > 0 }

// following is the stamp, made later than previous even if another gateway's clock is ahead of ours.
func (s stamp) following(previous stamp) stamp {
	if !s.after(previous) {
		binary.BigEndian.PutUint64(s[:8], binary.BigEndian.Uint64(previous[:8])+1)
	}
	return s
}

const (
	// headerSize is the stamp and the length in bytes that begin each value in Valkey. By reading
	// them alone, a gateway learns whether its own copy is the latest, and how long the rest may take.
	headerSize = len(stamp{}) + 4
	// shortValue is the most bytes that go in a command with a short deadline.
	shortValue = 32 << 10
	// codingCopies is how many times its size a value takes while it is encoded or decoded.
	codingCopies = 3
)

// start is the beginning of a value in Valkey, or zero.
type start struct {
	stamp  stamp
	length int
	bytes  []byte
}

// readStart reads all of a short value, unless the header will probably do.
func (s *store[T]) readStart(ctx context.Context, key string, headerOnly bool) start {
	size := shortValue
	if headerOnly {
		size = headerSize
	}
	reply, _ := s.cache.valkey.Do(ctx, func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
		return c.Do(ctx, c.B().Getrange().Key(key).Start(0).End(int64(size-1)).Build())
	})
	return startOf(reply)
}

func startOf(reply valkey.ValkeyMessage) start {
	if !reply.IsString() {
		return start{}
	}
	stored, _ := reply.AsBytes()
	if len(stored) < headerSize {
		return start{}
	}
	return start{stamp(stored), int(binary.BigEndian.Uint32(stored[len(stamp{}):])), stored}
}

// readValkey gives the entry that begins so, or one with no value.
func (s *store[T]) readValkey(ctx context.Context, key string, stored start) entry {
	if stored.length == 0 || stored.length > kv.MaxValue {
		return entry{}
	}
	if stored.length >= largeValue {
		work, err := budget.Work(ctx, codingCopies*int64(stored.length))
		if err != nil {
			return entry{}
		}
		defer work.Release()
		if own := s.own(key); !stored.stamp.after(own.stamp) { // another call read it during the wait
			return own
		}
	}
	if len(stored.bytes) < stored.length {
		reply, _ := s.cache.valkey.Transfer(ctx, stored.length, func(ctx context.Context, c valkey.Client) valkey.ValkeyResult {
			return c.Do(ctx, c.B().Get().Key(key).Build())
		})
		stored = startOf(reply)
	}
	var value T
	if time.Now().After(stored.stamp.expiry()) || json.Unmarshal(stored.bytes[headerSize:], &value) != nil {
		return entry{}
	}
	e := entry{value: value, stamp: stored.stamp, size: s.size(value)}
	s.keep(key, e)
	return e
}

// encode gives the entry as Valkey holds it.
func encode(e entry) string {
	out := bytes.NewBuffer(make([]byte, headerSize, headerSize+e.size+e.size/8))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e.value) // a value that cannot be encoded is stored empty, and read as a miss
	stored := out.Bytes()
	binary.BigEndian.PutUint32(stored[copy(stored, e.stamp[:]):], uint32(len(stored)))
	return valkey.BinaryString(stored)
}

func set(key, stored string, e entry) func(valkey.Builder) valkey.Completed {
	return func(b valkey.Builder) valkey.Completed {
		return b.Set().Key(key).Value(stored).Px(max(time.Until(e.stamp.expiry()), time.Millisecond)).Build()
	}
}

// writeValkey may fail in silence: memory has the value, so that costs this gateway nothing.
func (s *store[T]) writeValkey(ctx context.Context, key string, e entry) {
	shared := s.cache.valkey
	if !shared.Up() || e.size > kv.MaxValue {
		return
	}
	var work *budget.Grant
	if e.size >= largeValue {
		var err error
		work, err = budget.Work(ctx, codingCopies*int64(e.size))
		if err != nil {
			return
		}
	}
	stored := encode(e)
	command := set(key, stored, e)
	if len(stored) <= shortValue {
		work.Release()
		shared.Send(command)
		return
	}
	shared.Upload(len(stored), func(ctx context.Context, c valkey.Client) valkey.ValkeyResult { return c.Do(ctx, command(c.B())) }, work.Release)
}
