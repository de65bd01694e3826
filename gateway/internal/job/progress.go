package job

import "context"

// Progress receives progress. It may be called from several goroutines at once.
// A total of zero is not yet known. The message is ours and holds no web text.
type Progress func(done, total int, message string)

type progressKey struct{}

// WithProgress returns a context whose progress goes to f.
func WithProgress(ctx context.Context, f Progress) context.Context {
	return context.WithValue(ctx, progressKey{}, f)
}

// ReportProgress tells the caller how far the job is, if the caller asked.
func ReportProgress(ctx context.Context, done, total int, message string) {
	if f, _ := ctx.Value(progressKey{}).(Progress); f != nil {
		f(done, total, message)
	}
}
