package fetch

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"porthole/internal/base/budget"
	"porthole/internal/base/untrusted"
	"porthole/internal/job"
	"porthole/internal/text/window"
)

// shortText is the most bytes that a view keeps until it knows its share: about as many as one window can have.
const shortText = 250_000

// detach lets go of the document. A short text is copied. From a long one
// the view takes now the most that it can be given, and later cuts that down.
func (v *view) detach(ctx context.Context) error {
	if v.req.Find != "" {
		v.text = ""
		return budget.Keep(ctx, int64(placesSize(v.found.Places)))
	}
	shareIsKnown := v.batch == 1 || v.req.CharsEach > 0
	isShort := len(v.text) <= shortText && (!v.req.wantsWindow() || v.length <= v.req.MaxChars)
	if isShort && !shareIsKnown {
		v.text = strings.Clone(v.text)
		// Main text and full page are compared before the share is known.
		if isCompared := v.hasFullPage() || v.page.Mode != ""; isCompared && v.req.Query != "" {
			var err error
			if v.verdict, err = v.judgeWords(ctx, v.text); err != nil {
				return err
			}
		}
		return budget.Keep(ctx, int64(len(v.text)+v.page.size()))
	}
	chars := cmp.Or(v.req.CharsEach, v.req.MaxChars)
	if !v.req.wantsWindow() && !shareIsKnown { // these cannot be cut down, so they get what is surely theirs
		chars = max(chars/v.batch, 1)
	}
	if err := v.fill(ctx, chars); err != nil {
		return err
	}
	v.text, v.filled, v.counted = "", chars, shareIsKnown
	if v.counted {
		return job.KeepAnswer(ctx, v.page.size())
	}
	return budget.Keep(ctx, int64(v.page.size()+v.excerpt.Size()))
}

// demand is how many characters the view could use. A nil view wants none.
func (v *view) demand() int {
	switch {
	case v == nil:
		return 0
	case v.req.wantsWindow(), v.req.Find != "":
		return v.wanted
	}
	return cmp.Or(v.filled, math.MaxInt)
}

// fill puts at most so many characters of the view in its page.
func (v *view) fill(ctx context.Context, chars int) error {
	switch {
	case v.req.Find != "":
		v.fillPlaces(chars)
		return nil
	case v.filled > 0:
		v.cutDown(chars)
		return nil
	case v.req.Query != "":
		return v.fillPassages(ctx, chars)
	case v.req.Outline:
		return scan(ctx, v.text, func() { v.fillOutline(chars) })
	}
	return scan(ctx, v.text, func() { v.fillWindow(chars) })
}

// scan does work that reads through a text. For a long one it waits its turn.
func scan(ctx context.Context, text string, work func()) error {
	// An outline takes this much at most, however long the text.
	const maxOutlineMemory = 16_000_000
	return scanWith(ctx, text, min(4*int64(len(text)), maxOutlineMemory)+window.ShowMemory(text), work)
}

func scanWith(ctx context.Context, text string, memory int64, work func()) error {
	if len(text) > shortText {
		turn, err := budget.Work(ctx, memory)
		if err != nil {
			return err
		}
		defer turn.Release()
	}
	work()
	return nil
}

// overviewShare is the part of a first window that the outline adds to it.
const overviewShare = 8

func (v *view) fillWindow(chars int) {
	if v.entrySize > 0 {
		chars = min(chars, v.wanted)
	}
	ready := v.text
	if v.until > 0 {
		ready = ready[:window.ByteAt(ready, v.until)]
	}
	v.show(window.Show(ready, v.drop).Cut(v.offset, chars))
	if v.wanted == 0 {
		v.page.Notes = append(v.page.Notes, "There are only links or images here, with no text. Fetch with links=inline for their addresses.")
	}
	if v.page.Truncated && v.req.Offset == 0 && v.entrySize == 0 {
		v.page.Headings = copied(overview(v.outline(), min(chars/overviewShare, maxOverview)))
	}
}

func (v *view) show(e window.Excerpt) {
	v.excerpt = e
	next := cmp.Or(e.Next, v.until)
	v.page.Content, v.page.Offset, v.page.NextOffset, v.page.Truncated = e.Text, e.Offset, next, next > 0
	if v.drop != window.DropNone {
		v.page.Content = untrusted.Clean(e.Text)
	}
}

func (v *view) cutDown(chars int) {
	if !v.req.wantsWindow() || chars >= v.filled {
		return
	}
	if short := v.excerpt.Shorten(chars); short.Next != v.excerpt.Next {
		v.show(short)
		v.page.Headings = overview(v.page.Headings, min(chars/overviewShare, maxOverview))
	}
}

func (v *view) fillOutline(chars int) {
	all := v.outline()
	if len(all) == 0 {
		v.page.Notes = append(v.page.Notes, fmt.Sprintf("The text has no headings and %d characters. Fetch it without outline, or with query.", v.length))
		return
	}
	all = slices.DeleteFunc(all, func(h window.Heading) bool { return h.Offset < v.offset })
	if len(all) == 0 {
		v.page.Notes = append(v.page.Notes, "No heading follows that offset. Drop offset for the whole outline, or outline to read from there.")
		return
	}
	levels := shallowest(all, chars)
	shown := fitting(levels, chars)
	if len(shown) < len(levels) {
		v.page.Truncated, v.page.NextOffset = true, levels[len(shown)].Offset
	}
	if deeper := len(all) - len(levels); deeper > 0 {
		v.page.Notes = append(v.page.Notes, fmt.Sprintf("%d deeper headings are left out. Add section to see those of one part, or raise max_chars.", deeper))
	}
	v.page.Headings = copied(shown)
}

// outline gives offsets in the whole document, even inside a section.
func (v *view) outline() []window.Heading {
	headings := window.Outline(v.text)
	for i := range headings {
		headings[i].Offset += v.base
	}
	return headings
}
