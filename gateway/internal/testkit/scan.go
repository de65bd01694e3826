package testkit

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"strings"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// Scanned is a sheet as an office scanner gives it: askew by so many degrees, on grey paper, with seeded noise, as a JPEG.
func Scanned(sheet *image.Gray, degrees float64) []byte {
	const paper, ink, noise = 235, 30, 8
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	x, y := float64(sheet.Rect.Dx())/2, float64(sheet.Rect.Dy())/2
	scan := image.NewGray(sheet.Rect)
	draw.Draw(scan, scan.Rect, image.NewUniform(color.White), image.Point{}, draw.Src)
	draw.BiLinear.Transform(scan, f64.Aff3{cos, -sin, x - cos*x + sin*y, sin, cos, y - sin*x - cos*y}, sheet, sheet.Rect, draw.Src, nil)
	random := rand.New(rand.NewPCG(1, 2))
	for i, level := range scan.Pix {
		scan.Pix[i] = uint8(min(max(ink+float64(level)*(paper-ink)/255+noise*random.NormFloat64(), 0), 255))
	}
	var out bytes.Buffer
	_ = jpeg.Encode(&out, scan, &jpeg.Options{Quality: 60}) // a buffer takes anything
	return out.Bytes()
}

// PDFScan is the content of a page that shows a grey JPEG of so many pixels over all of it.
func PDFScan(picture []byte, size image.Point) string {
	return strings.Join([]string{
		"q 612 0 0 792 0 0 cm", fmt.Sprintf("BI /W %d /H %d /CS /G /BPC 8 /F [/AHx /DCT] ID %x>", size.X, size.Y, picture), "EI Q\n",
	}, "\n")
}
