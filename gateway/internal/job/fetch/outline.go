package fetch

import (
	"fmt"
	"slices"
	"strings"

	"porthole/internal/base/untrusted"
	"porthole/internal/text/window"
)

const (
	// maxOverview bounds, in characters, an outline that comes unasked.
	maxOverview = 2000
	maxHeading  = 120
)

// overview is the top of an outline, to show what else a long text holds.
func overview(headings []window.Heading, chars int) []window.Heading {
	top := fitting(shallowest(headings, chars), chars)
	if len(top) < 2 {
		return nil
	}
	return top
}

// shallowest drops the deepest levels until the rest fits, but keeps the first
// level that parts the text: a lone title above it tells nothing.
func shallowest(headings []window.Heading, chars int) []window.Heading {
	for len(fitting(headings, chars)) < len(headings) {
		deepest := slices.MaxFunc(headings, func(a, b window.Heading) int { return a.Level - b.Level }).Level
		rest := slices.DeleteFunc(slices.Clone(headings), func(h window.Heading) bool { return h.Level == deepest })
		if len(rest) < 2 {
			break
		}
		headings = rest
	}
	return headings
}

// fitting is the headings from the first, and at least that one, whose lines fit.
func fitting(headings []window.Heading, chars int) []window.Heading {
	for i, h := range headings {
		chars -= window.Length(outlineLine(h)) + 1
		if chars < 0 {
			return headings[:max(i, 1)]
		}
	}
	return headings
}

func outlineLine(h window.Heading) string {
	return fmt.Sprintf("%s %s (%d, %d)", strings.Repeat("#", h.Level), untrusted.Clip(h.Text, maxHeading), h.Offset, h.Size)
}

// copied keeps neither the document nor the rest of its outline in memory.
func copied(headings []window.Heading) []window.Heading {
	headings = slices.Clone(headings)
	for i := range headings {
		headings[i].Text = strings.Clone(headings[i].Text)
	}
	return headings
}
