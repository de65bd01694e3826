package polite

import (
	"context"
	"errors"
	"fmt"
	"time"

	"porthole/internal/base/fault"
)

// Later means that the site asks for a longer wait than the call has left.
type Later struct {
	Until time.Time
	// Refused is true when this very request was answered with the wait.
	Refused bool
}

func (l *Later) Error() string { return fmt.Sprintf("the site asks for a wait until %s", l.Until) }

// OutOfTime reports whether an error means that the call's time is over, with the wait that the site asks for.
func OutOfTime(ctx context.Context, err error) (wait time.Duration, ok bool) {
	if later, ok := errors.AsType[*Later](err); ok {
		return time.Until(later.Until), true
	}
	deadline, _ := ctx.Deadline()
	return 0, fault.Is(err, fault.Timeout) && !time.Now().Before(deadline)
}

// Interrupts reports whether an error is about the call or the gateway. It says
// nothing of the address, which is left for the next call and never recorded as failed.
func Interrupts(ctx context.Context, err error) bool {
	_, outOfTime := OutOfTime(ctx, err)
	return outOfTime || fault.Is(err, fault.Cancelled, fault.Busy)
}
