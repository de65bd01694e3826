// Package budget decides when work may start. Work declares its weight, in turns
// or in bytes, and waits in a Pool: fairly by token, in the order of the token's
// calls, and no longer than its context lasts.
//
// A Budget parts PORTHOLE_MEMORY among pools, one for each step of a read. Work waits
// for a pool only while it holds earlier ones, so none waits for ever:
//
//	Buffer, then Children, then Document, then Work; Keep never waits
//
// The budget travels in a call's context, with the call's place in the queues.
package budget

import (
	"context"
	"runtime"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"porthole/internal/base/config"
	"porthole/internal/base/fault"
)

// Config holds the ceiling.
type Config struct {
	Memory config.Bytes `env:"PORTHOLE_MEMORY" min:"256MB" help:"Most memory for the gateway and its child processes; work waits its turn to stay under it. By default, and at most, the container's limit; without one, half of the machine's memory, up to 4GiB. In the stack it sets that limit, which is otherwise 3GiB."`
}

// usualMemory is as much as one gateway can put to use at its default limits.
const usualMemory = 4 << 30

// Total is the setting or its default, and never more than the container allows.
func (c Config) Total() int64 {
	container, err := memlimit.FromCgroup()
	switch {
	case err == nil && c.Memory > 0:
		return min(int64(c.Memory), int64(container))
	case err == nil:
		return int64(container)
	case c.Memory > 0:
		return int64(c.Memory)
	}
	if machine, err := memlimit.FromSystem(); err == nil {
		return min(int64(machine/2), usualMemory)
	}
	return usualMemory
}

// codeMemory is what Go does not count of its own process: the part of the program's file that is in use.
const codeMemory = 32_000_000

// The shares of the rest, in thirty-seconds. The other four are for the
// program's own data, its connections, and garbage that waits for the collector.
const (
	childrenShare  = 14
	workShare      = 3
	buffersShare   = 2
	overflowShare  = 1
	documentsShare = 2
	keptShare      = 2
	cacheShare     = 4
	// marginShare is for what the heap and the children grow by before they are held back.
	marginShare = 2
)

// largestFile is the default limit of a download. Under a low ceiling the overflow takes from the buffers to hold one.
const largestFile = 64_000_001

// Budget is a gateway's memory and processors.
type Budget struct {
	total int64

	children, work, buffers, overflow, documents, kept *Pool
	// Short work has turns of its own, so that a page does not wait behind a book.
	short, long *Pool
}

// New parts the memory.
func New(cfg Config) *Budget {
	b := &Budget{total: cfg.Total()}
	processors := runtime.GOMAXPROCS(0)
	b.children = NewPool("memory for child processes", b.share(childrenShare), Unbounded)
	b.work = NewPool("memory for conversions", b.share(workShare), Unbounded)
	overflow := max(b.share(overflowShare), min(b.share(buffersShare), largestFile))
	b.buffers = NewPool("memory for downloads", b.share(buffersShare+overflowShare)-overflow, Unbounded)
	b.overflow = NewPool("memory for downloads", overflow, Unbounded)
	b.documents = NewPool("memory for documents", b.share(documentsShare), Unbounded)
	b.kept = NewPool("memory for answers", b.share(keptShare), Unbounded)
	b.short = NewPool("short tasks", 2*processors, Unbounded)
	b.long = NewPool("long tasks", processors+1, Unbounded)
	return b
}

func (b *Budget) share(parts int64) int64 { return max(b.total-codeMemory, 0) / 32 * parts }

// CacheRoom is the most that the cache may hold.
func (b *Budget) CacheRoom() int64 { return b.share(cacheShare) - b.VectorRoom() }

// VectorRoom is the part of the cache's share that keeps the ranker's vectors.
func (b *Budget) VectorRoom() int64 { return min(b.share(cacheShare)/8, 64_000_000) }

// ChildrenRoom is the size of Children.
func (b *Budget) ChildrenRoom() int64 { return b.children.size }

// Use is the state of one pool of memory.
type Use struct {
	Name       string
	Size, Held int64
	Waiting    int
}

// Uses lists the pools of memory.
func (b *Budget) Uses() []Use {
	var uses []Use
	for name, p := range map[string]*Pool{
		"children": b.children, "work": b.work, "downloads": b.buffers, "overflow": b.overflow, "documents": b.documents, "answers": b.kept,
	} {
		held, waiting := p.Load()
		uses = append(uses, Use{name, p.size, held, waiting})
	}
	return uses
}

// TooLarge is the refusal for work that needs more than the room that the budget has for it.
func TooLarge(room int64) error {
	return fault.New(fault.TooLarge, "This needs more than the %s of memory that the gateway has for it. Do not retry; ask for less or look for a smaller version, "+
		"or ask the operator to raise PORTHOLE_MEMORY.", config.Bytes(room))
}

func of(ctx context.Context) *Budget { return scopeOf(ctx).of.budget }

// Buffer gives room for the bytes of a download, which has grown to want and may grow to most.
// It gives want if that is free now. Otherwise it waits for most, or as much of it as there
// can be, since downloads that each held a part and waited for more would all stand still.
func Buffer(ctx context.Context, want, most int64) (*Grant, error) {
	b := of(ctx)
	g := b.buffers.take(ctx, want, want > pageBuffer)
	if g != nil {
		return g, nil
	}
	return b.overflow.Acquire(ctx, max(want, min(most, b.overflow.size)))
}

// pageBuffer holds most web pages. Larger downloads leave room for those, even within one token.
const pageBuffer = 1 << 20

// Children is the memory of child processes.
func Children(ctx context.Context) *Pool { return of(ctx).children }

// Document waits for room to have a converted document in hand.
func Document(ctx context.Context, size int64) (*Grant, error) {
	return of(ctx).documents.Acquire(ctx, size)
}

// DocumentRoom is the most that Document can give.
func DocumentRoom(ctx context.Context) int64 { return of(ctx).documents.size }

// longWork is the memory from which work takes long enough to hold up others.
const longWork = 25_000_000

// Work waits for a processor, and for the memory that work in this process takes at its peak.
func Work(ctx context.Context, memory int64) (*Grant, error) {
	b := of(ctx)
	turns := b.short
	if memory >= longWork {
		turns = b.long
	}
	turn, err := turns.Turn(ctx)
	if err != nil {
		return nil, err
	}
	g, err := b.work.Acquire(ctx, memory)
	if err != nil {
		turn.Release()
		return nil, err
	}
	g.then = turn.Release
	return g, nil
}

// WorkRoom is the most that Work can give.
func WorkRoom(ctx context.Context) int64 { return of(ctx).work.size }

// KeepRoom is the most that Keep can count, for all calls together.
func KeepRoom(ctx context.Context) int64 { return of(ctx).kept.size }

// Keep counts memory that the call holds until it has been answered.
// It refuses at once when there is no room, as calls that waited for each other's would all fail.
func Keep(ctx context.Context, size int64) error {
	c := scopeOf(ctx).of
	if before := c.keptSize(); before > 0 && before+size > c.budget.kept.mostFor(placeOf(ctx)) {
		return fault.New(fault.TooLarge, "This call has no room for more. Ask for this in a call of its own, or for less at once.")
	}
	if size > c.budget.kept.size {
		return TooLarge(c.budget.kept.size)
	}
	g := c.budget.kept.take(ctx, size, false)
	if g == nil {
		return fault.New(fault.Busy, "Porthole has no memory left for this answer. Retry in a second, asking for less at once.").RetryIn(time.Second)
	}
	c.keep(g)
	return nil
}
