// Package fault sorts failures into kinds, each with a stable code and a
// message that tells the caller what to do next.
package fault

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"runtime/debug"
	"slices"
	"time"

	"porthole/internal/base/untrusted"
)

// Error is a failure fit to show to a caller. Its cause is for the log alone.
// Values are shared between calls, so the methods copy instead of changing them.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// RetryAfter is in seconds; zero means that waiting is not known to help.
	RetryAfter int `json:"retry_after,omitempty"`

	cause error
}

// maxMessage bounds what outside text, such as an address, can add to an error.
const maxMessage = 2000

// New makes an error. The message may quote outside text, which is neutralised.
func New(code Code, format string, a ...any) *Error {
	return &Error{Code: code, Message: untrusted.Clip(untrusted.Clean(fmt.Sprintf(format, a...)), maxMessage)}
}

// Because returns the error with its cause attached.
func (e *Error) Because(cause error) *Error {
	c := *e
	c.cause = cause
	return &c
}

// RetryIn returns the error with the wait after which a retry may work.
func (e *Error) RetryIn(wait time.Duration) *Error {
	c := *e
	c.RetryAfter = int(math.Ceil(wait.Seconds()))
	return &c
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

func (e *Error) Unwrap() error { return e.cause }

// From gives any error its public form; nil stays nil.
func From(err error) *Error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return New(Timeout, "The call ran out of time. Try again, or ask for less at once.").Because(err)
	case errors.Is(err, context.Canceled):
		return New(Cancelled, "The call was cancelled.").Because(err)
	}
	return New(Internal, "Porthole failed on this call. Try another source; the operator can see the cause with PORTHOLE_LOG_LEVEL=debug.").Because(err)
}

// Is reports whether err has one of the codes.
func Is(err error, codes ...Code) bool {
	return err != nil && slices.Contains(codes, From(err).Code)
}

// Contain runs work and turns its panic into an error. Every goroutine that
// works for a call runs under it, so that a panic fails that call alone.
func Contain[T any](work func() (T, error)) (result T, err error) {
	defer func() {
		if p := recover(); p != nil {
			slog.Error("panic", "type", fmt.Sprintf("%T", p), "stack", string(debug.Stack()))
			err = From(fmt.Errorf("panic: %v", p))
		}
	}()
	return work()
}
