package ocr

import (
	"encoding/xml"
	"fmt"
	"image"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Page is what Tesseract found, in reading order. Places are in pixels from the top left.
type Page struct {
	Size  image.Point
	Lines []Line
	Rules []image.Rectangle
}

// Line is a line of words.
type Line struct {
	Box   image.Rectangle
	Words []Word
	// Baseline is its depth at the line's left end, and Slope how it falls from there. Height is that of the type.
	Baseline, Slope, Height float64
	// Turned says that it does not read from left to right, and has no baseline.
	Turned bool
}

// Word has a confidence from 0 to 100.
type Word struct {
	Box        image.Rectangle
	Text       string
	Confidence float64
}

// element is one of hOCR, Tesseract's XHTML.
type element struct {
	Class    string    `xml:"class,attr"`
	Title    string    `xml:"title,attr"`
	Text     string    `xml:",chardata"`
	Children []element `xml:",any"`
}

func parse(hocr []byte) (*Page, error) {
	var root element
	if err := xml.Unmarshal(hocr, &root); err != nil {
		return nil, fmt.Errorf("reading Tesseract's answer: %w", err)
	}
	p := &Page{}
	p.add(root)
	return p, nil
}

func (p *Page) add(e element) {
	switch e.Class {
	case "ocr_page":
		p.Size = e.box().Size()
	case "ocr_separator":
		p.Rules = append(p.Rules, e.box())
	case "ocr_line", "ocr_header", "ocr_caption", "ocr_textfloat":
		if l := e.line(); len(l.Words) > 0 {
			p.Lines = append(p.Lines, l)
		}
	}
	for _, child := range e.Children {
		p.add(child)
	}
}

func (e element) line() Line {
	baseline := e.property("baseline")
	l := Line{Box: e.box(), Slope: baseline[0], Height: e.property("x_size")[0], Turned: e.property("textangle")[0] != 0}
	l.Baseline = float64(l.Box.Max.Y) + baseline[1]
	for _, word := range e.Children {
		if text := strings.TrimSpace(word.Text); text != "" {
			l.Words = append(l.Words, Word{word.box(), text, word.property("x_wconf")[0]})
		}
	}
	return l
}

// property gives zeros for the numbers that the title lacks.
func (e element) property(name string) (values [4]float64) {
	for entry := range strings.SplitSeq(e.Title, ";") {
		if fields := strings.Fields(entry); len(fields) > 0 && fields[0] == name {
			for i, field := range fields[1:min(len(fields), len(values)+1)] {
				values[i], _ = strconv.ParseFloat(field, 64)
			}
		}
	}
	return values
}

func (e element) box() image.Rectangle {
	b := e.property("bbox")
	return image.Rect(int(b[0]), int(b[1]), int(b[2]), int(b[3]))
}

// confidence is the mean over the characters of the lines. A turned line has none, as its words cannot be placed.
func confidence(lines ...Line) float64 {
	var sum, characters float64
	for _, l := range lines {
		for _, w := range l.Words {
			length := float64(utf8.RuneCountInString(w.Text))
			characters += length
			if !l.Turned || len(lines) == 1 {
				sum += length * w.Confidence
			}
		}
	}
	return sum / max(characters, 1)
}

// Confidences, of 100.
const (
	// sure is the least of a page that is likely upright and right.
	sure = 70
	// noise is where a line is more likely a drawing, handwriting or another script than what Tesseract makes of it.
	noise = 30
)

// Doubtful reports whether Tesseract is unsure of much of the page.
func (p *Page) Doubtful() bool { return len(p.Lines) > 0 && confidence(p.Lines...) < sure }

// HasText tells print from the stray letters that a photograph gives.
func (p *Page) HasText() bool {
	characters := 0
	for _, l := range p.Lines {
		for _, w := range l.Words {
			if length := utf8.RuneCountInString(w.Text); w.Confidence >= sure && (length > 1 || len(w.Text) > 2) { // or one ideograph
				characters += length
			}
		}
	}
	return characters > 2
}

// IsNoise reports whether the line's words are not worth giving.
func (l Line) IsNoise() bool { return confidence(l) < noise }
