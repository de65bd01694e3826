package document

import (
	"cmp"
	"fmt"
	"image"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/pdf"
	"porthole/internal/reader/picture"
	"porthole/internal/text/content"
)

const (
	// legibleScale, in pixels a point, gives 9-point type 11 pixels. A page that would get less is also shown in parts.
	legibleScale = 1.25
	// maxScale keeps a small page from costing as much as a large one.
	maxScale = 3
	// A large page has up to maxGrid parts along a side, which share overlap pixels so that no line is only seen cut.
	maxGrid, overlap = 4, 68
)

// shot is one picture of a page.
type shot struct {
	page  int
	scale float64
	area  image.Rectangle
	label string
}

// draw gives the pictures that j.Part asks of a PDF.
func (j job) draw(body []byte, engine *pdf.Engine) (*content.Document, error) {
	doc := &content.Document{Extractor: "pdf"}
	return doc, engine.Draw(body, j.Limits, j.PDFCache, func(canvas *pdf.Canvas) error {
		doc.Metadata, doc.Pages = canvas.Metadata, canvas.Pages
		var shots []shot
		for page := max(j.Part.First, 1); page <= min(cmp.Or(j.Part.Last, canvas.Pages), canvas.Pages); page++ {
			shots = append(shots, shotsOf(canvas, page)...)
		}
		if len(shots) == 0 {
			return fault.New(fault.NoMatch, `The PDF has no such page: its last is %d. Give a section such as "Page 1".`, canvas.Pages)
		}
		doc.PictureCount = len(shots)
		shots, err := picture.Take(shots, j.Part.Skip, j.Part.Pictures)
		if err != nil {
			return err
		}
		for _, s := range shots {
			pixels, err := canvas.Colour(s.page, s.scale, s.area)
			if err != nil {
				return err
			}
			encoded, err := picture.Encode(pixels, s.label)
			if err != nil {
				return err
			}
			doc.Pictures = append(doc.Pictures, encoded)
		}
		doc.Markdown = picture.List(doc.Pictures)
		return nil
	})
}

// shotsOf shows a page whole and then, if its type would be too small, in parts.
func shotsOf(canvas *pdf.Canvas, page int) []shot {
	width, height := canvas.Size(page)
	long, label := max(width, height), fmt.Sprintf("Page %d", page)
	scale := min(picture.LongSide/long, maxScale)
	shots := []shot{{page, scale, canvas.Bounds(page, scale), label}}
	if scale >= legibleScale {
		return shots
	}
	const step = picture.LongSide - overlap
	scale = min(1.2*legibleScale, maxGrid*step/long)
	whole := canvas.Bounds(page, scale)
	rows, columns := (whole.Dy()+step-1)/step, (whole.Dx()+step-1)/step
	for row := range rows {
		for column := range columns {
			area := image.Rect(whole.Dx()*column/columns, whole.Dy()*row/rows, whole.Dx()*(column+1)/columns, whole.Dy()*(row+1)/rows)
			name := fmt.Sprintf("%s enlarged, row %d of %d, column %d of %d", label, row+1, rows, column+1, columns)
			shots = append(shots, shot{page, scale, area.Inset(-overlap / 2).Intersect(whole), name})
		}
	}
	return shots
}
