package pdf

import (
	"image"
	"math"
	"slices"
	"strings"

	"porthole/internal/base/fault"
	"porthole/internal/reader/document/limits"
	"porthole/internal/reader/document/ocr"
)

// recognisedSize, in points, is what the running text of a scan counts as, whatever its size in pixels.
const recognisedSize = 10

// unreadable stands for a line that Tesseract could make nothing of.
const unreadable = "[unreadable]"

// LayOut gives the Markdown of a recognised page, by the rules for a page with a text layer.
func LayOut(found *ocr.Page, l limits.Limits) (string, error) {
	if !found.HasText() {
		return "", nil
	}
	f := &file{pages: []page{straightening(found).page(found)}}
	doc, err := f.document(l)
	if fault.Is(err, fault.NoText) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return strings.TrimSpace(strings.TrimPrefix(doc.Markdown, "[Page 1]")), nil
}

// scanView maps the pixels of a sheet that lay askew to points on a straight one.
type scanView struct{ slope, typeHeight float64 }

func straightening(found *ocr.Page) scanView {
	var slopes, heights []float64
	for _, l := range found.Lines {
		for range l.Words {
			slopes, heights = append(slopes, l.Slope), append(heights, l.Height)
		}
	}
	slices.Sort(slopes)
	slices.Sort(heights)
	return scanView{slopes[len(slopes)/2], max(heights[len(heights)/2], 1)}
}

func (v scanView) points(pixels float64) float32 {
	return float32(pixels * recognisedSize / v.typeHeight)
}

func (v scanView) place(x, y float64) (across, depth float32) {
	return v.points(x + v.slope*y), v.points(y - v.slope*x)
}

// box undoes the growth of a slanted thing's bounds.
func (v scanView) box(r image.Rectangle) box {
	width, height, slant := float64(r.Dx()), float64(r.Dy()), math.Abs(v.slope)
	across, depth := v.place(float64(r.Min.X)+width/2, float64(r.Min.Y)+height/2)
	dx, dy := v.points(max(width-slant*height, 1)/2), v.points(max(height-slant*width, 1)/2)
	return box{left: across - dx, right: across + dx, top: depth - dy, bottom: depth + dy}
}

// size takes the height of type, which Tesseract only estimates, for that of the running text unless it is clearly another.
func (v scanView) size(l ocr.Line) float32 {
	if ratio := l.Height / v.typeHeight; ratio > 1.35 && (len(l.Words) > 1 || ratio > 1.7) && ratio < 5 && !l.Turned && !l.IsNoise() {
		return recognisedSize * float32(math.Round(2*ratio)) / 2
	}
	return recognisedSize
}

// isMisreadBullet spots the signs that Tesseract gives for a bullet, where the ink is too small to be one of them.
func isMisreadBullet(w ocr.Word, l ocr.Line) bool {
	return slices.Contains([]string{"¢", "©", "®", "@"}, w.Text) && float64(max(w.Box.Dx(), w.Box.Dy())) < 0.55*l.Height
}

func (v scanView) page(found *ocr.Page) (p page) {
	var text []byte
	var words []word
	for _, l := range found.Lines {
		if l.IsNoise() {
			l.Words = []ocr.Word{{Box: l.Box, Text: unreadable}}
		}
		if first := &l.Words[0]; len(l.Words) > 1 && isMisreadBullet(*first, l) {
			first.Text = "•"
		}
		_, depth := v.place(float64(l.Box.Min.X), l.Baseline)
		for _, w := range l.Words {
			b := v.box(w.Box)
			words = append(words, word{
				start: len(text), end: len(text) + len(w.Text), left: b.left, right: b.right, depth: depth,
				spaced: true, tag: -1, style: style{size: v.size(l)},
			})
			text = append(text, w.Text...)
		}
	}
	var shapes []shape
	for _, rule := range found.Rules {
		shapes = append(shapes, shape{box: v.box(rule), kind: ruleShape, colour: colour{0, 0, 0, 255}})
	}
	p.lines = printed{text: text, words: words, shapes: shapes, height: func(int8) float32 { return v.points(float64(found.Size.Y)) }}.arrange()
	return p
}

// PageList writes numbers in order as "pages 1-3, 7".
func PageList(numbers []int) string { return pageList(numbers) }
