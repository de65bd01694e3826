package extract

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/andybalholm/cascadia"

	"porthole/internal/base/fault"
	"porthole/internal/reader/extract/dom"
)

const (
	maxSelector = 1000 // bytes
	// maxMatching bounds the time for all elements, and maxSteps the search for
	// one, which backtracks and cannot be interrupted.
	maxMatching = 3 * time.Second
	maxSteps    = 2e8
)

// selectIn returns the outermost elements that a CSS selector matches.
func selectIn(ctx context.Context, doc *dom.Document, text string) ([]*dom.Node, error) {
	if len(text) > maxSelector {
		return nil, fault.New(fault.InvalidArgument, "selector is longer than %d characters. Give a shorter one.", maxSelector)
	}
	selector, err := cascadia.ParseGroup(text)
	if err != nil {
		return nil, fault.New(fault.InvalidArgument, "selector is not valid CSS (%v). Give one such as \"article\", \"#content\" or \"table.prices\".", err)
	}
	tooSlow := func() error {
		return fault.New(fault.TooLarge, "The selector takes too long to match on this page. Give a simpler one, such as a class or an id.")
	}
	if worstSteps(doc, text) > maxSteps {
		return nil, tooSlow()
	}
	limited, cancel := context.WithTimeout(ctx, maxMatching)
	defer cancel()
	found, err := doc.Select(limited, selector)
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("matching the selector: %w", ctx.Err())
	case err != nil:
		return nil, tooSlow()
	case found == nil:
		return nil, fault.New(fault.NoMatch, "No element matches the selector %q. Read the page without it, or with outline=true to see its sections.", text)
	}
	return found, nil
}

// plainParts matches what costs no search: attribute tests, quotations, and the
// space around a combinator.
var plainParts = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[[^\]]*\]|"[^"]*"|'[^']*'|\s*[>+]\s*|\s+~|~\s+`)
})

// worstSteps estimates the most steps that matching one element may take.
func worstSteps(doc *dom.Document, selector string) float64 {
	depth, breadth, nodes := doc.Root.Extent()
	selector = plainParts().ReplaceAllStringFunc(strings.ToLower(selector), func(part string) string {
		if strings.TrimSpace(part) == "~" {
			return "~"
		}
		return "."
	})
	alternatives := []string{selector}
	if !strings.Contains(selector, "(") {
		alternatives = strings.Split(selector, ",")
	}
	var total float64
	for _, a := range alternatives {
		total += ways(depth, len(strings.Fields(strings.ReplaceAll(a, ", ", ",")))-1) * ways(breadth, strings.Count(a, "~")) *
			float64(1+min(1, strings.Count(a, ":has("))*nodes) * ways(depth, strings.Count(a, ":has(")-1)
	}
	return total
}

// ways is the number of ways to pick up to k of n, roughly.
func ways(n, k int) float64 {
	count := 1.0
	for i := range min(k, n/2) {
		count *= float64(n-i) / float64(i+1)
	}
	return count
}

func (p *page) writeSelected(res *Result) {
	if p.selected[0] == p.doc.Root {
		p.selected[0] = p.doc.Body
	}
	shown := slices.DeleteFunc(p.selected, func(n *dom.Node) bool { return !p.isShown(n) })
	res.Markdown, res.Anchors = p.write(shown...)
	if res.Markdown == "" {
		res.Notes = []string{"The selector matches only elements that are hidden or have no text."}
	}
}
