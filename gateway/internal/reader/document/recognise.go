package document

import (
	"bytes"
	"context"
	"errors"
	"image"
	"math"
	"runtime"

	"golang.org/x/image/draw"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/ocr"
	"porthole/internal/reader/document/pdf"
	"porthole/internal/reader/document/worker"
	"porthole/internal/reader/extract"
	"porthole/internal/text/content"
	"porthole/internal/web/media"
)

const (
	// scanDPI is the resolution at which a page is drawn for Tesseract, unless that gives more than maxScanPixels.
	scanDPI       = 300
	maxScanPixels = 18_000_000
	// maxScanSide is under the 32,767 pixels that Tesseract takes.
	maxScanSide = 30_000
	// tesseractMemory is what it takes for an ordinary page.
	tesseractMemory = 150_000_000
	// doubtful is the note by which a worker reports Recognised.Doubtful.
	doubtful = "doubtful"
)

// Recognised is the text of a scanned page, which is empty if it has none.
type Recognised struct {
	Markdown string
	// Doubtful says that Tesseract is unsure of much of it.
	Doubtful bool
}

// Tesseract is the program that Recognise would run now. The error says why there is none.
func (c *Converter) Tesseract() (ocr.Tesseract, error) { return c.cfg.OCR.Find() }

// ScansAtOnce is how many pages may be recognised at a time, which leaves a process for other files.
func (c *Converter) ScansAtOnce() int { return max(1, min(c.cfg.Workers-1, runtime.GOMAXPROCS(0))) }

// Recognise reads one of the pages that the file's conversion listed as Scanned.
func (c *Converter) Recognise(ctx context.Context, f File, page int) (_ Recognised, err error) {
	f.Part = Part{Recognise: page}
	j := c.newJob(f)
	if j.Tesseract, err = c.Tesseract(); err != nil {
		return Recognised{}, err
	}
	result, held, err := c.workers.Run(ctx, worker.Task[job]{Job: j, Input: f.Body, Extra: tesseractMemory})
	defer held.Release()
	switch {
	case errors.Is(err, worker.ErrTime):
		return Recognised{}, fault.New(fault.Timeout, "Recognition took more than %s (PORTHOLE_DOCUMENT_TIMEOUT).", c.cfg.Timeout)
	case errors.Is(err, worker.ErrMemory):
		return Recognised{}, c.cfg.Limits.OutOfMemory()
	case err != nil:
		return Recognised{}, err
	}
	return Recognised{Markdown: result.Markdown, Doubtful: len(result.Notes) > 0}, nil
}

func (j job) recognise(body []byte, engine *pdf.Engine) (*Result, error) {
	pixels, dpi, err := j.scannedPage(body, engine)
	if err != nil {
		return nil, err
	}
	found, err := j.Tesseract.Read(pixels, dpi, j.Limits)
	if err != nil {
		return nil, err
	}
	var doc content.Document
	if doc.Markdown, err = pdf.LayOut(found, j.Limits); err != nil {
		return nil, err
	}
	if doc.Markdown != "" && found.Doubtful() {
		doc.Notes = []string{doubtful}
	}
	return &Result{Result: extract.Result{Document: Clean(doc)}}, nil
}

// scannedPage gives a dpi of 0 where the size of the original is not known.
func (j job) scannedPage(body []byte, engine *pdf.Engine) (pixels *image.Gray, dpi int, err error) {
	if j.Type.Name != media.PDF {
		pixels, err = grayImage(body)
		return pixels, 0, err
	}
	const pointsInInch = 72
	err = engine.Draw(body, j.Limits, j.PDFCache, func(canvas *pdf.Canvas) (err error) {
		width, height := canvas.Size(j.Part.Recognise)
		scale := min(float64(scanDPI)/pointsInInch, largestScale(width, height))
		if scale*pointsInInch >= scanDPI/2 { // a larger page is mostly a scan whose pixels were taken for points
			dpi = int(math.Round(scale * pointsInInch))
		}
		pixels, err = canvas.Gray(j.Part.Recognise, scale)
		return err
	})
	return pixels, dpi, err
}

func largestScale(width, height float64) float64 {
	return min(math.Sqrt(maxScanPixels/(width*height)), maxScanSide/max(width, height))
}

// grayImage puts a picture on white, and enlarges one of a screen's size, whose type is too small for Tesseract.
func grayImage(body []byte) (*image.Gray, error) {
	const screenPixels = 2_500_000
	source, _, err := image.Decode(bytes.NewReader(body))
	if err != nil {
		return nil, limits.Damaged("image", err)
	}
	size := source.Bounds().Size()
	gray := image.NewGray(image.Rectangle{Max: size})
	draw.Draw(gray, gray.Rect, image.White, image.Point{}, draw.Src)
	draw.Draw(gray, gray.Rect, source, source.Bounds().Min, draw.Over)
	scale := min(1, largestScale(float64(size.X), float64(size.Y)))
	if size.X*size.Y <= screenPixels {
		scale = 2
	}
	if scale == 1 {
		return gray, nil
	}
	scaled := image.NewGray(image.Rect(0, 0, int(float64(size.X)*scale), int(float64(size.Y)*scale)))
	draw.ApproxBiLinear.Scale(scaled, scaled.Rect, gray, gray.Rect, draw.Src, nil)
	return scaled, nil
}
