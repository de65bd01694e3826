package crawl

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"time"

	"porthole/internal/base/budget"
	"porthole/internal/base/cache"
	"porthole/internal/job/crawl/frontier"
	"porthole/internal/job/crawl/walk"
	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// mapTrail is what the cache holds of a map. Each is whole in itself, so one call's may replace another's.
type mapTrail struct {
	Records []frontier.Record
	// Until is when the site wants the first of its answers asked for again. It is zero before any.
	Until time.Time
	// Personal means that one of them was marked no-store or private.
	Personal bool
}

func (t mapTrail) size() (size int) {
	for i := range t.Records {
		size += t.Records[i].Size()
	}
	return size
}

// keptTrail is the trail from which a call goes on, with the places for the one that it leaves.
type keptTrail struct {
	mapTrail
	// sharedKey is for all tokens, while the site allows. OwnKey is for a repeat of this token's
	// unfinished call, whatever the site allows, or a map of a site that allows nothing would never end.
	sharedKey, ownKey string
	isOwn             bool
	startHoldsSecret  bool
	began             time.Time
}

func (s *Service) findTrail(ctx context.Context, req Request, start *url.URL) keptTrail {
	k := keptTrail{began: time.Now(), startHoldsSecret: weburl.HoldsSecret(start.String())}
	k.sharedKey = fmt.Sprintf("%q %q", s.parts.Guard.Scope(guard.Direct), start)
	k.ownKey = fmt.Sprintf("%s %q %q %d", k.sharedKey, budget.Token(ctx), req.Query, req.MaxPages)
	k.mapTrail, _ = s.unfinished.Find(ctx, k.ownKey)
	k.isOwn = len(k.Records) > 0
	if !k.isOwn {
		k.mapTrail, _ = s.trails.Find(ctx, k.sharedKey)
	}
	return k
}

func (s *Service) keepTrail(ctx context.Context, k keptTrail, result *walk.Result) {
	if result.Finished {
		s.endTrail(ctx, k)
		if result.Visits == 0 && !k.isOwn {
			return
		}
	}
	t := s.trailAfter(k, result)
	local := t.Personal || k.startHoldsSecret || slices.ContainsFunc(result.Nodes(), (*frontier.Node).HoldsSecret)
	if !result.Finished {
		s.unfinished.Put(ctx, k.ownKey, t, cache.Terms{Lifetime: s.cfg.MapLifetime, Local: local})
	}
	if !t.Personal {
		s.trails.Put(ctx, k.sharedKey, t, cache.Terms{Lifetime: min(time.Until(t.Until), s.cfg.MapLifetime), Local: local})
	}
}

// endTrail has the same call begin anew, or from the shared trail.
func (s *Service) endTrail(ctx context.Context, k keptTrail) {
	if k.isOwn {
		s.unfinished.Put(ctx, k.ownKey, mapTrail{}, cache.Terms{Lifetime: s.cfg.MapLifetime})
	}
}

// longestFreshness keeps a time within the years that JSON can hold.
const longestFreshness = 365 * 24 * time.Hour

func (s *Service) trailAfter(k keptTrail, result *walk.Result) mapTrail {
	t := mapTrail{
		Records:  slices.AppendSeq(make([]frontier.Record, 0, len(result.Nodes())), frontier.Records(result.Nodes())),
		Until:    k.began.Add(min(result.Freshness.Lifetime, longestFreshness)),
		Personal: k.Personal || result.Freshness.Personal,
	}
	if !k.Until.IsZero() {
		t.Until = earlier(t.Until, k.Until)
	}
	if !result.Finished {
		return t
	}
	t.Until = earlier(t.Until, time.Now().Add(s.cfg.MapLifetime)) // so that later calls, which add to it, do not prolong it
	for i := range t.Records {
		if r := &t.Records[i]; r.FailedInPassing() || r.IsStart() && r.Error != nil {
			r.Done, r.Outcome, r.Error = false, "", nil
		}
	}
	return t
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
