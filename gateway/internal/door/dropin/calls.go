package dropin

import (
	"context"
	"fmt"
	"slices"

	"porthole/internal/base/fault"
	"porthole/internal/job/fetch"
	"porthole/internal/job/search"
	"porthole/internal/reader"
	"porthole/internal/tool"
)

// wholePage is the most characters of one page that a drop-in returns.
const wholePage = 2_000_000

// Read fetches each address whole, or with req.CharsEach set that much of it.
// It returns a page for each, failed or not.
func Read(ctx context.Context, tools *tool.Box, req fetch.Request, addresses []string) ([]fetch.Page, error) {
	if req.CharsEach == 0 {
		req.CharsEach = wholePage
	}
	var pages []fetch.Page
	for batch := range slices.Chunk(addresses, fetch.MaxURLs) {
		req.URLs = batch
		resp, err := tools.Fetch.Run(ctx, req)
		if err != nil {
			return nil, err
		}
		if len(resp.Pages) != len(batch) {
			return nil, fault.New(fault.InvalidArgument, "Each address must be an entry of its own, and not empty.")
		}
		pages = append(pages, resp.Pages...)
	}
	for i := range pages {
		p := &pages[i]
		if note := reader.StatusNote(p.Status); note != "" {
			p.Content += "\n\n[" + note + "]"
		}
		if len(p.PendingPages) > 0 {
			p.Content += fmt.Sprintf("\n\n[%d of the %d pages of this scan are not recognised yet. Ask again later for them.]", len(p.PendingPages), p.PageCount)
		}
		if p.Truncated {
			p.Content += fmt.Sprintf("\n\n[Cut at character %d of %d.]", p.NextOffset, p.TotalChars)
		}
	}
	return pages, nil
}

// Search runs one query. A query that failed is an error.
func Search(ctx context.Context, tools *tool.Box, req search.Request) (*search.Search, error) {
	resp, err := tools.Search.Run(ctx, req)
	if err == nil {
		err = resp.Failure()
	}
	if err != nil {
		return nil, err
	}
	return &resp.Searches[0], nil
}

// Addresses are those of the results.
func Addresses(results []search.Result) []string {
	addresses := make([]string, len(results))
	for i, r := range results {
		addresses[i] = r.URL
	}
	return addresses
}
