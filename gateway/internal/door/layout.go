package door

import (
	"context"
	"strings"

	"porthole/internal/base/budget"
)

// LayoutCost is the memory that one way of converting Markdown takes, in bytes.
type LayoutCost struct{ PerByte, PerNode int64 }

// Of estimates that memory from above. It follows the text's syntax far more than its length.
func (c LayoutCost) Of(markdown string) int64 {
	count := func(text, marks string) (n int) {
		for _, mark := range marks {
			n += strings.Count(text, string(mark))
		}
		return n
	}
	nodes, columns := 1, 0
	for line := range strings.Lines(markdown) {
		if strings.TrimSpace(line) == "" {
			columns = 0
			continue
		}
		columns = max(columns, count(line, "|")) // a table's short rows are padded
		markers := line[:len(line)-len(strings.TrimLeft(line, " \t>-*+.)0123456789"))]
		nodes += 1 + columns + count(line, "*_~`[<") + count(markers, ">") + 2*count(markers, "-+.)")
	}
	return c.PerByte*int64(len(markdown)) + c.PerNode*int64(nodes)
}

const (
	// ordinaryOutput, in bytes, is too little for the budget to count.
	ordinaryOutput = 32 << 10
	// outputCopies is how many times its size a text takes while its JSON is written.
	outputCopies = 3
)

// LayOut runs a conversion when the budget has a turn and the memory for it.
// The conversion gives the size of its output, which the call then keeps.
func LayOut(ctx context.Context, memory int64, convert func() (size int, err error)) error {
	work, err := budget.Work(ctx, memory)
	if err != nil {
		return err
	}
	defer work.Release()
	size, err := convert()
	if err != nil || size <= ordinaryOutput {
		return err
	}
	return budget.Keep(ctx, outputCopies*int64(size))
}
