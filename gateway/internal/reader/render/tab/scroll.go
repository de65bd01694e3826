package tab

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// maxSweeps is how often the browser goes on to the end of a page that grew when it got there.
const maxSweeps = 10

// sweep is pulse.js's report on scrolling.
type sweep struct {
	Moved   bool // the page watches for scrolling, and there was further to go
	Stirred bool // it drew text or set a timer
	Cut     bool // time ran out, or the page began to show another address
}

// scroll brings the whole page into view, for what it draws only then, and goes back. It reports whether it stopped short of the end.
func (v *visit) scroll(limit time.Time) (stopped bool) {
	if own := time.Now().Add(v.cfg.MaxWait / 2); own.Before(limit) {
		limit = own
	}
	for sweeps := 0; ; sweeps++ {
		allowed, before := time.Until(limit), v.activity()
		if sweeps == maxSweeps {
			allowed = 0
		}
		s := v.sweep(fmt.Sprintf("sweep(%d)", allowed.Milliseconds()))
		if s.Stirred || s.Moved && v.activity() != before {
			v.settle(limit)
		}
		if s.Moved && !s.Cut {
			continue
		}
		if sweeps > 0 || s.Moved {
			v.sweep("rewind()")
		}
		isWaiting := sweeps > 0 && time.Now().After(limit) && v.activity().awaiting
		return s.Cut || isWaiting
	}
}

// sweep reports nothing if the page navigates under it, or stays busy.
func (v *visit) sweep(call string) (s sweep) {
	ctx, cancel := context.WithTimeout(v.ctx, v.cfg.MaxWait/2+v.cfg.Patience)
	defer cancel()
	var report string
	if v.evaluate(ctx, 0, "window.__portholeScroll."+call, &report) != nil || json.Unmarshal([]byte(report), &s) != nil {
		return sweep{}
	}
	return s
}
