package provider

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/sony/gobreaker/v2"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/web/download"
)

// verdict is what an error status means.
type verdict int

const (
	broken     verdict = iota // the service is at fault, which counts toward opening the breaker
	refused                   // this one request will not do
	tooFast                   // come back later
	badKey                    // the key is wrong
	quotaSpent                // the key has nothing left
)

// usualVerdict is what most services mean by a status.
func usualVerdict(status int, _ []byte) verdict {
	switch status {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return refused
	case http.StatusUnauthorized:
		return badKey
	case http.StatusPaymentRequired:
		return quotaSpent
	case http.StatusTooManyRequests:
		return tooFast
	}
	return broken
}

// endpoint is one provider's POST, with its key, time limit and pauses. Its
// errors never quote a reply, which may repeat the key.
type endpoint struct {
	name, address string
	keyName, key  string
	keyless       bool // on without a key
	timeout       time.Duration
	judge         func(status int, body []byte) verdict
	// advice ends an error's message.
	advice string

	cfg     Config
	client  *http.Client
	breaker *gobreaker.CircuitBreaker[struct{}]

	mu    sync.Mutex
	pause pause
}

// pause is a time for which the provider has said not to use a key.
type pause struct {
	key    string
	until  time.Time
	reason *fault.Error
}

// Causes that tell the breaker that the service is not at fault.
var (
	errAnswered   = errors.New("the provider answered")
	errCallerLeft = errors.New("the caller left")
)

func (e *endpoint) init(cfg Config, client *http.Client) *endpoint {
	e.cfg, e.client = cfg, client
	e.breaker = gobreaker.NewCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:      cfg.Rest,
		ReadyToTrip:  func(c gobreaker.Counts) bool { return int(c.ConsecutiveFailures) >= cfg.Failures },
		IsSuccessful: func(err error) bool { return err == nil || errors.Is(err, errAnswered) },
		IsExcluded:   func(err error) bool { return errors.Is(err, errCallerLeft) },
	})
	return e
}

// Name is the provider's name in answers.
func (e *endpoint) Name() string { return e.name }

func (e *endpoint) failure(format string, a ...any) *fault.Error {
	return fault.New(fault.ProviderFailed, "%s "+format+" %s", append(append([]any{e.name}, a...), e.advice)...)
}

// post sends request as JSON and reads the reply into reply.
func (e *endpoint) post(ctx context.Context, request, reply any) error {
	key, on := e.credentials()
	if !on {
		return e.failure("has no key any more.")
	}
	if err := e.whyPaused(key); err != nil {
		return err
	}
	_, err := e.breaker.Execute(func() (struct{}, error) {
		err := e.exchange(ctx, key, request, reply)
		if err != nil && ctx.Err() != nil {
			err = errCallerLeft
		}
		return struct{}{}, err
	})
	switch {
	case errors.Is(err, errCallerLeft):
		return fault.From(ctx.Err())
	case errors.Is(err, gobreaker.ErrOpenState), errors.Is(err, gobreaker.ErrTooManyRequests):
		return e.breakerRefusal()
	}
	return err
}

// whyPaused returns why the key is not to be used now, or nil.
func (e *endpoint) whyPaused(key string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if left := time.Until(e.pause.until); left > 0 && e.pause.key == key {
		return e.pause.reason.RetryIn(left)
	}
	if e.breaker.State() == gobreaker.StateOpen {
		return e.breakerRefusal()
	}
	return nil
}

func (e *endpoint) breakerRefusal() error {
	return e.failure("keeps failing and is being rested.").RetryIn(e.cfg.Rest)
}

// replyCopies counts the buffer as it grows, and the decoded text.
const replyCopies = 3

func (e *endpoint) exchange(ctx context.Context, key string, request, reply any) error {
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	payload, err := json.Marshal(request)
	if err != nil {
		return fmt.Errorf("encoding the request to %s: %w", e.name, err)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address, bytes.NewReader(payload))
	if err != nil {
		return e.unreachable(ctx, err)
	}
	req.Header.Set("Content-Type", "application/json")
	if key != "" {
		req.Header.Set("Authorization", "Bearer "+key)
	}
	resp, err := e.client.Do(req)
	if err != nil {
		return e.unreachable(ctx, err)
	}
	defer resp.Body.Close()
	body, err := budget.ReadJSON(ctx, io.LimitReader(resp.Body, int64(e.cfg.MaxReply)+1), replyCopies)
	switch {
	case resp.StatusCode/100 != 2:
		return e.refusal(key, resp, body)
	case fault.Is(err, fault.Busy, fault.TooLarge): // the budget's refusal
		return fault.From(err).Because(errAnswered)
	case err != nil:
		return e.unreachable(ctx, err)
	case len(body) > int(e.cfg.MaxReply):
		return e.failure("sent more than %s.", e.cfg.MaxReply).Because(errAnswered)
	}
	if err := json.Unmarshal(body, reply); err != nil {
		return e.failure("sent a reply that is not in its documented form.")
	}
	return nil
}

func (e *endpoint) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return e.failure("did not answer within %s.", e.timeout)
	}
	if withAddress, ok := errors.AsType[*url.Error](err); ok {
		err = withAddress.Err // the address may hold a secret
	}
	return e.failure("cannot be reached.").Because(err)
}

// refusal explains an error status, and holds the key back for as long as that asks.
func (e *endpoint) refusal(key string, resp *http.Response, body []byte) error {
	wait := min(download.RetryAfter(resp.Header), maxRetryAfter)
	var err *fault.Error
	switch e.judge(resp.StatusCode, body) {
	case refused:
		return e.failure("refused the request (status %d).", resp.StatusCode).Because(errAnswered)
	case tooFast:
		err, wait = e.failure("is limiting requests (status %d).", resp.StatusCode), cmp.Or(wait, e.cfg.Rest)
	case badKey:
		err, wait = e.failure("does not accept %s (status %d), which the operator must correct.", e.keyName, resp.StatusCode), e.cfg.QuotaRest
	case quotaSpent:
		err, wait = e.failure("says that its quota is spent (status %d).", resp.StatusCode), cmp.Or(wait, e.cfg.QuotaRest)
	case broken:
		err = e.failure("failed with status %d.", resp.StatusCode)
		if wait == 0 {
			return err
		}
	}
	slog.Warn("provider paused", "provider", e.name, "status", resp.StatusCode, "for", wait)
	e.mu.Lock()
	defer e.mu.Unlock()
	// A short wait from a request that was already in flight does not undo a long one.
	if until := time.Now().Add(wait); e.pause.key != key || until.After(e.pause.until) {
		e.pause = pause{key, until, err}
	}
	return err.RetryIn(wait).Because(errAnswered)
}

// maxRetryAfter covers a daily allowance.
const maxRetryAfter = 24 * time.Hour
