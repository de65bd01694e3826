// Package quota keeps one caller from starving the others. Each gateway holds
// a named token to its limits by itself, and Valkey holds them across replicas.
package quota

import (
	"cmp"
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"porthole/internal/access"
	"porthole/internal/base/fault"
	"porthole/internal/base/kv"
)

// Config holds the limits of a named token that has none of its own.
type Config struct {
	RatePerMinute int `env:"PORTHOLE_TOKEN_RATE" default:"300" min:"1" help:"Calls a minute for each named token, which may come in one burst. The administrator has no such limit."`
	Concurrency   int `env:"PORTHOLE_TOKEN_CONCURRENCY" default:"24" min:"1" help:"Calls at once for each named token."`
}

// Limiter admits calls.
type Limiter struct {
	cfg    Config
	valkey *kv.Client
	// lease is how long Valkey counts a call whose gateway died.
	lease time.Duration

	mu      sync.Mutex
	callers map[string]*account
}

type account struct {
	rate   *rate.Limiter
	active int
}

// New makes a limiter for calls that last at most callTimeout. Valkey may be nil.
func New(cfg Config, valkey *kv.Client, callTimeout time.Duration) *Limiter {
	return &Limiter{cfg: cfg, valkey: valkey, lease: callTimeout + time.Second, callers: map[string]*account{}}
}

// Admit counts a call, or refuses it at once with the time to wait.
func (l *Limiter) Admit(ctx context.Context, who access.Identity) (release func(), err error) {
	if who.Admin {
		return func() {}, nil
	}
	who.RatePerMinute, who.Concurrency = cmp.Or(who.RatePerMinute, l.cfg.RatePerMinute), cmp.Or(who.Concurrency, l.cfg.Concurrency)
	releaseHere, err := l.admitHere(who)
	if err != nil {
		return nil, err
	}
	releaseShared, err := l.admitShared(ctx, who)
	if err != nil {
		releaseHere()
		return nil, err
	}
	return func() { releaseShared(); releaseHere() }, nil
}

func (l *Limiter) admitHere(who access.Identity) (release func(), err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.callers[who.Name]
	if a == nil {
		a = new(account)
		l.callers[who.Name] = a
	}
	if a.rate == nil || a.rate.Burst() != who.RatePerMinute {
		a.rate = rate.NewLimiter(rate.Limit(who.RatePerMinute)/60, who.RatePerMinute)
	}
	if a.active >= who.Concurrency {
		return nil, tooMany(who)
	}
	now := time.Now()
	turn := a.rate.ReserveN(now, 1)
	if wait := turn.DelayFrom(now); wait > 0 {
		turn.CancelAt(now)
		return nil, tooFast(who, wait)
	}
	a.active++
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		a.active--
	}, nil
}

func tooMany(who access.Identity) error {
	return fault.New(fault.RateLimited, "This token already has %d calls running, which is its limit. Retry in 1s, or when one has finished.", who.Concurrency).RetryIn(time.Second)
}

func tooFast(who access.Identity, wait time.Duration) error {
	wait = wait.Truncate(time.Second) + time.Second
	return fault.New(fault.RateLimited, "This token is past its limit of %d calls a minute. Retry in %s.", who.RatePerMinute, wait).RetryIn(wait)
}
