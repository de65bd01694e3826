// Package job declares what every job returns and how it reports progress, so that a door can show any of them.
// The jobs are the packages below this one.
package job

import (
	"context"
	"math"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/text/content"
)

// Answer is a job's response. Its JSON form is what REST and --json give.
type Answer interface {
	// Text is the answer for a model: web text inside the untrusted markers,
	// our own words outside them. The doors put Common.Notes in front of it.
	Text() string
	// Failure is the error of a call in which nothing succeeded, or else nil.
	Failure() *fault.Error
	// Shared comes from embedding Common.
	Shared() *Common
}

// ImagesOf gives the pictures that go with an answer's text, in order. The answer may be nil.
func ImagesOf(answer Answer) []*content.Image {
	if pictured, ok := answer.(interface{ Images() []*content.Image }); ok {
		return pictured.Images()
	}
	return nil
}

// Common is embedded in every response.
type Common struct {
	// Notes concern the whole call, such as an argument that was clamped.
	Notes []string `json:"notes,omitempty"`
	// Cached is true when all of the answer came from the cache.
	Cached bool `json:"cached"`
	// Code and Message repeat the Failure, so that JSON without a success reads as an error.
	Code    fault.Code `json:"code,omitempty"`
	Message string     `json:"message,omitempty"`
}

// Shared returns the common fields.
func (c *Common) Shared() *Common { return c }

// ErrorLine is how a failure reads in a text answer.
func ErrorLine(err *fault.Error) string { return "Error " + err.Error() }

// answerCopies counts an answer, and the buffer of its JSON as that grows.
const answerCopies = 3

// KeepAnswer counts so many bytes of an answer in the budget, until it has been sent.
func KeepAnswer(ctx context.Context, size int) error {
	return budget.Keep(ctx, answerCopies*int64(size))
}

// maxAnswerTime is the most that AnswerDeadline keeps back.
const maxAnswerTime = 300 * time.Millisecond

// AnswerDeadline returns a context that ends after timeout, if that is not zero, or early enough to answer with what has been read.
func AnswerDeadline(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		timeout = math.MaxInt64
	}
	if deadline, ok := ctx.Deadline(); ok {
		left := time.Until(deadline)
		timeout = min(timeout, left-min(left/10, maxAnswerTime))
	}
	return context.WithTimeout(ctx, timeout)
}
