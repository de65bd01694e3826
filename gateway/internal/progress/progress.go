// Package progress carries a job's progress to whichever door wants to show it.
package progress

import "context"

// Func receives progress. It may be called from several goroutines at once.
// A total of zero is not yet known. The message is ours and holds no web text.
type Func func(done, total int, message string)

type key struct{}

// With returns a context whose progress goes to f.
func With(ctx context.Context, f Func) context.Context { return context.WithValue(ctx, key{}, f) }

// Report tells the caller how far the job is, if the caller asked.
func Report(ctx context.Context, done, total int, message string) {
	if f, _ := ctx.Value(key{}).(Func); f != nil {
		f(done, total, message)
	}
}
