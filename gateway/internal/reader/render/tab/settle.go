package tab

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
)

// How often a page is looked at: while it awaits a request, whose end we hear of, and otherwise.
const (
	lookEvery = 250 * time.Millisecond
	tick      = 50 * time.Millisecond
)

// Amounts of prose, in characters.
const (
	someText   = 200
	muchText   = 1000
	drawnAtAll = 100
)

// pulse is pulse.js's report on the page.
type pulse struct {
	Parsed      bool    // the document and its deferred scripts have run
	Skipped     bool    // the clock was moved on to the next timer
	Working     bool    // the page's thread found no idle moment
	Prose       int     // visible characters outside links and navigation
	Drawn       int     // those that came after the document was parsed
	Placeholder bool    // a spinner or the like is showing
	Unchanged   float64 // milliseconds since the text changed
}

// outlook is how long to wait for more, which depends on what the page has so far.
type outlook struct {
	// quiet is the calm after which a page with nothing pending is done.
	quiet time.Duration
	// listen replaces quiet while a channel is open.
	listen time.Duration
	// patience is the calm after which unanswered requests are given up.
	patience time.Duration
	// horizon is how far ahead timers are run early.
	horizon time.Duration
}

func (c Config) outlook(p pulse, calm time.Duration) outlook {
	switch {
	case !p.Placeholder && (p.Prose >= muchText || p.Prose >= someText && p.Drawn >= drawnAtAll):
		return outlook{patience: c.Patience, horizon: 2 * time.Second}
	case p.Prose >= muchText, p.Prose >= someText && !p.Placeholder:
		return outlook{listen: c.Patience / 2, patience: 3 * c.Patience, horizon: 3 * time.Second}
	}
	empty := outlook{quiet: c.Patience / 2, listen: 3 * c.Patience, patience: c.MaxWait, horizon: 2 * time.Second}
	if calm >= empty.quiet/2 { // sooner, a long timer may be the time limit of work that we cannot see
		empty.horizon = c.MaxWait
	}
	return empty
}

// waitLimit is when the page is read as it stands, early enough for that to succeed.
func (v *visit) waitLimit() time.Time {
	wait := v.cfg.MaxWait
	if deadline, ok := v.ctx.Deadline(); ok {
		wait = min(wait, time.Until(deadline)*3/4)
	}
	return time.Now().Add(wait)
}

// activity is the state of the page's traffic at one moment.
type activity struct {
	awaiting, listening bool
	stirred             time.Time
}

func (v *visit) activity() activity {
	v.mu.Lock()
	defer v.mu.Unlock()
	return activity{len(v.traffic.awaited) > 0, len(v.traffic.channels) > 0, v.traffic.stirred}
}

// settle waits until the page has drawn its content. Instead of waiting out a
// silence it asks what could still bring text: it awaits requests, runs timers
// early once no request is pending, and is done when neither is left.
func (v *visit) settle(limit time.Time) {
	ctx, cancel := context.WithDeadline(v.ctx, limit)
	defer cancel()
	var last pulse
	var before activity
	for nextLook := time.Now().Add(lookEvery); ctx.Err() == nil; {
		now := v.activity()
		if wait := time.Until(nextLook); now.awaiting && wait > 0 {
			v.pause(wait)
			continue
		}
		horizon := v.cfg.horizon(last, now)
		p, err := v.pulse(ctx, horizon, last.Skipped && now == before)
		last, before = p, now
		after, wait := v.activity(), lookEvery
		if err == nil && p.Parsed {
			wait = min(wait, v.cfg.remaining(p, after))
		}
		nextLook = time.Now().Add(wait)
		switch {
		case p.Parsed && v.cfg.stale(p):
			return
		case p.Skipped, after != now: // look again at once
		case wait <= 0 && v.cfg.horizon(p, now) <= horizon:
			return
		default:
			v.pause(min(wait, tick))
		}
	}
}

// stale reports a page whose text has long stood still: trackers can keep requests going for ever.
func (c Config) stale(p pulse) bool {
	return time.Duration(p.Unchanged)*time.Millisecond > 3*c.outlook(p, 0).patience
}

// horizon is zero while an answer may come: a timer may be its time limit.
func (c Config) horizon(p pulse, a activity) time.Duration {
	if o := c.outlook(p, calmFor(p, a)); !a.awaiting && (!a.listening || o.quiet == 0) {
		return o.horizon
	}
	return 0
}

func calmFor(p pulse, a activity) time.Duration {
	return min(time.Duration(p.Unchanged)*time.Millisecond, time.Since(a.stirred))
}

// remaining is how much longer the page deserves if nothing happens.
func (c Config) remaining(p pulse, a activity) time.Duration {
	calm := calmFor(p, a)
	o := c.outlook(p, calm)
	needed := o.quiet
	switch {
	case a.awaiting:
		needed = o.patience
	case a.listening:
		needed = o.listen
	}
	if p.Working {
		needed = max(needed, c.Patience/2)
	}
	return needed - calm
}

// pause waits for a time or for the page's traffic to change.
func (v *visit) pause(wait time.Duration) {
	defer time.AfterFunc(tick/2, v.idle).Stop()
	select {
	case <-time.After(wait):
	case <-v.traffic.signal:
	case <-v.ctx.Done():
	}
}

// pulse fails when the page navigates under it.
func (v *visit) pulse(ctx context.Context, horizon time.Duration, hurry bool) (p pulse, err error) {
	var report string
	err = v.evaluate(ctx, 0, fmt.Sprintf("window.__porthole(%d, %t)", horizon.Milliseconds(), hurry), &report)
	if err == nil {
		err = json.Unmarshal([]byte(report), &p)
	}
	return p, err
}

var errScript = errors.New("the script threw an exception")

// evaluate runs an expression in a world, zero being the page's own.
func (v *visit) evaluate(ctx context.Context, world runtime.ExecutionContextID, expression string, result any) error {
	reply, err := cdp.Call(ctx, v.session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: expression, ContextID: world, AwaitPromise: new(true), ReturnByValue: new(true), Silent: new(true),
	})
	if err != nil {
		return err
	}
	if reply.ExceptionDetails != nil {
		return errScript
	}
	return json.Unmarshal(reply.Result.Value, result)
}
