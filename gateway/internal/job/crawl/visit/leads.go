package visit

import (
	"context"
	"net/url"
	"strings"

	"porthole/internal/job/crawl/frontier"
	"porthole/internal/text/markdown"
)

// Leads passes each lead to take, and stops at its first error. A file is parsed
// anew for each call, under budget.Work, so that no list of its leads is held.
type Leads func(ctx context.Context, take func(frontier.Lead) error) error

func noLeads(context.Context, func(frontier.Lead) error) error { return nil }

// takeLinks passes on the links of a Markdown text, each otherwise as like.
func takeLinks(text string, base *url.URL, like frontier.Lead, take func(frontier.Lead) error) error {
	for _, link := range markdown.Links(text) {
		like.Address, like.Title = Absolute(base, link.URL), link.Text
		if err := take(like); err != nil {
			return err
		}
	}
	return nil
}

// Absolute resolves a reference, and gives "" for one that cannot be read. A whole address is not parsed.
func Absolute(base *url.URL, reference string) string {
	if strings.HasPrefix(reference, "https://") || strings.HasPrefix(reference, "http://") {
		return reference
	}
	u, err := base.Parse(reference)
	if err != nil {
		return ""
	}
	return u.String()
}
