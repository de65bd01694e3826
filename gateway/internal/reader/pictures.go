package reader

import (
	"bytes"
	"context"
	"fmt"
	"image/png"

	"porthole/internal/base/budget"
	"porthole/internal/base/fault"
	"porthole/internal/reader/document"
	"porthole/internal/reader/picture"
	"porthole/internal/reader/render"
	"porthole/internal/text/content"
)

// Pictures asks for up to Count of a PDF's pages or a web page's screens, after Skip of them.
type Pictures struct {
	Count, Skip int
	// First and Last are pages of a PDF. Zeros mean all.
	First, Last int
}

func (p Pictures) part() document.Part {
	return document.Part{Pictures: p.Count, Skip: p.Skip, First: p.First, Last: p.Last}
}

// pictured completes a read for pictures. The conversion of a PDF or an image has given them already.
func (a *attempt) pictured(ctx context.Context, d *draft) (*draft, error) {
	switch {
	case d.PictureCount > 0 || d.Image != nil:
		return d, nil
	case !d.html && !d.blocked():
		return nil, fault.New(fault.UnsupportedType, "mode=image shows PDF files, web pages and images, and this is %s. Fetch it without mode for its text.", d.ContentType)
	case a.src.Render == Never:
		return nil, fault.New(fault.InvalidArgument, "A picture of a web page needs the browser. Drop render=never, or mode=image.")
	case !a.Renderer.Enabled():
		return nil, fault.New(fault.RendererUnavailable, "A picture of a web page needs a browser, and this gateway has none. Fetch it without mode for its text; the operator can install Chromium or set PORTHOLE_RENDERER.")
	}
	a.release() // the browser waits for pools that come before this one
	a.held = nil
	shot, err := a.rendered(ctx, d)
	if err != nil {
		return nil, err
	}
	if shot.refusal != nil {
		return nil, shot.refusal
	}
	shot.freshness = shot.freshness.And(d.freshness)
	return shot, nil
}

func (a *attempt) screensWanted() render.Screens {
	return render.Screens{Count: a.src.Pictures.Count, Skip: a.src.Pictures.Skip, Selector: a.src.Selector}
}

// encodingMemory is what decoding one screen and encoding it again takes.
const encodingMemory = 25_000_000

// showScreens puts a rendered page's screens in the place of its text.
func (d *draft) showScreens(ctx context.Context, page *render.Page, skip int) error {
	if d.blocked() {
		return nil
	}
	if page.ScreenCount == 0 {
		if d.refusal == nil {
			d.refusal = fault.New(fault.NoMatch, "What selector matches is not visible. Try another, or drop it for the whole page.")
		}
		return nil
	}
	if _, err := picture.Take(make([]struct{}, page.ScreenCount), skip, 0); err != nil {
		return err
	}
	work, err := budget.Work(ctx, min(encodingMemory, budget.WorkRoom(ctx)))
	if err != nil {
		return err
	}
	defer work.Release()
	d.refusal, d.Links = nil, nil
	d.Document = content.Document{Metadata: d.Metadata, Extractor: d.Extractor, PictureCount: page.ScreenCount}
	for i, screen := range page.Screens {
		pixels, err := png.Decode(bytes.NewReader(screen))
		if err != nil {
			return fmt.Errorf("decoding a screenshot: %w", err)
		}
		encoded, err := picture.Encode(pixels, fmt.Sprintf("Screen %d", skip+i+1))
		if err != nil {
			return err
		}
		d.Pictures = append(d.Pictures, encoded)
	}
	d.Markdown = picture.List(d.Pictures)
	if page.RefusedFrames {
		d.Notes = append(d.Notes, "Frames from other sites are not loaded, and show blank. The page's text has a link to each.")
	}
	if !d.memory.Resize(int64(d.size())) {
		return fault.New(fault.Busy, "Porthole has no memory left for these pictures. Retry in a second.")
	}
	return nil
}
