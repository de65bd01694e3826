package search

import (
	"cmp"
	"slices"

	"porthole/internal/upstream/searxng"
)

// rank merges duplicates and puts the best hits first. It returns each one's key too.
func rank(query string, hits []*searxng.Hit) (ranked []*searxng.Hit, keys []string) {
	type keyed struct {
		*searxng.Hit
		key string
	}
	// SearXNG groups its results by kind instead of sorting them.
	slices.SortStableFunc(hits, func(a, b *searxng.Hit) int { return cmp.Compare(b.Score, a.Score) })
	byKey := make(map[string]*searxng.Hit, len(hits))
	distinct := make([]keyed, 0, len(hits))
	ranked = hits[:0]
	for _, hit := range hits {
		key := ""
		if address := cmp.Or(hit.Image, hit.URL); address != "" {
			key = URLKey(address)
		}
		if best := byKey[key]; best != nil && key != "" {
			best.Merge(hit)
			continue
		}
		byKey[key] = hit
		distinct, ranked = append(distinct, keyed{hit, key}), append(ranked, hit)
	}
	demoted := offTopic(query, ranked)
	slices.SortStableFunc(distinct, func(a, b keyed) int {
		switch {
		case demoted[a.Hit] == demoted[b.Hit]:
			return cmp.Compare(b.Score, a.Score)
		case demoted[a.Hit]:
			return 1
		}
		return -1
	})
	keys = make([]string, len(distinct))
	for i, d := range distinct {
		ranked[i], keys[i] = d.Hit, d.key
	}
	return ranked, keys
}
