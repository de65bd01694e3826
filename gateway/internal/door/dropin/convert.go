package dropin

import (
	"context"
	"slices"

	"porthole/internal/base/fault"
	"porthole/internal/door"
	"porthole/internal/job/fetch"
	"porthole/internal/text/markdown"
)

// conversionCost is the memory of the dearest conversion, that to HTML.
var conversionCost = door.LayoutCost{PerByte: 32, PerNode: 600}

// Plain gives a page as plain text.
func Plain(ctx context.Context, page *fetch.Page) string {
	return convertText(ctx, page, markdown.Plain)
}

// HTML gives a page as HTML.
func HTML(ctx context.Context, page *fetch.Page) string { return convertText(ctx, page, markdown.HTML) }

// Targets gives the addresses of a page's links and images.
func Targets(ctx context.Context, page *fetch.Page) (links, images []string) {
	convert(ctx, page, func() (size int) {
		links, images = markdown.Targets(page.Content)
		for _, address := range slices.Concat(links, images) {
			size += len(address)
		}
		return size
	})
	return links, images
}

func convertText(ctx context.Context, page *fetch.Page, to func(markdown string) string) (text string) {
	convert(ctx, page, func() int {
		text = to(page.Content)
		return len(text)
	})
	return text
}

// convert runs a conversion of a page that was read, within the budget.
// One for which there is no room becomes that page's error, and so fails no other page.
func convert(ctx context.Context, page *fetch.Page, work func() (size int)) {
	if page.Error == nil {
		page.Error = fault.From(door.LayOut(ctx, conversionCost.Of(page.Content), func() (int, error) { return work(), nil }))
	}
}
