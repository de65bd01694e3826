package reader

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"porthole/internal/base/fault"
	"porthole/internal/reader/extract"
	"porthole/internal/reader/render/tab"
	"porthole/internal/web/download"
	"porthole/internal/web/weburl"
)

const (
	// maxFrameReads is how many frames are read for one address, at all depths together.
	maxFrameReads = 10
	// frameTime is the time for all of a page's frames. One that is the whole page has the time of any address.
	frameTime = 5 * time.Second
)

// framing is what the read of a frame knows of the pages around it.
type framing struct {
	// host is the page that shows the frame, and nil for the address that was asked for.
	host  *url.URL
	depth int
	// read has the keys of the addresses that were read so far.
	read map[string]bool
}

// readFrames puts the text of the page's own frames after their links, and that of any frame which is all that the page has.
// A crawl reads none: they are among its links, where robots.txt and its scope have their say.
func (a *attempt) readFrames(ctx context.Context, d *draft) {
	frames := d.framesToRead()
	if a.forCrawl || d.refusal != nil || len(frames) == 0 {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if !d.isOneFrame() {
		var stop context.CancelFunc
		ctx, stop = context.WithTimeout(ctx, frameTime)
		defer stop()
	}
	// A frame waits for pools that come before the one which the page holds, so it gives up if other work lacks that room.
	a.releaseAllBut(d)
	d.memory.Lend(cancel)
	if a.read == nil {
		a.read = map[string]bool{addressKey(d.final): true}
	}
	d.ofDownloadAlone, d.Validators = false, download.Validators{} // the page's own say nothing of its frames
	var failures []string
	for _, frame := range frames {
		if err := a.readFrame(ctx, d, frame); err != nil {
			failures = append(failures, string(fault.From(err).Code))
			if !fault.Is(err, fault.PrivateAddress, fault.DomainRefused, fault.TooLarge, fault.NoText, fault.UnsupportedType) {
				d.freshness.Lifetime = 0
			}
		}
	}
	if failures != nil {
		d.Notes = append(d.Notes, fmt.Sprintf(`%d of the page's frames could not be read (%s). The text has an "Embedded" link for each, which may be fetched on its own.`,
			len(failures), strings.Join(slices.Compact(slices.Sorted(slices.Values(failures))), ", ")))
	}
}

// isOneFrame reports whether the page is only there to show another.
func (d *draft) isOneFrame() bool { return d.OnlyFrames && len(d.Frames) == 1 }

func (d *draft) framesToRead() []extract.Frame {
	return slices.DeleteFunc(slices.Clone(d.Frames), func(frame extract.Frame) bool {
		u, err := weburl.Parse(frame.URL)
		if err != nil || frame.Kind == extract.FramedMedia {
			return true
		}
		isOwn := frame.Kind == extract.FramedPage && tab.SameSite(u, d.final)
		return !isOwn && !d.isOneFrame()
	})
}

var errTooManyFrames = fault.New(fault.TooLarge, "The page's frames are too many, too deep or too large.")

// readFrame reads one frame as an address of its own, which the page asks for, and adds it to the page.
func (a *attempt) readFrame(ctx context.Context, d *draft, frame extract.Frame) error {
	address, err := weburl.Parse(frame.URL)
	switch {
	case err != nil:
		return err
	case a.read[addressKey(address)]:
		return nil
	case len(a.read) > maxFrameReads || a.depth >= extract.MaxFrameDepth:
		return errTooManyFrames
	}
	a.read[addressKey(address)] = true
	src := Source{URL: address, From: d.Origin, Mode: extract.Full, Render: a.src.Render, Fresh: a.src.Fresh}
	if d.isOneFrame() && a.src.Mode == extract.Main {
		src.Mode = extract.Main
	}
	inner := &attempt{
		Reader: a.Reader, src: src.withDefaults(), outlive: a.outlive,
		sighting: sighting{asked: a.asked}, framing: framing{d.final, a.depth + 1, a.read},
	}
	defer inner.release()
	framed, err := inner.run(ctx)
	// The page's copy ends with the frame's version, as it does with that of an address that it redirects to.
	inner.renew = src.Fresh && err == nil
	a.report(ctx, keys{address: addressKey(address)}, inner, nil)
	a.via = append(append(a.via, addressKey(address)), inner.via...)
	if err != nil {
		return err
	}
	return d.add(frame, framed)
}

// add puts a frame's text after its link.
func (d *draft) add(frame extract.Frame, framed *draft) error {
	d.freshness, d.keepable = d.freshness.And(framed.freshness), d.keepable && framed.keepable
	isForeign := framed.Pages > 0 || !tab.SameSite(framed.final, d.final)
	if framed.Image != nil || isForeign && !d.isOneFrame() {
		return nil
	}
	text := framed.Markdown
	if framed.html && framed.Title != "" && d.isOneFrame() && !strings.Contains(text, framed.Title) {
		text = framed.Title + "\n\n" + text
	}
	if !d.memory.Resize(d.memory.Weight() + int64(len(text))) {
		return fault.New(fault.Busy, "There is no room for the frame's text.")
	}
	d.insertAfter(frame.Link(), text)
	for _, note := range framed.Notes {
		if note = "In an embedded part: " + note; !slices.Contains(d.Notes, note) {
			d.Notes = append(d.Notes, note)
		}
	}
	if d.isOneFrame() {
		d.Pages, d.Thin, d.scripted = framed.Pages, framed.Thin, false
	}
	return nil
}

// insertAfter adds text after the block that holds the link.
func (d *draft) insertAfter(link, text string) {
	start, end := strings.Index(d.Markdown, link), len(d.Markdown)
	if length := strings.Index(d.Markdown[max(start, 0):], "\n\n"); start >= 0 && length >= 0 {
		end = start + length
	}
	text = "\n\n" + strings.TrimSpace(text)
	extract.ShiftLines(d.Anchors, strings.Count(d.Markdown[:end], "\n")+1, strings.Count(text, "\n"))
	d.Markdown = d.Markdown[:end] + text + d.Markdown[end:]
}
