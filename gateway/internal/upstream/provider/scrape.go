package provider

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/text/content"
)

// Scraper reads a page from someone else's machines.
type Scraper interface {
	Name() string
	// Scrape sends the address to the provider: the caller decides whether it may leave.
	// The text is as the provider gave it, not yet cleaned.
	Scrape(context.Context, *url.URL) (*content.Document, error)
}

// Scrapers lists the scrapers that are set now, in the order in which to try them.
func (s *Set) Scrapers() []Scraper {
	var list []Scraper
	for _, scraper := range s.scrapers {
		if _, on := scraper.credentials(); on {
			list = append(list, scraper)
		}
	}
	return list
}

type scraper struct {
	*endpoint
	// ask also returns the status that the site gave the provider, or 0.
	ask func(ctx context.Context, address string) (content.Document, int, error)
}

func (s *scraper) Scrape(ctx context.Context, u *url.URL) (*content.Document, error) {
	if u.User != nil {
		return nil, fault.New(fault.InvalidArgument, "An address with credentials is not sent to a provider.")
	}
	doc, status, err := s.ask(ctx, u.String())
	switch {
	case err != nil:
		return nil, err
	case status >= http.StatusBadRequest:
		return nil, s.failure("was answered with status %d by the site.", status)
	case strings.TrimSpace(doc.Markdown) == "":
		return nil, s.failure("found no text on the page.")
	}
	doc.Extractor = s.name
	return &doc, nil
}
