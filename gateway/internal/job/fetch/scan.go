package fetch

import (
	"math"
	"slices"
	"time"

	"porthole/internal/reader"
	"porthole/internal/text/content"
	"porthole/internal/text/window"
)

// scanWait is how long a call without timeout_ms waits for a scan's pages before it answers with those that it has.
const scanWait = 25 * time.Second

// need is the part of a scan that the request is about.
func (v *view) need() reader.Need {
	wait := scanWait
	if v.req.TimeoutMS > 0 {
		wait = time.Duration(v.req.TimeoutMS) * time.Millisecond
	}
	req, offset, fragment := v.req, v.source.Offset, v.startingFragment()
	return reader.Need{Wait: wait, Span: func(doc *content.Document) reader.Span {
		span := reader.Span{To: math.MaxInt}
		if req.Section != "" {
			region, err := window.Part(doc, req.Section)
			if _, _, isPages := window.PageRange(req.Section); err != nil && isPages {
				return reader.Span{To: -1}
			} else if err != nil { // it may be on any page
				return span
			}
			span.Origin, span.To = region.Heading.Offset, region.Heading.Offset+region.Heading.Size
		} else if region, err := window.Section(doc.Markdown, sectionOfFragment(fragment)); fragment != "" && err == nil {
			span.Origin = region.Heading.Offset
		}
		span.From = span.Origin + offset
		if span.IsWindow = req.wantsWindow() && req.CharsEach == 0; span.IsWindow {
			span.To = min(span.To, span.From+req.MaxChars)
		}
		return span
	}}
}

// stopBefore ends a window where text is still to come, so that the next one joins it.
func (v *view) stopBefore(pending []reader.Gap) {
	isInside := func(gap reader.Gap) bool { return gap.End > v.base && gap.Start < v.base+v.length }
	v.lacksPages = slices.ContainsFunc(pending, isInside)
	i := slices.IndexFunc(pending, func(gap reader.Gap) bool { return isInside(gap) && gap.Start > v.base+v.offset })
	if i >= 0 && v.req.wantsWindow() && v.req.CharsEach == 0 {
		v.until = pending[i].Start - v.base
	}
}
