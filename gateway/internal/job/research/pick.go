package research

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/passage"
)

// A result's promise is the ranker's score for its title and snippet, less a cost times the log of its place. The
// engines know what a snippet does not show, so the tenth needs a clearly better one than the first, the more so by words.
var placeCost = map[string]float64{passage.ByModel: 0.06, passage.ByWords: 0.2}

// maxJudged bounds the results whose snippets are ranked.
const maxJudged = 40

// byPromise reorders the fused results, where there are more than will be read.
func (s *Service) byPromise(ctx context.Context, leads []*lead, questions []string, places int) ([]*lead, error) {
	if len(leads) <= places {
		return leads, nil
	}
	judged := leads[:min(len(leads), maxJudged)]
	texts := make([]string, len(judged))
	for i, l := range judged {
		texts[i] = untrusted.Clip(l.result.Title, maxTitle) + " (" + strings.TrimPrefix(l.url.Hostname(), "www.") + "). " + untrusted.Clip(l.result.Snippet, maxSnippet)
	}
	promise, ranker := map[*lead]float64{}, s.ranker
	for n, question := range questions {
		scores, by, err := ranker.Rank(ctx, question, texts)
		if err != nil {
			return nil, err
		}
		if by == passage.ByWords { // a model that is late is not waited for again
			ranker = passage.Ranker{}
		}
		for i, l := range judged {
			if score := scores[i] - placeCost[by]*math.Log(float64(i+1)); n == 0 || score > promise[l] {
				promise[l] = score
			}
		}
	}
	slices.SortStableFunc(judged, func(a, b *lead) int { return cmp.Compare(promise[b], promise[a]) })
	return leads, nil
}
