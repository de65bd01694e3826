package frontier

import (
	"context"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
)

const (
	// reserveStep is how much is taken from the budget at a time.
	reserveStep = 128 << 10
	// nodeOverhead is what a node takes beside its record: the parsed address, its places in the
	// indexes, and one copy of the record's struct, for a cached trail.
	nodeOverhead = 700
	// usualNode and usualName are the sizes, in bytes, by which room is turned into a count.
	usualNode, usualName = 1500, 60
)

// addressRoom leaves half of the budget's room for names, the answer and other calls. It depends
// on PORTHOLE_MEMORY alone, so that what a crawl leaves out does not depend on what else is running.
func addressRoom(ctx context.Context) int { return int(budget.KeepRoom(ctx) / 2 / usualNode) }

// NameRoom is how many Names a frontier has room for.
func NameRoom(ctx context.Context) int { return int(budget.KeepRoom(ctx) / 10 / usualName) }

type memory struct{ used, reserved int }

// size counts each address thrice: as it is written, parsed, and as a key.
func (n *Node) size() int {
	size := n.Size() + nodeOverhead + 2*len(n.URL)
	for _, former := range n.Former {
		size += 2 * len(former)
	}
	return size
}

// Reserve takes from the budget what the frontier has grown by. Its error is busy.
func (f *Frontier) Reserve(ctx context.Context) error {
	for f.memory.reserved < f.memory.used {
		if err := budget.Keep(ctx, reserveStep); err != nil {
			return fault.New(fault.Busy, "Porthole has no memory left for more than %d of the site's addresses. Repeat the call shortly: it goes on from here. "+
				"If that gets no further, give a deeper url, or ask the operator to raise PORTHOLE_MEMORY.", len(f.nodes)).RetryIn(time.Second).Because(err)
		}
		f.memory.reserved += reserveStep
	}
	return nil
}
