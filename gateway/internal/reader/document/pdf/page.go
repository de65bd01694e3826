package pdf

import (
	"slices"

	"porthole/internal/reader/document/pdf/table"
)

// page is the text of a page in the order in which it is drawn.
type page struct {
	lines []line
	// shapes are what else is drawn. Only a pictured page keeps them.
	shapes []shape
	// pictured says that a page with next to no text shows something else.
	pictured bool
	damaged  bool
	// hadHidden says that text which cannot be seen was left out.
	hadHidden bool
}

// pageReader holds the functions that are called for each character or word.
type pageReader struct {
	*instance
	shapeReader
	unicodeAt, objectAt, boxAt, inkAt, originAt, matrixAt, sizeAt function
	fontOf, tagOf, paintingOf                                     function
	hasForms                                                      bool
	formHandle                                                    uint64
	keys                                                          map[string]uint64
	fontNames                                                     map[string]typeface

	// For the page at hand:
	textPage   uint64
	count      int        // of pdfium's characters
	box        [6]float32 // left, top, right, bottom
	turn       int8       // that of most of the text
	fonts      map[uint64]typeface
	runs       []run
	characters []character
	text       []byte
	words      []word
}

func newPageReader(in *instance) *pageReader {
	return &pageReader{
		instance: in, shapeReader: newShapeReader(in), hasForms: in.number("FPDF_GetFormType", in.document) != 0,
		fonts: map[uint64]typeface{}, fontNames: map[string]typeface{}, keys: map[string]uint64{},
		unicodeAt: in.function("FPDFText_GetUnicode"), objectAt: in.function("FPDFText_GetTextObject"),
		boxAt: in.function("FPDFText_GetLooseCharBox"), inkAt: in.function("FPDFText_GetCharBox"), originAt: in.function("FPDFText_GetCharOrigin"),
		matrixAt: in.function("FPDFText_GetMatrix"), sizeAt: in.function("FPDFText_GetFontSize"), fontOf: in.function("FPDFTextObj_GetFont"),
		tagOf: in.function("FPDFPageObj_GetMarkedContentID"), paintingOf: in.function("FPDFTextObj_GetTextRenderMode"),
	}
}

// fewWords is as many as a stamp on a scanned page may have.
const fewWords = 40

func (r *pageReader) read(index int) page {
	handle, added := r.loadPage(index)
	if handle == 0 {
		return page{damaged: true}
	}
	r.call("FPDF_GetPageBoundingBox", handle, r.scratch)
	r.box = r.floats()
	r.readShapes(handle)
	// pdfium sorts each row of the page, as it is shown, from left to right. So it must see the text upright.
	rotation := r.call("FPDFPage_GetRotation", handle)
	r.call("FPDFPage_SetRotation", handle, uint64(r.turn))
	r.textPage = r.call("FPDFText_LoadPage", handle)
	var p page
	var readable bool
	readable, p.hadHidden = r.readText(handle, added)
	if !readable {
		p.pictured = true // the fonts do not say which characters they draw
	} else {
		p.lines = printed{r.text, r.words, r.shapes, r.turn, r.height, func() []table.Tagged { return r.taggedTables(handle) }}.arrange()
		p.pictured = len(r.words) <= fewWords && r.hasPicture()
	}
	if p.pictured {
		p.shapes = slices.Clone(r.shapes)
	}
	r.call("FPDFText_ClosePage", r.textPage)
	r.call("FPDFPage_SetRotation", handle, rotation)
	r.call("FPDF_ClosePage", handle)
	return p
}

// readText fills text and words with what a reader of the page sees.
func (r *pageReader) readText(handle uint64, added annotations) (readable, hadHidden bool) {
	clear(r.fonts)
	if !r.readCharacters() {
		return false, false
	}
	hadHidden = r.dropHidden(handle)
	r.restoreLigatures()
	r.nameLigatures()
	for i, b := range added.struck {
		added.struck[i] = r.viewBox(b, r.turn)
	}
	r.markStruck(added.struck)
	r.reorder()
	r.readWords()
	r.orderTurnedWords()
	r.placeLateScripts()
	for i, f := range added.fields {
		added.fields[i].box = r.viewBox(f.box, r.turn)
	}
	for i, f := range added.blanks {
		added.blanks[i].box = r.viewBox(f.box, r.turn)
	}
	r.addFields(slices.Concat(r.takeLateValues(), added.fields, r.drawnTicks(added.fields)), added.blanks)
	return true, hadHidden
}

// loadPage draws onto a form's page the annotations whose text it could not read, such as a signature's.
func (r *pageReader) loadPage(index int) (handle uint64, added annotations) {
	const flattened = 1
	handle = r.call("FPDF_LoadPage", r.document, uint64(index))
	if handle == 0 {
		return 0, added
	}
	added, read := r.readAnnotations(handle)
	if !added.drawn {
		return handle, added
	}
	for _, i := range read {
		annotation := r.call("FPDFPage_GetAnnot", handle, uint64(i))
		r.call("FPDFAnnot_SetFlags", annotation, hiddenFlag)
		r.call("FPDFPage_CloseAnnot", annotation)
	}
	if r.number("FPDFPage_Flatten", handle, 0) == flattened {
		r.call("FPDF_ClosePage", handle)
		handle = r.call("FPDF_LoadPage", r.document, uint64(index))
	}
	return handle, added
}

// hasPicture looks for an image, or for so many shapes that they may be letters.
func (r *pageReader) hasPicture() bool {
	const manyObjects = 100
	return r.objects > manyObjects || slices.ContainsFunc(r.shapes, func(s shape) bool { return s.kind == imageShape })
}

func (r *pageReader) at(f function, index int) uint64 {
	return f(r.textPage, uint64(index), r.scratch, 0, 0, 0)
}
