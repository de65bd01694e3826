package pdf

import (
	"fmt"
	"image"
	"math"
	"slices"

	"porthole/internal/reader/document/limits"
	"porthole/internal/text/content"
)

// Canvas draws the pages of one file, as a viewer shows them: turned, with annotations and filled-in fields.
type Canvas struct {
	content.Metadata
	Pages int

	in   *instance
	form uint64
}

// Draw lends work a canvas. Its methods may be called only until work returns.
func (e *Engine) Draw(body []byte, l limits.Limits, cacheDir string, work func(*Canvas) error) error {
	return e.use(l, cacheDir, func() (err error) {
		defer catch(&err)
		in, err := e.open(body)
		if err != nil {
			return err
		}
		defer in.sandbox.Close()
		count, err := in.pageCount(l)
		if err != nil {
			return err
		}
		return work(&Canvas{Metadata: in.metadata(), Pages: count, in: in})
	})
}

// Size is that of a page, counted from 1, in points. A damaged page has that of a Letter sheet.
func (c *Canvas) Size(page int) (width, height float64) {
	const largest = 1e7
	found := c.in.call("FPDF_GetPageSizeByIndexF", c.in.document, uint64(page-1), c.in.scratch) != 0
	if size := c.in.floats(); found && min(size[0], size[1]) >= 1 && max(size[0], size[1]) < largest {
		return float64(size[0]), float64(size[1])
	}
	return 612, 792
}

// pdfium's formats of a bitmap, and its flags for drawing.
const (
	grayBitmap, colourBitmap    = 1, 4
	withAnnotations, inRGBOrder = 0x01, 0x10
)

// Colour draws an area of a page that is scaled to so many pixels a point.
func (c *Canvas) Colour(page int, scale float64, area image.Rectangle) (*image.RGBA, error) {
	pixels, stride, err := c.draw(page, scale, area, colourBitmap, withAnnotations|inRGBOrder)
	return &image.RGBA{Pix: pixels, Stride: stride, Rect: area.Sub(area.Min)}, err
}

// Gray draws a whole page.
func (c *Canvas) Gray(page int, scale float64) (*image.Gray, error) {
	area := c.Bounds(page, scale)
	pixels, stride, err := c.draw(page, scale, area, grayBitmap, withAnnotations)
	return &image.Gray{Pix: pixels, Stride: stride, Rect: area}, err
}

// Bounds are those of a page at a scale.
func (c *Canvas) Bounds(page int, scale float64) image.Rectangle {
	width, height := c.Size(page)
	return image.Rect(0, 0, max(1, int(math.Round(width*scale))), max(1, int(math.Round(height*scale))))
}

func (c *Canvas) draw(page int, scale float64, area image.Rectangle, format, flags uint64) (pixels []byte, stride int, err error) {
	const white = 0xffffffff
	in, whole := c.in, c.Bounds(page, scale)
	form := c.formFiller()
	handle := in.call("FPDF_LoadPage", in.document, uint64(page-1))
	if handle == 0 {
		return nil, 0, limits.Damaged("PDF", fmt.Errorf("page %d does not load", page))
	}
	width, height := uint64(area.Dx()), uint64(area.Dy())
	bitmap := in.call("FPDFBitmap_CreateEx", width, height, format, 0, 0)
	if bitmap == 0 {
		panic(trap{errNoMemory})
	}
	in.call("FPDFBitmap_FillRect", bitmap, 0, 0, width, height, white)
	place := []uint64{bitmap, handle, uint64(uint32(-area.Min.X)), uint64(uint32(-area.Min.Y)), uint64(whole.Dx()), uint64(whole.Dy()), 0, flags}
	in.callLong("FPDF_RenderPageBitmap", slices.Clone(place)...)
	if form != 0 {
		in.call("FORM_OnAfterLoadPage", handle, form)
		in.callLong("FPDF_FFLDraw", append([]uint64{form}, place...)...)
		in.call("FORM_OnBeforeClosePage", handle, form)
	}
	stride = in.number("FPDFBitmap_GetStride", bitmap)
	drawn, _ := in.memory.Read(uint32(in.call("FPDFBitmap_GetBuffer", bitmap)), uint32(stride*area.Dy()))
	pixels = slices.Clone(drawn)
	in.call("FPDFBitmap_Destroy", bitmap)
	in.call("FPDF_ClosePage", handle)
	return pixels, stride, nil
}

// formFiller is the part of pdfium that draws fields, or 0 for a file without any.
func (c *Canvas) formFiller() uint64 {
	const infoSize, version = 256, 1
	if c.form == 0 && c.in.number("FPDF_GetFormType", c.in.document) != 0 {
		info := make([]byte, infoSize) // an FPDF_FORMFILLINFO with no callbacks
		info[0] = version
		c.form = c.in.call("FPDFDOC_InitFormFillEnvironment", c.in.document, c.in.put(info))
	}
	return c.form
}
