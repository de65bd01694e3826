package search

import (
	"context"
	"strconv"
	"strings"
	"time"

	"porthole/internal/base/cache"
	"porthole/internal/base/fault"
	"porthole/internal/upstream/searxng"
	"porthole/internal/web/weburl"
)

// page is one of SearXNG's pages, merged and ranked. The cache holds these
// rather than answers, so that asking again for more results, or with another
// filter, troubles no engine.
type page struct {
	searxng.Page
	Keys []string // of the hits, in their order
}

// size allows for the decoded results beside the replies.
func (p *page) size() int { return p.Size + 600*len(p.Hits) + 1024 }

// page gets the page of a query whose subject is the caller's own words.
func (s *Service) page(ctx context.Context, q searxng.Query, subject string, fresh bool, deadline time.Time) (*page, bool, error) {
	key := strings.Join([]string{
		q.Text, strings.Join(q.Categories, "\x01"), strings.Join(q.Engines, "\x01"), strconv.FormatBool(q.NoReserve),
		q.Language, q.TimeRange, q.SafeSearch, strconv.Itoa(q.Page),
	}, "\x00")
	return s.pages.Get(ctx, key, fresh, func(ctx context.Context) (*page, cache.Terms, error) {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		got, err := s.client.Search(ctx, q)
		if fault.Is(err, fault.Timeout) {
			err = fault.New(fault.Timeout, "The search took longer than %s. Try again, with fewer searches at once.", s.cfg.Timeout)
		}
		if err != nil {
			return nil, cache.Terms{}, err
		}
		p := &page{Page: *got}
		p.Hits, p.Keys = rank(subject, got.Hits)
		return p, cache.Terms{Lifetime: s.lifetime(p), Local: weburl.HoldsSecret(q.Text)}, nil
	})
}

func (s *Service) lifetime(p *page) time.Duration {
	switch empty, partial := len(p.Hits) == 0, len(p.Unresponsive) > 0; {
	case empty && partial:
		return 0
	case empty || partial: // a blocked engine may return nothing, and no error
		return min(s.cfg.PartialLifetime, s.cfg.Lifetime)
	}
	return s.cfg.Lifetime
}
