package fetch

import (
	"context"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/base/untrusted"
)

// Model is the operator's language model.
type Model interface {
	Name() string
	Answer(ctx context.Context, question, passages string) (string, error)
}

// consult swaps each page's passages for the model's answer from them. Where
// that cannot be had, the passages stay and a note says why.
func (s *Service) consult(ctx context.Context, resp *Response) {
	if s.model == nil {
		resp.Notes = append(resp.Notes, "mode=llm needs a language model (PORTHOLE_LLM_URL) and the operator has set none, so these are the page's own passages.")
		return
	}
	inParallel(len(resp.Pages), func(i int) {
		page := &resp.Pages[i]
		if len(page.Passages) == 0 {
			return
		}
		reply, err := fault.Contain(func() (string, error) { return s.model.Answer(ctx, resp.request.Query, page.Content) })
		if err != nil {
			page.Notes = append(page.Notes, "These are the page's own passages, as the language model failed. "+fault.From(err).Message)
			return
		}
		page.Content = untrusted.Clip(strings.TrimSpace(untrusted.Clean(reply)), resp.request.MaxChars)
		page.WrittenBy = s.model.Name()
	})
	resp.Cached = false
}
