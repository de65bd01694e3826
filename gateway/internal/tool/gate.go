package tool

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"porthole/internal/access"
	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/base/metrics"
	"porthole/internal/job"
	"porthole/internal/web/weburl"
)

// Config limits every call.
type Config struct {
	Timeout  time.Duration `env:"PORTHOLE_CALL_TIMEOUT" default:"55s" min:"10ms" help:"Deadline of every call. MCP clients commonly give up after 60 s."`
	MaxCalls int           `env:"PORTHOLE_MAX_CALLS" default:"256" min:"1" help:"Calls at once, from all clients; more are refused at once as busy."`
}

// Limiter admits a caller's call, or refuses it with the time to wait.
type Limiter interface {
	Admit(ctx context.Context, who access.Identity) (release func(), err error)
}

// Gate is what every call passes through.
type Gate struct {
	timeout   time.Duration
	calls     *budget.Pool
	budget    *budget.Budget
	limiter   Limiter
	observers []func(metrics.Call)
}

// NewGate makes a gate that tells the observers of each call.
func NewGate(cfg Config, b *budget.Budget, limiter Limiter, observers ...func(metrics.Call)) *Gate {
	return &Gate{timeout: cfg.Timeout, calls: budget.NewPool("calls at once", cfg.MaxCalls, 0), budget: b, limiter: limiter, observers: observers}
}

// InFlight counts the calls under way.
func (g *Gate) InFlight() int {
	held, _ := g.calls.Load()
	return int(held)
}

// addressed is a request that names pages, which the audit log records.
type addressed interface{ Addresses() []string }

// recordable gives the addresses without their passwords and other secrets.
func recordable(addresses []string) (shown []string) {
	for _, address := range addresses {
		if u, err := weburl.Parse(address); err == nil {
			shown = append(shown, weburl.Redact(u.String()))
		}
	}
	return shown
}

func (g *Gate) pass(ctx context.Context, name string, request any, run func(context.Context) (job.Answer, error)) (job.Answer, *fault.Error) {
	began := time.Now()
	who := access.From(ctx)
	event := metrics.Call{Tool: name, Token: who.Name, Client: who.Address}
	result, err := fault.Contain(func() (job.Answer, error) { return g.admit(ctx, who, run) })
	refusal := fault.From(err)
	failure := refusal
	if err == nil {
		failure, event.Cached = result.Failure(), result.Shared().Cached
	}
	if failure != nil {
		event.Code = failure.Code
	}
	if r, ok := request.(addressed); ok {
		event.Addresses = recordable(r.Addresses())
	}
	event.Took = time.Since(began)
	logCall(ctx, event, failure)
	for _, observe := range g.observers {
		observe(event)
	}
	if refusal != nil {
		return nil, refusal
	}
	return result, nil
}

func (g *Gate) admit(ctx context.Context, who access.Identity, run func(context.Context) (job.Answer, error)) (job.Answer, error) {
	release, err := g.limiter.Admit(ctx, who)
	if err != nil {
		return nil, err
	}
	defer release()
	ctx, end := g.budget.Begin(ctx, who.Name, !who.OneOfSeveral)
	defer end()
	turn, err := g.calls.Turn(ctx)
	if err != nil {
		return nil, err
	}
	defer turn.Release()
	ctx, cancel := context.WithTimeout(ctx, g.timeout)
	defer cancel()
	return run(ctx)
}

// logCall keeps messages and causes to the debug level, as they can name a page or a query.
func logCall(ctx context.Context, e metrics.Call, failure *fault.Error) {
	level := slog.LevelInfo
	attrs := []slog.Attr{slog.String("tool", e.Tool), slog.String("caller", e.Token), slog.Int64("ms", e.Took.Milliseconds()), slog.Bool("cached", e.Cached)}
	if failure != nil {
		level, attrs = slog.LevelWarn, append(attrs, slog.String("error", string(e.Code)))
		if e.Code == fault.Internal {
			level = slog.LevelError
		}
		if slog.Default().Enabled(ctx, slog.LevelDebug) {
			attrs = append(attrs, slog.String("message", failure.Message), slog.Any("cause", errors.Unwrap(failure)))
		}
	}
	slog.LogAttrs(ctx, level, "call", attrs...)
}
