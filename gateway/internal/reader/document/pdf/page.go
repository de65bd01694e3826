package pdf

import (
	"slices"
	"unicode"
)

// page is the text of a page in the order in which it is drawn.
type page struct {
	lines []line
	// shapes are what else is drawn, in that order, as text with the page's turn sees it.
	shapes []shape
	// turn is that of most of the text.
	turn int8
	// pictured says that a page with next to no text shows something else.
	pictured bool
	damaged  bool
}

// style is how a piece of text is drawn.
type style struct {
	size float32
	font
	turn int8 // quarter turns from upright
}

type font struct{ bold, mono, bitmap bool }

// word is a run of characters, placed as seen with the page turned so that it
// reads upright, from that view's top left corner.
type word struct {
	start, end         int // in the page's text
	left, right, depth float32
	spaced             bool  // pdfium saw a space before it
	tag                int32 // its marked-content id, or -1
	style
}

// pageReader holds the functions that are called for each character or word.
type pageReader struct {
	*instance
	shapeReader
	tagOf                                                          function
	unicodeAt, objectAt, boxAt, originAt, matrixAt, sizeAt, fontOf function
	hasForms                                                       bool
	fontNames                                                      map[string]font

	// For the page at hand:
	textPage uint64
	box      [6]float32 // left, top, right, bottom
	fonts    map[uint64]font
	object   uint64 // the last one whose style was asked for
	style    style
	tag      int32
	turn     int8 // that of most of the text
	text     []byte
	words    []word
}

func newPageReader(in *instance) *pageReader {
	return &pageReader{
		instance: in, fonts: map[uint64]font{}, fontNames: map[string]font{}, hasForms: in.number("FPDF_GetFormType", in.document) != 0,
		shapeReader: newShapeReader(in), tagOf: in.function("FPDFPageObj_GetMarkedContentID"),
		unicodeAt: in.function("FPDFText_GetUnicode"), objectAt: in.function("FPDFText_GetTextObject"),
		boxAt: in.function("FPDFText_GetLooseCharBox"), matrixAt: in.function("FPDFText_GetMatrix"),
		originAt: in.function("FPDFText_GetCharOrigin"),
		sizeAt:   in.function("FPDFText_GetFontSize"), fontOf: in.function("FPDFTextObj_GetFont"),
	}
}

// fewWords is as many as a stamp on a scanned page may have.
const fewWords = 40

func (r *pageReader) read(index int) page {
	handle := r.loadPage(index)
	if handle == 0 {
		return page{damaged: true}
	}
	r.call("FPDF_GetPageBoundingBox", handle, r.scratch)
	r.box = r.floats()
	r.readShapes(handle)
	r.textPage = r.loadText(handle)
	r.text, r.words, r.object = r.text[:0], r.words[:0], 0
	clear(r.fonts)
	p := page{shapes: slices.Clone(r.shapes), turn: r.turn}
	unreadable := r.readWords()
	if unreadable > len(r.text) {
		p.pictured = true // the fonts do not say which characters they draw
	} else {
		p.lines = buildLines(r.text, r.words, r.height)
		p.pictured = len(r.words) <= fewWords && r.hasPicture()
	}
	r.call("FPDFText_ClosePage", r.textPage)
	r.call("FPDF_ClosePage", handle)
	return p
}

// loadPage draws what was typed into a form onto its page, where it is text.
func (r *pageReader) loadPage(index int) uint64 {
	const flattened = 1
	handle := r.call("FPDF_LoadPage", r.document, uint64(index))
	if handle != 0 && r.hasForms && r.number("FPDFPage_Flatten", handle, 0) == flattened {
		r.call("FPDF_ClosePage", handle)
		return r.call("FPDF_LoadPage", r.document, uint64(index))
	}
	return handle
}

// loadText shows pdfium the page with its text upright, since it sorts each row of the page as shown from left to right.
func (r *pageReader) loadText(handle uint64) uint64 {
	if rotation := r.call("FPDFPage_GetRotation", handle); rotation != uint64(r.turn) {
		r.call("FPDFPage_SetRotation", handle, uint64(r.turn))
		defer r.call("FPDFPage_SetRotation", handle, rotation)
	}
	return r.call("FPDFText_LoadPage", handle)
}

// hasPicture looks for an image, or for so many shapes that they may be letters.
func (r *pageReader) hasPicture() bool {
	const manyObjects = 100
	return r.objects > manyObjects || slices.ContainsFunc(r.shapes, func(s shape) bool { return s.kind == imageShape })
}

func (r *pageReader) at(f function, index int) uint64 {
	return f(r.textPage, uint64(index), r.scratch, 0, 0, 0)
}

// readWords fills text and words, and counts the characters that mean nothing.
func (r *pageReader) readWords() (unreadable int) {
	const lineEndHyphen = 2 // pdfium's mark, which no line break follows
	count := r.number("FPDFText_CountChars", r.textPage)
	first, spaced := -1, false
	endWord := func(last int) {
		if first >= 0 {
			first, spaced = -1, !r.endWord(first, last)
		}
	}
	for i := 0; i < count; i++ {
		c := rune(r.at(r.unicodeAt, i))
		endsLine, isSpace := c == '\r' || c == '\n', c == ' ' || c == '\t' || c >= 0xa0 && unicode.IsSpace(c)
		if endsLine || isSpace {
			endWord(i - 1)
			spaced = spaced || isSpace
			continue
		}
		// A number in another style may be an exponent or a footnote's mark.
		if first >= 0 && (c >= '0' && c <= '9' || c == '−') && uint64(uint32(r.at(r.objectAt, i))) != r.object {
			endWord(i - 1)
		}
		if first < 0 {
			first = i
			r.words = append(r.words, word{start: len(r.text), spaced: spaced, style: r.styleAt(i)})
			r.words[len(r.words)-1].tag = r.tag
		}
		switch {
		case c >= ' ' && c < 0x7f:
			r.text = append(r.text, byte(c))
		case c == lineEndHyphen || c == 0xfffe:
			r.text = append(r.text, '-')
			endWord(i)
		default:
			before := len(r.text)
			i += r.appendRare(c, i, count)
			if len(r.text) == before {
				unreadable++
			}
		}
	}
	endWord(count - 1)
	return unreadable
}

// endWord places the word that was begun last, or drops it if nothing in it could be read.
func (r *pageReader) endWord(first, last int) (kept bool) {
	w := &r.words[len(r.words)-1]
	w.end = len(r.text)
	if w.end == w.start {
		r.words = r.words[:len(r.words)-1]
		return false
	}
	w.left, w.right = r.extent(first)
	if last != first {
		left, right := r.extent(last)
		w.left, w.right = min(w.left, left), max(w.right, right)
	}
	w.depth = r.baseline(first)
	return true
}
