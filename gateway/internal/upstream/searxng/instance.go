package searxng

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sony/gobreaker/v2"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/web/egress"
	"porthole/internal/web/weburl"
)

// instance is one SearXNG and what has been learnt about it.
type instance struct {
	cfg       *Config
	open      context.Context // ends when the client is closed
	name      string          // the address without credentials or a final slash
	auth      string
	transport http.RoundTripper
	final     bool // no other instance comes after it

	breaker    *gobreaker.TwoStepCircuitBreaker[struct{}]
	lastOutage atomic.Pointer[outage]
	turns      *budget.Pool
	pace       pacer
	health     health
	catalogs   catalogs
	jsonOffAt  atomic.Pointer[time.Time]
}

// outage is a failure of the instance itself, on which the next one is tried.
type outage struct {
	what     string // completes a sentence that begins with the instance's name
	status   int    // zero if there was no answer
	retry    time.Duration
	absent   bool // nothing listens, so another try costs nothing
	harmless bool // does not count towards the breaker
	cause    error
}

func (o *outage) Error() string { return o.what }
func (o *outage) Unwrap() error { return o.cause }

func newInstance(open context.Context, cfg *Config, address string, transport http.RoundTripper) (*instance, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	parsed := err == nil && base.Hostname() != "" && weburl.IsWeb(base)
	// An @ past the host means that a password's own /, ? or # was taken for the end of the host.
	if !parsed || strings.Contains(base.Path+base.RawQuery+base.Fragment, "@") {
		// The parser's error would show the password.
		return nil, errors.New("expected http[s]://[user:password@]host[:port][/prefix], with special characters in the password percent-encoded")
	}
	// People paste the address of a results page.
	prefix := strings.TrimRight(base.EscapedPath(), "/")
	if base.Query().Has("q") {
		prefix = strings.TrimSuffix(prefix, "/search")
	}
	in := &instance{
		cfg: cfg, open: open, transport: transport,
		name:  base.Scheme + "://" + base.Host + prefix,
		turns: budget.NewPool("searches", cfg.Concurrency, cfg.Queue),
		pace:  pacer{cfg: cfg},
	}
	if base.User != nil {
		in.auth = egress.BasicAuth(base.User)
	}
	in.breaker = gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		MaxRequests: uint32(cfg.Concurrency), // so that a batch gets through whole after a rest
		Timeout:     cfg.BreakerRest,
		ReadyToTrip: func(counts gobreaker.Counts) bool { return int(counts.ConsecutiveFailures) >= cfg.BreakerFailures },
		IsExcluded: func(err error) bool {
			if down, ok := errors.AsType[*outage](err); ok {
				return down.harmless
			}
			return err != nil && !fault.Is(err, fault.EnginesFailed)
		},
		IsSuccessful: func(err error) bool { return err == nil || fault.Is(err, fault.EnginesFailed) },
		OnStateChange: func(_ string, _, to gobreaker.State) {
			slog.Warn("SearXNG circuit breaker changed", "instance", in.name, "state", to.String())
		},
	})
	return in, nil
}

// guarded runs work unless the instance has asked for a pause or keeps failing.
func (in *instance) guarded(ctx context.Context, work func() error) error {
	if err := in.pace.refusal(); err != nil {
		return err
	}
	done, err := in.breaker.Allow()
	if err != nil {
		if err := in.breakerRefusal(); err != nil {
			return err
		}
		done = func(error) {}
	}
	defer func() {
		if down, ok := errors.AsType[*outage](err); ok && !down.harmless {
			in.lastOutage.Store(down)
		}
		done(err)
	}()
	// If it still hangs, a short ping finds out, rather than a search's whole timeout.
	if last := in.lastOutage.Load(); last != nil && last.status == 0 && in.breaker.State() == gobreaker.StateHalfOpen {
		err = in.ping(ctx)
		if err != nil {
			return err
		}
	}
	err = work()
	return err
}

// breakerRefusal is the refusal of an open breaker. A final instance that was merely
// not running is tried all the same, so that it serves as soon as it is back.
func (in *instance) breakerRefusal() error {
	last := in.lastOutage.Load()
	if in.final && last.absent {
		return nil
	}
	return &outage{what: last.what + " and is being rested", retry: in.cfg.BreakerRest, harmless: true}
}
