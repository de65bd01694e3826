package reader

import (
	"context"
	"net/url"
	"slices"
	"time"

	"porthole/internal/web/guard"
	"porthole/internal/web/weburl"
)

// Continuity says how the text that an offset counts in stands to the one that the caller got the offset from.
type Continuity int

// The cases.
const (
	// Same is that text, which is also the present one.
	Same Continuity = iota
	// Earlier is that text, though the site may have another by now.
	Earlier
	// Changed is another text, or may be.
	Changed
	// Reused is the latest text, at an offset that has also been followed in another. An agent that shares the token may still hold that one.
	Reused
	// Unknown is the present text, for a caller of whose reading nothing is remembered.
	Unknown
)

const (
	bookmarkLifetime = 24 * time.Hour
	// maxTexts and maxOffsets bound a bookmark. The oldest are forgotten.
	maxTexts, maxOffsets = 4, 200
)

// bookmark is the texts of one source that a token was given offsets in, the latest last.
// It goes by offset, since several agents may share a token.
type bookmark []markedText

type markedText struct {
	Text      text
	Confirmed time.Time
	// Open offsets have been handed out, and Followed ones asked for since.
	Open, Followed []int
}

func (b bookmark) size() (size int) {
	const each = 250
	for _, m := range b {
		size += each + 8*(len(m.Open)+len(m.Followed))
	}
	return size
}

// origins are the texts that an offset can have come from, or none if it was never handed out.
func (b bookmark) origins(offset int) bookmark {
	open := slices.DeleteFunc(slices.Clone(b), func(m markedText) bool { return !slices.Contains(m.Open, offset) })
	if len(open) > 0 {
		return open
	}
	return slices.DeleteFunc(slices.Clone(b), func(m markedText) bool { return !slices.Contains(m.Followed, offset) })
}

// with notes that one offset was followed, in the version's text, and that others were handed out.
func (b bookmark) with(v Version, followed int, handed []int) bookmark {
	latest := markedText{}
	var others bookmark
	for _, m := range b {
		if slices.Contains(m.Open, followed) {
			m.Open, m.Followed = without(m.Open, followed), withOffsets(m.Followed, followed)
		}
		if m.Text.Sum == v.text.Sum {
			latest = m
		} else {
			others = append(others, m)
		}
	}
	latest.Text, latest.Confirmed, latest.Open = v.text, v.Confirmed, withOffsets(latest.Open, handed...)
	return append(others[max(0, len(others)-maxTexts+1):], latest)
}

func without(offsets []int, dropped ...int) []int {
	return slices.DeleteFunc(slices.Clone(offsets), func(offset int) bool { return slices.Contains(dropped, offset) })
}

func withOffsets(offsets []int, added ...int) []int {
	all := append(without(offsets, added...), added...)
	return slices.Clone(all[max(0, len(all)-maxOffsets):])
}

func (r *Reader) bookmarkKey(ctx context.Context, src Source) string {
	src.From = guard.Direct // research may read as Public what fetch then goes on in
	k := r.keysOf(ctx, src)
	return k.address + k.personal
}

// Mark remembers that the caller is being given offsets in a version, so that a later Read from one of them gets the same text.
func (r *Reader) Mark(ctx context.Context, src Source, v Version, offsets []int) {
	offsets = without(offsets, 0) // which starts afresh
	if len(offsets) == 0 && src.Offset == 0 {
		return
	}
	src, v = src.withDefaults(), r.versionFor(ctx, v, offsets)
	mark := func(b bookmark) bookmark { return b.with(v, src.Offset, offsets) }
	r.bookmarks.Change(ctx, r.bookmarkKey(ctx, src), mark)
	// The answer shows where the redirects ended, and the caller may go on there.
	if final, err := url.Parse(v.finalURL); err == nil && v.finalURL != weburl.Public(src.URL) {
		src.URL = final
		r.bookmarks.Change(ctx, r.bookmarkKey(ctx, src), mark)
	}
}

// readOn gives the text that src.Offset came from if it can, and otherwise says so.
func (r *Reader) readOn(ctx context.Context, src Source) (Reading, error) {
	marked := r.bookmarks.Find(ctx, r.bookmarkKey(ctx, src))
	origins := marked.origins(src.Offset)
	reading, found := Reading{}, false
	if len(origins) > 0 && !src.Fresh {
		reading, found = r.takeMarked(ctx, src, origins[len(origins)-1])
	}
	if !found {
		var err error
		reading, err = r.readPresent(ctx, src)
		if err != nil {
			return Reading{}, err
		}
	}
	if len(origins) == 0 {
		origins = marked
	}
	switch {
	case slices.ContainsFunc(origins, func(m markedText) bool { return m.Text.Sum != reading.text.Sum }):
		reading.Continuity = Changed
	case slices.ContainsFunc(marked, func(m markedText) bool {
		return m.Text.Sum != reading.text.Sum && slices.Contains(m.Followed, src.Offset)
	}):
		reading.Continuity = Reused
	case len(marked) == 0:
		reading.Continuity = Unknown
	}
	return reading, nil
}

func (r *Reader) takeMarked(ctx context.Context, src Source, m markedText) (Reading, bool) {
	k := r.keysOf(ctx, src)
	c, isCurrent := r.currentCopy(ctx, k, r.addresses.Find(ctx, k.address))
	if isCurrent && c.Text.Sum == m.Text.Sum {
		if reading, found := r.take(ctx, c.Text, c.Asked); found {
			return reading, true
		}
	}
	reading, found := r.take(ctx, m.Text, m.Confirmed)
	if !isCurrent || c.Text.Sum != m.Text.PartOf {
		reading.Continuity = Earlier
	}
	return reading, found
}
